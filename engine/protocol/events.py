"""What the session tells the screen. All are frozen, and none holds a tensor."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, dataclass_transform

from charrnn.engine.protocol.commands import Command, Open, Question, TextSource
from charrnn.engine.values.notes import Notes
from charrnn.engine.values.order import Order, Switch
from charrnn.engine.values.results import Column, Neighbour
from charrnn.engine.values.runs import ComparedRun, RunState, RunSummary
from charrnn.engine.values.settings import Clamp, Unit
from charrnn.engine.values.tables import TableChoices

if TYPE_CHECKING:  # the first frame does not wait for these
    from charrnn.engine.values.record import Record


@dataclass_transform(frozen_default=True)
class Event:
    """Each subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, repr=False)(cls)


class Noticed(Event):
    text: str
    severity: Literal["information", "warning", "error"] = "information"


class Loading(Event):
    doing: str  # "" once it is over
    fraction: float = 0.0


class ColumnsFound(Event):
    request: Open
    table: TableChoices


class OpenFailed(Event):
    request: Open


class ConfirmationNeeded(Event):
    command: Command  # to send, if the user agrees
    question: str
    detail: str


class RunsListed(Event):
    runs: tuple[RunSummary, ...]
    downloaded: tuple[str, ...]


class CorpusFacts(NamedTuple):
    size: str  # in characters or items
    symbols: str  # its own, where the model has more
    encoding: str
    preview: str
    steps: tuple[str, ...]  # what was done in reading it
    mode_is_sure: bool
    table: TableChoices | None  # what else could be taken, if it is a table
    is_tiny: bool


class ModelOpened(Event):
    """Another model has taken the screen, or more is known about the one that has it."""

    path: Path
    record: "Record"
    corpus: CorpusFacts | None  # once it is read


class TrainingUpdated(Event):
    record: "Record"  # a copy, as it stands now
    state: RunState
    seconds_left: float | None
    elsewhere: bool = False  # another process is training it


class Overlaid(Event):
    runs: tuple[ComparedRun, ...]
    planned: int = 0  # how many there will be, while a comparison is training
    fraction: float = 0.0  # of that training
    ended_early: bool = False  # whether a run had read the text enough before its time was up


class StreamChanged(Event):
    """How the stream is set."""

    paused: bool
    weights: Literal["live", "best"]
    source: TextSource
    unit: Unit | None
    clamps: tuple[Clamp, ...]
    switches: tuple[tuple[Switch, bool], ...]  # each source that the model has, and whether it is on


class TextWritten(Event):
    """The text shown is now its first `start` characters, then `text`."""

    start: int
    text: str
    surprises: tuple[float, ...]
    activations: tuple[float, ...]  # of the watched unit, just after each character; empty if there is none


class Mark(NamedTuple):
    start: int
    end: int
    kind: Literal["copied", "loop", "listed"]
    source: str = ""  # where a copy is from


class Marked(Event):
    marks: tuple[Mark, ...]
    share: float | None  # of the text that is copied, or of the items that are in the list


class Predicted(Event):
    temperature: float
    columns: tuple[Column, ...]
    focus: int  # the column that the bars show
    cursor: int | None  # characters before the cursor; None while it follows the end


class Answered(Event):
    question: Question
    answer: Any  # what the engine's own function returns for it


class Unanswered(Event):
    question: Question
    why: str  # it has failed, or how far it has got


class ItemsFound(NamedTuple):
    order: Order
    items: tuple[str, ...]
    nearest: tuple[Neighbour, ...]  # to each; empty if the list is not at hand
    temperature: float
    note: str  # why they are fewer than asked for, or may not be new


class NotesUpdated(Event):
    run_id: str
    notes: Notes


Emit = Callable[[Event], None]
