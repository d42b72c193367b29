"""The weights that a run starts from: random ones, or a parent model's."""

import numpy as np

from charrnn.engine.common.arrays import Floats, Ids, Weights
from charrnn.engine.values.settings import LARGE_ALPHABET, Shape


def random_weights(shape: Shape, seed: int, classic: bool = False) -> Weights:
    rng = np.random.default_rng(seed)
    weights: Weights = {name: np.zeros(size, np.float32) for name, size in shape.tensors().items()}
    spread = (
        0.3 if shape.symbols > LARGE_ALPHABET else 1
    )  # a rare symbol is seen too seldom to unlearn much noise
    for name, value in weights.items():
        if name == "table":  # hashed rows stay at zero: a context never seen says nothing
            value[shape.rows :] = spread * rng.standard_normal(value[shape.rows :].shape)
        elif name == "rnn.weight_ih_l0" and not (shape.has_lookups or classic):  # so that the gates feel it
            value[:] = rng.uniform(-1, 1, value.shape) * 1.5 / shape.embedding**0.5
        elif "weight" in name and "gate" not in name:
            value[:] = rng.uniform(-1, 1, value.shape) / shape.hidden**0.5
        elif "bias_ih" in name and shape.cell == "lstm":  # the forget gate starts mostly open
            value[shape.hidden : 2 * shape.hidden] = 1
    return weights


def inherited_weights(parent: Weights, shape: Shape, parent_ids: Ids, frequencies: Floats) -> Weights:
    """The parent's weights, in a network whose alphabet may be larger.

    `parent_ids` holds, for each of the parent's symbols, its id in the new alphabet.
    """
    table = np.empty(shape.tensors()["table"], np.float32)
    table[shape.rows :] = parent["table"][shape.rows :].mean(axis=0)  # a new symbol is read as an average one
    table[: shape.rows] = parent["table"][: shape.rows]  # the hashed rows
    table[shape.rows + parent_ids] = parent["table"][shape.rows : -1]  # the symbols' own
    table[-1] = parent["table"][-1]  # the start symbol's

    # A new symbol is scored as the usual known one is, less as much as it is rarer.
    known = frequencies[parent_ids] / frequencies[parent_ids].sum()
    head_weight = np.tile(known @ parent["head.weight"], (shape.symbols, 1)).astype(np.float32)
    head_weight[parent_ids] = parent["head.weight"]
    head_bias = (known @ parent["head.bias"] + np.log(frequencies) - known @ np.log(known)).astype(np.float32)
    head_bias[parent_ids] = parent["head.bias"]
    return parent | {"table": table, "head.weight": head_weight, "head.bias": head_bias}
