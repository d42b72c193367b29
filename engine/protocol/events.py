"""What the session tells the screen. All are frozen, and none holds a tensor."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from charrnn.engine.common.modes import Mode
from charrnn.engine.protocol.commands import Command, Open, TextSource
from charrnn.engine.values.history import Moment, Point, Verdict
from charrnn.engine.values.lesson_view import LessonView
from charrnn.engine.values.options import Options
from charrnn.engine.values.order import Order
from charrnn.engine.values.results import (
    Column,
    ComparedRun,
    Neighbour,
    Notes,
    Piece,
    Ranking,
    RunState,
    RunSummary,
    Saturation,
)
from charrnn.engine.values.settings import Clamp, Plan, Shape, Unit


@dataclass(frozen=True)
class Noticed:
    text: str
    severity: Literal["information", "warning", "error"] = "information"


@dataclass(frozen=True)
class Loading:
    doing: str  # "" once it is over
    fraction: float = 0.0


@dataclass(frozen=True)
class ColumnsFound:
    request: Open
    columns: tuple[tuple[str, tuple[str, ...]], ...]  # each one's name and first values


@dataclass(frozen=True)
class OpenFailed:
    request: Open


@dataclass(frozen=True)
class ConfirmationNeeded:
    command: Command  # to send, if the user agrees
    question: str
    detail: str


@dataclass(frozen=True)
class CorpusMissing:
    """Training cannot go on until the user says where the corpus is."""

    path: str


@dataclass(frozen=True)
class RunsListed:
    runs: tuple[RunSummary, ...]
    downloaded: tuple[str, ...]


@dataclass(frozen=True)
class ModelOpened:
    """Another model has taken the screen, or more is known about the one that has it."""

    id: str
    name: str
    path: str
    corpus: str  # a path or a catalogue name; "" if not known
    more_paths: tuple[str, ...]
    alphabet: str
    mode: Mode
    shape: Shape
    plan: Plan
    parent: str | None
    split: str  # as in `RunSummary`
    reading: Options  # how the corpus was read: its mode, encoding and column
    characters: int | None = None  # this and the rest once the corpus is read
    items: int | None = None
    symbols: str = ""  # the corpus's own, where the model has more
    encoding: str = ""
    preview: str = ""
    steps: tuple[str, ...] = ()  # what was done in reading it
    mode_is_sure: bool = True


@dataclass(frozen=True)
class TrainingUpdated:
    state: RunState
    elsewhere: bool  # another process is training it
    fraction: float
    seconds: float
    seconds_left: float | None
    steps: int
    chars_per_second: int
    train_loss: float | None
    heldout_loss: float | None
    guessing_loss: float
    counting_loss: float | None
    parent_loss: float | None  # where it began, if that was another model
    outcome: str  # once it has finished: how it went, and what to try next
    verdict: Verdict
    train_curve: tuple[Point, ...]
    heldout_curve: tuple[Point, ...]
    moments: tuple[Moment, ...]


@dataclass(frozen=True)
class Overlaid:
    runs: tuple[ComparedRun, ...]  # to draw beside the open one
    own: ComparedRun | None = None  # the open one, named by what differs


@dataclass(frozen=True)
class StreamChanged:
    """How the stream is set."""

    paused: bool
    speed: int
    seed: int
    weights: Literal["live", "best"]
    source: TextSource
    unit: Unit | None
    clamps: tuple[Clamp, ...]


@dataclass(frozen=True)
class TextWritten:
    """The text shown is now its first `start` characters, then `text`."""

    start: int
    text: str
    surprises: tuple[float, ...]
    activations: tuple[float, ...]  # of the watched unit, just after each character; empty if there is none


class Mark(NamedTuple):
    start: int
    end: int
    kind: Literal["copied", "loop", "listed", "starred"]
    source: str = ""  # where a copy is from


@dataclass(frozen=True)
class Marked:
    marks: tuple[Mark, ...]
    share: float | None  # of the text that is copied, or of the items that are in the list


@dataclass(frozen=True)
class Predicted:
    temperature: float
    columns: tuple[Column, ...]
    focus: int  # the column that the bars show
    cursor: int | None  # characters before the cursor; None while it follows the end


@dataclass(frozen=True)
class UnitsRanked:
    ranking: Ranking


@dataclass(frozen=True)
class UnitsTraced:
    text: str
    activations: tuple[tuple[Unit, tuple[float, ...]], ...]


@dataclass(frozen=True)
class GatesMeasured:
    gates: tuple[Saturation, ...]


@dataclass(frozen=True)
class TemperaturesCompared:
    texts: tuple[tuple[float, str], ...]  # by temperature
    seed: int


@dataclass(frozen=True)
class ItemsFound:
    order: Order
    items: tuple[str, ...]
    nearest: tuple[Neighbour, ...]  # to each; empty if the list is not at hand
    temperature: float
    note: str  # why they are fewer than asked for, or may not be new


@dataclass(frozen=True)
class PieceChanged:
    piece: Piece
    cursor: int
    suggestions: tuple[str, ...]
    chosen: int


@dataclass(frozen=True)
class NotesUpdated:
    notes: Notes


@dataclass(frozen=True)
class LessonUpdated:
    lesson: LessonView


Event = (
    Noticed | Loading | ColumnsFound | OpenFailed | ConfirmationNeeded | CorpusMissing | RunsListed | ModelOpened
    | TrainingUpdated | Overlaid | StreamChanged | TextWritten | Marked | Predicted | UnitsRanked
    | TemperaturesCompared | ItemsFound | NotesUpdated | LessonUpdated
    | PieceChanged | UnitsTraced | GatesMeasured
)  # fmt: skip
Emit = Callable[[Event], None]
