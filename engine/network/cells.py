"""One step of each recurrent cell, as a textbook writes it.

Each takes the input `x`, the last hidden state `h` and the last cell state `c`, which only an LSTM uses.
It returns its new states and its gates, by name. PyTorch's layers do the same, a window at a time.
"""

from typing import NamedTuple

import numpy as np

from charrnn.engine.common.arrays import Floats


class Layer(NamedTuple):
    """A layer's weights. With several gates, theirs stand side by side."""

    w_xh: Floats  # (inputs, gates × hidden)
    w_hh: Floats  # (hidden, gates × hidden)
    b_xh: Floats
    b_hh: Floats


def rnn(layer: Layer, x: Floats, h: Floats, c: Floats) -> dict[str, Floats]:
    return {"hidden": np.tanh(x @ layer.w_xh + layer.b_xh + h @ layer.w_hh + layer.b_hh)}


def gru(layer: Layer, x: Floats, h: Floats, c: Floats) -> dict[str, Floats]:
    x_r, x_z, x_n = _split(x @ layer.w_xh + layer.b_xh, 3)
    h_r, h_z, h_n = _split(h @ layer.w_hh + layer.b_hh, 3)
    reset = sigmoid(x_r + h_r)  # how much of the old state the candidate sees
    update = sigmoid(x_z + h_z)  # how much of the old state is kept
    candidate = np.tanh(x_n + reset * h_n)
    hidden = update * h + (1 - update) * candidate
    return {"hidden": hidden, "reset": reset, "update": update, "candidate": candidate}


def lstm(layer: Layer, x: Floats, h: Floats, c: Floats) -> dict[str, Floats]:
    i, f, g, o = _split(x @ layer.w_xh + layer.b_xh + h @ layer.w_hh + layer.b_hh, 4)
    i = sigmoid(i)  # the input gate: how much of the candidate is written
    f = sigmoid(f)  # the forget gate: how much of the old cell state is kept
    g = np.tanh(g)  # the candidate
    o = sigmoid(o)  # the output gate: how much of the cell state is shown
    c = f * c + i * g
    return {"hidden": o * np.tanh(c), "cell": c, "input": i, "forget": f, "candidate": g, "output": o}


def sigmoid(x: Floats) -> Floats:
    result: Floats = 1 / (1 + np.exp(-np.maximum(x, -80)))  # any lower would overflow, and is 0 anyway
    return result


def _split(values: Floats, gates: int) -> list[Floats]:
    size = values.shape[-1] // gates
    return [values[..., gate * size : (gate + 1) * size] for gate in range(gates)]


STEPS = {"rnn": rnn, "gru": gru, "lstm": lstm}
