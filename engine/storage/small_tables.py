"""The table is nearly all of a model, so it is stored in 8 bits a weight, with a scale for each row."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from charrnn.engine.common.arrays import Floats, Weights


def as_stored(weights: Weights) -> Weights:
    """With the table as 8 bits can hold it. That changes the loss by about 0.0001."""
    levels, scales = _quantise(weights["table"])
    levels *= scales
    return weights | {"table": levels}


def pack(table: Floats) -> dict[str, NDArray[Any]]:
    """The tensors to store: 8 bits if that loses nothing, and else half precision, as format 1 had."""
    levels, scales = _quantise(table)
    if np.array_equal(levels * scales, table):
        return {"table": levels.astype(np.int8), "table_scales": scales.astype(np.float16)}
    return {"table": table.astype(np.float16)}


def unpack(tensors: dict[str, NDArray[Any]]) -> None:
    if "table_scales" in tensors:
        tensors["table"] = tensors["table"] * tensors.pop("table_scales").astype(np.float32)


def _quantise(table: Floats) -> tuple[Floats, Floats]:
    """Whole numbers from −127 to 127, and what to multiply each row by."""
    largest = reduce(np.maximum, np.abs(table).T)  # a column at a time is quicker, for rows this short
    # No scale is so small that half precision would round it coarsely.
    scales = np.maximum(largest / 127, 2.0**-14).astype(np.float16).astype(np.float32)[:, None]
    levels = table / scales
    return np.rint(levels, out=levels), scales
