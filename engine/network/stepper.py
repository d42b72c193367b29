"""model.py's network, one character at a time, in numpy.

At that size a call's overhead is most of the cost, and numpy's is lower than PyTorch's.
Every array may have a leading batch dimension, to write many items at once.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from charrnn.engine.common.arrays import Flags, Floats, Ids, Weights
from charrnn.engine.common.record import Record
from charrnn.engine.common.settings import Clamp, Unit
from charrnn.engine.network import cells
from charrnn.engine.network.fused_lstm import FusedLSTM, affine, stack
from charrnn.engine.network.ngrams import extend
from charrnn.engine.text.alphabet import Alphabet


class State(NamedTuple):
    """The network after reading some text. Never changed, so any point can be returned to."""

    hidden: list[Floats]  # for each layer
    cell: list[Floats]  # for each layer; only an LSTM uses it
    hashes: list[Any]  # of the last 1, 2, … characters
    embedded: Floats  # the last input

    def activation(self, unit: Unit) -> float:
        """From -1 to 1. A cell state has no bounds, so it goes through tanh as it does in the LSTM."""
        if unit.state == "cell":
            return float(np.tanh(self.cell[unit.layer][unit.unit]))
        return float(self.hidden[unit.layer][unit.unit])

    def take(self, which: Ids | Flags) -> "State":
        """Some of a batch's sequences."""
        hidden, cell, hashes = ([part[which] for part in parts] for parts in self[:3])
        return State(hidden, cell, hashes, self.embedded[which])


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
        self._codes = alphabet.codes.tolist()
        self._table = weights["table"]
        self._ones = np.ones(max(1, shape.ngrams), np.float32)  # a product with these sums rows quickly
        self._head = stack(weights["head.weight"].T, bias=weights["head.bias"])
        self._layers: list[Callable[[Floats, Floats, Floats], dict[str, Floats]]] = []
        for number in range(shape.layers):
            names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            layer = cells.Layer(*(weights[f"rnn.{name}_l{number}"].T for name in names))
            self._layers.append(
                FusedLSTM(layer) if shape.cell == "lstm" else partial(cells.STEPS[shape.cell], layer)
            )

    def start(self, batch: int | None = None) -> State:
        """The state before any text: zeros, after reading the start symbol."""
        shape, start = self.shape, self.alphabet.start
        size = (batch, shape.hidden) if batch else shape.hidden
        zeros: list[Floats] = [np.zeros(size, np.float32)] * shape.layers
        hashes = [self._codes[start]]
        while len(hashes) < shape.ngrams:
            hashes.append(extend(hashes[-1], self._codes[start]))
        blank = State(zeros, zeros, hashes, zeros[0])
        return self._step(blank, np.full(batch, start) if batch else start)

    def read(self, state: State, symbol: int) -> State:
        """The state after one more character. After an item's end, it starts afresh."""
        return self.start() if symbol == self._end_id else self._step(state, symbol)

    def read_each(self, state: State, symbols: Ids) -> State:
        """`read` for a batch: one more character for each sequence."""
        state = self._step(state, symbols)
        if (ended := symbols == self._end_id).any():
            fresh = self.start()
            parts = (*state.hidden, *state.cell, *state.hashes, state.embedded)
            for part, first in zip(
                parts, (*fresh.hidden, *fresh.cell, *fresh.hashes, fresh.embedded), strict=True
            ):
                part[ended] = first
        return state

    def read_text(self, text: str, batch: int | None = None) -> State:
        """With a `batch`, that many copies of the state."""
        state = self.start(batch)
        for symbol in self.alphabet.encode(text).tolist():
            state = self.read_each(state, np.full(batch, symbol)) if batch else self.read(state, symbol)
        return state

    def scores(self, state: State) -> Floats:
        """One for each symbol that could come next."""
        if self.shape.ngrams:
            return affine(state.hidden[-1], state.embedded, stacked=self._head)
        return affine(state.hidden[-1], stacked=self._head)

    def _step(self, state: State, symbol: int | Ids) -> State:
        code = self._codes[symbol] if isinstance(symbol, int) else self.alphabet.codes[symbol]
        longer = [extend(hashed, code) for hashed in state.hashes[:-1]]
        rows: list[Any] = [self.shape.rows + symbol, *[hashed % self.shape.rows for hashed in longer]]
        x = embedded = self._ones.dot(
            self._table.take(rows if isinstance(symbol, int) else np.transpose(rows), axis=0)
        )
        hidden, cell = [], []
        for number, layer in enumerate(self._layers):
            values = layer(x, state.hidden[number], state.cell[number])
            if self._clamps:
                self._clamp(values, number)
            x = values["hidden"]
            hidden.append(x)
            cell.append(values.get("cell", x))
        return State(hidden, cell, [code, *longer], embedded)

    def _clamp(self, values: dict[str, Floats], layer: int) -> None:
        here = [clamp for clamp in self._clamps if clamp.unit.layer == layer]
        for clamp in sorted(here, key=lambda each: each.unit.state != "cell"):
            unit = clamp.unit.unit
            values[clamp.unit.state][..., unit] = clamp.value
            if clamp.unit.state == "cell":  # the hidden state is made from it
                values["hidden"][..., unit] = values["output"][..., unit] * np.tanh(np.float32(clamp.value))
