"""The split of running text."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from charrnn.engine.common.arrays import Flags, Ids
from charrnn.engine.common.modes import END
from charrnn.engine.text.batches import Batch, Examples, Spans, cut, gaps_between
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.text.contexts import NOTHING, REACH, recall_hash
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.repeats import find_repeats
from charrnn.engine.text.split import Split
from charrnn.engine.values.settings import LONGEST_NGRAM, Plan, Shape

# Without resets the network never learns to start cold, as it must after every prime.
_RESET_SHARE = 0.02
_NO_RECALL_SHARE = 0.05  # of windows; or on a repetitive text it would learn nothing but to copy
_WARM_UP = 48  # characters that a held-out sequence reads before it is scored
_AHEAD = 4096  # characters of each stream whose contexts are worked out at once
_MOST_STREAMS = 32  # for reading the held-out text


class TextSplit(Split):
    """Holds out `blocks` stretches, spread evenly, that add up to `holdout` characters; or with none, the end.

    What is left is read as one text. Blocks are also kept honest: see repeats.py.
    """

    contexts = ("2", "3", "4", "6", "word", "words", "recall")

    def __init__(self, corpus: Corpus, holdout: int, blocks: int = 0) -> None:
        self.corpus, self.holdout, self.blocks = corpus, holdout, blocks
        size = len(corpus.ids)
        if blocks:
            length = holdout // blocks
            middles = (2 * np.arange(blocks) + 1) * size // (2 * blocks)
            self._heldout = Spans(middles - length // 2, np.full(blocks, length))
            twins, self._common = find_repeats(corpus.ids, self._heldout)
        else:
            self._heldout = Spans(np.array([size - holdout]), np.array([holdout]))
            twins = self._common = Spans(np.zeros(0, int), np.zeros(0, int))
        self._train = gaps_between([self._heldout, twins], size)
        self._train_offsets = self._train.lengths.cumsum() - self._train.lengths
        self.train_size = int(self._train.lengths.sum())

    def has_unseen_text(self) -> bool:
        """False for a text so repetitive that nearly all that is held out also stands in the rest."""
        return int(self._common.lengths.sum()) < 0.9 * self.holdout

    def training(
        self, first_step: int, plan: Plan, shape: Shape, share: slice
    ) -> Iterator[tuple[Examples, Flags]]:
        steps = max(1, _AHEAD // plan.window)
        first_stretch, skipped = divmod(first_step, steps)
        for stretch in count(first_stretch):
            examples, carried = self._stretch(stretch * steps, steps, plan, shape, share)
            for step in range(skipped, steps):
                yield examples.part(np.s_[step * plan.window : (step + 1) * plan.window]), carried[step]
            skipped = 0

    def heldout(self, most: int) -> Iterator[Batch]:
        streams = min(_MOST_STREAMS, max(1, min(most, self.holdout) // 400))
        if self.blocks:
            chosen = self.blocks if most >= self.holdout else min(self.blocks, streams)
            spans = self._heldout.take(np.arange(chosen) * self.blocks // chosen)
        else:
            edges = self._heldout.starts[0] + np.arange(streams + 1) * self.holdout // streams
            spans = Spans(edges[:-1], np.diff(edges))
        lengths = spans.lengths.clip(max=math.ceil(most / len(spans)))
        time = np.arange(-REACH - _WARM_UP, lengths.max())[:, None]
        places = spans.starts + time
        tokens = self.corpus.ids.take(places, mode="clip").astype(np.int64)
        tokens[places < 0] = self.corpus.alphabet.start
        scored = ((time >= 0) & (time < lengths))[REACH:]
        unseen = scored & ~self._common.covers(places[REACH:])
        yield Batch(tokens, unseen if unseen.any() else scored)

    def training_sample(self, most: int, piece: int) -> Iterator[Batch]:
        for start in range(0, self.train_size, max(piece, self.train_size * piece // most)):
            ids = self._training_ids(np.arange(start, min(start + piece, self.train_size)))
            yield cut(ids, Spans(np.array([0]), np.array([len(ids)])), self.corpus.alphabet)

    def heldout_text(self, most: int) -> str:
        """Blocks are set off by a blank line, where the alphabet has one."""
        alphabet, spans = self.corpus.alphabet, zip(self._heldout.starts, self._heldout.lengths, strict=True)
        blocks = (
            alphabet.decode(self.corpus.ids[start : start + min(length, most)]) for start, length in spans
        )
        return ("\n\n" if END in alphabet.index else "").join(blocks)[:most]

    def _training_ids(self, places: Ids) -> Ids:
        """By place in the training text, which goes round."""
        places = places % self.train_size
        span = self._train_offsets.searchsorted(places, "right") - 1
        ids: Ids = self.corpus.ids[places + (self._train.starts - self._train_offsets)[span]].astype(np.int64)
        return ids

    def _stretch(
        self, first_step: int, steps: int, plan: Plan, shape: Shape, share: slice
    ) -> tuple[Examples, Flags]:
        """Several steps' examples, end to end, and for each step which streams carry their state."""
        alphabet, window = self.corpus.alphabet, plan.window
        # Evenly spaced streams go round the text, each a window further on at every step.
        starts = (np.arange(plan.batch) * self.train_size // plan.batch)[share] + first_step * window
        tokens = self._training_ids(starts[:, None] + np.arange(-REACH, steps * window)).T
        reach = min(REACH, self.train_size // 2)  # or in a short text, recall would see the last pass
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
