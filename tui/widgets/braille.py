"""A grid of cells to plot in, with eight braille dots to a cell."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style

from charrnn.tui.widgets.painted import Line

_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # by column, then row, within a cell
_BRAILLE = 0x2800


class Canvas:
    def __init__(self, width: int, height: int, blank: Style) -> None:
        self.width, self.height = width, height
        self.cells = [[(blank, " ")] * width for _ in range(height)]
        self._bits: dict[tuple[int, int], int] = {}

    def dot(self, x: int, y: int, style: Style) -> None:
        """Dots that share a cell all show, and such cells take the two colours in turn."""
        if 0 <= x < 2 * self.width and 0 <= y < 4 * self.height:
            column, row = x // 2, y // 4
            earlier = self.cells[row][column][0] if (column, row) in self._bits else style
            bits = self._bits[column, row] = self._bits.get((column, row), 0) | _DOTS[x % 2][y % 4]
            self.cells[row][column] = (earlier if column % 2 else style, chr(_BRAILLE + bits))

    def line(self, rows: Iterable[int | None], style: Style) -> None:
        """Through one dot row in each dot column."""
        last = None
        for x, row in enumerate(rows):
            if row is not None:
                joined = row if last is None else last + (row > last) - (row < last)
                for y in range(max(0, min(row, joined)), min(4 * self.height, max(row, joined) + 1)):
                    self.dot(x, y, style)
            last = row

    def label(self, row: int, text: str, style: Style) -> None:
        """In the rightmost stretch of the row that holds no dots or other label, if there is one."""
        is_free = "".join("1" if char in " ┄│" else "0" for _, char in self.cells[row])
        if (start := is_free.rfind("1" * len(text))) >= 0:
            self.cells[row][start : start + len(text)] = [(style, char) for char in text]

    def lines(self) -> Iterator[Line]:
        for row in self.cells:
            yield [
                Segment("".join(char for _, char in run), style)
                for style, run in groupby(row, key=itemgetter(0))
            ]
