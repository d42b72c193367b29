"""A corpus divided into training and held-out parts, and the batches cut from each: for a text, and for a list."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from charrnn.engine.common.arrays import Flags, Floats, Ids
from charrnn.engine.common.modes import END
from charrnn.engine.text.batches import Batch, Examples, Spans, cut, cut_by_length, gaps_between
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.text.contexts import REACH
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.repeats import find_repeats
from charrnn.engine.text.streams import Streams
from charrnn.engine.values.record import Fingerprints
from charrnn.engine.values.settings import Context, Plan, Shape

Steps = Iterator[tuple[Examples, Flags]]
_WARM_UP = 48  # characters that a held-out sequence reads before it is scored
_MOST_STREAMS = 32  # for reading the held-out text


class Split(ABC):
    """Owns a corpus, and knows which of it may be trained on."""

    corpus: Corpus
    holdout: int  # characters, or a list's items
    train_size: int  # characters
    padding = 1.0  # positions that a batch computes for each character that it scores
    contexts: tuple[Context, ...]  # the look-ups that pay on such a corpus
    blocks = 0  # how many places the held-out part comes from; 0 for the end of a text, or for a list
    train_spans: Spans
    scored: Spans  # what is held out, less any that is too common to score
    earlier = Fingerprints()  # of what the network has read before this split

    @abstractmethod
    def training(self, first_step: int, plan: Plan, shape: Shape, share: slice) -> Steps:
        """For each step, one share of its batch, and which of those sequences carry their state on into it.

        Every pass goes in the same order, so that a character is always read again one whole pass later.
        """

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

    def letter_loss(self) -> float:
        """The loss that knowing only each symbol's frequency gives."""
        shares = self.frequencies()
        return float(-shares @ np.log(shares))

    def frequencies(self) -> Floats:
        """Each symbol's share of the training text, roughly, and never zero."""
        counts = np.ones(len(self.corpus.alphabet))
        for batch in self.training_sample(1 << 20, 1 << 16):
            counts += np.bincount(batch.targets[batch.scored], minlength=len(counts))
        shares: Floats = counts / counts.sum()
        return shares

    def _texts(self, spans: Spans, most: int) -> Iterator[str]:
        """No more of them than `most` characters can need."""
        for start, length in zip(spans.starts[:most].tolist(), spans.lengths[:most].tolist(), strict=True):
            yield self.corpus.alphabet.decode(self.corpus.ids[start : start + min(length, most)])


class TextSplit(Split):
    """Holds out `blocks` stretches, spread evenly, that add up to `holdout` characters; or with none, the end.

    What is left is read as one text. Blocks are also kept honest: see repeats.py.
    After an edit the blocks and their twins are `found` instead: see fingerprints.py.
    """

    contexts = ("2", "3", "4", "6", "word", "words", "recall")

    def __init__(
        self, corpus: Corpus, holdout: int, blocks: int = 0, found: tuple[Spans, Spans] | None = None
    ) -> None:
        self.corpus, self.holdout, self.blocks = corpus, holdout, blocks
        size = len(corpus.ids)
        twins = self._common = Spans(np.zeros(0, int), np.zeros(0, int))
        if found:
            self._heldout, twins = found
        elif blocks:
            length = holdout // blocks
            middles = (2 * np.arange(blocks) + 1) * size // (2 * blocks)
            self._heldout = Spans(middles - length // 2, np.full(blocks, length))
            twins, self._common = find_repeats(corpus.ids, self._heldout)
        else:
            self._heldout = Spans(np.array([size - holdout]), np.array([holdout]))
        self.train_spans = gaps_between([self._heldout, twins], size)
        self.scored = gaps_between([gaps_between([self._heldout], size), self._common], size)
        self._streams = Streams(corpus, self.train_spans)
        self.train_size = self._streams.size

    def has_unseen_text(self) -> bool:
        """False for a text so repetitive that nearly all that is held out also stands in the rest."""
        return int(self._common.lengths.sum()) < 0.9 * self.holdout

    def training(self, first_step: int, plan: Plan, shape: Shape, share: slice) -> Steps:
        return self._streams.batches(first_step, plan, shape, share)

    def heldout(self, most: int) -> Iterator[Batch]:
        streams = min(_MOST_STREAMS, max(1, min(most, self.holdout) // 400))
        if self.blocks:
            chosen = self.blocks if most >= self.holdout else min(self.blocks, streams)
            spans = self._heldout.take(np.arange(chosen) * self.blocks // chosen)
        else:
            edges = self._heldout.starts[0] + np.arange(streams + 1) * self.holdout // streams
            spans = Spans(edges[:-1], np.diff(edges))
        lengths = spans.lengths.clip(max=math.ceil(most / len(spans)))
        first_read = np.maximum(0, spans.starts - _WARM_UP)
        places = first_read + np.arange(-REACH, _WARM_UP + lengths.max())[:, None]
        tokens = self.corpus.ids.take(places, mode="clip").astype(np.int64)
        tokens[places < 0] = self.corpus.alphabet.start
        scored = ((places >= spans.starts) & (places < spans.starts + lengths))[REACH:]
        unseen = scored & ~self._common.covers(places[REACH:])
        yield Batch(tokens, unseen if unseen.any() else scored)

    def training_sample(self, most: int, piece: int) -> Iterator[Batch]:
        for start in range(0, self.train_size, max(piece, self.train_size * piece // most)):
            ids = self._streams.ids_at(np.arange(start, min(start + piece, self.train_size)))
            yield cut(ids, Spans(np.array([0]), np.array([len(ids)])), self.corpus.alphabet)

    def heldout_text(self, most: int) -> str:
        """Blocks are set off by a blank line, where the alphabet has one."""
        gap = "\n\n" if END in self.corpus.alphabet.index else ""
        return gap.join(self._texts(self._heldout, most))[:most]


class ListSplit(Split):
    """A list's distinct items, shuffled by the seed, with the first `holdout` of them held out.

    After an edit, those that start at the places in `found` come first.
    """

    padding = 1.5  # a batch of items is as long as its longest
    contexts = ("2", "3", "4", "5")

    def __init__(
        self, corpus: Corpus, items: Spans, holdout: int, seed: int, found: Ids | None = None
    ) -> None:
        order = np.arange(len(items), dtype=np.uint32)
        np.random.default_rng(seed).shuffle(order)
        if found is not None:
            order = order[np.isin(items.starts[order], found, invert=True).argsort(kind="stable")]
        items = items.take(order)
        self.corpus = replace(corpus, items=items)  # so that only one copy need be kept
        self.holdout = holdout
        self.scored, self.train_spans = items.take(np.s_[:holdout]), items.take(np.s_[holdout:])
        self.train_size = int(self.train_spans.lengths.sum()) + len(self.train_spans)

    def training(self, first_step: int, plan: Plan, shape: Shape, share: slice) -> Steps:
        places = np.arange(plan.batch)[share]
        for step in count(first_step):
            batch = self._cut((places + step * plan.batch) % len(self.train_spans))
            yield examples_of(batch, self.corpus.alphabet, shape), np.zeros(len(places), bool)

    def heldout(self, most: int) -> Iterator[Batch]:
        items = self.scored.take(np.s_[: self._items_in(most)])
        return (batch for _, batch in cut_by_length(self.corpus.ids, items, self.corpus.alphabet, END))

    def training_sample(self, most: int, piece: int) -> Iterator[Batch]:
        each = self._items_in(piece)
        for start in range(0, min(len(self.train_spans), each * most // piece), each):
            yield self._cut(np.s_[start : start + each])

    def heldout_text(self, most: int) -> str:
        return "".join(item + END for item in self._texts(self.scored, most))[:most]

    def step_size(self, batch: int, window: int) -> float:
        return batch * (self.train_size / len(self.train_spans))

    def longest_sequence(self, window: int) -> int:
        return int(self.train_spans.lengths.max()) + 1

    def batch_like(self, batch: int, window: int) -> int:
        items = round(batch * window / self.step_size(1, window) / self.padding)
        return min(256, len(self.train_spans), max(8, items))

    def _items_in(self, characters: int) -> int:
        return max(1, characters * len(self.train_spans) // self.train_size)

    def _cut(self, which: Ids | slice) -> Batch:
        return cut(self.corpus.ids, self.train_spans.take(which), self.corpus.alphabet, END)
