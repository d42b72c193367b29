"""Drawing a number of items from a list model, if need be only new ones."""

from collections.abc import Container

import numpy as np

from charrnn.engine.common.settings import Sampling
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.stepper import Stepper, write_items

_AT_ONCE = 256
_FRUITLESS_BATCHES = 20  # in a row, before the search gives up


def find_items(
    stepper: Stepper, prefix: str, count: int, sampling: Sampling, seed: int, known: Container[str] | None
) -> Sliced[list[str]]:
    """Up to `count` items. Given `known`, they are distinct and not among those."""
    chance, lanes = np.random.default_rng(seed), min(count, _AT_ONCE) if known is None else _AT_ONCE
    found: dict[object, str] = {}
    fruitless = 0
    while len(found) < count and fruitless < (_FRUITLESS_BATCHES if sampling.temperature else 1):
        before = len(found)
        for item in filter(None, write_items(stepper, prefix, lanes, sampling, chance)):
            if known is None:
                found[len(found)] = item
            elif item not in known:
                found.setdefault(item.casefold(), item)
        fruitless = 0 if len(found) > before else fruitless + 1
        yield
    return list(found.values())[:count]


def shortfall(found: int, wanted: int) -> str:
    return f"Found only {found} of {wanted}. A higher temperature or a shorter prime finds more."
