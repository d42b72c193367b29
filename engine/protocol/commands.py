"""What the screen asks of the session. With events.py, this is all that crosses between the two threads.

A key that changes something by a step sends the step, not the new value. The screen hears of each change a
moment later, so after two quick presses it would work both new values out from the same old one.

Commands are never compared, and leaving that out makes the first frame a few milliseconds sooner.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from charrnn.engine.values.options import Options, Variation
from charrnn.engine.values.order import Order
from charrnn.engine.values.results import Piece
from charrnn.engine.values.settings import Feature, Unit

TextSource = Literal["generated", "held-out", "typed", "passage"]


@dataclass(frozen=True, eq=False)
class Open:
    """Train on a corpus, or open a model. With no source: the last model, or else a first run."""

    source: str | None = None
    options: Options = field(default_factory=Options)
    parent: str | None = None
    output: Path | None = None
    force: bool = False
    kind: Literal["corpus", "model"] | None = None  # None for whichever `source` turns out to be
    more_sources: tuple[str, ...] = ()  # further files, read after `source`
    may_download: bool = True


@dataclass(frozen=True, eq=False)
class CancelLoading: ...


@dataclass(frozen=True, eq=False)
class Quit: ...


@dataclass(frozen=True, eq=False)
class ToggleTraining:
    options: Options = field(default_factory=Options)  # how much more, once the run has finished
    corpus: Path | None = None  # where it is now, if it has moved


@dataclass(frozen=True, eq=False)
class Rename:
    name: str
    new_name: str


@dataclass(frozen=True, eq=False)
class Delete:
    name: str


@dataclass(frozen=True, eq=False)
class Export:
    """By the ending: the model, the losses, a page or the states of what is shown, or else `text`."""

    path: Path
    force: bool = False
    text: str = ""  # "" for the piece being written, or else the text on show
    confirmed: bool = False  # the user will share even a model that recites


@dataclass(frozen=True, eq=False)
class Overlay:
    models: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Compare:
    """Train one run for each value, in turn, and overlay them."""

    request: Open
    variation: Variation


@dataclass(frozen=True, eq=False)
class SetTemperature:
    temperature: float


@dataclass(frozen=True, eq=False)
class ChangeSpeed:
    by: int  # steps up or down the list of speeds


@dataclass(frozen=True, eq=False)
class TogglePause: ...


@dataclass(frozen=True, eq=False)
class Restart:
    prime: str | None = None  # None keeps it
    seed: int | None = None  # None draws a new one


@dataclass(frozen=True, eq=False)
class Step:
    """Draw one character, at the cursor."""


@dataclass(frozen=True, eq=False)
class Rewind:
    """Go back to the cursor, and write on from there with another seed."""

    seed: int | None = None  # None draws a new one


@dataclass(frozen=True, eq=False)
class Pick:
    """Put one character at the cursor, and pause: this one, or the one at this place among the bars."""

    choice: str | int


@dataclass(frozen=True, eq=False)
class MoveCursor:
    by: int = 0
    to: int | None = None


@dataclass(frozen=True, eq=False)
class DropCursor: ...


@dataclass(frozen=True, eq=False)
class Resize:
    """How much of the heatmap there is room for."""

    columns: int
    rows: int


@dataclass(frozen=True, eq=False)
class ShowOwnText:
    text: str


@dataclass(frozen=True, eq=False)
class ToggleHeldout:
    """Show held-out text, or the stream again."""


@dataclass(frozen=True, eq=False)
class WatchUnit:
    unit: Unit | None
    passage: str = ""  # to show in place of the stream
    sign: int = 1  # the cursor goes to where the unit is highest, or with -1 lowest


@dataclass(frozen=True, eq=False)
class TraceUnits:
    """These units' values, all through the text on show."""

    units: tuple[Unit, ...]


@dataclass(frozen=True, eq=False)
class MeasureGates: ...


@dataclass(frozen=True, eq=False)
class SearchUnits:
    like: Feature | None = None
    regex: str | None = None
    gates: bool = False


@dataclass(frozen=True, eq=False)
class NextUnit:
    by: int


@dataclass(frozen=True, eq=False)
class CycleClamp:
    """Hold the watched unit high, then low, then free it."""


@dataclass(frozen=True, eq=False)
class CompareTemperatures:
    new_seed: bool = False


@dataclass(frozen=True, eq=False)
class Keep:
    """Store text that the user was still typing."""

    text: str


@dataclass(frozen=True, eq=False)
class Star:
    """Star or unstar `item`, or else the one at the cursor, or else the last whole one."""

    item: str | None = None


@dataclass(frozen=True, eq=False)
class FindItems:
    """A page of new items, at the knob's temperature."""

    order: Order


@dataclass(frozen=True, eq=False)
class OpenPiece:
    """Start writing together, and hold the stream meanwhile.

    With no piece: the text up to the cursor if there is one, or else the piece last worked on.
    """

    piece: Piece | None = None


@dataclass(frozen=True, eq=False)
class ClosePiece: ...


@dataclass(frozen=True, eq=False)
class Type:
    text: str


@dataclass(frozen=True, eq=False)
class Erase:
    by: int  # characters; negative for those before the cursor


@dataclass(frozen=True, eq=False)
class Accept:
    """Take the chosen suggestion or, with none on offer, start a new line."""


@dataclass(frozen=True, eq=False)
class Undo:
    redo: bool = False


@dataclass(frozen=True, eq=False)
class MoveInPiece:
    by: int = 0
    lines: int = 0  # while suggestions are on offer, this chooses among them instead
    to: int | None = None


@dataclass(frozen=True, eq=False)
class Suggest: ...


@dataclass(frozen=True, eq=False)
class StartLesson:
    word: str = "hello"
    memory: bool = True


@dataclass(frozen=True, eq=False)
class UpdateLesson:
    times: int = 1


@dataclass(frozen=True, eq=False)
class DrawLesson:
    temperature: float


PieceCommand = Type | Erase | Accept | Undo | MoveInPiece | Suggest
Command = (
    Open | CancelLoading | Quit | ToggleTraining | Rename | Delete | Export | Overlay | SetTemperature
    | ChangeSpeed | TogglePause | Restart | Step | Rewind | Pick | Keep | Star | NextUnit | CycleClamp
    | CompareTemperatures | MoveCursor | DropCursor | Resize | ShowOwnText | ToggleHeldout | WatchUnit
    | SearchUnits | FindItems | StartLesson | UpdateLesson | DrawLesson
    | OpenPiece | ClosePiece | Compare | TraceUnits | MeasureGates | PieceCommand
)  # fmt: skip
