"""Storing the piece that the user is writing. The screen owns it, and sends it whenever it changes."""

import time

from charrnn.engine.protocol.events import Emit
from charrnn.engine.session.notebook import Notebook
from charrnn.engine.values.notes import Piece, new_id

_STORE_AFTER = 1.0  # seconds


class Pieces:
    """Owns the latest change until it is on disk.

    If another model opens in the middle of a piece, both runs keep all of it, so it is whole wherever it is sought.
    """

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._open: Notebook | None = None
        self._piece: Piece | None = None
        self._homes: list[Notebook] = []  # of that piece
        self._due: float | None = None

    def keep_with(self, notebook: Notebook) -> None:
        self._open = notebook

    def keep(self, piece: Piece) -> None:
        if self._piece and self._piece.id != piece.id:
            self._store()
            self._homes = []
        if self._open and self._open not in self._homes:
            self._homes.append(self._open)
        self._piece = piece
        self._due = self._due or time.monotonic() + _STORE_AFTER

    def wait(self) -> float | None:
        return None if self._due is None else max(0.0, self._due - time.monotonic())

    def store_if_due(self) -> None:
        if self.wait() == 0:
            self._store()

    def close(self) -> None:
        self._store()
        for notebook in self._homes:
            if notebook is not self._open:  # which its workspace closes
                notebook.close()

    def _store(self) -> None:
        if self._due is None or (piece := self._piece) is None:
            return
        self._due = None
        # With no model open it goes under an id of its own, where the `notes` command finds it.
        self._homes = self._homes or [Notebook(new_id(), self._emit)]
        for notebook in self._homes:
            notebook.change(lambda notes: notes.with_piece(piece))
