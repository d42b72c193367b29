"""Writing together: type into a piece, and take the model's lines when they are good."""

from collections.abc import Sequence
from dataclasses import replace

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.timer import Timer
from textual.widget import Widget

from charrnn.engine.common.display import glyph, one_line
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Answered, Event, Unanswered
from charrnn.engine.values.notes import USER, Piece, new_id
from charrnn.engine.values.saving import ended
from charrnn.tui.dialogs.prompts import Choices, Choose, ask
from charrnn.tui.state import AppState
from charrnn.tui.widgets.painted import Specimen
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.view import View
from charrnn.tui.widgets.wrapping import Wrapped
from charrnn.tui.write.editor import Editor

_INVITATION = (
    "Type anything, and press tab to choose one of the lines below. It is kept as you type. Esc leaves."
)
_PAUSE = 0.6  # seconds without a key before it offers lines unasked
_READ_BACK = 4000  # characters; more than the network or its recall can use


class PieceView(View):
    TITLE = "Write together"
    TAKES_TYPING = True
    SAVES = ("piece",)
    BINDINGS = [
        Binding("tab", "suggest", "choose", priority=True, tooltip="Choose a line; again for new ones"),
        Binding("ctrl+z", "focused.undo", "undo"),
        Binding("ctrl+s", "screen.save", "save"),
        Binding("ctrl+o", "open", "pieces", tooltip="Open an earlier piece, prime or cancelled text"),
        Binding("ctrl+n", "new", "new", tooltip="Start another piece"),
        Binding("ctrl+y", "copy", "copy", priority=True, tooltip="Copy the piece"),
        Binding("escape", "screen.back", "back"),
        Binding("ctrl+p", "app.palette", "help"),
        Binding("ctrl+r", "focused.redo", "redo"),
        Binding("shift+up", "app.turn(1)", "temperature", key_display="shift+↑↓"),
        Binding("up", "choose(-1)", show=False, priority=True),
        Binding("down", "choose(1)", show=False, priority=True),
        Binding("enter", "choose(0)", show=False, priority=True),
    ]

    _run = ""  # the id of the model whose notes the piece came from
    _follows = False  # whether the piece goes along, should another model open now
    _asked: do.Suggest | None = None
    _pause: Timer | None = None
    # Those on offer. Until one is highlighted they are only on show, and the user types on.
    lines: Sequence[str] = ()

    def compose(self) -> ComposeResult:
        self.editor, self.offer = Editor(_INVITATION, self._edited), Choices(compact=True)
        self.offer.can_focus = False
        self._reference = Specimen()
        self._above, self._below = Pane(self.editor), Pane(self.offer, id="offer")
        yield from (self._above, Pane(self._reference, title="From the corpus", id="reference"), self._below)

    @classmethod
    def comes_first(cls, state: AppState) -> bool:
        return not state.has_items

    @property
    def focus_target(self) -> Widget:
        return self.editor

    def enter(self) -> None:
        self.show([])
        if not (self.lines and self._asked):
            self._ask()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw_offer)

    def leave(self) -> None:
        self._follows = self._follows and bool(self.state.loading.doing)

    def go_back(self) -> bool:
        was_choosing = self.offer.highlighted is not None
        self._choose(None)
        return was_choosing

    def show(self, news: list[Event]) -> None:
        state = self.state
        if state.notes_of != self._run:
            self._run = state.notes_of
            self._list((), None)  # they were another model's
            if self._follows:
                self._edited()
            else:
                self._open(state.notes.pieces[-1] if state.notes.pieces else Piece(new_id()))
            self._follows = self._follows and self.in_sight
        self._reference.show(state.model.corpus.preview if state.model and state.model.corpus else "")
        for event in news:
            if isinstance(event, Answered | Unanswered) and event.question is self._asked:
                self._list(
                    event.answer if isinstance(event, Answered) else (), 0 if state.keys_wait else None
                )

    def temperature_changed(self) -> None:
        self._ask_soon()

    def with_contents(self, export: do.Export) -> do.Export:
        return replace(export, texts=(ended(self.editor.text),))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The arrows and enter are the editor's, but while a line is being chosen."""
        return action != "choose" or self.offer.highlighted is not None

    def action_suggest(self) -> None:
        if self._asked and self.lines and self.offer.highlighted is None:
            self._choose(0)
        elif self.state.model:
            self._ask()
            self.state.keys_wait = True

    def action_choose(self, by: int) -> None:
        chosen = self.offer.highlighted or 0
        if by:
            self._choose((chosen + by) % len(self.lines))
        else:
            self.editor.accept(self.lines[chosen])
            self._ask()

    def on_option_list_option_selected(self) -> None:
        self.action_choose(0)
        self.editor.focus()

    def action_copy(self) -> None:
        self.copy(ended(self.editor.text), "the piece")

    def action_new(self) -> None:
        self._open(Piece(new_id()))

    def action_open(self) -> None:
        notes, present = self.state.notes, self.editor.piece
        drafts = (Piece(new_id(), text, USER * len(text)) for text in reversed(notes.drafts))
        # The present piece is listed as it is now: the notes may be a second behind it.
        pieces = [*reversed(notes.with_piece(present).pieces), *drafts]
        names = {each: each.text.strip()[:100] for each in pieces}
        hint = "Your pieces, newest first, then earlier primes and cancelled text." if pieces else "None yet."
        ask(self.app, Choose("Kept with this run", names, hint), self._open)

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
            self._asked = do.Suggest(self._before, tuple(self.lines))
            self._list((), None)
            self.send(self._asked)

    def _list(self, lines: Sequence[str], chosen: int | None) -> None:
        self.lines = lines
        self.offer.set_options("" for _ in lines)
        self._choose(chosen)

    def _choose(self, number: int | None) -> None:
        chosen = self.offer.highlighted = number if self.lines else None
        self.state.keys_wait = False
        self.editor.offer("" if chosen is None else self.lines[chosen])
        self._draw_offer()
        hint = "tab to choose one" if chosen is None else "↑↓ move · enter takes it · tab replaces all five"
        self._below.caption("What could come next · shift+↑↓ temperature: lower is safer", hint)
        self._above.caption("Your piece", "the model's words are blue")

    def _draw_offer(self) -> None:
        """All stay in sight. For want of room, only the highlighted one is shown whole."""
        width, height = self.offer.size
        rows = [Wrapped(max(20, width - 3), _spelled_out(line)).lines() for line in self.lines]
        is_tight = sum(map(len, rows)) > height
        for number, whole in enumerate(rows):
            is_cut = is_tight and len(whole) > 1 and number != self.offer.highlighted
            shown = whole[0].rstrip() + "…" if is_cut else "\n  ".join(whole)
            self.offer.replace_option_prompt_at_index(number, Content(f"• {shown}"))


def _spelled_out(line: str) -> str:
    """With the line ends and leading spaces that taking it would add."""
    words = line.lstrip()
    return "".join(map(glyph, line.removesuffix(words))) + one_line(words)
