"""A speed trick: the LSTM and the head in few numpy calls. At one character a step, calls are most of the cost."""

import numpy as np

from charrnn.engine.common.arrays import Floats, Ids, Weights
from charrnn.engine.network.cells import Layer
from charrnn.engine.text.contexts import NOTHING
from charrnn.engine.values.settings import Shape

_ONE = np.ones(1, np.float32)


def stack(*weights: Floats, bias: Floats) -> Floats:
    """One matrix that does the work of several, for `affine`."""
    return np.asfortranarray(np.vstack([*weights, bias]))


def affine(*inputs: Floats, stacked: Floats) -> Floats:
    """Each input times its weight, plus the bias, in one product."""
    one = _ONE if inputs[0].ndim == 1 else np.ones((len(inputs[0]), 1), np.float32)
    outputs: Floats = np.concatenate((*inputs, one), -1).dot(stacked)
    return outputs


class FusedLSTM:
    """sigmoid(x) = tanh(x / 2) / 2 + 1/2. So with the three gates' weights halved, one tanh serves all four parts."""

    def __init__(self, layer: Layer) -> None:
        self._units = len(layer.w_hh)
        self._scale = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), self._units)
        self._shift = 1 - self._scale
        self._weights = stack(layer.w_xh, layer.w_hh, bias=layer.b_xh + layer.b_hh)
        self._weights *= self._scale

    def __call__(self, x: Floats, h: Floats, c: Floats) -> dict[str, Floats]:
        n = self._units
        gates = affine(x, h, stacked=self._weights)
        np.tanh(gates, gates)
        gates *= self._scale
        gates += self._shift
        i, f, g, o = gates[..., :n], gates[..., n : 2 * n], gates[..., 2 * n : -n], gates[..., -n:]
        c = f * c + i * g
        return {"hidden": o * np.tanh(c), "cell": c, "input": i, "forget": f, "candidate": g, "output": o}


class FusedHead:
    """Step 3 of `Network.forward`. The head and the gate share one product.

    The gate's 2 × sigmoid(g) is 1 + tanh(g / 2). That product covers the 1, and a small second one adds the rest.
    """

    def __init__(self, shape: Shape, weights: Weights) -> None:
        self._shape, self._symbols = shape, shape.symbols
        head, bias = weights["head.weight"].T, weights["head.bias"]
        if shape.gated:
            halved = np.append(np.full(shape.embedding, 0.5, np.float32), np.float32(1))
            self._short_cut = np.asfortranarray(head[shape.hidden :])
            head = np.hstack([head, weights["gate.weight"].T * halved])
            bias = np.concatenate([bias, weights["gate.bias"] * halved])
        # For x, then h, as in the LSTM.
        self._weights = stack(head[shape.hidden :], head[: shape.hidden], bias=bias)

    def __call__(self, h: Floats, x: Floats, recalled: int | Ids) -> Floats:
        if not self._shape.contexts:
            return affine(h, stacked=self._weights)
        outputs = affine(x, h, stacked=self._weights)
        if not self._shape.gated:
            return outputs
        scores: Floats = (np.tanh(outputs[..., self._symbols : -1]) * x).dot(self._short_cut)
        scores += outputs[..., : self._symbols]
        if isinstance(recalled, int):
            if recalled != NOTHING:
                scores[recalled] += outputs[-1]
        else:
            scores[np.arange(len(scores)), recalled] += outputs[:, -1] * (recalled != NOTHING)
        return scores
