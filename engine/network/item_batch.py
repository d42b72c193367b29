"""Several items being written side by side."""

import numpy as np

from charrnn.engine.common.arrays import Flags, Floats, Ids
from charrnn.engine.common.settings import LONGEST_NGRAM
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.text.batches import Batch
from charrnn.engine.text.bulk_contexts import examples_of


class ItemBatch:
    """Owns the characters so far of some items of one length, and the network's state after each."""

    def __init__(self, stepper: Stepper, count: int) -> None:
        self._stepper = stepper
        self._tokens: Ids = np.full((LONGEST_NGRAM - 1, count), stepper.alphabet.start)  # (time, items)
        self._state = stepper.blank(count)
        self.read(self._tokens[0])

    def read(self, symbols: Ids) -> None:
        """One more character for each item."""
        stepper = self._stepper
        self._tokens = np.vstack([self._tokens, symbols])
        unknown_target = np.zeros((1, len(symbols)), int)
        batch = Batch(np.vstack([self._tokens, unknown_target]), unknown_target == 0)
        rows, recalled, _, _ = examples_of(batch, stepper.alphabet, stepper.shape)
        self._state, self._recalled = stepper.read_rows(self._state, rows[0]), recalled[0]

    def scores(self) -> Floats:
        """(items, symbols)."""
        return self._stepper.scores(self._state, self._recalled)

    def keep(self, which: Ids | Flags) -> None:
        """Go on with only these items. One that is named twice becomes two."""
        self._tokens, self._state, self._recalled = (
            self._tokens[:, which],
            self._state.take(which),
            self._recalled[which],
        )
