"""model.py's network, one character at a time, in numpy.

At that size a call's overhead is most of the cost, and numpy's is lower than PyTorch's.
Every array may have a leading batch dimension, to read many texts at once.
"""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from charrnn.engine.common.arrays import Flags, Floats, Ids, Weights
from charrnn.engine.common.modes import END
from charrnn.engine.network import cells
from charrnn.engine.network.fused import FusedHead, FusedLSTM
from charrnn.engine.network.switches import Switches
from charrnn.engine.network.wording import TAIL, Limits, lean_to
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.contexts import NOTHING, ContextReader, Trail
from charrnn.engine.values.form import Form
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import STATES, Clamp, Unit

_BLANK_LINES = 0.03  # a model that expects this share of lines to be blank has learned records


class State(NamedTuple):
    """The network after reading some text. Never changed, so any point can be returned to."""

    layers: list[dict[str, Floats]]  # each one's states and gates, by the names in cells.py
    embedded: Floats  # the last input
    trail: Trail  # of a single text; a batch has its contexts worked out in bulk
    tail: str = ""  # the last characters of a single text, which decide what wording.py adds

    def activation(self, unit: Unit) -> float:
        return float(self.shown(unit.layer, unit.state)[unit.unit])

    def shown(self, layer: int, name: str) -> Floats:
        """From -1 to 1. A cell state has no bounds, so it goes through tanh as it does in the LSTM."""
        values = self.layers[layer][name]
        return np.tanh(values) if name == "cell" else values

    def take(self, which: Ids | Flags) -> "State":
        """Some of a batch's sequences, ready to read on."""
        layers = [{name: layer[name][which] for name in STATES if name in layer} for layer in self.layers]
        return State(layers, self.embedded[which], self.trail)


def side_by_side(states: Sequence[State]) -> State:
    """Single texts' states, as one batch."""
    layers = [
        {name: np.array([state.layers[number][name] for state in states]) for name in STATES if name in layer}
        for number, layer in enumerate(states[0].layers)
    ]
    return State(layers, np.array([state.embedded for state in states]), states[0].trail)


class Stepper:
    """Owns one fixed set of weights, laid out for single steps, and the clamps on its units."""

    def __init__(
        self,
        record: Record,
        weights: Weights,
        alphabet: Alphabet,
        clamps: Sequence[Clamp] = (),
        without: Collection[str] = (),
    ) -> None:
        self.shape = shape = record.shape
        self.alphabet, self.item_end, self._clamps = alphabet, record.item_end, clamps
        for clamp in clamps:
            shape.require_unit(clamp.unit)
        self._end_id = alphabet.index.get(self.item_end)
        self.contexts = ContextReader(alphabet, shape)
        self._table = weights["table"]
        self.switches = Switches(shape, without)
        self.own, self._form = record.own, record.form
        self._lean = record.own and lean_to(alphabet.symbols, record.own)
        self.limits: Limits | None = None
        self._head = FusedHead(shape, weights)
        self._layers: list[Callable[[Floats, Floats, Floats], dict[str, Floats]]] = []
        for number in range(shape.layers):
            names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            layer = cells.Layer(*(weights[f"rnn.{name}_l{number}"].T for name in names))
            self._layers.append(
                FusedLSTM(layer) if shape.cell == "lstm" else partial(cells.STEPS[shape.cell], layer)
            )

    def without(self, sources: Collection[str]) -> "Stepper":
        """The same network with just these sources off. It can read on from any state of this one."""
        other = copy(self)
        other.switches = Switches(self.shape, sources)
        return other

    def limited(self, only: Collection[str] = (), never: Sequence[str] = ()) -> "Stepper":
        """The same network, writing no word but those of `only`, if it has any, and nothing of `never`."""
        other = copy(self)
        if only or never:
            other.limits = Limits(self.alphabet.symbols, only, never, self._chances_along)
        return other

    def blank(self, batch: int | None = None) -> State:
        """All zeros."""
        size = (batch, self.shape.hidden) if batch else self.shape.hidden
        zeros = np.zeros(size, np.float32)
        return State([{"hidden": zeros, "cell": zeros}] * self.shape.layers, zeros, self.contexts.blank)

    def start(self) -> State:
        """The state before any text: zeros, after reading the start symbol."""
        return self.read(self.blank(), self.alphabet.start)

    def read(self, state: State, symbol: int) -> State:
        """The state after one more character. After an item's end, it starts afresh."""
        if symbol == self._end_id:
            return self.start()
        trail, rows = self.contexts.read(state.trail, symbol)
        char = self.alphabet.symbols[symbol : symbol + 1]  # none, for the start symbol
        return self._step(state, rows, trail, state.tail[-TAIL:] + char)

    @property
    def opening(self) -> str:
        """What to read before unprimed writing, so that it starts where a record does, or else a line."""
        return self.form.opening

    @cached_property
    def form(self) -> Form:
        """A model that was stored without one has it guessed, from how often it expects a blank line."""
        end = self.alphabet.index.get(END)
        if self._form or self.item_end or end is None:
            return self._form or Form("sentence" if end is None else "line", "")
        line_end = next((stop for stop in ".。" if stop in self.alphabet.index), "") + END
        if any(_softmax(self.scores(self.read_text(text)))[end] > _BLANK_LINES for text in (line_end, END)):
            return Form("record", line_end + END, END + END)
        return Form("line", line_end)

    def read_text(self, text: str, skimmed: str = "") -> State:
        """`skimmed` comes before `text`, and reaches only the contexts, which is far quicker."""
        state = self.start()
        for symbol in self.alphabet.encode(skimmed).tolist():
            state = state._replace(trail=self.contexts.read(state.trail, symbol)[0])
        for symbol in self.alphabet.encode(text).tolist():
            state = self.read(state, symbol)
        return state

    def read_rows(self, state: State, rows: Ids) -> State:
        """One more character for each text of a batch, given as its table rows: (batch, 1 + contexts)."""
        return self._step(state, rows, state.trail)

    def scores(self, state: State, recalled: Ids | None = None, tails: Sequence[str] = ()) -> Floats:
        """One for each symbol that could come next. A batch needs its `recalled` characters and its texts' `tails`."""
        if not self.switches.recall:
            raised: int | Ids = NOTHING
        else:
            raised = state.trail.recalled if recalled is None else recalled
        scores = self._head(state.layers[-1]["hidden"], state.embedded, raised)
        for bias in (self._lean if self.switches.lookups else None, self.limits):
            if bias:
                scores += bias(state.tail) if recalled is None else np.array([*map(bias, tails)])
        return scores

    def _chances_along(self, word: str) -> Floats:
        """The probabilities before and after each of its letters, where nothing else has been read."""
        before = self.read_text("" if self.item_end else " ")
        states = accumulate(self.alphabet.encode(word).tolist(), self.read, initial=before)
        return np.array([_softmax(self.scores(state)) for state in states])

    def _step(self, state: State, rows: list[int] | Ids, trail: Trail, tail: str = "") -> State:
        switches = self.switches
        rows = rows if switches.recall else switches.rows(rows)
        x = embedded = switches.row_weights.dot(self._table.take(rows, 0))  # a product sums them quickly
        if not switches.memory:
            state = self.blank(len(x) if x.ndim > 1 else None)
        layers: list[dict[str, Floats]] = []
        for step, before in zip(self._layers, state.layers, strict=True):
            values = step(x, before["hidden"], before.get("cell", x))
            if self._clamps:
                self._clamp(values, len(layers))
            x = values["hidden"]
            layers.append(values)
        return State(layers, embedded, trail, tail)

    def _clamp(self, values: dict[str, Floats], layer: int) -> None:
        here = [clamp for clamp in self._clamps if clamp.unit.layer == layer]
        for clamp in sorted(here, key=lambda each: each.unit.state != "cell"):
            unit = clamp.unit.unit
            values[clamp.unit.state][..., unit] = clamp.value
            if clamp.unit.state == "cell":  # the hidden state is made from it
                values["hidden"][..., unit] = values["output"][..., unit] * np.tanh(np.float32(clamp.value))


def _softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max())
    return odds / float(odds.sum())
