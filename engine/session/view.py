"""What the screen sees of a transcript: its text, sent as it changes, and the heatmap around the cursor."""

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.network.transcript import Transcript
from charrnn.engine.protocol.events import Emit, Predicted, TextWritten
from charrnn.engine.values.results import Column
from charrnn.engine.values.settings import Sampling, Unit

_FEWEST_ROWS = 9  # for the list that a character is picked from


class View:
    """Owns the cursor and the watched unit, and remembers what the screen already has."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self.cursor: int | None = None
        self.unit: Unit | None = None
        self._sent: list[object] = []  # the state after each character that the screen has
        self._sent_unit: Unit | None = None
        self._cache: dict[int, Column] = {}
        self._drawn_with: object = None
        self._last: Predicted | None = None
        self._first = 0  # the first column's position

    def position(self, transcript: Transcript) -> int:
        return len(transcript) if self.cursor is None else min(self.cursor, len(transcript))

    def select(self, transcript: Transcript) -> int:
        """The place of the character at the cursor. If it is on none, it goes to the last that is not blank."""
        if len(transcript.text.rstrip()) < 2:
            raise CharRNNError(
                "There is no text to explain yet. Let it write on Watch, or press e to type some"
            )
        if self.cursor is None:
            self.cursor = len(transcript.text.rstrip()) - 1
        self.cursor = max(1, min(self.cursor, len(transcript) - 1))
        return self.cursor

    def jump_to_strongest(self, transcript: Transcript, sign: int) -> None:
        """To where the watched unit is highest, or with a `sign` of -1 lowest."""
        if unit := self.unit:
            values = [sign * state.activation(unit) for state in transcript.states[1:]]
            self.cursor = values.index(max(values))

    def publish_heatmap(self, transcript: Transcript, sampling: Sampling, columns: int, rows: int) -> None:
        """Call `publish_text` first."""
        rows = max(_FEWEST_ROWS, rows)
        if (sampling, rows) != self._drawn_with:
            self._drawn_with, self._cache = (sampling, rows), {}
        position, end = self.position(transcript), len(transcript) + 1
        # The window stays put while the cursor is inside it.
        self._first = max(0, min(max(self._first, position - columns + 1), position, end - columns))
        self._cache = {
            at: self._cache.get(at) or transcript.column(at, sampling, rows)
            for at in range(self._first, min(end, self._first + columns))
        }
        cursor = None if self.cursor is None else position
        predicted = Predicted(
            sampling.temperature, tuple(self._cache.values()), position - self._first, cursor
        )
        if predicted != self._last:
            self._last = predicted
            self._emit(predicted)

    def publish_text(self, transcript: Transcript) -> bool:
        """Returns whether it has changed."""
        states, sent = transcript.states, self._sent
        # A state is never changed or used again, so one that is still in its place vouches for all before it.
        related = self.unit == self._sent_unit and sent and sent[0] is states[0]
        same = min(len(sent), len(states)) if related else 0
        while same and sent[same - 1] is not states[same - 1]:
            same -= 1
        if same == len(sent) == len(states):
            return False
        sent[same:], self._sent_unit = states[same:], self.unit
        start = max(0, same - 1)
        self._cache = {at: column for at, column in self._cache.items() if at < start}
        activations = tuple(state.activation(self.unit) for state in states[start + 1 :]) if self.unit else ()
        self._emit(
            TextWritten(start, transcript.text[start:], tuple(transcript.surprises[start:]), activations)
        )
        return True
