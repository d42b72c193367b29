"""New things to order, to star the good ones: a list's items, or a text's records, lines or sentences."""

from dataclasses import dataclass, replace
from typing import get_args

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.common.display import plural
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import END, LONGEST_ITEM
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, ItemsFound, NotesUpdated
from charrnn.engine.values.form import Whole
from charrnn.engine.values.order import Order
from charrnn.engine.values.saving import listed
from charrnn.engine.values.settings import require
from charrnn.tui.dialogs.form import Field, Form
from charrnn.tui.dialogs.prompts import ask
from charrnn.tui.state import AppState, any_of
from charrnn.tui.widgets.painted import Specimen
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.view import SAVE, Inquiry
from charrnn.tui.write.columns import Items

_FIELDS = {
    "count": Field("how many", int, "a page"),
    "match": Field("contains", str, "or a pattern"),
    "prefix": Field("starts with", str),
    "ends_with": Field("ends with", str),
    "min_length": Field("length from", int),
    "max_length": Field("to", int),
}
_LIST_FIELDS = _FIELDS | {"min_distance": Field("letters away", int, "from any in list")}
_LETTERS_AWAY = " At 2 letters away, each differs from every item in your list by at least 2 letters."
_TEXT_FIELDS = _FIELDS | {"whole": Field("each is a", str, "line, sentence, record")}


@dataclass(frozen=True, kw_only=True)
class Wanted(Order):
    count: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require("how many", self.count, 1, 1000)
        if self.whole not in (None, *get_args(Whole)):
            raise CharRNNError("Each is a line, a sentence or a record")


class ItemsView(Inquiry):
    TITLE = "New ones to order"
    SAVES = ("items", "page", "picture")
    BINDINGS = [
        Binding(
            "enter", "star", "star", key_display="enter", tooltip="Star the one at the cursor, or click it"
        ),
        Binding("f", "order", "order", tooltip="Say how many, and how they start, end and go"),
        Binding("r", "more", "more", tooltip="Find more"),
        Binding("l", "like", "like", tooltip="Find close relatives of the one at the cursor"),
        Binding("w", "app.words", "words"),
        Binding("c", "copy", "copy", tooltip="Copy those starred, or else all on show"),
        SAVE,
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("left", "across(-1)", show=False),
        Binding("right", "across(1)", show=False),
    ]

    _wanted = Wanted()
    _like = ""
    _found: ItemsFound | None = None

    def compose(self) -> ComposeResult:
        self.items, self._stars = Items(self.state), Specimen()
        self._pane, self._starred = Pane(self.items), Pane(self._stars, id="starred")
        yield from (self._pane, self._starred)

    @classmethod
    def comes_first(cls, state: AppState) -> bool:
        return state.has_items

    def model_changed(self) -> None:
        prime = self.state.notes.prime
        self._wanted = Wanted(
            prefix=prime if self.state.is_list and len(prime) < LONGEST_ITEM else "", min_distance=2
        )

    def question(self) -> do.Question:
        self.say("Finding new ones…")
        like, self._like = self._like, ""
        return do.FindItems(
            replace(self._wanted, like=like), self._wanted.count, pages=1 + self.app.size.area // 5000
        )

    def answer(self, found: ItemsFound) -> None:
        self._found = found
        self.items.found, self.items.nearest, self.items.waiting = found.items, found.nearest, found.note
        self.action_move(-self.items.cursor)

    def say(self, words: str) -> None:
        self.items.found, self.items.waiting = (), words
        self.items.repaint()
        self._pane.caption("New ones")

    def is_stale(self) -> bool:
        """Training on does not take away what the user is choosing from."""
        return self.state.model_id != self.asked_of[0]

    def enter(self) -> None:
        super().enter()
        self._show_stars()

    def show(self, news: list[Event]) -> None:
        super().show(news)
        if any_of(news, NotesUpdated):
            self._show_stars()

    def temperature_changed(self) -> None:
        self.ask()

    def with_contents(self, export: do.Export) -> do.Export:
        return replace(export, texts=self._chosen)

    def action_more(self) -> None:
        self.ask()

    def action_like(self) -> None:
        if self.items.found:
            self._like = self.items.found[self.items.cursor]
            self.ask()

    def action_order(self) -> None:
        def ordered(wanted: Wanted) -> None:
            self._wanted = replace(wanted, min_distance=max(1, wanted.min_distance))
            self.ask()

        fields = _LIST_FIELDS if self.state.is_list else _TEXT_FIELDS
        hint = "Leave out whatever does not matter." + _LETTERS_AWAY * self.state.is_list
        ask(self.app, Form("New ones to order", hint, fields, self._wanted, Wanted()), ordered)

    def action_move(self, by: int) -> None:
        self.items.move_to(self.items.cursor + by)
        self._caption()

    def action_across(self, by: int) -> None:
        self.items.move_across(by)
        self._caption()

    def action_star(self) -> None:
        if self.items.found:
            self.send(do.Star(self.items.found[self.items.cursor]))

    def action_copy(self) -> None:
        self.copy(listed(self._chosen).removesuffix(END), plural(len(self._chosen), "item"))

    def on_click(self, event: events.Click) -> None:
        x, y = event.screen_offset - self.items.region.offset
        if event.widget is self.items and (index := self.items.index_at(x, y)) is not None:
            self.action_move(index - self.items.cursor)
            self.action_star()

    @property
    def _chosen(self) -> tuple[str, ...]:
        return self.state.notes.starred or tuple(self.items.found)

    def _show_stars(self) -> None:
        starred = [item.partition(END)[0] for item in reversed(self.state.notes.starred)]
        self._starred.caption(f"{len(starred)} starred")
        self._stars.show(" · ".join(starred) or "Press enter on those you like. They are kept with the run.")
        self.items.repaint()

    def _caption(self) -> None:
        if (found := self._found) is None or not self.items.found:
            return
        at, hint = self.items.cursor, ""
        if found.nearest:
            near = found.nearest[at]
            hint = f"{found.items[at]} is {plural(near.distance, 'letter')} from {near.item}, in your list"
        title = plural(len(found.items), f"new {found.order.whole or 'item'}") + _described(found.order)
        self._pane.caption(f"{title} · temperature {found.temperature:.2f}", found.note or hint)


def _described(order: Order) -> str:
    parts = {"like": order.like, "starting": order.prefix, "ending": order.ends_with, "with": order.match}
    return "".join(f" {name} {value}" for name, value in parts.items() if value)
