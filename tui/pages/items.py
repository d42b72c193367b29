"""A hundred new items from a list model, to star the good ones."""

import math
from collections.abc import Iterator

from rich.cells import cell_len
from rich.segment import Segment
from textual import events as input_events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.common.display import one_line, plural
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, ItemsFound, NotesUpdated
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.painted import Line, StateView, fit
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen


class Items(StateView):
    """In columns, read downwards, that scroll sideways to follow the cursor."""

    cursor = 0
    rows = 1
    _column_width, _first_column = 1, 0

    @property
    def found(self) -> tuple[str, ...]:
        return self.state.items.items if self.state.items else ()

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
        styles, starred = self.palette, self.found[index] in self.state.notes.starred
        style = styles.cursor if index == self.cursor else styles.heading if starred else styles.text
        name = Segment(fit(self.found[index], self._column_width - 3), style)
        return [Segment("★ " if starred else "  ", styles.heading), name, Segment(" ", styles.text)]


class ItemsPage(Page):
    BINDINGS = [
        Binding("space,asterisk,enter", "star", "star", key_display="space"),
        Binding("r", "more", "more"),
        Binding("p", keys.routed("generator.prime"), "prime"),
        *keys.KNOB,
        Binding("c", keys.routed("generator.copy"), "copy"),
        Binding("s", keys.routed("generator.save"), "save"),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("left", "move(-1, 0)", show=False),
        Binding("right", "move(1, 0)", show=False),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self._prime = state.notes.prime  # of the items asked for
        self.items, self._stars = Items(state), Specimen()
        self._pane, self._starred = Pane(self.items), Pane(self._stars, id="starred")

    def compose(self) -> ComposeResult:
        yield from (self._pane, self._starred, self.key_bar())

    def on_mount(self) -> None:
        self._pane.caption("Finding new items…")
        self.action_more()

    def temperature_changed(self) -> None:
        self.action_more()

    def on_unmount(self) -> None:
        self.state.items = None

    def show(self, news: list[Event]) -> None:
        if self.state.notes.prime != self._prime:
            self._prime, self.state.items = self.state.notes.prime, None
            self.action_more()
        if any_of(news, ItemsFound):
            self.items.cursor = 0
        if any_of(news, ItemsFound, NotesUpdated) and (found := self.state.items):
            self.items.repaint()
            start = f" starting {self.state.notes.prime}" if self.state.notes.prime else ""
            title = f"{plural(len(found.items), 'new item')}{start} · temperature {found.temperature:.2f}"
            self._pane.caption(title, found.note or "←→↑↓ move")
            self._starred.caption(f"{len(self.state.notes.starred)} starred")
            self._stars.show(
                " · ".join(reversed(self.state.notes.starred)) or "Press space on those you like."
            )

    def action_more(self) -> None:
        self.send(do.FindItems())

    def action_move(self, across: int, down: int) -> None:
        self.items.move_to(self.items.cursor + across * self.items.rows + down)

    def action_star(self) -> None:
        if self.items.found:
            self.send(do.Star(self.items.found[self.items.cursor]))

    def on_click(self, event: input_events.Click) -> None:
        x, y = event.screen_offset - self.items.region.offset
        if event.widget is self.items and (index := self.items.index_at(x, y)) is not None:
            self.items.move_to(index)
            self.action_star()
