"""The scales of a loss chart, for the screen and for figures alike."""

import math
from collections.abc import Iterable, Sequence

from charrnn.engine.values.history import Point

# Told apart by the colour-blind too.
SERIES_COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#d55e00", "#0072b2")
_STEEP = 2.5  # times all the rest of the fall; a gentler start is shown whole
_EARLY = 0.15  # of the run: the first fall, which may leave the top of the chart


def loss_range(curves: Iterable[Sequence[Point]], levels: Iterable[float] = ()) -> tuple[float, float]:
    """The least and greatest loss to show, so that the part after the first fall fills the chart."""
    losses: list[float] = []
    for curve in filter(None, curves):
        later = [point for point in curve if point.seconds >= _EARLY * curve[-1].seconds]
        if curve[0].loss - curve[-1].loss < _STEEP * (later[0].loss - curve[-1].loss):
            later = list(curve)
        losses += (point.loss for point in (later if len(later) > 1 else curve))
    if not losses:
        return 0.0, max(levels, default=1.0) or 1.0
    low, high = min(losses), max(losses)
    near = [level for level in levels if low - (high - low) - 0.1 < level < high + (high - low) + 0.1]
    low, high = min([low, *near]), max([high, *near])
    margin = max(0.01, 0.04 * (high - low))
    return max(0.0, low - margin), high + margin


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers between the two, and no more than `most`."""
    power = 10.0 ** math.floor(math.log10((high - low) / max(1, most)))
    step = next(
        factor * power for factor in (1, 2, 5, 10, 20) if (high - low) / (factor * power) < max(1, most)
    )
    return [round(number * step, 10) for number in range(math.ceil(low / step), math.floor(high / step) + 1)]
