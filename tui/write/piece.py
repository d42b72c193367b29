"""Writing together: type into a piece, and take the model's lines when they are good."""

from collections.abc import Iterator
from dataclasses import replace
from uuid import uuid4

from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.timer import Timer
from textual.widget import Widget

from charrnn.engine.common.display import plural
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Suggested, Unanswered
from charrnn.engine.values.results import USER, Piece
from charrnn.engine.values.saving import ended
from charrnn.tui.dialogs.prompts import Choose, ask
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.clipboard import copy_text
from charrnn.tui.widgets.painted import Line, Painted, fit
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen
from charrnn.tui.widgets.view import View
from charrnn.tui.widgets.wrapping import Wrapped
from charrnn.tui.write.editor import Editor

_INVITATION = "Type anything. Press tab to choose one of the lines below. The piece is kept with the run."
_PAUSE = 0.6  # seconds without a key before it offers lines unasked
_READ_BACK = 4000  # characters; more than the network or its recall can use


class Suggestions(Painted):
    lines: tuple[str, ...] = ()
    chosen: int | None = None  # None while the user is typing, and the lines are only on show
    waiting = "Lines that could come next show here."
    rows: list[int] = []  # the line that each row shows

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, self.rows = self.palette, []
        if not self.lines:
            yield from self.placeholder(self.waiting)
        for number, line in enumerate(self.lines):
            style = (
                styles.muted
                if self.chosen is None
                else styles.strong
                if number == self.chosen
                else styles.text
            )
            room = max(1, height // len(self.lines))
            *first, last = Wrapped(width - 3, line.strip()).lines()
            if len(first) >= room:
                first, last = first[: room - 1], "".join([*first[room - 1 :], last])
            parts = [*first, last, ""][:room]
            for row, part in enumerate(parts):
                mark = "  " if row else "▸ " if number == self.chosen else "· "
                self.rows.append(number)
                yield [Segment(mark, styles.heading), Segment(fit(part, width - 2), style)]


class PieceView(View):
    TITLE = "Write together"
    TAKES_TYPING = True
    SAVES = ("piece",)
    BINDINGS = [
        Binding("tab", "suggest", "next line", priority=True, tooltip="Choose a line; again for new ones"),
        Binding("ctrl+z", "undo", "undo", tooltip="Undo"),
        Binding("ctrl+s", "screen.save", "save"),
        Binding("ctrl+o", "open", "pieces", tooltip="Open an earlier piece, prime or cancelled text"),
        Binding("ctrl+n", "new", "new", tooltip="Start another piece"),
        Binding("ctrl+y", "copy", "copy", priority=True, tooltip="Copy the piece"),
        Binding("escape", "screen.back", "back"),
        Binding("ctrl+p", "app.palette", "help"),
        Binding("ctrl+r", "redo", "redo", tooltip="Redo"),
        Binding("shift+up", "app.turn(1)", "temperature", key_display="shift+↑↓"),
        Binding("up", "choose(-1)", show=False, priority=True),
        Binding("down", "choose(1)", show=False, priority=True),
        Binding("enter", "choose(0)", show=False, priority=True),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.editor, self.suggestions = Editor(_INVITATION, self._edited), Suggestions()
        self._reference = Specimen()
        self._pane, self._offer = Pane(self.editor, id="piece"), Pane(self.suggestions, id="offer")
        self._run = ""  # the id of the model whose notes the piece came from
        self._follows = False  # whether the piece goes along, should another model open now
        self._asked: do.Suggest | None = None
        self._pause: Timer | None = None

    def compose(self) -> ComposeResult:
        reference = Pane(self._reference, id="reference")
        reference.caption("From the corpus")
        yield from (self._pane, reference, self._offer)

    @classmethod
    def comes_first(cls, state: AppState) -> bool:
        return not state.has_items

    @property
    def focus_target(self) -> Widget:
        return self.editor

    def enter(self) -> None:
        self.show([])
        if piece := self.state.piece_to_open:
            self.state.piece_to_open = None
            self._open(piece)
        if not self.suggestions.lines:
            self._ask()

    def leave(self) -> None:
        self._follows = self._follows and bool(self.state.loading.doing)

    def go_back(self) -> bool:
        was_choosing = self.suggestions.chosen is not None
        self._choose(None)
        return was_choosing

    def show(self, news: list[Event]) -> None:
        state = self.state
        if state.notes_of != self._run:
            self._run = state.notes_of
            if self._follows:
                self._edited()
            else:
                self._open(state.notes.pieces[-1] if state.notes.pieces else Piece(uuid4().hex))
            self._follows = self._follows and self.in_sight
        self._reference.show(state.model.corpus.preview if state.model and state.model.corpus else "")
        for event in news:
            if isinstance(event, Suggested | Unanswered) and event.question is self._asked:
                self.suggestions.lines = event.lines if isinstance(event, Suggested) else ()
                self.suggestions.waiting = (
                    "It found no new line." if isinstance(event, Suggested) else event.why
                )
                self._choose(0 if state.keys_wait else None)

    def temperature_changed(self) -> None:
        self._ask_soon()

    def with_contents(self, export: do.Export) -> do.Export:
        return replace(export, texts=(ended(self.editor.text),))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The arrows and enter are the editor's, but while a line is being chosen."""
        return action != "choose" or self.suggestions.chosen is not None

    def action_suggest(self) -> None:
        is_fresh = self._asked and self._asked.before == self._before and self.suggestions.lines
        if is_fresh and self.suggestions.chosen is None:
            self._choose(0)
        elif self.state.model:
            self._ask()
            self.state.keys_wait = True

    def action_choose(self, by: int) -> None:
        lines, chosen = self.suggestions.lines, self.suggestions.chosen or 0
        if by:
            self._choose((chosen + by) % len(lines))
        else:
            self.editor.accept(lines[chosen])
            self._ask()

    def action_undo(self) -> None:
        self.editor.undo()

    def action_redo(self) -> None:
        self.editor.redo()

    def action_copy(self) -> None:
        copy_text(self.app, ended(self.editor.text), "the piece")

    def action_new(self) -> None:
        self._open(Piece(uuid4().hex))

    def action_open(self) -> None:
        notes, present = self.state.notes, self.editor.piece
        drafts = (Piece(uuid4().hex, text, USER * len(text)) for text in reversed(notes.drafts))
        # The present piece is listed as it is now: the notes may be a second behind it.
        pieces = [*reversed(notes.with_piece(present).pieces), *drafts]
        names = {each: each.text.strip()[:100] for each in pieces}
        hint = "Your pieces, newest first, then earlier primes and cancelled text." if pieces else "None yet."
        ask(self.app, Choose("Kept with this run", names, hint), self._open)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.suggestions and event.y < len(self.suggestions.rows):
            y = event.screen_y - self.suggestions.region.y
            self._choose(self.suggestions.rows[max(0, min(y, len(self.suggestions.rows) - 1))])
            self.action_choose(0)
        self.editor.focus()

    def on_text_area_selection_changed(self) -> None:
        if self._asked and self._asked.before != self._before:
            self._ask_soon()

    @property
    def _before(self) -> str:
        return self.editor.get_text_range((0, 0), min(self.editor.selection))[-_READ_BACK:]

    def _open(self, piece: Piece) -> None:
        self.editor.open(piece)
        self._ask_soon()

    def _edited(self) -> None:
        self._follows = True
        self.send(do.KeepPiece(self.editor.piece))
        self._ask_soon()

    def _ask_soon(self) -> None:
        self._asked = None
        self._choose(None)
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(_PAUSE, lambda: None if self._asked else self._ask())

    def _ask(self) -> None:
        if self.state.model and self.in_sight:
            self._asked = do.Suggest(self._before, self.suggestions.lines)
            self.suggestions.lines, self.suggestions.waiting = (), "Writing…"
            self._choose(None)
            self.send(self._asked)

    def _choose(self, number: int | None) -> None:
        view = self.suggestions
        view.chosen = number if view.lines else None
        self.state.keys_wait = False
        self.editor.offer("" if view.chosen is None else view.lines[view.chosen])
        view.repaint()
        hint = (
            "tab to choose one"
            if view.chosen is None
            else "↑↓ choose · enter takes it · tab more · or type on"
        )
        self._offer.caption("What could come next", hint)
        self._pane.caption(
            "Your piece", f"{plural(len(self.editor.text.split()), 'word')} · the model's are in blue"
        )
