"""All that the screen knows. Events update it, and every view draws from it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol import events
from charrnn.engine.values.notes import Notes
from charrnn.engine.values.options import Options

Send = Callable[[do.Command], None]
TEMPERATURE_STEP, HOTTEST = 0.05, 3.0


@dataclass
class AppState:
    """Owns the facts that several views share. An answer that only one view asked for is kept by that view."""

    # What the user has set.
    options: Options = field(default_factory=Options)
    controls: do.Controls = field(default_factory=do.Controls)
    by_surprise: bool = False
    being_typed: str = ""  # in a text box that is still open
    keys_wait: bool = False  # for an answer that the next key may act on

    # What the session last said.
    loading: events.Loading = field(default_factory=lambda: events.Loading("Starting"))
    listed: events.RunsListed = field(default_factory=lambda: events.RunsListed((), ()))
    model: events.ModelOpened | None = None
    failed: do.Open | None = None  # the last corpus asked for, if it could not be opened
    training: events.TrainingUpdated | None = None
    overlay: events.Overlaid = field(default_factory=lambda: events.Overlaid(()))
    stream: events.StreamChanged | None = None
    text: str = ""
    surprises: list[float] = field(default_factory=list)
    activations: list[float] = field(default_factory=list)
    marked: events.Marked = field(default_factory=lambda: events.Marked((), None))
    predicted: events.Predicted | None = None
    notes: Notes = field(default_factory=Notes)
    notes_of: str = ""  # the id of their model, which opens a moment before they are read

    def apply(self, event: events.Event) -> None:
        match event:
            case events.Loading():
                self.loading = event
            case events.RunsListed():
                self.listed = event
            case events.ModelOpened():
                self.model, self.failed = event, None
            case events.OpenFailed(request):
                self.failed = request
            case events.TrainingUpdated():
                self.training = event
            case events.Overlaid():
                self.overlay = event
            case events.StreamChanged():
                self.stream = event
            case events.TextWritten(start):
                self.text = self.text[:start] + event.text
                self.surprises[start:], self.activations[start:] = event.surprises, event.activations
            case events.Marked():
                self.marked = event
            case events.Predicted():
                self.predicted = event
            case events.NotesUpdated(run_id, notes) if run_id == self.model_id:
                self.notes, self.notes_of = notes, run_id

    @property
    def temperature(self) -> float:
        return self.controls.temperature

    @property
    def is_list(self) -> bool:
        return bool(self.model and self.model.record.is_list)

    @property
    def has_items(self) -> bool:
        """Whether its corpus is a list, or is made of records that share a form."""
        form = self.model and self.model.record.form
        return self.is_list or bool(form and form.parts)

    @property
    def model_id(self) -> str:
        return self.model.record.id if self.model else ""

    @property
    def cursor(self) -> int | None:
        """Characters before the cursor; None while it follows the end."""
        return self.predicted.cursor if self.predicted else None

    def retraining(self) -> do.Open | None:
        """The request for a new run on the corpus last asked for, read as it was. None if its place is unknown."""
        if self.failed and self.failed.source and self.failed.kind != "model":
            return replace(self.failed, options=self.options.reading_like(self.failed.options))
        if self.model and (source := self.model.record.source).path:
            options = self.options.reading_like(source.options(self.model.record.mode))
            return do.Open(
                source.path, options, kind="corpus", more_sources=source.more_paths, may_download=False
            )
        return None

    def adjust(self, **changes: Any) -> do.Controls:
        """Returns the command to send."""
        self.controls = replace(self.controls, **changes)
        return self.controls


def any_of(news: list[events.Event], *kinds: type) -> bool:
    return any(isinstance(event, kinds) for event in news)
