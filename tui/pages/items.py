"""A hundred new items from a list model, to star the good ones."""

import math
from collections.abc import Callable, Iterator

from rich.cells import cell_len
from rich.segment import Segment
from textual import events as input_events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.common.display import one_line, plural
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Found, Kept
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.widgets.painted import Line, Painted, fit
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen


class Items(Painted):
    """In columns, read downwards, that scroll sideways to follow the cursor."""

    found: tuple[str, ...] = ()
    starred: tuple[str, ...] = ()
    cursor = 0
    rows = 1
    _column_width, _first_column = 1, 0

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(len(self.found) - 1, index))
        self.repaint()

    def index_at(self, x: int, y: int) -> int | None:
        index = (self._first_column + x // self._column_width) * self.rows + y
        return index if 0 <= y < self.rows and 0 <= index < len(self.found) else None

    def paint(self, width: int, height: int) -> Iterator[Line]:
        widest = max((cell_len(one_line(item)) for item in self.found), default=0) + len("★   ")
        columns = max(1, min(width // widest, math.ceil(len(self.found) / height)))
        self._column_width = width // columns
        self.rows = max(1, min(height, math.ceil(len(self.found) / columns)))
        at = self.cursor // self.rows
        self._first_column = min(at, max(self._first_column, at - columns + 1))
        for row in range(self.rows):
            indexes = range(self._first_column * self.rows + row, len(self.found), self.rows)[:columns]
            yield [segment for index in indexes for segment in self._cell(index)]

    def _cell(self, index: int) -> Line:
        pens, starred = self.palette, self.found[index] in self.starred
        pen = pens.cursor if index == self.cursor else pens.heading if starred else pens.text
        name = Segment(fit(self.found[index], self._column_width - 3), pen)
        return [Segment("★ " if starred else "  ", pens.heading), name, Segment(" ", pens.text)]


class ItemsPage(Page):
    BINDINGS = [
        Binding("space,asterisk,enter", "star", "star", key_display="space"),
        Binding("r", "more", "more"),
        Binding("p", "app.prime", "prime"),
        *keys.KNOB,
        Binding("c", "app.copy", "copy"),
        Binding("s", "app.save", "save"),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("left", "move(-1, 0)", show=False),
        Binding("right", "move(1, 0)", show=False),
    ]

    def __init__(self, send: Callable[[do.Command], None], kept: Kept) -> None:
        super().__init__()
        self._send, self._kept = send, kept
        self._found: Found | None = None
        self.items, self._stars = Items(), Specimen()
        self._pane, self._starred = Pane(self.items), Pane(self._stars, id="starred")

    def compose(self) -> ComposeResult:
        yield from (self._pane, self._starred, self.key_bar())

    def on_mount(self) -> None:
        self._pane.caption("Finding new items…")
        self.action_more()

    def temperature_changed(self) -> None:
        self.action_more()

    def show(self, events: list[Event]) -> None:
        news = [event for event in events if isinstance(event, Found | Kept)]
        for event in news:
            if isinstance(event, Found):
                self._found, self.items.cursor = event, 0
                continue
            if event.prime != self._kept.prime:
                self._found = None  # or the old items would be shown under the new prime's title
                self.action_more()
            self._kept = event
        if news and (found := self._found):
            self.items.found, self.items.starred = found.items, self._kept.starred
            self.items.repaint()
            start = f" starting {self._kept.prime}" if self._kept.prime else ""
            title = f"{plural(len(found.items), 'new item')}{start} · temperature {found.temperature:.2f}"
            self._pane.caption(title, found.note or "←→↑↓ move")
            self._starred.caption(f"{len(self._kept.starred)} starred")
            self._stars.show(" · ".join(reversed(self._kept.starred)) or "Press space on those you like.")

    def action_more(self) -> None:
        self._send(do.FindItems())

    def action_move(self, across: int, down: int) -> None:
        self.items.move_to(self.items.cursor + across * self.items.rows + down)

    def action_star(self) -> None:
        if self.items.found:
            self._send(do.Star(self.items.found[self.items.cursor]))

    def on_click(self, event: input_events.Click) -> None:
        x, y = event.screen_offset - self.items.region.offset
        if event.widget is self.items and (index := self.items.index_at(x, y)) is not None:
            self.items.move_to(index)
            self.action_star()
