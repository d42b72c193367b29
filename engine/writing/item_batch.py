"""Several items being written side by side."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from charrnn.engine.common.arrays import Flags, Floats, Ids
from charrnn.engine.network.stepper import State, Stepper, side_by_side
from charrnn.engine.text.batches import Batch
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.values.settings import LONGEST_NGRAM


class ItemBatch:
    """Owns the characters so far of some items of one length, the network's state after each, and their weights.

    An item's weight is the log of how likely the model was to do by itself all that the item was forced to do.
    """

    def __init__(self, stepper: Stepper, origins: Sequence[State]) -> None:
        """Each item goes on from its own origin."""
        self._stepper, self._origins = stepper, origins
        self._state = side_by_side(origins)
        self._trails = [origin.trail for origin in origins]
        self._tokens: Ids = np.full((LONGEST_NGRAM, len(origins)), stepper.alphabet.start)  # (time, items)
        self.numbers: Ids = np.arange(len(origins))  # of each item, among those that were started
        self.weights: Floats = np.zeros(len(origins))
        self.texts = [""] * len(origins)
        self._score(np.array([trail.recalled for trail in self._trails]))

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def length(self) -> int:
        return len(self._tokens) - LONGEST_NGRAM

    def with_next(self, symbols: Ids) -> list[str]:
        """The texts, each with one more character."""
        chars = self._stepper.alphabet.decode(symbols)
        return [text + char for text, char in zip(self.texts, chars, strict=True)]

    def read(self, symbols: Ids) -> None:
        """One more character for each item."""
        stepper = self._stepper
        self._tokens, self.texts = np.vstack([self._tokens, symbols]), self.with_next(symbols)
        if stepper.item_end and not self._origins[0].tail:  # a list's items are short, so this is quicker
            unknown_target = np.zeros((1, len(symbols)), int)
            batch = Batch(np.vstack([self._tokens, unknown_target]), unknown_target == 0)
            (rows,), (recalled,), *_ = examples_of(batch, stepper.alphabet, stepper.shape)
        else:
            read = [*map(stepper.contexts.read, self._trails, symbols.tolist())]
            self._trails, rows = [trail for trail, _ in read], np.array([rows for _, rows in read])
            recalled = np.array([trail.recalled for trail in self._trails])
        self._state = stepper.read_rows(self._state, rows)
        self._score(recalled)

    def take(self, which: Ids | Flags) -> "ItemBatch":
        """A batch of only these items."""
        part, places = copy(self), np.arange(len(self))[which].tolist()
        part._tokens, part._state = self._tokens[:, which], self._state.take(which)
        part.scores, part.weights, part.numbers = self.scores[which], self.weights[which], self.numbers[which]
        part._trails, part.texts = [self._trails[n] for n in places], [self.texts[n] for n in places]
        return part

    def _score(self, recalled: Ids) -> None:
        pairs = zip(self.numbers.tolist(), self.texts, strict=True)
        tails = [self._origins[number].tail + text for number, text in pairs]
        self.scores: Floats = self._stepper.scores(self._state, recalled, tails)  # (items, symbols)
