"""Items set in columns, as in a newspaper: names, lines or whole records."""

import math
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.segment import Segment

from charrnn.engine.common.modes import END
from charrnn.engine.values.results import Neighbour
from charrnn.tui.widgets.painted import Line, StateView, fit, spread
from charrnn.tui.widgets.wrapping import Wrapped

_WIDEST = 72  # columns for an item's text; longer lines wrap
_MARGIN = len("★  ")


class Items(StateView):
    """Read downwards. They scroll sideways to follow the cursor, and no item is ever cut."""

    found: Sequence[str] = ()
    nearest: Sequence[Neighbour] = ()  # shown beside each, if everything still fits
    waiting = ""
    cursor = 0
    _columns: Sequence[Sequence[tuple[int, str]]] = ()  # each row's item, and the part of its text
    _column_width, _first = 1, 0

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(len(self.found) - 1, index))
        self.repaint()

    def move_across(self, by: int) -> None:
        if self._columns:
            column, row = self._place()
            rows = self._columns[max(0, min(len(self._columns) - 1, column + by))]
            index = rows[min(row, len(rows) - 1)][0]
            self.move_to(self.cursor + by if index == self.cursor and END in self.found[index] else index)

    def index_at(self, x: int, y: int) -> int | None:
        column = self._first + x // self._column_width
        rows = self._columns[column] if column < len(self._columns) else ()
        return rows[y][0] if 0 <= y < len(rows) else None

    def paint(self, width: int, height: int) -> Iterator[Line]:
        self._columns = ()
        if not self.found or height < 2:
            yield from self.placeholder(self.waiting)
            return
        styles, room = self.palette, height - 1
        lengths = sorted(cell_len(line) for item in self.found for line in item.split(END))
        # A few long items wrap, rather than widen every column.
        usual = min(_WIDEST, width - _MARGIN, lengths[-1], lengths[len(lengths) * 9 // 10] + 6)
        across = max(1, width // (usual + _MARGIN))
        text_width = width // across - _MARGIN
        parts = [Wrapped(text_width, item).lines() for item in self.found]
        gap = [""] * (sum(map(len, parts)) > 1.2 * len(parts))
        rows = [(index, part) for index, each in enumerate(parts) for part in (*each, *gap)]
        across = min(across, math.ceil(len(rows) / room))
        depth = min(room, math.ceil(len(rows) / across))
        self._columns = [rows[start : start + depth] for start in range(0, len(rows), depth)]
        self._column_width = width // across
        at = self._place()[0]
        self._first = max(0, min(at, max(self._first, at - across + 1), len(self._columns) - across))
        shown = self._columns[self._first :][:across]
        for y in range(room):
            cells = (
                self._cell(*column[y], parts[column[y][0]][0], usual) for column in shown if y < len(column)
            )
            yield [segment for cell in cells for segment in cell]
        before, after = shown[0][0][0], len(self.found) - 1 - shown[-1][-1][0]
        earlier = Segment(f"◀ {before} more" if before else "", styles.accent)
        yield spread(
            [earlier], [Segment(f"{after} more ▶" if after else "", styles.accent)], width, styles.text
        )

    def _place(self) -> tuple[int, int]:
        """The column and row at which the cursor's item starts."""
        return next(
            (column, row)
            for column, rows in enumerate(self._columns)
            for row, (index, _) in enumerate(rows)
            if index == self.cursor
        )

    def _cell(self, index: int, part: str, opening: str, usual: int) -> Line:
        styles, is_first = self.palette, part is opening
        is_starred = self.found[index] in self.state.notes.starred
        style = styles.heading if is_starred else styles.strong if is_first else styles.text
        mark = "★ " if is_starred and is_first else "▍ " if index == self.cursor and part else "  "
        room = self._column_width - len(mark) - cell_len(part)
        near = (
            f"{' ' * max(0, usual - cell_len(part))} ≈{self.nearest[index].item}"
            if self.nearest and is_first
            else ""
        )
        return [
            Segment(mark, styles.heading),
            Segment(part, styles.cursor if index == self.cursor and is_first else style),
            Segment(fit(near if self._column_width > 2 * usual + 4 else "", room), styles.muted),
        ]
