"""Cutting training batches from running text."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from charrnn.engine.common.arrays import Flags, Ids
from charrnn.engine.text.batches import Batch, Examples, Spans
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.text.contexts import NOTHING, REACH, recall_hash
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.values.settings import LONGEST_NGRAM, Plan, Shape

# Without resets the network never learns to start cold, as it must after every prime.
_RESET_SHARE = 1 / 1600  # of characters
_COLD_PASSAGE = 64  # characters
_AHEAD = 4096  # characters of each stream whose contexts are worked out at once


class Streams:
    """Reads a corpus's training `spans` as one text, in several places at once."""

    def __init__(self, corpus: Corpus, spans: Spans) -> None:
        self.corpus, self._spans = corpus, spans
        self._offsets = spans.lengths.cumsum() - spans.lengths
        self.size = int(spans.lengths.sum())

    def batches(
        self, first_step: int, plan: Plan, shape: Shape, share: slice
    ) -> Iterator[tuple[Examples, Flags]]:
        """See `Split.training`."""
        steps = _cold_steps(plan) * max(1, _AHEAD // (_cold_steps(plan) * plan.window))
        first_stretch, skipped = divmod(first_step, steps)
        for stretch in count(first_stretch):
            examples, carried = self._stretch(stretch * steps, steps, plan, shape, share)
            for step in range(skipped, steps):
                yield examples.part(np.s_[step * plan.window : (step + 1) * plan.window]), carried[step]
            skipped = 0

    def ids_at(self, places: Ids) -> Ids:
        """By place in the training text, which goes round."""
        places = places % self.size
        span = self._offsets.searchsorted(places, "right") - 1
        ids: Ids = self.corpus.ids[places + (self._spans.starts - self._offsets)[span]].astype(np.int64)
        return ids

    def _stretch(
        self, first_step: int, steps: int, plan: Plan, shape: Shape, share: slice
    ) -> tuple[Examples, Flags]:
        """Several steps' examples, end to end, and for each step which streams carry their state."""
        streams = np.arange(plan.batch)[share]
        in_order = streams[streams < plan.batch - plan.cold_streams]
        rng = np.random.default_rng([plan.seed, 3, first_step, streams[0]])
        parts = [self._in_order(first_step, steps, in_order, plan, shape, rng)] if len(in_order) else []
        if cold := len(streams) - len(in_order):
            parts.append(self._from_cold(steps, cold, plan, shape, rng))
        examples = Examples(*map(np.hstack, zip(*(each for each, _ in parts), strict=True)))
        carried = np.hstack([each for _, each in parts])

        if "recall" in shape.contexts:
            dropped = (rng.random(carried.shape) < plan.recall_dropout).repeat(plan.window, axis=0)
            examples.recalled[dropped] = NOTHING
            examples.rows[dropped, 1 + shape.contexts.index("recall")] = recall_hash(0) % shape.rows
        return examples, carried

    def _in_order(
        self, first_step: int, steps: int, streams: Ids, plan: Plan, shape: Shape, rng: np.random.Generator
    ) -> tuple[Examples, Flags]:
        """Evenly spaced streams go round the text, each a window further on at every step."""
        window = plan.window
        starts = streams * self.size // (plan.batch - plan.cold_streams) + first_step * window
        context = REACH if shape.contexts else LONGEST_NGRAM
        tokens = self.ids_at(starts[:, None] + np.arange(-context, steps * window)).T
        examples = self._examples(Batch(tokens, np.ones((steps * window, len(streams)), bool)), shape)

        carried = rng.random((steps, len(streams))) > _RESET_SHARE * window
        carried[0] &= first_step > 0
        # A stream that is reset reads that one window as if no text came before it.
        reset_steps, which = np.nonzero(~carried)
        times = reset_steps * window + np.arange(window)[:, None]
        afresh = self._afresh(examples.targets[times, which], shape)
        examples.rows[times, which], examples.recalled[times, which] = afresh.rows, afresh.recalled
        return examples, carried

    def _from_cold(
        self, steps: int, streams: int, plan: Plan, shape: Shape, rng: np.random.Generator
    ) -> tuple[Examples, Flags]:
        """Short passages from anywhere, each read as unprimed writing is: the opening, and nothing to recall."""
        each = _cold_steps(plan)
        starts = rng.integers(self.size, size=steps // each * streams)
        for number, start in enumerate(starts):
            ahead = self.corpus.alphabet.decode(self.ids_at(start + np.arange(REACH)))
            starts[number] += max(0, ahead.find(plan.opening))
        passages = self._afresh(self.ids_at(starts + np.arange(each * plan.window)[:, None]), shape)

        def end_to_end(array: NDArray[Any]) -> NDArray[Any]:
            return np.concatenate(np.split(array, steps // each, axis=1))

        carried = np.arange(steps)[:, None].repeat(streams, axis=1) % each > 0
        return Examples(*map(end_to_end, passages)), carried

    def _afresh(self, targets: Ids, shape: Shape) -> Examples:
        nothing = np.full((LONGEST_NGRAM, targets.shape[1]), self.corpus.alphabet.start)
        return self._examples(Batch(np.vstack([nothing, targets]), np.ones(targets.shape, bool)), shape)

    def _examples(self, batch: Batch, shape: Shape) -> Examples:
        reach = min(REACH, self.size // 2)  # or in a short text, recall would see the last pass
        return examples_of(batch, self.corpus.alphabet, shape, reach)


def _cold_steps(plan: Plan) -> int:
    return max(1, _COLD_PASSAGE // plan.window)
