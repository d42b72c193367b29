"""Drawing items that must have a length, an ending or a part, without waiting for luck.

Gluing an ending on would give "Brightonwick". Instead, the ending is tried after every character of every item,
and each try is weighted by how likely the model was to write it there by itself. Choosing among the tries by
weight gives the model's own items with that ending. This is importance sampling.
"""

import numpy as np

from charrnn.engine.common.arrays import Floats, Ids
from charrnn.engine.common.modes import END, LONGEST_ITEM
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.gumbel import draw_each
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.values.order import Order
from charrnn.engine.values.settings import Sampling
from charrnn.engine.writing.item_batch import ItemBatch

_COOLEST = 0.05  # for weights; at temperature 0 nothing could be forced
_HOPELESS = 7.0  # nats behind the best try so far
_MOST_TRIES = 64  # of one batch, at one place
Weighted = tuple[str, float]


class Steerer:
    """Owns the random numbers, and remembers the best try so that hopeless ones can be dropped early."""

    def __init__(self, stepper: Stepper, order: Order, sampling: Sampling, rng: np.random.Generator) -> None:
        self._stepper, self._order, self._sampling, self._rng = stepper, order, sampling, rng
        self._end = stepper.alphabet.index[END]
        contained = "" if order.contains in order.prefix or order.contains in order.ending else order.contains
        self._required = [text for text in (contained, order.ending and order.ending + END) if text]
        self._best: dict[tuple[str, int], float] = {}  # by required text and how much of it has been forced

    @property
    def is_free(self) -> bool:
        """Whether every draw counts the same."""
        return not self._required and (self._order.min_length, self._order.max_length) == (1, LONGEST_ITEM)

    def draw(self, count: int, longest: int = LONGEST_ITEM) -> Sliced[list[Weighted]]:
        """What comes of starting `count` items."""
        batch = ItemBatch(self._stepper, count)
        for symbol in self._stepper.alphabet.encode(self._order.prefix):
            batch.read(np.full(count, symbol))
        return (yield from self._finish(batch, self._required, min(longest, self._order.max_length)))

    def _finish(self, batch: ItemBatch, required: list[str], longest: int) -> Sliced[list[Weighted]]:
        """Write on, working in each of `required` in turn."""
        found: list[Weighted] = []
        while len(batch) and batch.length + len("".join(required).rstrip(END)) <= longest:
            if required and required[0].endswith(END):
                if batch.length + len(required[0]) > self._order.min_length:
                    ended = self._force(batch, required[0])
                    found += zip(ended.texts(), ended.weights.tolist(), strict=True)
            elif required:
                found += yield from self._finish(self._force(batch, required[0]), required[1:], longest)
            symbols = self._draw_next(batch, may_end=not required, longest=longest)
            ended = batch.take(symbols == self._end)
            found += () if required else zip(ended.texts(), ended.weights.tolist(), strict=True)
            if batch := batch.take(symbols != self._end):
                batch.read(symbols[symbols != self._end])
            yield
        return found

    def _draw_next(self, batch: ItemBatch, may_end: bool, longest: int) -> Ids:
        scores = batch.scores
        if may_end and batch.length == longest:
            batch.weights = batch.weights + self._log_chances(scores)[:, self._end]
            return np.full(len(batch), self._end)
        if may_end and 0 < batch.length < self._order.min_length:
            batch.weights = batch.weights + np.log1p(
                -np.exp(self._log_chances(scores)[:, self._end]).clip(max=1 - 1e-9)
            )
            scores = np.where(np.arange(scores.shape[1]) == self._end, -np.inf, scores)
        return draw_each(scores, self._sampling, self._rng)

    def _force(self, batch: ItemBatch, text: str) -> ItemBatch:
        """The promising ones among `batch`, each followed by `text`."""
        for place, symbol in enumerate(self._stepper.alphabet.encode(text)):
            weights = batch.weights + self._log_chances(batch.scores)[:, symbol]
            best = self._best[text, place] = max(weights.max(), self._best.get((text, place), -np.inf))
            promising = (-(weights + self._rng.gumbel(size=len(weights)))).argsort()[:_MOST_TRIES]
            promising = promising[weights[promising] > best - _HOPELESS]
            batch = batch.take(promising)
            batch.weights = weights[promising]
            if not batch or symbol == self._end:
                break
            batch.read(np.full(len(batch), symbol))
        return batch

    def _log_chances(self, scores: Floats) -> Floats:
        scaled = scores.astype(float) / max(_COOLEST, self._sampling.temperature)
        scaled -= scaled.max(axis=1, keepdims=True)
        result: Floats = scaled - np.log(np.exp(scaled).sum(axis=1, keepdims=True))
        return result
