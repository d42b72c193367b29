"""Switching a source of the network's predictions off, to see what it was doing.

memory   the state is zeroed before each character
lookups  only the character's own row of the table is read. Recall and the lean to the corpus's words go too
recall   the network is told that nothing was recalled, as it often is in training
"""

from collections.abc import Collection

import numpy as np

from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.text.contexts import recall_hash
from charrnn.engine.values.order import SWITCHES, Switch
from charrnn.engine.values.settings import Shape


def switches_of(shape: Shape) -> list[Switch]:
    """The sources that this network has."""
    has = {"memory": True, "lookups": shape.has_lookups, "recall": shape.has_recall}
    return [each for each in SWITCHES if has[each]]


class Switches:
    """Which sources are on. The stepper and the scorer share it, so that they agree."""

    def __init__(self, shape: Shape, without: Collection[str] = ()) -> None:
        off = {without} if isinstance(without, str) else set(without)
        for each in sorted(off.difference(switches_of(shape))):
            raise CharRNNError(
                f"This {shape} has no {each} to switch off. --without takes {', '.join(switches_of(shape))}"
            )
        self._shape = shape
        self.memory = "memory" not in off
        self.lookups = "lookups" not in off
        self.recall = not off & {"lookups", "recall"}
        # How much each row counts: the character's own, then one for each context.
        self.row_weights = np.array([1, *[self.lookups] * len(shape.contexts)], np.float32)

    def rows(self, rows: list[int] | Ids) -> list[int] | Ids:
        """The table rows to read in place of these: (…, 1 + contexts)."""
        if self.recall or not self._shape.has_recall:
            return rows
        rows = np.array(rows)
        rows[..., 1 + self._shape.contexts.index("recall")] = recall_hash(0) % self._shape.rows
        return rows
