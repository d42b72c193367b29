"""The split of running text."""

import math
from collections.abc import Iterator

import numpy as np

from charrnn.engine.common.arrays import Flags
from charrnn.engine.common.modes import END
from charrnn.engine.text.batches import Batch, Examples, Spans, cut, gaps_between
from charrnn.engine.text.contexts import REACH
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.repeats import find_repeats
from charrnn.engine.text.split import Split
from charrnn.engine.text.streams import Streams
from charrnn.engine.values.settings import Plan, Shape

_WARM_UP = 48  # characters that a held-out sequence reads before it is scored
_MOST_STREAMS = 32  # for reading the held-out text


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

    def training(
        self, first_step: int, plan: Plan, shape: Shape, share: slice
    ) -> Iterator[tuple[Examples, Flags]]:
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
        alphabet, spans = self.corpus.alphabet, zip(self._heldout.starts, self._heldout.lengths, strict=True)
        blocks = (
            alphabet.decode(self.corpus.ids[start : start + min(length, most)]) for start, length in spans
        )
        return ("\n\n" if END in alphabet.index else "").join(blocks)[:most]
