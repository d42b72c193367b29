"""model.py's network, one character at a time, in numpy.

At that size a call's overhead is most of the cost, and numpy's is lower than PyTorch's.
Every array may have a leading batch dimension, to read many texts at once.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from charrnn.engine.common.arrays import Flags, Floats, Ids, Weights
from charrnn.engine.common.record import Record
from charrnn.engine.common.settings import Clamp, Unit
from charrnn.engine.network import cells
from charrnn.engine.network.fused import FusedHead, FusedLSTM
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.contexts import ContextReader, Trail


class State(NamedTuple):
    """The network after reading some text. Never changed, so any point can be returned to."""

    hidden: list[Floats]  # for each layer
    cell: list[Floats]  # for each layer; only an LSTM uses it
    embedded: Floats  # the last input
    trail: Trail  # of a single text; a batch has its contexts worked out in bulk

    def activation(self, unit: Unit) -> float:
        """From -1 to 1. A cell state has no bounds, so it goes through tanh as it does in the LSTM."""
        if unit.state == "cell":
            return float(np.tanh(self.cell[unit.layer][unit.unit]))
        return float(self.hidden[unit.layer][unit.unit])

    def take(self, which: Ids | Flags) -> "State":
        """Some of a batch's sequences."""
        hidden, cell = ([part[which] for part in parts] for parts in (self.hidden, self.cell))
        return State(hidden, cell, self.embedded[which], self.trail)


class Stepper:
    """Owns one fixed set of weights, laid out for single steps, and the clamps on its units."""

    def __init__(
        self, record: Record, weights: Weights, alphabet: Alphabet, clamps: Sequence[Clamp] = ()
    ) -> None:
        self.shape = shape = record.shape
        self.alphabet, self.item_end, self._clamps = alphabet, record.rules.item_end, clamps
        for clamp in clamps:
            shape.require_unit(clamp.unit)
        self._end_id = alphabet.index.get(self.item_end)
        self._contexts = ContextReader(alphabet, shape)
        self._table = weights["table"]
        self._ones = np.ones(1 + len(shape.contexts), np.float32)  # a product with these sums rows quickly
        self._head = FusedHead(shape, weights)
        self._layers: list[Callable[[Floats, Floats, Floats], dict[str, Floats]]] = []
        for number in range(shape.layers):
            names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            layer = cells.Layer(*(weights[f"rnn.{name}_l{number}"].T for name in names))
            self._layers.append(
                FusedLSTM(layer) if shape.cell == "lstm" else partial(cells.STEPS[shape.cell], layer)
            )

    def blank(self, batch: int | None = None) -> State:
        """All zeros."""
        size = (batch, self.shape.hidden) if batch else self.shape.hidden
        zeros: list[Floats] = [np.zeros(size, np.float32)] * self.shape.layers
        return State(zeros, zeros, zeros[0], self._contexts.blank)

    def start(self) -> State:
        """The state before any text: zeros, after reading the start symbol."""
        return self.read(self.blank(), self.alphabet.start)

    def read(self, state: State, symbol: int) -> State:
        """The state after one more character. After an item's end, it starts afresh."""
        if symbol == self._end_id:
            return self.start()
        trail, rows = self._contexts.read(state.trail, symbol)
        return self._step(state, rows, trail)

    def read_text(self, text: str) -> State:
        state = self.start()
        for symbol in self.alphabet.encode(text).tolist():
            state = self.read(state, symbol)
        return state

    def read_rows(self, state: State, rows: Ids) -> State:
        """One more character for each text of a batch, given as its table rows: (batch, 1 + contexts)."""
        return self._step(state, rows, state.trail)

    def scores(self, state: State, recalled: Ids | None = None) -> Floats:
        """One for each symbol that could come next. A batch needs its `recalled` characters."""
        return self._head(
            state.hidden[-1], state.embedded, state.trail.recalled if recalled is None else recalled
        )

    def _step(self, state: State, rows: list[int] | Ids, trail: Trail) -> State:
        x = embedded = self._ones.dot(self._table.take(rows, axis=0))
        hidden, cell = [], []
        for number, layer in enumerate(self._layers):
            values = layer(x, state.hidden[number], state.cell[number])
            if self._clamps:
                self._clamp(values, number)
            x = values["hidden"]
            hidden.append(x)
            cell.append(values.get("cell", x))
        return State(hidden, cell, embedded, trail)

    def _clamp(self, values: dict[str, Floats], layer: int) -> None:
        here = [clamp for clamp in self._clamps if clamp.unit.layer == layer]
        for clamp in sorted(here, key=lambda each: each.unit.state != "cell"):
            unit = clamp.unit.unit
            values[clamp.unit.state][..., unit] = clamp.value
            if clamp.unit.state == "cell":  # the hidden state is made from it
                values["hidden"][..., unit] = values["output"][..., unit] * np.tanh(np.float32(clamp.value))
