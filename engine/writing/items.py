"""Finding a number of items that meet an order."""

from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from charrnn.corpora.words import is_obscene
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.gumbel import draw_each
from charrnn.engine.network.sampler import write
from charrnn.engine.network.stepper import State, Stepper
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.text.alphabet import Alphabet, name_some
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.words import distinct_words, words_in
from charrnn.engine.values.form import OwnText, fingerprint
from charrnn.engine.values.order import Order
from charrnn.engine.values.settings import Sampling
from charrnn.engine.writing.frames import Frame, Record, Sentence, frame_for
from charrnn.engine.writing.neighbours import Neighbours
from charrnn.engine.writing.steering import Draft, Steerer, by_weight

_AT_ONCE = 256  # items started together
_TEXTS_IN_ROUND = 80  # the most lines, sentences or records that one round looks for
_POOLED = 3  # steered tries are chosen from this many times as many items
_LEAD_IN = 800  # characters
# How long a search goes on without finding any, in about seconds. It is counted and not timed, so a seed repeats.
_PATIENCE, _CHARACTER_SECONDS, _WEIGHT_SECONDS = 1.5, 1.5e-5, 2e-11


def fitted(order: Order, alphabet: Alphabet, notify: Notify) -> Order:
    """The order in the model's alphabet. One that it could never write is refused."""
    if unknown := alphabet.unknown(order.contains + ("" if order.ends_with else order.ending)):
        raise CharRNNError(f"No item can hold {name_some(unknown)}. Choose another pattern")
    ends_with, like = (alphabet.fit(text, notify, END) for text in (order.ends_with, order.like))
    prefix = alphabet.fit(order.prefix, notify, "" if order.whole == "record" else END)
    return replace(order, prefix=prefix, ends_with=ends_with, like=like)


def allowed_words(source: OwnText | Corpus, order: Order) -> set[str]:
    """For `Stepper.limited`: the corpus's words and the prime's; and those ordered, unless they are parts of these."""
    words = set(source.words.split()) if isinstance(source, OwnText) else distinct_words(source.pieces())
    last = (word for word in words_in(order.ending) if not any(each.endswith(word) for each in words))
    within = (word for word in words_in(order.contains) if not any(word in each for each in words))
    return words and words.union(words_in(normalise(order.prefix)), last, within)


def find_items(
    stepper: Stepper, order: Order, count: int, sampling: Sampling, seed: int, neighbours: Neighbours | None
) -> Sliced[list[str]]:
    """Up to `count`. With a `min_distance` they are distinct, and given `neighbours` new and well formed."""
    rng, frame, is_list = np.random.default_rng(seed), frame_for(stepper, order.whole), bool(stepper.item_end)
    if isinstance(frame, Sentence) and order.ends_with:
        order = replace(order, ends_with=frame.closed(order.ends_with).rstrip())
    steerers = [Steerer(stepper, frame, each, sampling, rng) for each in _variants(order)]
    may_repeat = is_list and not (order.min_distance or order.like) and steerers[0].is_free
    found: list[str] = []
    seen = {"", order.like.casefold(), "" if is_list else order.ending.casefold()}
    patience = _PATIENCE
    while len(found) < count and patience > 0:
        wanted = min(count, _AT_ONCE) if may_repeat and not order.match else _AT_ONCE
        if not is_list:
            is_easy = isinstance(frame, Record) or (steerers[0].is_free and not order.match)
            wanted = min(_TEXTS_IN_ROUND, count - len(found) + 2 if is_easy else _TEXTS_IN_ROUND)
        fresh, effort = [], sum(steerer.effort for steerer in steerers)
        for item in (yield from _candidates(stepper, frame, steerers, wanted, order, sampling, rng)):
            is_rude = is_list and not (neighbours and neighbours.is_rude) and is_obscene(item)
            if item.casefold() not in seen and order.accepts(item) and not is_rude:
                fresh.append(item)
                seen.add("" if may_repeat else item.casefold())
        if neighbours is not None and order.min_distance:
            fresh = yield from _new_enough(fresh, order, neighbours)
        found += fresh
        if not found and all(steerer.is_overstretched for steerer in steerers):
            raise CharRNNError(
                f"Found 0 of {count}: it writes none as long as {order.min_length:,}. Lower --min-length"
            )
        # Each one found pays for a good deal more searching, so only a trickle of them runs out of patience.
        effort = sum(steerer.effort for steerer in steerers) - effort + _LEAD_IN
        patience -= effort * (_CHARACTER_SECONDS + _WEIGHT_SECONDS * stepper.shape.layer_weights)
        patience = min(_PATIENCE, patience + _PATIENCE * sum(0.1 + len(item) / 1000 for item in fresh))
        if not (sampling.temperature or fresh):
            break
    return found[:count]


def shortfall(found: int, wanted: int) -> str:
    return f"Found only {found} of {wanted}. A higher temperature or a looser order finds more."


def short_sample(stepper: Stepper, prime: str, length: int, sampling: Sampling, seed: int) -> Sliced[str]:
    """About `length` characters to show what a model writes, be it text or items."""
    if stepper.item_end:
        order, rng = Order(prefix=prime, max_length=len(prime) + 60), np.random.default_rng(seed)
        drafts = yield from Steerer(stepper, Frame(), order, sampling, rng).draw(
            [stepper.start()] * (length // 20)
        )
        return END.join(rng.permutation([draft.text.removesuffix(END) for draft in drafts]))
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


def _origins(
    stepper: Stepper, frame: Frame, count: int, sampling: Sampling, rng: np.random.Generator
) -> Sliced[list[State]]:
    """Where to start from. Lines start all over a passage of the model's own, or every one would be a title."""
    state, text = stepper.read_text(stepper.opening), ""
    origins = []
    for _ in range(0 if stepper.item_end or frame.longest > Frame.longest else _LEAD_IN):
        symbol = int(draw_each(stepper.scores(state), sampling, rng))
        if (char := stepper.alphabet.symbols[symbol]).strip() and not text:
            origins.append(state)
        text = "" if frame.is_whole(text + char) else (text + char).lstrip()
        state = stepper.read(state, symbol)
        yield
    return list(islice(cycle(origins or [state]), count))


def _candidates(
    stepper: Stepper,
    frame: Frame,
    steerers: list[Steerer],
    count: int,
    order: Order,
    sampling: Sampling,
    rng: np.random.Generator,
) -> Sliced[list[str]]:
    """One round of draws, in the order in which to take them."""
    chosen: list[str] = []
    is_free = order.like or (steerers[0].is_free and not (isinstance(frame, Record) and stepper.form.parts))
    origins = yield from _origins(stepper, frame, count * (1 if is_free else _POOLED), sampling, rng)
    old = frozenset(stepper.own.seen if stepper.own else ())
    for steerer in steerers:
        tries: list[Draft] = []
        for first in range(0, len(origins), _AT_ONCE):
            tries += yield from steerer.draw(origins[first : first + _AT_ONCE])
        items = [frame.tidy(draft.text) for draft in by_weight(tries, rng)]
        if order.ending and not (stepper.item_end or isinstance(frame, Record)):
            starts = {tuple(item.removeprefix(order.prefix).split()[:3]): item for item in reversed(items)}
            items = [item for item in items if item in starts.values()]  # one line, cut only in its best place
        # The corpus's own come last. So do the unlikeliest tries, which are just glued together, and are left out.
        chosen += sorted(items, key=lambda item: bool(old) and fingerprint(item) in old)[:count]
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
