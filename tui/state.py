"""All that the screen knows. Events update it, and every pane and page draws from it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from charrnn.engine.common.modes import MODES, ModeRules
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol import events
from charrnn.engine.values.lesson_view import LessonView
from charrnn.engine.values.options import Options
from charrnn.engine.values.order import Order
from charrnn.engine.values.results import Notes, Ranking
from charrnn.engine.values.settings import DEFAULT_TEMPERATURE, Unit

Send = Callable[[do.Command], None]
TEMPERATURE_STEP, HOTTEST = 0.05, 3.0


@dataclass
class AppState:
    """Owns the screen's facts. A widget keeps only what it needs to draw them, such as its scroll position."""

    # What the user has set.
    options: Options = field(default_factory=Options)
    temperature: float = DEFAULT_TEMPERATURE
    by_surprise: bool = False
    search_gates: bool = False
    pinned_units: tuple[Unit, ...] = ()
    by_symbol: bool = False  # the heatmap has a row for each symbol, in place of each rank
    order: Order = field(default_factory=lambda: Order(min_distance=2))
    own_text: str = ""  # what was last typed for the heatmap
    being_typed: str = ""  # in a text box that is still open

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
    ranking: Ranking | None = None
    items: events.ItemsFound | None = None  # while their page is open
    writing: events.PieceChanged | None = None
    notes: Notes = field(default_factory=Notes)
    lesson: LessonView | None = None

    def apply(self, event: events.Event) -> None:
        match event:
            case events.Loading():
                self.loading = event
            case events.RunsListed():
                self.listed = event
            case events.ModelOpened():
                if self.model and self.model.id != event.id:
                    self.ranking = self.items = self.writing = None
                    self.order, self.pinned_units = Order(min_distance=2), ()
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
            case events.UnitsRanked(ranking):
                self.ranking = ranking
            case events.ItemsFound():
                self.items = event
            case events.PieceChanged():
                self.writing = event
            case events.NotesUpdated(notes):
                self.notes = notes
            case events.LessonUpdated(lesson):
                self.lesson = lesson

    @property
    def rules(self) -> ModeRules:
        return MODES[self.model.mode if self.model else "text"]

    @property
    def cursor(self) -> int | None:
        """Characters before the cursor; None while it follows the end."""
        return self.predicted.cursor if self.predicted else None

    def retraining(self) -> do.Open | None:
        """The request for a new run on the corpus last asked for, read as it was. None if its place is unknown."""
        model = self.model
        if self.failed and self.failed.source and self.failed.kind != "model":
            return replace(self.failed, options=self._with_reading(self.failed.options))
        if model and model.corpus:
            options = self._with_reading(model.reading)
            return do.Open(
                model.corpus, options, kind="corpus", more_sources=model.more_paths, may_download=False
            )
        return None

    def _with_reading(self, reading: Options) -> Options:
        return replace(
            self.options, mode=reading.mode, encoding=reading.encoding, column=reading.column, raw=reading.raw
        )

    def turn_knob(self, steps: float) -> None:
        notch = round(self.temperature / TEMPERATURE_STEP + steps)
        self.temperature = round(max(0, min(HOTTEST, notch * TEMPERATURE_STEP)), 2)

    def chosen_items(self) -> tuple[str, ...]:
        """What copying or saving takes from a list model: the starred items, or else a page of new ones."""
        if not self.rules.item_end:
            return ()
        return self.notes.starred or (self.items.items if self.items else ())


def any_of(news: list[events.Event], *kinds: type) -> bool:
    return any(isinstance(event, kinds) for event in news)
