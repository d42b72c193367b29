"""What the session tells the screen. All are frozen, and none holds a tensor."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from charrnn.engine.common.record import Moment, Point
from charrnn.engine.common.results import Ranking
from charrnn.engine.common.settings import Clamp, Mode, Plan, Shape, Unit
from charrnn.engine.protocol.commands import Open, TextSource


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
    columns: tuple[str, ...]


@dataclass(frozen=True)
class CorpusMissed:
    """Training cannot go on until the user says where the corpus is."""

    path: str


@dataclass(frozen=True)
class SavedRun:
    name: str
    modified: float
    shape: Shape | None = None  # None if the file cannot be read
    steps: int = 0
    heldout_loss: float | None = None
    finished: bool = False
    corpus: str = ""

    def facts(self) -> list[str]:
        if self.shape is None:
            return ["cannot be read"]
        loss = [] if self.heldout_loss is None else [f"held-out {self.heldout_loss:.3f}"]
        return [str(self.shape), *loss, f"{self.steps:,} steps", *["unfinished"] * (not self.finished)]


@dataclass(frozen=True)
class Listed:
    runs: tuple[SavedRun, ...]
    downloaded: tuple[str, ...]


@dataclass(frozen=True)
class Opened:
    """Another model has taken the screen, or more is known about the one that has it."""

    name: str
    path: str
    corpus: str  # a path or a catalogue name; "" if not known
    alphabet: str
    mode: Mode
    shape: Shape
    plan: Plan
    column: str | None = None
    characters: int | None = None  # this and the rest once the corpus is read
    items: int | None = None
    encoding: str = ""
    preview: str = ""


@dataclass(frozen=True)
class Trained:
    state: Literal["training", "paused", "finished"]
    fraction: float
    seconds: float
    seconds_left: float | None
    steps: int
    chars_per_second: int
    threads: int | None
    train_loss: float | None
    heldout_loss: float | None
    guessing_loss: float
    counting_loss: float | None
    verdict: str
    train_curve: tuple[Point, ...]
    heldout_curve: tuple[Point, ...]
    moments: tuple[Moment, ...]


@dataclass(frozen=True)
class Overlaid:
    name: str
    curve: tuple[Point, ...]


@dataclass(frozen=True)
class Flowed:
    """How the stream is set."""

    paused: bool
    speed: int
    seed: int
    weights: Literal["live", "best"]
    source: TextSource
    unit: Unit | None
    clamps: tuple[Clamp, ...]


@dataclass(frozen=True)
class Written:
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
    heldout_share: float | None  # the same for real held-out text


class Guess(NamedTuple):
    char: str
    probability: float


class Column(NamedTuple):
    """One position: the character just read, and what might come next."""

    read: str  # "" before the first
    guesses: tuple[Guess, ...]  # likeliest first, at the knob's temperature
    came: Guess | None = None  # what really came next
    surprise: float | None = None  # at that, in nats, whatever the temperature

    def with_came(self, rows: int) -> tuple[Guess, ...]:
        """The first `rows` guesses, the last giving way to the character that came if it is not among them."""
        shown = self.guesses[:rows]
        return shown if self.came is None or self.came in shown else (*shown[:-1], self.came)


@dataclass(frozen=True)
class Predicted:
    temperature: float
    columns: tuple[Column, ...]
    focus: int  # the column that the bars show
    cursor: int | None  # characters before the cursor; None while it follows the end


@dataclass(frozen=True)
class Ranked:
    ranking: Ranking


@dataclass(frozen=True)
class Compared:
    texts: tuple[tuple[float, str], ...]  # by temperature
    seed: int


@dataclass(frozen=True)
class Found:
    items: tuple[str, ...]
    temperature: float
    note: str  # why they are fewer than asked for, or may not be new


@dataclass(frozen=True)
class Kept:
    prime: str
    drafts: tuple[str, ...]
    starred: tuple[str, ...]


@dataclass(frozen=True)
class Example:
    reads: str
    target: str
    memory: tuple[float, ...]
    scores: tuple[float, ...]
    changes: tuple[float, ...]  # of the scores, in the last update
    probabilities: tuple[float, ...]
    loss: float


@dataclass(frozen=True)
class Drawn:
    text: str  # so far: the last but one was read, and the last picked
    temperature: float
    scores: tuple[float, ...]
    probabilities: tuple[float, ...]
    dice: float


@dataclass(frozen=True)
class Taught:
    word: str
    symbols: str
    memory: bool
    updates: int
    loss: float
    floor: float  # the least the loss can be
    examples: tuple[Example, ...]
    drawn: Drawn | None


Event = (
    Noticed | Loading | ColumnsFound | CorpusMissed | Listed | Opened | Trained | Overlaid | Flowed
    | Written | Marked | Predicted | Ranked | Compared | Found | Kept | Taught
)  # fmt: skip
Emit = Callable[[Event], None]
