"""Finding a number of items that meet an order."""

from dataclasses import replace
from itertools import islice

import numpy as np

from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.sampler import write
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.text.alphabet import Alphabet, name_some
from charrnn.engine.values.order import Order
from charrnn.engine.values.settings import Sampling
from charrnn.engine.writing.neighbours import Neighbours
from charrnn.engine.writing.steering import Steerer, Weighted

_AT_ONCE = 256  # items started together
_FRUITLESS_ROUNDS = 8  # in a row, before the search gives up
_STEERED_ROUNDS = 3  # of tries that are pooled before the best are chosen


def fitted(order: Order, alphabet: Alphabet, notify: Notify) -> Order:
    """The order in the model's alphabet. One that it could never write is refused."""
    if unknown := alphabet.unknown(order.contains + ("" if order.ends_with else order.ending)):
        raise CharRNNError(f"No item can hold {name_some(unknown)}. Choose another pattern")
    prefix, ends_with, like = (
        alphabet.fit(text, notify, END) for text in (order.prefix, order.ends_with, order.like)
    )
    return replace(order, prefix=prefix, ends_with=ends_with, like=like)


def find_items(
    stepper: Stepper, order: Order, count: int, sampling: Sampling, seed: int, neighbours: Neighbours | None
) -> Sliced[list[str]]:
    """Up to `count`. With a `min_distance` they are distinct, and given the list's `neighbours` new and well formed."""
    rng = np.random.default_rng(seed)
    steerers = [Steerer(stepper, each, sampling, rng) for each in _variants(order)]
    may_repeat = not (order.min_distance or order.like) and steerers[0].is_free
    found: list[str] = []
    seen = {"", order.like.casefold()}
    fruitless = 0
    while len(found) < count and fruitless < (_FRUITLESS_ROUNDS if sampling.temperature else 1):
        fresh = []
        for item in (
            yield from _candidates(
                steerers, min(count, _AT_ONCE) if may_repeat and not order.match else _AT_ONCE, order, rng
            )
        ):
            if item.casefold() not in seen and order.accepts(item):
                fresh.append(item)
                seen.add("" if may_repeat else item.casefold())
        if neighbours is not None and order.min_distance:
            fresh = yield from _new_enough(fresh, order, neighbours)
        found += fresh
        fruitless = 0 if fresh else fruitless + 1
    return found[:count]


def shortfall(found: int, wanted: int) -> str:
    return f"Found only {found} of {wanted}. A higher temperature or a looser order finds more."


def short_sample(stepper: Stepper, prime: str, length: int, sampling: Sampling, seed: int) -> Sliced[str]:
    """About `length` characters to show what a model writes, be it text or items."""
    if stepper.item_end:
        steerer = Steerer(stepper, Order(prefix=prime), sampling, rng := np.random.default_rng(seed))
        items = [item for item, _ in (yield from steerer.draw(length // 20, longest=len(prime) + 60))]
        return END.join(rng.permutation(items))
    text, characters = prime, write(stepper, prime, length, sampling, seed)
    while some := "".join(islice(characters, 32)):
        text += some
        yield
    return text


def _variants(order: Order) -> list[Order]:
    """An item's relatives keep its start or its end."""
    like = order.like
    if not like:
        return [order]
    kept = {max(1, len(like) // 2), max(1, 2 * len(like) // 3)}
    starts = [
        replace(order, prefix=like[:n])
        for n in kept
        if like[:n].startswith(order.prefix) and n <= order.max_length
    ]
    ends = [
        replace(order, ends_with=like[-n:])
        for n in kept
        if like[-n:].endswith(order.ends_with) and n <= order.max_length
    ]
    return [*starts, *ends] or [order]


def _candidates(
    steerers: list[Steerer], count: int, order: Order, rng: np.random.Generator
) -> Sliced[list[str]]:
    """One round of draws, in the order in which to take them."""
    chosen: list[str] = []
    for steerer in steerers:
        tries: list[Weighted] = []
        for _ in range(1 if steerer.is_free or order.like else _STEERED_ROUNDS):
            tries += yield from steerer.draw(count)
        # Sorting by weight plus Gumbel noise draws by weight, without putting back. The tail is mere glue.
        keys = np.array([weight for _, weight in tries]) + rng.gumbel(size=len(tries))
        chosen += [tries[each][0].strip() for each in (-keys).argsort()[:count]]
    if not order.like:
        return chosen
    from rapidfuzz.distance import Levenshtein

    distances = {item: Levenshtein.distance(item, order.like) for item in chosen}
    return sorted(
        (item for item in distances if distances[item] <= max(2, len(order.like) // 2)),
        key=distances.__getitem__,
    )


def _new_enough(items: list[str], order: Order, neighbours: Neighbours) -> Sliced[list[str]]:
    items = [item for item in items if item not in neighbours and neighbours.is_well_formed(item, order)]
    if order.min_distance == 1:
        return items
    nearest = yield from neighbours.nearest(items, within=order.min_distance - 1)
    return [item for item, near in zip(items, nearest, strict=True) if near.distance >= order.min_distance]
