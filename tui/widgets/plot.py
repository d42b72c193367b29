"""Charts of bold lines, in block characters with four dots to a cell.

Plotting widgets spend three rows on a frame, of the six there are at 80x24, and ten times as long on a redraw.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from charrnn.engine.values.axes import ticks
from charrnn.tui.widgets.painted import Line, Palette

_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"  # by bits: upper left, upper right, lower left, lower right
LETTERS = "ABCDEF"  # for rival curves, which can then be told apart without colour


class Curve(NamedTuple):
    points: Sequence[tuple[float, float]]  # left to right; x goes from 0 to 1
    style: Style
    letter: str = ""


class Canvas:
    """A grid of cells to draw in. Dots are counted from the upper left, two to a cell each way."""

    def __init__(self, width: int, height: int, blank: Style) -> None:
        self.width, self.height = width, height
        self.cells = [[(blank, " ")] * width for _ in range(height)]

    def dot(self, x: int, y: int, style: Style) -> None:
        """A cell has one colour, so a dot of another takes it over."""
        if 0 <= x < 2 * self.width and 0 <= y < 2 * self.height:
            earlier, char = self.cells[y // 2][x // 2]
            bits = max(0, _QUARTERS.find(char)) if earlier is style else 0
            self.cells[y // 2][x // 2] = (style, _QUARTERS[bits | 1 << (x % 2 + 2 * (y % 2))])

    def line(self, rows: Mapping[int, int], style: Style) -> None:
        """Through the given dot row in each dot column."""
        for x, row in rows.items():
            top, bottom = sorted((row, rows.get(x - 1, row)))
            for y in range(max(0, top), min(2 * self.height, bottom + 1)):
                self.dot(x, y, style)

    def label(self, row: int, text: str, style: Style) -> None:
        """In the rightmost stretch that no curve crosses: of this row, or else of the one above or below."""
        for cells in (self.cells[each] for each in (row, row - 1, row + 1) if 0 <= each < self.height):
            is_free = "".join("1" if char in " ┄│" else "0" for _, char in cells)
            if (start := is_free.rfind("1" * len(text))) >= 0:
                cells[start : start + len(text)] = [(style, char) for char in text]
                return

    def lines(self) -> Iterator[Line]:
        for row in self.cells:
            runs = groupby(row, key=itemgetter(0))
            yield [Segment("".join(char for _, char in run), style) for style, run in runs]


def plot(
    styles: Palette,
    width: int,
    height: int,
    curves: Sequence[Curve],
    low: float,
    high: float,
    x_labels: Mapping[float, str],
    y_label: Callable[[float], str] = "{:g}".format,
    levels: Mapping[str, float] | None = None,
    marker: float | None = None,
) -> Iterator[Line]:
    """`levels` are named lines across the chart, and `marker` is an x to draw one down it."""
    labels = {y: y_label(y) for y in ticks(low, high, max(3, min(6, height // 2)))}
    margin = max(map(len, labels.values()), default=0)
    if width < margin + 5 or height < 3:
        return
    canvas = Canvas(width - margin - 1, height - 1, styles.text)

    def dot_row(y: float) -> int:
        return round((high - y) / (high - low) * (2 * canvas.height - 1))

    named_rows = {dot_row(y) // 2: name for name, y in (levels or {}).items() if low <= y <= high}
    for row in named_rows:
        canvas.cells[row] = [(styles.faint, "┄")] * canvas.width
    if marker is not None:
        for cells in canvas.cells:
            cells[min(canvas.width - 1, int(marker * canvas.width))] = (styles.strong, "│")
    drawn = [{x: dot_row(y) for x, y in _resample(curve.points, 2 * canvas.width)} for curve in curves]
    for curve, rows in zip(curves, drawn, strict=True):
        canvas.line(rows, curve.style)
    for number, (curve, rows) in enumerate(zip(curves, drawn, strict=True), 1):
        dots = [(x, y) for x, y in rows.items() if 0 <= y < 2 * canvas.height]
        if curve.letter and dots:  # each at another place, as curves often run together
            x, y = dots[len(dots) * number // (len(curves) + 1)]
            canvas.cells[y // 2][x // 2] = (curve.style, curve.letter)
    for row, name in named_rows.items():
        canvas.label(row, f" {name}", styles.muted)

    ticked = {dot_row(y) // 2: label for y, label in labels.items()}
    for row, line in enumerate(canvas.lines()):
        label = Segment(ticked.get(row, "").rjust(margin), styles.muted)
        yield [label, Segment("┤" if row in ticked else "│", styles.faint), *line]
    yield [Segment(" " * margin + "└", styles.faint), *_x_axis(styles, canvas.width, x_labels)]


def _x_axis(styles: Palette, width: int, labels: Mapping[float, str]) -> Iterator[Segment]:
    used = 0
    for x, label in labels.items():
        start = max(0, min(width - len(label), round(x * (width - 1)) - len(label) // 2))
        if start > used or not used:
            yield Segment("─" * (start - used), styles.faint)
            yield Segment(label, styles.muted)
            used = start + len(label)
    yield Segment("─" * (width - used), styles.faint)


def _resample(points: Sequence[tuple[float, float]], columns: int) -> Iterator[tuple[int, float]]:
    """The curve's height in each dot column that it reaches."""
    if not points:
        return
    places = [x * (columns - 1) for x, _ in points]
    for column in range(round(places[0]), min(columns, round(places[-1]) + 1)):
        after = bisect_left(places, column)
        if after in (0, len(points)):
            yield column, points[min(after, len(points) - 1)][1]
        else:
            part = (column - places[after - 1]) / (places[after] - places[after - 1])
            yield column, points[after - 1][1] * (1 - part) + points[after][1] * part
