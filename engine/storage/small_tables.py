"""The table is nearly all of a model, so it is stored in 8 bits a weight, with a scale for each row."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from charrnn.engine.common.arrays import Floats, Weights

_TABLES = ("table", "origin")


def as_stored(weights: Weights) -> Weights:
    """With each table as 8 bits can hold it. That changes the loss by about 0.0001."""
    return weights | {name: np.multiply(*_quantise(weights[name])) for name in _TABLES if name in weights}


def pack(weights: Weights) -> dict[str, NDArray[Any]]:
    """The tensors to store: each table in 8 bits, or else in 16, if that loses nothing."""
    tensors: dict[str, NDArray[Any]] = dict(weights)
    for name in filter(weights.__contains__, _TABLES):
        levels, scales = _quantise(table := weights[name])
        if np.array_equal(levels * scales, table):
            tensors |= {name: levels.astype(np.int8), f"{name}_scales": scales.astype(np.float16)}
        elif np.array_equal(halved := table.astype(np.float16), table):  # as format 1 had it
            tensors[name] = halved
    return tensors


def unpack(tensors: dict[str, NDArray[Any]]) -> None:
    for name in _TABLES:
        if f"{name}_scales" in tensors:
            tensors[name] = tensors[name] * tensors.pop(f"{name}_scales").astype(np.float32)


def _quantise(table: Floats) -> tuple[Floats, Floats]:
    """Whole numbers from −127 to 127, and what to multiply each row by."""
    largest = reduce(np.maximum, np.abs(table).T)  # a column at a time is quicker, for rows this short
    # No scale is so small that half precision would round it coarsely.
    scales = np.maximum(largest / 127, 2.0**-14).astype(np.float16).astype(np.float32)[:, None]
    levels = table / scales
    return np.rint(levels, out=levels), scales
