"""Writing together: type into a piece, and ask the model for the next line."""

from collections.abc import Iterator
from itertools import groupby, takewhile
from operator import itemgetter
from uuid import uuid4

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.common.modes import ended
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, PieceChanged
from charrnn.engine.values.results import MODEL, USER, Piece
from charrnn.tui.dialogs.prompts import Choose
from charrnn.tui.dialogs.save import ask_and_save
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.clipboard import copy_text
from charrnn.tui.widgets.painted import Line, StateView, fit
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.wrapping import Wrapped, shown

_INVITATION = "Type anything, and press tab for lines that could come next. The piece is kept with the run."


class PieceView(StateView, can_focus=True):
    """The user's words are bold and the model's are coloured. The chosen suggestion shows in its place, faintly."""

    wrapped = Wrapped()
    _top = 0

    def paint(self, width: int, height: int) -> Iterator[Line]:
        writing, styles = self.state.writing, self.palette
        if writing is None:
            return
        piece, cursor = writing.piece, writing.cursor
        preview = writing.suggestions[writing.chosen] if writing.suggestions else ""
        text = piece.text[:cursor] + preview + piece.text[cursor:]
        if not text:
            yield from ([Segment("▌", styles.accent)], *self.placeholder(_INVITATION))
            return
        pairs = zip(self.wrapped.text, text, strict=False)
        same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        if self.wrapped.width != max(4, width - 1):
            self.wrapped, same = Wrapped(width - 1), 0
        self.wrapped.replace_from(same, text[same:])
        authors = piece.authors[:cursor] + " " * len(preview) + piece.authors[cursor:]
        line = self.wrapped.line_of(cursor + len(preview))
        self._top = max(0, min(max(self._top, line - height + 1), line, len(self.wrapped.starts) - height))
        for number in range(self._top, min(len(self.wrapped.starts), self._top + height)):
            yield self._line(number, authors, None if preview else cursor)

    def _line(self, number: int, authors: str, cursor: int | None) -> Line:
        styles, text, span = self.palette, self.wrapped.text, self.wrapped.span(number)
        looks = {USER: styles.strong, MODEL: styles.primary, " ": styles.muted + Style(italic=True)}
        cells = [
            (styles.cursor, shown(text[at])[0] or " ")
            if at == cursor
            else (looks[authors[at]], shown(text[at])[0])
            for at in span
        ]
        line = [
            Segment("".join(char for _, char in run), style) for style, run in groupby(cells, itemgetter(0))
        ]
        is_at_end = cursor == len(text) and number == len(self.wrapped.starts) - 1
        return [*line, Segment("▌" if is_at_end else "", styles.accent)]


class Suggestions(StateView):
    def paint(self, width: int, height: int) -> Iterator[Line]:
        writing, styles = self.state.writing, self.palette
        for number, text in enumerate(writing.suggestions if writing else ()):
            is_chosen = writing and number == writing.chosen
            mark = Segment("▸ " if is_chosen else "  ", styles.heading)
            yield [mark, Segment(fit(text.strip(), width - 2), styles.strong if is_chosen else styles.text)]


class WritePage(Page):
    BINDINGS = [
        Binding("tab", "suggest", "next line", priority=True),
        Binding("ctrl+z", "undo(False)", "undo"),
        Binding("ctrl+s", "save", "save"),
        Binding("ctrl+y", "copy", "copy"),
        Binding("ctrl+o", "open", "pieces"),
        Binding("ctrl+n", "new", "new"),
        Binding("ctrl+r", "undo(True)", "redo"),
        Binding("shift+up", keys.routed("generator.turn(1)"), "temperature", key_display="shift+↑↓"),
        Binding("enter", "accept", show=False),
        Binding("backspace", "erase(-1)", show=False),
        Binding("delete", "erase(1)", show=False),
        Binding("left", "move(-1)", show=False),
        Binding("right", "move(1)", show=False),
        Binding("up", "lines(-1)", show=False),
        Binding("down", "lines(1)", show=False),
        Binding("home", "along(0)", show=False),
        Binding("end", "along(9999)", show=False),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self._view, self._suggestions = PieceView(state), Suggestions(state)
        self._pane, self._offer = Pane(self._view, id="piece"), Pane(self._suggestions, id="offer")
        self._offer.display = False

    def compose(self) -> ComposeResult:
        yield from (self._pane, self._offer, self.key_bar())

    def on_mount(self) -> None:
        self.send(do.OpenPiece())
        self.temperature_changed()

    def temperature_changed(self) -> None:
        self._pane.caption(
            f"Write together · temperature {self.state.temperature:.2f}", "bold: yours · blue: the model's"
        )

    def show(self, news: list[Event]) -> None:
        if any_of(news, PieceChanged) and (writing := self.state.writing):
            self._offer.display = bool(writing.suggestions)
            self._offer.caption("What could come next", "↑↓ choose · enter takes it · tab more · or type on")
            self._view.repaint()
            self._suggestions.repaint()

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            event.stop()
            self.send(do.Type(event.character))

    def on_paste(self, event: events.Paste) -> None:
        self.send(do.Type(event.text.replace("\r\n", "\n").replace("\r", "\n")))

    def action_suggest(self) -> None:
        self.send(do.Suggest())

    def action_accept(self) -> None:
        self.send(do.Accept())

    def action_undo(self, redo: bool) -> None:
        self.send(do.Undo(redo))

    def action_erase(self, by: int) -> None:
        self.send(do.Erase(by))

    def action_move(self, by: int) -> None:
        self.send(do.MoveInPiece(by))

    def action_lines(self, by: int) -> None:
        wrapped, cursor = self._view.wrapped, self._cursor
        self.send(
            do.MoveInPiece(
                lines=by, to=wrapped.position_at(wrapped.line_of(cursor) + by, wrapped.column_of(cursor))
            )
        )

    def action_along(self, column: int) -> None:
        wrapped = self._view.wrapped
        self.send(do.MoveInPiece(to=wrapped.position_at(wrapped.line_of(self._cursor), column)))

    def action_save(self) -> None:
        ask_and_save(self.app, self.state, self.send, "piece")

    def action_copy(self) -> None:
        if self.state.writing:
            copy_text(self.app, ended(self.state.writing.piece.text), "the piece")

    def action_new(self) -> None:
        self.send(do.OpenPiece(Piece(uuid4().hex)))

    def action_open(self) -> None:
        notes = self.state.notes
        drafts = (Piece(uuid4().hex, text, USER * len(text)) for text in reversed(notes.drafts))
        pieces = [*reversed(notes.pieces), *drafts]
        hint = (
            "Your pieces, newest first, then earlier primes and cancelled text."
            if pieces
            else "There are none yet."
        )
        choose = Choose("Kept with this run", [piece.text.strip()[:100] for piece in pieces], hint)
        self.app.push_screen(choose, lambda n: None if n is None else self.send(do.OpenPiece(pieces[n])))

    def action_leave(self) -> None:
        if self.state.writing and self.state.writing.suggestions:
            self.send(do.MoveInPiece())
        else:
            self.send(do.ClosePiece())
            self.dismiss()

    @property
    def _cursor(self) -> int:
        return min(self.state.writing.cursor, len(self._view.wrapped.text)) if self.state.writing else 0
