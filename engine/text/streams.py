"""Cutting training batches from running text."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from charrnn.engine.common.arrays import Flags, Ids
from charrnn.engine.text.batches import Batch, Examples, Spans
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.text.contexts import NOTHING, REACH, recall_hash
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.values.settings import LONGEST_NGRAM, Plan, Shape

# Without resets the network never learns to start cold, as it must after every prime.
_RESET_SHARE = 0.02
_NO_RECALL_SHARE = 0.05  # of windows; or on a repetitive text it would learn nothing but to copy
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
        steps = max(1, _AHEAD // plan.window)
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
        alphabet, window = self.corpus.alphabet, plan.window
        # Evenly spaced streams go round the text, each a window further on at every step.
        starts = (np.arange(plan.batch) * self.size // plan.batch)[share] + first_step * window
        tokens = self.ids_at(starts[:, None] + np.arange(-REACH, steps * window)).T
        reach = min(REACH, self.size // 2)  # or in a short text, recall would see the last pass
        examples = examples_of(
            Batch(tokens, np.ones((steps * window, len(starts)), bool)), alphabet, shape, reach
        )

        draws = np.random.default_rng([plan.seed, 3, first_step]).random((2, steps, plan.batch))[..., share]
        if "recall" in shape.contexts:
            dropped = (draws[1] < _NO_RECALL_SHARE).repeat(window, axis=0)
            examples.recalled[dropped] = NOTHING
            examples.rows[dropped, 1 + shape.contexts.index("recall")] = recall_hash(0) % shape.rows

        carried = draws[0] > _RESET_SHARE
        carried[0] &= first_step > 0
        # A stream that is reset reads that one window as if no text came before it.
        reset_steps, streams = np.nonzero(~carried)
        times = reset_steps * window + np.arange(window)[:, None]
        cold = np.vstack(
            [np.full((LONGEST_NGRAM, len(streams)), alphabet.start), examples.targets[times, streams]]
        )
        rows, recalled, _, _ = examples_of(
            Batch(cold, examples.scored[times, streams]), alphabet, shape, reach
        )
        examples.rows[times, streams], examples.recalled[times, streams] = rows, recalled
        return examples, carried
