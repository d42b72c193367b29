"""Drawing items that must have a form, a length, an ending or a part, without waiting for luck.

Gluing an ending on would give "Brightonwick". Instead, the ending is tried after every character of every item,
and each try is weighted by how likely the model was to write it there by itself. Choosing among the tries by
weight gives the model's own items with that ending. This is importance sampling. A character that is ruled out,
by a record's form or by a length, costs weight in the same way.
"""

from functools import lru_cache
from itertools import compress, cycle, islice
from typing import NamedTuple

import numpy as np

from charrnn.engine.common.arrays import Floats, Ids
from charrnn.engine.common.modes import END, LONGEST_ITEM
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.sampler import draw_each
from charrnn.engine.network.stepper import State, Stepper
from charrnn.engine.values.form import LONGEST_RECORD
from charrnn.engine.values.order import ANY_LENGTH, Order
from charrnn.engine.values.settings import Sampling
from charrnn.engine.writing.frames import ANY, Frame, Next
from charrnn.engine.writing.item_batch import ItemBatch

_COOLEST = 0.05  # for weights; at temperature 0 nothing could be forced
_HOPELESS = 7.0  # nats behind the best try so far
_OVERSTRETCHED = 40.0  # nats that an item has paid to be kept from ending
_STEP = 6  # a step costs as much as this many characters, however few it reads
_TITLES = 5  # written for each record
_MOST_TRIES = 64  # of one batch, at one place


class Draft(NamedTuple):
    origin: State  # what the network had read before it
    text: str = ""
    weight: float = 0.0


def by_weight(drafts: list[Draft], rng: np.random.Generator) -> list[Draft]:
    """Sorting by weight plus Gumbel noise is the same as drawing them by weight, without putting any back."""
    keys = np.array([draft.weight for draft in drafts]) + rng.gumbel(size=len(drafts))
    return [drafts[each] for each in (-keys).argsort()]


class Steerer:
    """Owns the random numbers, and remembers the best try so that hopeless ones can be dropped early."""

    def __init__(
        self, stepper: Stepper, frame: Frame, order: Order, sampling: Sampling, rng: np.random.Generator
    ) -> None:
        self._stepper, self._frame, self._order = stepper, frame, order
        self._sampling, self._rng = sampling, rng
        is_given = order.contains in order.prefix or order.contains in order.ending
        self._contained = "" if is_given else order.contains
        self._ending = order.ending and frame.closed(order.ending)
        usual = (LONGEST_RECORD if frame.is_record else LONGEST_ITEM) + order.min_length - 1
        self._longest = usual if order.max_length == ANY_LENGTH else order.max_length
        self._best: dict[tuple[str, int], float] = {}  # by required text and how much of it has been forced
        self._mask = lru_cache(None)(self._make_mask)
        self.effort = 0  # characters written
        self.is_overstretched = False  # whether the last batch was all dropped short of its least length

    @property
    def is_free(self) -> bool:
        """Whether every draw counts the same."""
        lengths = self._order.min_length, self._order.max_length
        return not (self._contained or self._ending) and lengths == (1, ANY_LENGTH)

    def draw(self, origins: list[State]) -> Sliced[list[Draft]]:
        """The whole ones that come of starting an item from each origin."""
        drafts = [Draft(origin, self._order.prefix) for origin in origins]
        if self._frame.old_titles and END not in self._order.prefix:
            # A new title is short and sets the rest, so many are written, and only the likeliest are gone on with.
            titles = yield from self._write_on(drafts * _TITLES, "", is_title=True)
            distinct = {draft.text: draft for draft in titles}.values()
            likeliest = islice(cycle(by_weight([*distinct], self._rng)), len(origins))
            drafts = [Draft(draft.origin, draft.text) for draft in likeliest]
        if self._contained and drafts:
            tries = yield from self._write_on(drafts, self._contained)
            drafts = by_weight(tries, self._rng)[: len(origins)]
        return (yield from self._write_on(drafts, self._ending)) if drafts else []

    def _write_on(self, drafts: list[Draft], required: str, is_title: bool = False) -> Sliced[list[Draft]]:
        """Each draft, up to its end or its title's; or with a `required` text, up to each place where that is tried."""
        is_whole = Frame().is_whole if is_title else self._frame.is_whole

        def as_drafts(batch: ItemBatch, texts: list[str]) -> list[Draft]:
            origins = (drafts[number].origin for number in batch.numbers.tolist())
            return [*map(Draft, origins, texts, batch.weights.tolist())]

        batch, found = ItemBatch(self._stepper, [draft.origin for draft in drafts]), []
        batch.weights = np.array([draft.weight for draft in drafts])
        longest_given = max(len(draft.text) for draft in drafts)
        while batch and batch.length <= self._longest + len(self._frame.closed("")):
            given: Ids = np.full(len(batch), -1)  # the next symbol of each draft that is still being read
            if batch.length < longest_given:
                ahead = (drafts[number].text[batch.length :][:1] or "\udfff" for number in batch.numbers)
                given = self._stepper.alphabet.lookup("".join(ahead))
            if required == self._ending != "":
                ready = np.fromiter(map(self._frame.may_end, batch.texts), bool)
                ready &= batch.length + len(required) > self._order.min_length
            else:
                ready = np.full(len(batch), bool(required))
            if (ready := ready & (given < 0)).any():
                tries = self._force(batch.take(ready), required)
                found += as_drafts(tries, tries.texts)
            symbols = self._draw_next(batch, given, may_end=not required)
            if is_title or self._frame.weighs_all:
                drawn = self._log_chances(batch.scores)[np.arange(len(batch)), symbols]
                batch.weights = batch.weights + np.where(given < 0, drawn, 0)
            texts, alive = batch.with_next(symbols), np.isfinite(batch.weights)
            whole = np.fromiter(map(is_whole, texts), bool) & (given < 0)
            if not required and whole.any():
                found += compress(as_drafts(batch, texts), whole & alive)
            self.effort += _STEP + len(batch)
            if batch := batch.take(alive & ~whole):
                batch.read(symbols[alive & ~whole])
            yield
        self.is_overstretched = not required and batch.length < self._order.min_length - 1
        return found

    def _draw_next(self, batch: ItemBatch, given: Ids, may_end: bool) -> Ids:
        is_list = bool(self._stepper.item_end)
        rules = [] if is_list else [*map(self._frame.next, batch.texts)]
        if may_end and is_list and batch.length == self._longest:
            rules = [Next(only=END)]
        is_short = may_end and 0 < batch.length < self._order.min_length - (self._frame.stops != END)
        scores = batch.scores + self._mask(Next(barred=self._frame.stops) if is_short else ANY)
        if is_short or set(rules) - {ANY}:
            scores += np.array([*map(self._mask, rules or [ANY])])
            kept = np.where(scores > -np.inf, self._log_chances(batch.scores), -np.inf)
            batch.weights = batch.weights + np.where(given < 0, np.logaddexp.reduce(kept, axis=1), 0)
        if is_short and self._frame.stops:
            batch.weights[
                batch.weights * max(_COOLEST, self._sampling.temperature) < -_OVERSTRETCHED
            ] = -np.inf
        return np.where(given < 0, draw_each(scores, self._sampling, self._rng), given)

    def _force(self, batch: ItemBatch, text: str) -> ItemBatch:
        """The promising ones among `batch`, each followed by `text`."""
        for place, symbol in enumerate(self._stepper.alphabet.encode(text)):
            weights = batch.weights + self._log_chances(batch.scores)[:, symbol]
            if not self._stepper.item_end:
                weights += [self._mask(self._frame.next(each))[symbol] for each in batch.texts]
            best = self._best[text, place] = max(weights.max(), self._best.get((text, place), -np.inf))
            promising = (-(weights + self._rng.gumbel(size=len(weights)))).argsort()[:_MOST_TRIES]
            promising = promising[weights[promising] > best - _HOPELESS]
            batch = batch.take(promising)
            batch.weights = weights[promising]
            if not batch:
                break
            self.effort += _STEP + len(batch)
            batch.read(np.full(len(batch), symbol))
        return batch

    def _make_mask(self, rule: Next) -> Floats:
        """To add to the scores."""
        alphabet = self._stepper.alphabet
        mask = np.full(len(alphabet), 0 if rule.only is None else -np.inf, np.float32)
        mask[alphabet.encode(rule.only or "")] = 0
        mask[alphabet.encode(rule.barred)] = -np.inf
        return mask

    def _log_chances(self, scores: Floats) -> Floats:
        scaled = scores.astype(float) / max(_COOLEST, self._sampling.temperature)
        scaled -= scaled.max(axis=1, keepdims=True)
        result: Floats = scaled - np.log(np.exp(scaled).sum(axis=1, keepdims=True))
        return result
