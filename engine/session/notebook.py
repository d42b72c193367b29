"""The open model's notes, as the app changes them."""

from collections.abc import Callable

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.results import Notes
from charrnn.engine.protocol.events import Emit, NotesUpdated, Noticed
from charrnn.engine.storage.notes import change_notes, read_notes


class Notebook:
    """Owns one run's notes. Every change is stored at once, and told to the screen."""

    def __init__(self, run_id: str, emit: Emit) -> None:
        self._run_id, self._emit = run_id, emit
        self.notes = Notes()

    def read(self) -> None:
        try:
            self.notes = read_notes(self._run_id)
        except CharRNNError as error:
            self._emit(Noticed(str(error), "error"))
        self._emit(NotesUpdated(self.notes))

    def change(self, change: Callable[[Notes], Notes]) -> None:
        try:
            self.notes = change_notes(self._run_id, change)
        except CharRNNError as error:  # still there to copy or save elsewhere, until the app closes
            self.notes = change(self.notes)
            self._emit(Noticed(str(error), "error"))
        self._emit(NotesUpdated(self.notes))

    def keep_draft(self, text: str) -> None:
        self.change(lambda notes: notes.with_draft(text))
