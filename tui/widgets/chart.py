"""The loss chart, in braille dots.

Plotting widgets spend three rows on a frame, of the six there are at 80x24, and ten times as long on a redraw.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style

from charrnn.engine.common.display import clock
from charrnn.engine.common.history import Point
from charrnn.tui.widgets.painted import Line, StateView

_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # by column, then row, within a cell
_BRAILLE = 0x2800
_MARGIN = 4
_Grid = list[list[tuple[Style, str]]]


class Chart(StateView, can_focus=True):
    marker: float | None = None  # seconds

    @property
    def span(self) -> float:
        """The seconds that the chart is wide."""
        status = self.state.training
        planned = status.seconds + (status.seconds_left or 0) if status else 0
        overlaid = (
            self.state.overlay.curve[-1].seconds if self.state.overlay and self.state.overlay.curve else 0
        )
        return max(planned, overlaid, 0.01)

    def seconds_at(self, screen_x: int) -> float:
        return (screen_x - self.region.x - _MARGIN - 1) / max(1, self.size.width - _MARGIN - 2) * self.span

    def paint(self, width: int, height: int) -> Iterator[Line]:
        status, styles = self.state.training, self.palette
        width, height = width - _MARGIN - 1, height - 1
        if status is None:
            yield from self.placeholder("The loss is its surprise at the text. Watch it fall here.")
        if status is None or width < 4 or height < 2:
            return
        curves = [
            (self.state.overlay.curve if self.state.overlay else (), styles.muted),
            (status.train_curve, styles.primary),
            (status.heldout_curve, styles.accent),
        ]
        levels = {"guessing": status.guessing_loss, "counting": status.counting_loss}
        losses = [*(point.loss for curve, _ in curves for point in curve), *filter(None, levels.values())]
        top = max(status.guessing_loss, 0.1)
        # Logarithmic, or the first second's fall would leave no room for the rest.
        bottom = max(top / 100, min([*losses, top / 1.1]) * 0.97)

        def dot_row(loss: float) -> int:
            depth = math.log(top / min(top, max(bottom, loss))) / math.log(top / bottom)
            return round(depth * (4 * height - 1))

        grid: _Grid = [[(styles.text, " ")] * width for _ in range(height)]
        for level in levels.values():
            if level is not None:
                grid[dot_row(level) // 4] = [(styles.faint, "┄")] * width
        if self.marker is not None:
            for row in grid:
                row[min(width - 1, int(self.marker / self.span * width))] = (styles.strong, "│")
        for curve, style in curves:
            rows = [
                None if loss is None else dot_row(loss) for loss in _resample(curve, self.span, 2 * width)
            ]
            for (x, y), bits in _cells(rows).items():
                grid[y][x] = (style, chr(_BRAILLE + bits))
        for name, level in levels.items():
            if level is not None:
                self._label(grid, dot_row(level) // 4, f" {name} {level:.2f}")
        yield from self._with_axes(grid, top, bottom)

    def _with_axes(self, grid: _Grid, top: float, bottom: float) -> Iterator[Line]:
        styles, height, width = self.palette, len(grid), len(grid[0])
        for y, row in enumerate(grid):
            ticked = y in (0, height - 1) or (height > 6 and y % 3 == 0 and y < height - 2)
            loss = {0: top, height - 1: bottom}.get(y, top * (bottom / top) ** ((y + 0.5) / height))
            runs = (
                Segment("".join(char for _, char in run), style)
                for style, run in groupby(row, key=itemgetter(0))
            )
            yield [
                Segment(f"{loss:4.2f}"[:4] if ticked else "    ", styles.muted),
                Segment("┤" if ticked else "│", styles.faint),
                *runs,
            ]
        end = f" {clock(self.span)}"
        yield [Segment("    └" + "─" * (width - len(end)), styles.faint), Segment(end, styles.muted)]

    def _label(self, grid: _Grid, y: int, text: str) -> None:
        """At the right of its line or, where a curve is in the way, of the row above."""
        for row in (grid[y], grid[max(0, y - 1)]):
            if len(text) < len(row) and all(char in " ┄│" for _, char in row[-len(text) :]):
                row[-len(text) :] = [(self.palette.muted, char) for char in text]
                return


def _resample(curve: Sequence[Point], span: float, count: int) -> Iterator[float | None]:
    """The loss at `count` evenly spaced times; None beyond the curve's ends."""
    times = [point.seconds / span * (count - 1) for point in curve]
    for x in range(count):
        after = bisect_left(times, x)
        if not curve or not times[0] - 1 < x < times[-1] + 1:
            yield None
        elif after in (0, len(curve)):
            yield curve[min(after, len(curve) - 1)].loss
        else:
            part = (x - times[after - 1]) / (times[after] - times[after - 1])
            yield curve[after - 1].loss * (1 - part) + curve[after].loss * part


def _cells(rows: list[int | None]) -> dict[tuple[int, int], int]:
    """Braille bits by cell, for a line through one dot row in each dot column."""
    cells: dict[tuple[int, int], int] = {}
    last = None
    for x, row in enumerate(rows):
        if row is not None:
            joined = row if last is None else last + (row > last) - (row < last)
            for y in range(min(row, joined), max(row, joined) + 1):
                cells[x // 2, y // 4] = cells.get((x // 2, y // 4), 0) | _DOTS[x % 2][y % 4]
        last = row
    return cells
