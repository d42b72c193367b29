"""Writing together: a piece that the user types into, and the model offers lines for."""

import time
from uuid import uuid4

from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import finish
from charrnn.engine.network.stepper import State, Stepper
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Emit, PieceChanged
from charrnn.engine.session.notebook import Notebook
from charrnn.engine.values.results import MODEL, USER, Piece
from charrnn.engine.values.settings import Sampling, choose_seed
from charrnn.engine.writing import lines

_SUGGESTIONS = 5
_SAVE_AFTER = 1.0  # seconds


class Cowriter:
    """Owns the piece being written, its cursor and its undo history."""

    def __init__(self, notebook: Notebook, emit: Emit) -> None:
        self._notebook, self._emit = notebook, emit
        self.piece, self._cursor = Piece(uuid4().hex), 0
        self._undo: list[tuple[Piece, int]] = []
        self._redo: list[tuple[Piece, int]] = []
        self._last_edit = ""  # edits of one kind, within a word, are undone together
        self._suggestions: tuple[str, ...] = ()
        self._chosen = 0
        self._save_due: float | None = None

    def open(self, piece: Piece) -> None:
        self.save()
        self.piece, self._cursor, self._undo, self._redo = piece, len(piece.text), [], []
        self._changed(edit="")

    def handle(self, command: do.PieceCommand, stepper: Stepper, sampling: Sampling) -> None:
        text, cursor = self.piece.text, self._cursor
        match command:
            case do.Type(typed):
                self._replace(cursor, cursor, typed, USER, edit="typing" if typed.isalnum() else "")
            case do.Erase(by):
                start, end = sorted((cursor, max(0, min(len(text), cursor + by))))
                self._replace(start, end, "", USER, edit="erasing")
            case do.Accept() if self._suggestions:
                self._replace(cursor, cursor, self._suggestions[self._chosen], MODEL, edit="")
            case do.Accept():
                self._replace(cursor, cursor, END, USER, edit="")
            case do.Undo(redo):
                taken, given = (self._redo, self._undo) if redo else (self._undo, self._redo)
                if taken:
                    given.append((self.piece, cursor))
                    self.piece, self._cursor = taken.pop()
                self._changed(edit="")
            case do.MoveInPiece(lines=by) if by and self._suggestions:
                self._chosen = (self._chosen + by) % len(self._suggestions)
                self._tell()
            case do.MoveInPiece(by, _, to):
                self._cursor = max(0, min(len(text), (cursor if to is None else to) + by))
                self._changed(edit="")
            case do.Suggest():
                # At once, and not as a chore: the keys that follow must find the suggestions there.
                found = lines.suggest(stepper, self.state(stepper), _SUGGESTIONS, sampling, choose_seed())
                self._suggestions, self._chosen = tuple(finish(found)), 0
                self._tell()

    def state(self, stepper: Stepper) -> State:
        """The network's, at the cursor."""
        return lines.state_after(stepper, self.piece.text[: self._cursor])

    def wait(self) -> float | None:
        return None if self._save_due is None else max(0.0, self._save_due - time.monotonic())

    def save(self) -> None:
        if self._save_due is not None:
            self._save_due, piece = None, self.piece
            self._notebook.change(lambda notes: notes.with_piece(piece))

    def _replace(self, start: int, end: int, new: str, author: str, edit: str) -> None:
        piece = self.piece
        if not edit or edit != self._last_edit:
            self._undo.append((piece, self._cursor))
        text = piece.text[:start] + new + piece.text[end:]
        authors = piece.authors[:start] + author * len(new) + piece.authors[end:]
        self.piece, self._cursor, self._redo = Piece(piece.id, text, authors), start + len(new), []
        self._changed(edit)

    def _changed(self, edit: str) -> None:
        self._last_edit, self._suggestions = edit, ()
        self._save_due = self._save_due or time.monotonic() + _SAVE_AFTER
        self._tell()

    def _tell(self) -> None:
        self._emit(PieceChanged(self.piece, self._cursor, self._suggestions, self._chosen))
