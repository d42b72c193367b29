"""Writing: read a character, score the next, divide by the temperature, softmax, draw, and read what was drawn.

This is model.py's network, one character at a time, in numpy. At that size a call's overhead is most of the
cost, and numpy's is the lower. Every array may have a leading dimension of lanes, to write many items at once.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.record import Record
from charrnn.engine.common.settings import Clamp, Sampling, Shape, Unit
from charrnn.engine.network.gumbel import draw_at, draw_each
from charrnn.engine.network.ngrams import extend
from charrnn.engine.storage.model_file import Weights
from charrnn.engine.text.alphabet import END, Alphabet, Floats, Ids
from charrnn.engine.text.lists import LONGEST_ITEM

_ONE = np.ones(1, np.float32)


class Memory(NamedTuple):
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


class Stepper:
    def __init__(
        self, record: Record, weights: Weights, alphabet: Alphabet, clamps: Sequence[Clamp] = ()
    ) -> None:
        self.shape = shape = record.shape
        self.weights, self.alphabet, self.clamps = weights, alphabet, clamps
        self.end = alphabet.index[END] if record.mode == "list" else None  # after which a list starts afresh
        for clamp in clamps:
            require_unit(shape, clamp.unit)
        self._codes = alphabet.codes.tolist()
        self._table = weights["table"]
        self._ones = np.ones(max(1, shape.ngrams), np.float32)  # a product with these sums rows quickly
        self._head = np.asfortranarray(np.vstack([weights["head.weight"].T, weights["head.bias"]]))
        self._layers = [
            [weights[f"rnn.{name}_l{layer}"].T for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")]
            for layer in range(shape.layers)
        ]
        if shape.cell == "lstm":
            # sigmoid(x) = tanh(x / 2) / 2 + 1/2, so with three gates halved one tanh serves all four.
            self._half = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), shape.hidden)
            self._shift = 1 - self._half
            self._layers = [
                [np.asfortranarray(np.vstack([w_in, w_back, b_in + b_back]) * self._half)]
                for w_in, w_back, b_in, b_back in self._layers
            ]

    def start(self, lanes: int | None = None) -> Memory:
        """The memory before any text."""
        shape, start = self.shape, self.alphabet.start
        size = (lanes, shape.hidden) if lanes else shape.hidden
        zeros: list[Floats] = [np.zeros(size, np.float32)] * shape.layers
        hashes = [self._codes[start]]
        while len(hashes) < shape.ngrams:
            hashes.append(extend(hashes[-1], self._codes[start]))
        return self.read(Memory(zeros, zeros, hashes, zeros[0]), np.full(lanes, start) if lanes else start)

    def read(self, memory: Memory, symbol: int | Ids) -> Memory:
        shape = self.shape
        if isinstance(symbol, int) and symbol == self.end:
            return self.start()
        code = self._codes[symbol] if isinstance(symbol, int) else self.alphabet.codes[symbol]
        longer = [extend(hashed, code) for hashed in memory.hashes[:-1]]
        rows: list[Any] = [shape.rows + symbol, *[hashed % shape.rows for hashed in longer]]
        looked_up = self._table.take(rows if isinstance(symbol, int) else np.transpose(rows), axis=0)
        x = embedded = self._ones.dot(looked_up)
        hidden, cell = [], []
        for layer in range(shape.layers):
            x, c = self._step(layer, x, memory.hidden[layer], memory.cell[layer])
            hidden.append(self._clamped(x, layer, "hidden"))
            cell.append(c)
        return Memory(hidden, cell, [code, *longer], embedded)

    def read_text(self, text: str, lanes: int | None = None) -> Memory:
        memory = self.start(lanes)
        for symbol in self.alphabet.encode(text).tolist():
            memory = self.read(memory, np.full(lanes, symbol) if lanes else symbol)
        return memory

    def scores(self, memory: Memory) -> Floats:
        if self.shape.ngrams:
            return _affine(memory.hidden[-1], memory.embedded, weight=self._head)
        return _affine(memory.hidden[-1], weight=self._head)

    def _step(self, layer: int, x: Floats, h: Floats, c: Floats) -> tuple[Floats, Floats]:
        n = self.shape.hidden
        if self.shape.cell == "lstm":
            gates = _affine(x, h, weight=self._layers[layer][0])
            np.tanh(gates, gates)
            gates *= self._half
            gates += self._shift
            admit, keep = gates[..., :n], gates[..., n : 2 * n]
            news, show = gates[..., 2 * n : -n], gates[..., -n:]
            c = self._clamped(keep * c + admit * news, layer, "cell")
            return show * np.tanh(c), c
        w_in, w_back, b_in, b_back = self._layers[layer]
        fresh, recalled = x.dot(w_in) + b_in, h.dot(w_back) + b_back
        if self.shape.cell == "rnn":
            return np.tanh(fresh + recalled), c
        gates = 0.5 * np.tanh(0.5 * (fresh[..., :-n] + recalled[..., :-n])) + 0.5
        recall, keep = gates[..., :n], gates[..., n:]
        news = np.tanh(fresh[..., -n:] + recall * recalled[..., -n:])
        return news + keep * (h - news), c

    def _clamped(self, values: Floats, layer: int, state: str) -> Floats:
        for clamp in self.clamps:
            if clamp.unit.layer == layer and clamp.unit.state == state:
                values[..., clamp.unit.unit] = clamp.value
        return values


def _affine(*inputs: Floats, weight: Floats) -> Floats:
    """The inputs side by side, times `weight`, whose last row is the bias."""
    one = _ONE if inputs[0].ndim == 1 else np.ones((len(inputs[0]), 1), np.float32)
    outputs: Floats = np.concatenate((*inputs, one), -1).dot(weight)
    return outputs


def require_unit(shape: Shape, unit: Unit) -> None:
    if unit.state == "cell" and shape.cell != "lstm":
        raise CharRNNError(f"Only an LSTM has a cell state. Use {unit.layer}:hidden:{unit.unit}")
    if not (0 <= unit.layer < shape.layers and 0 <= unit.unit < shape.hidden):
        raise CharRNNError(
            f"No unit {unit}: layers go from 0 to {shape.layers - 1}, units to {shape.hidden - 1}"
        )


def write(stepper: Stepper, prime: str, length: int, sampling: Sampling, seed: int) -> Iterator[str]:
    """The characters that follow `prime`."""
    memory = stepper.read_text(prime)
    for position in range(len(prime), len(prime) + length):
        symbol = draw_at(stepper.scores(memory), sampling, seed, position)
        yield stepper.alphabet.symbols[symbol]
        memory = stepper.read(memory, symbol)


def write_items(
    stepper: Stepper,
    prefix: str,
    count: int,
    sampling: Sampling,
    chance: np.random.Generator,
    longest: int = LONGEST_ITEM,
) -> list[str]:
    """`count` items of a list, written side by side, each from a fresh state."""
    end = stepper.alphabet.index[END]
    memory, going = stepper.read_text(prefix, count), np.arange(count)
    written = np.full((count, longest), end)
    for position in range(longest):
        written[going, position] = symbols = draw_each(stepper.scores(memory), sampling, chance)
        more = symbols != end
        if not more.any():
            break
        going = going[more]
        hidden, cell, hashes = ([part[more] for part in parts] for parts in memory[:3])
        memory = stepper.read(Memory(hidden, cell, hashes, memory.embedded), symbols[more])
    return [
        (prefix + stepper.alphabet.decode(row).partition(END)[0]).strip()
        for row in written[:, : position + 1]
    ]


def specimen(stepper: Stepper, prime: str, length: int, sampling: Sampling, seed: int) -> Iterator[str]:
    """About `length` characters to show what a model writes, be it text or items."""
    if stepper.end is None:
        yield prime
        yield from write(stepper, prime, length, sampling, seed)
    else:
        items = write_items(stepper, prime, length // 20, sampling, np.random.default_rng(seed), longest=60)
        yield END.join(items)
