"""Writing: read a character, score the next, divide by the temperature, softmax, draw, and read what was drawn.

This is model.py's network, one character at a time, in numpy. At that size a call's overhead is most of the
cost, and numpy's is the lower. Every array may have a leading dimension of lanes, to write many items at once.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from charrnn.engine.alphabet import END, Alphabet, Floats, Ids
from charrnn.engine.errors import CharRNNError
from charrnn.engine.lists import LONGEST_ITEM
from charrnn.engine.model_file import Weights
from charrnn.engine.ngrams import extend
from charrnn.engine.record import Record
from charrnn.engine.settings import Clamp, Sampling, Shape, Unit

_DICE_BLOCK = 1024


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
        self._table, self._ones = (
            weights["table"],
            np.ones(max(1, shape.ngrams), np.float32),
        )  # which sums rows
        self._head = np.ascontiguousarray(weights["head.weight"].T)
        self._layers = [
            [weights[f"rnn.{name}_l{layer}"].T for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")]
            for layer in range(shape.layers)
        ]
        if shape.cell == "lstm":
            # sigmoid(x) = tanh(x / 2) / 2 + 1/2, so with three gates halved one tanh serves all four.
            self._half = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), shape.hidden)
            self._shift = 1 - self._half
            self._layers = [
                [np.ascontiguousarray(np.vstack([w_in, w_back]) * self._half), (b_in + b_back) * self._half]
                for w_in, w_back, b_in, b_back in self._layers
            ]

    def start(self, lanes: int | None = None) -> Memory:
        """The memory before any text."""
        shape, start = self.shape, self.alphabet.start
        zeros: list[Floats] = [
            np.zeros((lanes, shape.hidden) if lanes else shape.hidden, np.float32)
        ] * shape.layers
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
        x = embedded = self._ones.dot(
            self._table.take(rows if isinstance(symbol, int) else np.transpose(rows), axis=0)
        )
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
        top = memory.hidden[-1]
        features = np.concatenate((top, memory.embedded), axis=-1) if self.shape.ngrams else top
        scores: Floats = features.dot(self._head) + self.weights["head.bias"]
        return scores

    def _step(self, layer: int, x: Floats, h: Floats, c: Floats) -> tuple[Floats, Floats]:
        n = self.shape.hidden
        if self.shape.cell == "lstm":
            weight, bias = self._layers[layer]
            gates = np.tanh(np.concatenate((x, h), axis=-1).dot(weight) + bias) * self._half + self._shift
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


def require_unit(shape: Shape, unit: Unit) -> None:
    if unit.state == "cell" and shape.cell != "lstm":
        raise CharRNNError(f"Only an LSTM has a cell state. Use {unit.layer}:hidden:{unit.unit}")
    if not (0 <= unit.layer < shape.layers and 0 <= unit.unit < shape.hidden):
        raise CharRNNError(
            f"No unit {unit}: layers go from 0 to {shape.layers - 1}, units to {shape.hidden - 1}"
        )


def probabilities(scores: Floats, sampling: Sampling) -> Floats:
    odds = _odds(scores, sampling)
    shares: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return shares


def draw(scores: Floats, sampling: Sampling, dice: float | Floats) -> Any:
    """The symbol whose slice of the line from 0 to 1 holds `dice`; slices are as wide as the probabilities."""
    edges = np.add.accumulate(_odds(scores, sampling), -1)
    if scores.ndim == 1:
        return int(edges.searchsorted(dice * edges[-1], "right"))
    return (edges <= (dice * edges[:, -1])[:, None]).sum(axis=-1)


def surprise(scores: Floats, symbol: int) -> float:
    """The loss on one character, in nats. The temperature plays no part."""
    shifted = scores - scores.max()
    return float(np.log(np.exp(shifted).sum()) - shifted[symbol])


def _odds(scores: Floats, sampling: Sampling) -> Floats:
    """Softmax, short of dividing by the total."""
    if sampling.temperature < 1e-30:
        return np.asarray(np.arange(scores.shape[-1]) == scores.argmax(axis=-1)[..., None], float)
    odds: Floats = scores.astype(float)
    odds -= odds[odds.argmax()] if odds.ndim == 1 else odds.max(axis=-1, keepdims=True)
    odds /= sampling.temperature
    np.exp(odds, out=odds)
    if sampling.top_k is not None or sampling.top_p is not None:
        order = (-scores).argsort(axis=-1, kind="stable")
        ranked = np.take_along_axis(odds, order, axis=-1)
        ranked[..., sampling.top_k or scores.shape[-1] :] = 0
        if sampling.top_p is not None:  # the fewest symbols that together reach top_p
            reached = ranked.cumsum(axis=-1)
            ranked[..., 1:] *= reached[..., :-1] < sampling.top_p * reached[..., -1:]
        np.put_along_axis(odds, order, ranked, axis=-1)
    return odds


def dice_at(seed: int, position: int) -> float:
    """A number from 0 to 1 fixed by the seed and the place in the text, so that a rewind replays the same."""
    return _dice_block(seed, position // _DICE_BLOCK)[position % _DICE_BLOCK]


@lru_cache(4)
def _dice_block(seed: int, block: int) -> list[float]:
    return list(np.random.default_rng([seed, block]).random(_DICE_BLOCK).tolist())


def write(stepper: Stepper, prime: str, length: int, sampling: Sampling, seed: int) -> Iterator[str]:
    """The characters that follow `prime`."""
    memory = stepper.read_text(prime)
    for position in range(len(prime), len(prime) + length):
        symbol = draw(stepper.scores(memory), sampling, dice_at(seed, position))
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
        written[going, position] = symbols = draw(stepper.scores(memory), sampling, chance.random(len(going)))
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
