"""New items to order from a list model, to star the good ones."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.segment import Segment
from textual import events as input_events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.common.display import one_line, plural
from charrnn.engine.common.modes import LONGEST_ITEM
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, ItemsFound, NotesUpdated, Noticed
from charrnn.engine.values.order import Order
from charrnn.engine.values.results import Neighbour
from charrnn.tui.dialogs.form import Field, Form
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.painted import Line, StateView, fit, spread
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen

_ORDER_FIELDS = {
    "prefix": Field("starts with", str),
    "ends_with": Field("ends with", str),
    "min_length": Field("length from", int),
    "max_length": Field("to", int),
    "match": Field("contains", str, "or a pattern"),
    "min_distance": Field("letters away", int, "from any in list"),
}


class Items(StateView):
    """In columns, read downwards, that scroll sideways to follow the cursor. Beside each is its nearest real item."""

    cursor = 0
    rows = 1
    _column_width, _name_width, _first_column = 1, 1, 0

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
        # A few long items are cut, and not the number of columns. The border shows the one at the cursor whole.
        self._name_width = _usual_width(self.found)
        beside = min(max(9, width // 12), _usual_width([near.item for near in self._nearest]))
        wanted = len("★ ") + self._name_width + 1 + (beside + len("≈ ") if beside else 0)
        columns = max(1, min(width // wanted, math.ceil(len(self.found) / (height - 1 or 1))))
        self._column_width = width // columns
        self.rows = max(1, min(height - 1, math.ceil(len(self.found) / columns)))
        at = self.cursor // self.rows
        self._first_column = min(at, max(self._first_column, at - columns + 1))
        first = self._first_column * self.rows
        for row in range(self.rows):
            yield [
                segment
                for index in range(first + row, len(self.found), self.rows)[:columns]
                for segment in self._cell(index)
            ]
        after = len(self.found) - first - columns * self.rows
        earlier, later = f"◀ {first} more" if first else "", f"{after} more ▶" if after > 0 else ""
        yield spread(
            [Segment(earlier, self.palette.accent)],
            [Segment(later, self.palette.accent)],
            width,
            self.palette.text,
        )

    @property
    def _nearest(self) -> tuple[Neighbour, ...]:
        return self.state.items.nearest if self.state.items else ()

    def _cell(self, index: int) -> Line:
        styles, starred = self.palette, self.found[index] in self.state.notes.starred
        style = styles.cursor if index == self.cursor else styles.heading if starred else styles.strong
        name_width = min(self._name_width, self._column_width - 3)
        near = f" ≈{self._nearest[index].item}" if self._nearest else ""
        return [
            Segment("★ " if starred else "  ", styles.heading),
            Segment(fit(self.found[index], name_width), style),
            Segment(fit(near, self._column_width - 2 - name_width), styles.muted),
        ]


def _usual_width(items: Sequence[str]) -> int:
    widths = sorted(cell_len(one_line(item)) for item in items)
    return min(widths[-1], widths[len(widths) * 9 // 10] + 2) if widths else 0


class ItemsPage(Page):
    BINDINGS = [
        Binding("space,asterisk,enter", "star", "star", key_display="space"),
        Binding("f", "order", "form"),
        Binding("r", "more", "more"),
        Binding("m", "like", "like this"),
        Binding("s", keys.routed("generator.save('items')"), "save"),
        Binding("c", keys.routed("generator.copy"), "copy"),
        *keys.KNOB,
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("left", "move(-1, 0)", show=False),
        Binding("right", "move(1, 0)", show=False),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.items, self._stars = Items(state), Specimen()
        self._pane, self._starred = Pane(self.items), Pane(self._stars, id="starred")

    def compose(self) -> ComposeResult:
        yield from (self._pane, self._starred, self.key_bar())

    def on_mount(self) -> None:
        if (
            not self.state.order.prefix
            and len(prime := self.state.notes.prime) <= self.state.order.max_length
        ):
            self.state.order = replace(self.state.order, prefix=prime)
        self.action_more()

    def temperature_changed(self) -> None:
        self.action_more()

    def on_unmount(self) -> None:
        self.state.items = None

    def show(self, news: list[Event]) -> None:
        if any_of(news, ItemsFound):
            self.items.cursor = 0
        if any_of(news, ItemsFound, NotesUpdated, Noticed):
            self.items.repaint()
            self._caption()
            self._starred.caption(f"{len(self.state.notes.starred)} starred")
            self._stars.show(
                " · ".join(reversed(self.state.notes.starred)) or "Press space on those you like."
            )

    def action_more(self, like: str = "") -> None:
        self._pane.caption("Finding new items…")
        self.send(do.FindItems(replace(self.state.order, like=like)))

    def action_like(self) -> None:
        if self.items.found:
            self.action_more(self.items.found[self.items.cursor])

    def action_order(self) -> None:
        def ordered(order: Order | None) -> None:
            if order:
                self.state.order = replace(order, min_distance=max(1, order.min_distance))
                self.action_more()

        self.app.push_screen(
            Form(
                "Items to order",
                "Leave out whatever does not matter.",
                _ORDER_FIELDS,
                self.state.order,
                Order(),
            ),
            ordered,
        )

    def _caption(self) -> None:
        if (found := self.state.items) is None:
            return self._pane.caption("No items yet", "f changes the form")
        at, hint = self.items.cursor, ""
        if found.nearest:
            near = found.nearest[at]
            hint = f"{found.items[at]} is {plural(near.distance, 'letter')} from {near.item}, in your list"
        title = f"{plural(len(found.items), 'new item')}{_described(found.order)} · temperature {found.temperature:.2f}"
        self._pane.caption(title, found.note or hint)

    def action_move(self, across: int, down: int) -> None:
        self.items.move_to(self.items.cursor + across * self.items.rows + down)
        self._caption()

    def action_star(self) -> None:
        if self.items.found:
            self.send(do.Star(self.items.found[self.items.cursor]))

    def on_click(self, event: input_events.Click) -> None:
        x, y = event.screen_offset - self.items.region.offset
        if event.widget is self.items and (index := self.items.index_at(x, y)) is not None:
            self.items.move_to(index)
            self.action_star()


def _described(order: Order) -> str:
    lengths = (
        f"{order.min_length}–{order.max_length}"
        if order.max_length < LONGEST_ITEM
        else f"{order.min_length}+"
    )
    parts = {
        "like": order.like,
        "starting": order.prefix,
        "ending": order.ends_with,
        "with": order.match,
        "of length": "" if lengths == "1+" else lengths,
    }
    return "".join(f" {name} {value}" for name, value in parts.items() if value)
