"""Drawing items from a list model, many at once, and if need be only new ones."""

from collections.abc import Container, Iterator

import numpy as np

from charrnn.engine.common.modes import END, LONGEST_ITEM
from charrnn.engine.common.settings import Sampling
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.gumbel import draw_each
from charrnn.engine.network.item_batch import ItemBatch
from charrnn.engine.network.sampler import write
from charrnn.engine.network.stepper import Stepper

_AT_ONCE = 256
_FRUITLESS_BATCHES = 20  # in a row, before the search gives up


def write_items(
    stepper: Stepper,
    prefix: str,
    count: int,
    sampling: Sampling,
    rng: np.random.Generator,
    longest: int = LONGEST_ITEM,
) -> list[str]:
    """`count` items, written side by side, each from a fresh state."""
    end = stepper.alphabet.index[END]
    batch, unfinished = ItemBatch(stepper, count), np.arange(count)
    for symbol in stepper.alphabet.encode(prefix):
        batch.read(np.full(count, symbol))
    written = np.full((count, longest), end)
    for position in range(longest):
        written[unfinished, position] = symbols = draw_each(batch.scores(), sampling, rng)
        goes_on = symbols != end
        if not goes_on.any():
            break
        unfinished = unfinished[goes_on]
        batch.keep(goes_on)
        batch.read(symbols[goes_on])
    rows = written[:, : position + 1]
    return [(prefix + stepper.alphabet.decode(row).partition(END)[0]).strip() for row in rows]


def short_sample(stepper: Stepper, prime: str, length: int, sampling: Sampling, seed: int) -> Iterator[str]:
    """About `length` characters to show what a model writes, be it text or items."""
    if stepper.item_end:
        rng = np.random.default_rng(seed)
        yield END.join(write_items(stepper, prime, length // 20, sampling, rng, longest=60))
    else:
        yield prime
        yield from write(stepper, prime, length, sampling, seed)


def find_items(
    stepper: Stepper, prefix: str, count: int, sampling: Sampling, seed: int, known: Container[str] | None
) -> Sliced[list[str]]:
    """Up to `count` items. Given `known`, they are distinct and not among those."""
    rng, at_once = np.random.default_rng(seed), min(count, _AT_ONCE) if known is None else _AT_ONCE
    found: dict[object, str] = {}
    fruitless = 0
    while len(found) < count and fruitless < (_FRUITLESS_BATCHES if sampling.temperature else 1):
        before = len(found)
        for item in filter(None, write_items(stepper, prefix, at_once, sampling, rng)):
            if known is None:
                found[len(found)] = item
            elif item not in known:
                found.setdefault(item.casefold(), item)
        fruitless = 0 if len(found) > before else fruitless + 1
        yield
    return list(found.values())[:count]


def shortfall(found: int, wanted: int) -> str:
    return f"Found only {found} of {wanted}. A higher temperature or a shorter prime finds more."
