"""Finding a number of items that meet an order."""

from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from charrnn.corpora.words import is_obscene
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.sampler import draw_each, write
from charrnn.engine.network.stepper import State, Stepper
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.text.alphabet import Alphabet, name_some
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.words import distinct_words, words_in
from charrnn.engine.values.form import OwnText, fingerprint
from charrnn.engine.values.order import Order
from charrnn.engine.values.settings import Sampling
from charrnn.engine.writing.frames import Frame, Sentence, frame_for
from charrnn.engine.writing.neighbours import Neighbours
from charrnn.engine.writing.steering import Draft, Steerer, by_weight

_AT_ONCE = 256  # items started together
_LINES_IN_ROUND, _RECORDS_IN_ROUND = 60, 10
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
    search, is_list = _Search(stepper, order, sampling, seed), bool(stepper.item_end)
    must_be_clean = is_list and not (neighbours and neighbours.is_rude)
    found: list[str] = []
    seen = {"", order.like.casefold(), "" if is_list else order.ending.casefold()}
    while len(found) < count and search.patience > 0:
        fresh = []
        for item in (yield from search.round(count - len(found))):
            if item.casefold() not in seen and not (must_be_clean and is_obscene(item)):
                fresh.append(item)
                seen.add("" if search.may_repeat else item.casefold())
        fresh = search.with_new_titles(fresh)
        if neighbours is not None and order.min_distance:
            fresh = yield from _new_enough(fresh, order, neighbours)
        found += fresh
        if not found and all(steerer.is_overstretched for steerer in search.steerers):
            raise CharRNNError(f"Found 0 of {count}: it writes none that long. Lower --min-length")
        if not (sampling.temperature or fresh):
            break
        # Each one found pays for more searching, so only a trickle of them runs out of patience.
        search.patience = min(_PATIENCE, search.patience + sum(0.05 + 0.002 * len(item) for item in fresh))
    return found[:count]


class _Search:
    """Owns the steerers for one order, and how much longer it is worth trying."""

    def __init__(self, stepper: Stepper, order: Order, sampling: Sampling, seed: int) -> None:
        self._stepper, self._sampling, self._rng = stepper, sampling, np.random.default_rng(seed)
        self._frame = frame = frame_for(stepper, order.whole)
        if isinstance(frame, Sentence) and order.ends_with:  # its full stop comes after that
            order = replace(order, ends_with=frame.closed(order.ends_with).rstrip())
        self._order, self.patience = order, _PATIENCE
        self.steerers = [Steerer(stepper, frame, each, sampling, self._rng) for each in _variants(order)]
        self._is_free = self.steerers[0].is_free and not frame.is_held
        self.may_repeat = bool(stepper.item_end) and self._is_free and not (order.min_distance or order.like)
        self._has_titles = frame.is_record and bool(stepper.form.labels) and END not in order.prefix
        self._titles: set[str] = set()

    def with_new_titles(self, items: list[str]) -> list[str]:
        """One for each title not yet given. If a round has no new title, they have run out, and all will do."""
        titled = {item.partition(END)[0].casefold(): item for item in reversed(items) if self._has_titles}
        new = [item for title, item in titled.items() if title not in self._titles]
        self._titles.update(titled)
        return sorted(new, key=items.index) or items

    def round(self, missing: int) -> Sliced[list[str]]:
        """Some that meet the order, the best first."""
        stepper, order, count = self._stepper, self._order, self._size(missing)
        origins = yield from self._origins(count if self._is_free or order.like else count * _POOLED)
        old, chosen = frozenset(stepper.own.seen if stepper.own else ()), []
        for steerer in self.steerers:
            tries: list[Draft] = []
            steerer.effort = 0 if stepper.item_end else _LEAD_IN
            for first in range(0, len(origins), _AT_ONCE):
                tries += yield from steerer.draw(origins[first : first + _AT_ONCE])
            self.patience -= steerer.effort * (
                _CHARACTER_SECONDS + _WEIGHT_SECONDS * stepper.shape.layer_weights
            )
            items = [self._frame.tidy(draft.text) for draft in by_weight(tries, self._rng)]
            if order.ending and not (
                stepper.item_end or self._frame.is_held
            ):  # cut each only in its best place
                best = {tuple(item.removeprefix(order.prefix).split()[:3]): item for item in reversed(items)}
                items = sorted(best.values(), key=items.index)
            # The corpus's own come last, after the unlikeliest tries, which are just glued together.
            chosen += sorted(items, key=lambda item: bool(old) and fingerprint(item) in old)[:count]
        chosen = [item for item in chosen if order.accepts(item)]
        return _relatives(chosen, order.like) if order.like else chosen

    def _size(self, missing: int) -> int:
        """How many to look for in one round."""
        is_rare = self._order.match or self._order.ending
        if self._stepper.item_end:
            return min(missing, _AT_ONCE) if self.may_repeat and not is_rare else _AT_ONCE
        most = _RECORDS_IN_ROUND if self._frame.is_record else _LINES_IN_ROUND
        return most if is_rare else min(most, missing + 2)

    def _origins(self, count: int) -> Sliced[list[State]]:
        """Where to start from. Lines start all over a passage of the model's own, or every one would be a title."""
        stepper, text, origins = self._stepper, "", []
        state = stepper.read_text(stepper.opening)
        for _ in range(0 if stepper.item_end or self._frame.is_record else _LEAD_IN):
            symbol = int(draw_each(stepper.scores(state), self._sampling, self._rng))
            if (char := stepper.alphabet.symbols[symbol]).strip() and not text:
                origins.append(state)
            text = "" if self._frame.is_whole(text + char) else (text + char).lstrip()
            state = stepper.read(state, symbol)
            yield
        return list(islice(cycle(origins or [state]), count))


def shortfall(found: int, wanted: int) -> str:
    return f"Found only {found} of {wanted}. A higher temperature or a looser order finds more."


def short_sample(stepper: Stepper, prime: str, length: int, sampling: Sampling, seed: int) -> Sliced[str]:
    """About `length` characters to show what a model writes, be it text or items."""
    if stepper.item_end:
        order, rng = Order(prefix=prime, max_length=len(prime) + 60), np.random.default_rng(seed)
        steerer = Steerer(stepper, Frame(), order, sampling, rng)
        drafts = yield from steerer.draw([stepper.start()] * (length // 20))
        return END.join(rng.permutation([draft.text.removesuffix(END) for draft in drafts]))
    text, characters = prime, write(stepper, prime, length, sampling, seed)
    while some := "".join(islice(characters, 32)):
        text += some
        yield
    return text


def _variants(order: Order) -> list[Order]:
    """An item's relatives keep its start or its end."""
    like = order.like
    sizes = {max(1, len(like) // 2), max(1, 2 * len(like) // 3)} if like else ()
    kept = [size for size in sizes if size <= order.max_length]
    starts = [replace(order, prefix=like[:n]) for n in kept if like[:n].startswith(order.prefix)]
    ends = [replace(order, ends_with=like[-n:]) for n in kept if like[-n:].endswith(order.ends_with)]
    return [*starts, *ends] or [order]


def _relatives(items: list[str], like: str) -> list[str]:
    """The close ones, closest first."""
    from rapidfuzz.distance import Levenshtein

    distances = {item: Levenshtein.distance(item, like) for item in items}
    return sorted(
        (item for item in distances if distances[item] <= max(2, len(like) // 2)), key=distances.__getitem__
    )


def _new_enough(items: list[str], order: Order, neighbours: Neighbours) -> Sliced[list[str]]:
    items = [item for item in items if item not in neighbours and neighbours.is_well_formed(item, order)]
    if order.min_distance == 1:
        return items
    nearest = yield from neighbours.nearest(items, within=order.min_distance - 1)
    return [item for item, near in zip(items, nearest, strict=True) if near.distance >= order.min_distance]
