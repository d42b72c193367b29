"""Several items being written side by side."""

from copy import copy

import numpy as np

from charrnn.engine.common.arrays import Flags, Floats, Ids
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.text.batches import Batch
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.values.settings import LONGEST_NGRAM


class ItemBatch:
    """Owns the characters so far of some items of one length, the network's state after each, and their weights.

    An item's weight is the log of how likely the model was to do by itself all that the item was forced to do.
    """

    def __init__(self, stepper: Stepper, count: int) -> None:
        self._stepper = stepper
        self._tokens: Ids = np.full((LONGEST_NGRAM - 1, count), stepper.alphabet.start)  # (time, items)
        self._state = stepper.blank(count)
        self.weights: Floats = np.zeros(count)
        self.read(self._tokens[0])

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def length(self) -> int:
        return len(self._tokens) - LONGEST_NGRAM

    def read(self, symbols: Ids) -> None:
        """One more character for each item."""
        stepper = self._stepper
        self._tokens = np.vstack([self._tokens, symbols])
        unknown_target = np.zeros((1, len(symbols)), int)
        batch = Batch(np.vstack([self._tokens, unknown_target]), unknown_target == 0)
        rows, recalled, _, _ = examples_of(batch, stepper.alphabet, stepper.shape)
        self._state = stepper.read_rows(self._state, rows[0])
        self.scores = stepper.scores(self._state, recalled[0])  # (items, symbols)

    def take(self, which: Ids | Flags) -> "ItemBatch":
        """A batch of only these items."""
        part = copy(self)
        part._tokens, part._state = self._tokens[:, which], self._state.take(which)
        part.scores, part.weights = self.scores[which], self.weights[which]
        return part

    def texts(self) -> list[str]:
        return [self._stepper.alphabet.decode(item) for item in self._tokens[LONGEST_NGRAM:].T]
