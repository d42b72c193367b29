"""The split into training and held-out text, and the batches cut from each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from charrnn.engine.common.errors import Report, quiet
from charrnn.engine.common.record import Record
from charrnn.engine.common.settings import LONGEST_NGRAM, Plan
from charrnn.engine.text.alphabet import END, Alphabet, Floats, Ids
from charrnn.engine.text.corpus import Corpus, reload_corpus
from charrnn.engine.text.lists import Items

Flags = NDArray[np.bool_]

# Without resets the network never learns to start cold, as it must after every prime.
_RESET_SHARE = 0.02
_USUAL_HOLDOUT = 100_000
_WARM_UP = 48  # characters that a held-out lane reads before it is scored
_MOST_CELLS = 1 << 18  # of one batch of items


@dataclass(frozen=True)
class Batch:
    """Lanes of text side by side. Each starts with LONGEST_NGRAM ids of context, `start` where there is none."""

    tokens: Ids  # (LONGEST_NGRAM + time, lanes)
    scored: Flags | None = None  # (time, lanes); None for everywhere
    carried: Flags | None = None  # (lanes,): which keep their state from the last batch; None for none

    @property
    def targets(self) -> Ids:
        return self.tokens[LONGEST_NGRAM:]


def cut(ids: Ids, spans: Items, alphabet: Alphabet, ended: bool = False, unscored: int = 0) -> Batch:
    """One lane for each span, from a fresh state. With `ended`, an END follows each."""
    lengths = spans.lengths.astype(np.int64)
    time = np.arange(-LONGEST_NGRAM, lengths.max() + ended)[:, None]
    tokens = ids.take(spans.starts + time, mode="clip").astype(np.int64)
    tokens[:LONGEST_NGRAM] = alphabet.start
    if ended:
        tokens[time == lengths] = alphabet.index[END]
    return Batch(tokens, ((time >= unscored) & (time < lengths + ended))[LONGEST_NGRAM:])


def cut_by_length(ids: Ids, spans: Items, alphabet: Alphabet, ended: bool) -> Iterator[tuple[Ids, Batch]]:
    """Batches of spans of like length, so that little is padding, and which spans each holds."""
    order = spans.lengths.argsort(kind="stable")[::-1]
    while len(order):
        lanes = min(512, max(1, _MOST_CELLS // (int(spans.lengths[order[0]]) + 1)))
        yield order[:lanes], cut(ids, spans.take(order[:lanes]), alphabet, ended)
        order = order[lanes:]


def holdout_size(corpus: Corpus, fraction: float | None) -> int:
    """How many characters, or items of a list, to hold out."""
    size = len(corpus.items or corpus.ids)
    if fraction is not None:
        return max(0, min(size - int(size * (1 - fraction)), size - 2))
    if size < (50 if corpus.items else 1000):
        return 0
    return min(size // 10, math.ceil(_USUAL_HOLDOUT * size / len(corpus.ids)))


class Split:
    """A text's last `holdout` characters, or a seeded choice of a list's items, kept from training."""

    def __init__(self, corpus: Corpus, holdout: int, seed: int) -> None:
        self.corpus, self.holdout = corpus, holdout
        self.train_items: Items | None = None
        self.train_ids = corpus.ids if corpus.items else corpus.ids[: len(corpus.ids) - holdout]
        self.train_size = len(self.train_ids)
        if corpus.items:
            order = np.arange(len(corpus.items), dtype=np.uint32)
            np.random.default_rng(seed).shuffle(order)
            items = corpus.items.take(order)
            self.corpus = replace(corpus, items=items)  # so that only one copy need be kept
            self._heldout_items, self.train_items = items.take(np.s_[:holdout]), items.take(np.s_[holdout:])
            self.train_size = int(self.train_items.lengths.sum()) + len(self.train_items)

    def step_size(self, batch: int, window: int) -> float:
        """Characters in a step, on average."""
        return batch * (self.train_size / len(self.train_items) if self.train_items else window)

    def training(self, step: int, plan: Plan, chance: np.random.Generator) -> Batch:
        """Every pass goes in the same order, so that a character is always read again one whole pass later."""
        if self.train_items:
            chosen = (np.arange(plan.batch) + step * plan.batch) % len(self.train_items)
            return self._lanes(self.train_items.take(chosen))
        # Evenly spaced readers go round the text, each a window further on at every step.
        size = self.train_size
        readers = np.arange(plan.batch) * size // plan.batch + step * plan.window
        places = readers + np.arange(-LONGEST_NGRAM, plan.window)[:, None]
        tokens = self.train_ids[places % size].astype(np.int64)
        carried = chance.random(plan.batch) > (_RESET_SHARE if step else 1)
        tokens[:LONGEST_NGRAM, ~carried] = self.corpus.alphabet.start
        return Batch(tokens, carried=carried)

    def heldout(self, most: int) -> Iterator[Batch]:
        """All the held-out text if it has no more than `most` characters, else a fixed sample that size."""
        corpus = self.corpus
        if self.train_items:
            items = self._heldout_items.take(np.s_[: max(1, most * len(self.train_items) // self.train_size)])
            yield from (batch for _, batch in cut_by_length(corpus.ids, items, corpus.alphabet, ended=True))
            return
        lanes = min(32, max(1, min(most, self.holdout) // 400))
        edges = self.train_size + np.arange(lanes + 1) * self.holdout // lanes
        warm_up = min(_WARM_UP, self.train_size)
        lengths = np.diff(edges).clip(max=math.ceil(most / lanes)) + warm_up
        yield cut(corpus.ids, Items(edges[:-1] - warm_up, lengths), corpus.alphabet, unscored=warm_up)

    def training_sample(self, most: int, piece: int) -> Iterator[Batch]:
        """The training text once, or an even spread of `most` characters of it, about `piece` at a time."""
        if self.train_items:
            count = max(1, piece * len(self.train_items) // self.train_size)
            for start in range(0, min(len(self.train_items), count * most // piece), count):
                yield self._lanes(self.train_items.take(np.s_[start : start + count]))
            return
        for start in range(0, self.train_size, max(piece, self.train_size * piece // most)):
            yield self._lanes(Items(np.array([start]), np.array([min(piece, self.train_size - start)])))

    def frequencies(self) -> Floats:
        """Each symbol's share of the training text, roughly, and never zero."""
        counts = np.ones(len(self.corpus.alphabet))
        for batch in self.training_sample(1 << 20, 1 << 16):
            counts += np.bincount(batch.targets[batch.scored], minlength=len(counts))
        shares: Floats = counts / counts.sum()
        return shares

    def heldout_text(self, most: int) -> str:
        """The start of what is held out."""
        ids, decode = self.corpus.ids, self.corpus.alphabet.decode
        if not self.train_items:
            return decode(ids[self.train_size :][:most])
        items = self._heldout_items.take(np.s_[:most])
        spans = zip(items.starts.tolist(), items.lengths.tolist(), strict=True)
        return "".join(decode(ids[start : start + length]) + END for start, length in spans)[:most]

    def sample_text(self, most: int) -> str:
        """Stretches from all over the corpus, each from the start of a line."""
        ids, decode = self.corpus.ids, self.corpus.alphabet.decode
        if len(ids) <= most:
            return decode(ids)
        stretches = (decode(ids[start:][: most // 16]) for start in np.arange(16) * len(ids) // 16)
        return "\n\n".join(stretch.partition(END)[2] or stretch for stretch in stretches)

    def _lanes(self, spans: Items) -> Batch:
        return cut(self.corpus.ids, spans, self.corpus.alphabet, ended=self.corpus.mode == "list")


def stored_split(record: Record, moved_to: str | Path | None = None, report: Report = quiet) -> Split:
    """The split that a run was trained on."""
    corpus = reload_corpus(record.source, record.mode, moved_to, report)
    return Split(corpus.with_alphabet(Alphabet(record.alphabet)), record.plan.holdout, record.plan.seed)
