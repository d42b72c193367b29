"""The open model's notes, as the app changes them."""

from collections.abc import Callable
from functools import reduce

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.protocol.events import Emit, NotesUpdated, Noticed
from charrnn.engine.storage.notes import change_notes, read_notes, rescue_notes
from charrnn.engine.values.notes import Notes


class Notebook:
    """Owns one run's notes. Every change is stored at once, and told to the screen."""

    def __init__(self, run_id: str, emit: Emit) -> None:
        self._run_id, self._emit = run_id, emit
        self.notes = Notes()
        self._unsaved: list[Callable[[Notes], Notes]] = []  # changes that could not be stored yet

    def read(self) -> None:
        try:
            self.notes = read_notes(self._run_id)
        except CharRNNError as error:
            self._emit(Noticed(str(error), "error"))
        self._emit(NotesUpdated(self._run_id, self.notes))

    def change(self, change: Callable[[Notes], Notes]) -> None:
        self.notes = change(self.notes)
        self._unsaved.append(change)
        try:
            self._store()
        except CharRNNError as error:
            if len(self._unsaved) == 1:
                self._emit(
                    Noticed(f"{error}. Your words are kept until the app closes, and saved then.", "error")
                )
        self._emit(NotesUpdated(self._run_id, self.notes))

    def close(self) -> None:
        """Raises if the notes could not be saved in their place."""
        try:
            if self._unsaved:
                self._store()
        except CharRNNError as error:
            try:
                outcome = f"Your words are in {rescue_notes(self._run_id, self.notes)} instead"
            except OSError:
                outcome = f"Nowhere else has room either, so here are your words: {self.notes}"
            raise CharRNNError(f"{error}. {outcome}") from error

    def _store(self) -> None:
        self.notes = change_notes(
            self._run_id, lambda stored: reduce(lambda notes, change: change(notes), self._unsaved, stored)
        )
        self._unsaved = []

    def keep_draft(self, text: str) -> None:
        self.change(lambda notes: notes.with_draft(text))
