"""The split of a list."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from charrnn.engine.common.arrays import Flags, Ids
from charrnn.engine.common.modes import END
from charrnn.engine.text.batches import Batch, Examples, Spans, cut, cut_by_length
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.split import Split
from charrnn.engine.values.settings import Plan, Shape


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

    def training(
        self, first_step: int, plan: Plan, shape: Shape, share: slice
    ) -> Iterator[tuple[Examples, Flags]]:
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
        ids, decode = self.corpus.ids, self.corpus.alphabet.decode
        items = self.scored.take(np.s_[:most])
        spans = zip(items.starts.tolist(), items.lengths.tolist(), strict=True)
        return "".join(decode(ids[start : start + length]) + END for start, length in spans)[:most]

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
