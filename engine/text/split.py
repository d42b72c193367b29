"""A corpus divided into training and held-out parts, and the batches cut from each."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from charrnn.engine.common.arrays import Floats, Ids
from charrnn.engine.common.errors import Report, quiet
from charrnn.engine.common.modes import END
from charrnn.engine.common.record import Record
from charrnn.engine.common.settings import LONGEST_NGRAM, Plan
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.batches import Batch, Spans, cut, cut_by_length
from charrnn.engine.text.corpus import Corpus, reload_corpus

# Without resets the network never learns to start cold, as it must after every prime.
_RESET_SHARE = 0.02
_USUAL_HOLDOUT = 100_000  # characters
_WARM_UP = 48  # characters that a held-out sequence reads before it is scored


class Split(ABC):
    """Owns a corpus, and knows which of it may be trained on."""

    corpus: Corpus
    holdout: int  # characters, or a list's items
    train_size: int  # characters
    padding = 1.0  # positions that a batch computes for each character that it scores
    longest_ngram = 7  # of the hashed inputs that pay on such a corpus

    @abstractmethod
    def training(self, step: int, plan: Plan, rng: np.random.Generator) -> Batch:
        """Every pass goes in the same order, so that a character is always read again one whole pass later."""

    @abstractmethod
    def heldout(self, most: int) -> Iterator[Batch]:
        """All that is held out if it has no more than `most` characters, else a fixed sample that size."""

    @abstractmethod
    def training_sample(self, most: int, piece: int) -> Iterator[Batch]:
        """The training text once, or an even spread of `most` characters of it, about `piece` at a time."""

    @abstractmethod
    def heldout_text(self, most: int) -> str:
        """The start of what is held out."""

    def step_size(self, batch: int, window: int) -> float:
        """Characters in a step, on average."""
        return batch * window

    def longest_sequence(self, window: int) -> int:
        return window

    def batch_like(self, batch: int, window: int) -> int:
        """The batch that costs as much as `batch` windows of running text."""
        return batch

    def frequencies(self) -> Floats:
        """Each symbol's share of the training text, roughly, and never zero."""
        counts = np.ones(len(self.corpus.alphabet))
        for batch in self.training_sample(1 << 20, 1 << 16):
            counts += np.bincount(batch.targets[batch.scored], minlength=len(counts))
        shares: Floats = counts / counts.sum()
        return shares


class TextSplit(Split):
    """Running text, with its last `holdout` characters held out."""

    def __init__(self, corpus: Corpus, holdout: int) -> None:
        self.corpus, self.holdout = corpus, holdout
        self.train_size = len(corpus.ids) - holdout

    def training(self, step: int, plan: Plan, rng: np.random.Generator) -> Batch:
        # Evenly spaced streams go round the text, each a window further on at every step.
        starts = np.arange(plan.batch) * self.train_size // plan.batch + step * plan.window
        places = starts + np.arange(-LONGEST_NGRAM, plan.window)[:, None]
        tokens = self.corpus.ids[places % self.train_size].astype(np.int64)
        carried = rng.random(plan.batch) > (_RESET_SHARE if step else 1)
        tokens[:LONGEST_NGRAM, ~carried] = self.corpus.alphabet.start
        return Batch(tokens, carried=carried)

    def heldout(self, most: int) -> Iterator[Batch]:
        streams = min(32, max(1, min(most, self.holdout) // 400))
        edges = self.train_size + np.arange(streams + 1) * self.holdout // streams
        warm_up = min(_WARM_UP, self.train_size)
        lengths = np.diff(edges).clip(max=math.ceil(most / streams)) + warm_up
        yield cut(
            self.corpus.ids, Spans(edges[:-1] - warm_up, lengths), self.corpus.alphabet, unscored=warm_up
        )

    def training_sample(self, most: int, piece: int) -> Iterator[Batch]:
        for start in range(0, self.train_size, max(piece, self.train_size * piece // most)):
            span = Spans(np.array([start]), np.array([min(piece, self.train_size - start)]))
            yield cut(self.corpus.ids, span, self.corpus.alphabet)

    def heldout_text(self, most: int) -> str:
        return self.corpus.alphabet.decode(self.corpus.ids[self.train_size :][:most])


class ListSplit(Split):
    """A list's distinct items, shuffled by the seed, with the first `holdout` of them held out."""

    padding = 1.5  # a batch of items is as long as its longest
    longest_ngram = 5

    def __init__(self, corpus: Corpus, items: Spans, holdout: int, seed: int) -> None:
        order = np.arange(len(items), dtype=np.uint32)
        np.random.default_rng(seed).shuffle(order)
        items = items.take(order)
        self.corpus = replace(corpus, items=items)  # so that only one copy need be kept
        self.holdout = holdout
        self._heldout, self._train = items.take(np.s_[:holdout]), items.take(np.s_[holdout:])
        self.train_size = int(self._train.lengths.sum()) + len(self._train)

    def training(self, step: int, plan: Plan, rng: np.random.Generator) -> Batch:
        return self._cut((np.arange(plan.batch) + step * plan.batch) % len(self._train))

    def heldout(self, most: int) -> Iterator[Batch]:
        items = self._heldout.take(np.s_[: self._items_in(most)])
        return (batch for _, batch in cut_by_length(self.corpus.ids, items, self.corpus.alphabet, END))

    def training_sample(self, most: int, piece: int) -> Iterator[Batch]:
        count = self._items_in(piece)
        for start in range(0, min(len(self._train), count * most // piece), count):
            yield self._cut(np.s_[start : start + count])

    def heldout_text(self, most: int) -> str:
        ids, decode = self.corpus.ids, self.corpus.alphabet.decode
        items = self._heldout.take(np.s_[:most])
        spans = zip(items.starts.tolist(), items.lengths.tolist(), strict=True)
        return "".join(decode(ids[start : start + length]) + END for start, length in spans)[:most]

    def step_size(self, batch: int, window: int) -> float:
        return batch * (self.train_size / len(self._train))

    def longest_sequence(self, window: int) -> int:
        return int(self._train.lengths.max()) + 1

    def batch_like(self, batch: int, window: int) -> int:
        items = round(batch * window / self.step_size(1, window) / self.padding)
        return min(256, len(self._train), max(8, items))

    def _items_in(self, characters: int) -> int:
        return max(1, characters * len(self._train) // self.train_size)

    def _cut(self, which: Ids | slice) -> Batch:
        return cut(self.corpus.ids, self._train.take(which), self.corpus.alphabet, END)


def new_split(corpus: Corpus, fraction: float | None, seed: int) -> Split:
    """Hold out `fraction` or, without one, a tenth, up to 100,000 characters."""
    size, smallest = (len(corpus.items), 50) if corpus.items else (len(corpus.ids), 1000)
    if fraction is not None:
        holdout = max(0, min(size - int(size * (1 - fraction)), size - 2))
    elif size < smallest:
        holdout = 0
    else:
        holdout = min(size // 10, math.ceil(_USUAL_HOLDOUT * size / len(corpus.ids)))
    return _split(corpus, holdout, seed)


def stored_split(record: Record, moved_to: str | Path | None = None, report: Report = quiet) -> Split:
    """The split that a run was trained on."""
    corpus = reload_corpus(record.source, record.mode, moved_to, report)
    return _split(corpus.with_alphabet(Alphabet(record.alphabet)), record.plan.holdout, record.plan.seed)


def _split(corpus: Corpus, holdout: int, seed: int) -> Split:
    return ListSplit(corpus, corpus.items, holdout, seed) if corpus.items else TextSplit(corpus, holdout)
