"""What the engine answers with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple
from uuid import uuid4
from zlib import crc32

from charrnn.engine.common.display import amount, clock
from charrnn.engine.values.history import Point
from charrnn.engine.values.settings import Shape, Unit

GOOD_CORRELATION = 0.5
USER, MODEL = "u", "m"
RunState = Literal["training", "paused", "finished"]


def bits(nats: float) -> float:
    return nats / math.log(2)


@dataclass(frozen=True)
class Score:
    characters: int  # how many were scored
    nats: float  # in all
    unknown: int = 0  # how many were outside the alphabet

    @property
    def loss(self) -> float | None:
        """Nats per character; None if nothing was scored."""
        return self.nats / self.characters if self.characters else None

    @property
    def bits_per_char(self) -> float | None:
        return None if self.loss is None else bits(self.loss)

    def __add__(self, other: "Score") -> "Score":
        return Score(self.characters + other.characters, self.nats + other.nats, self.unknown + other.unknown)


@dataclass(frozen=True)
class UnitMatch:
    unit: Unit
    correlation: float  # its size, from 0 to 1
    sign: int  # 1 if the unit rises with the feature, -1 if it falls
    passage: str = ""  # where it follows the feature best


@dataclass(frozen=True)
class Ranking:
    feature: str
    matches: tuple[UnitMatch, ...]  # best first

    @property
    def good(self) -> bool:
        return self.matches[0].correlation >= GOOD_CORRELATION

    @property
    def verdict(self) -> str:
        best = self.matches[0]
        if self.good:
            return f"Unit {best.unit} tracks {self.feature} ({best.correlation:.2f})."
        return f"No unit tracks {self.feature} well: the best reaches {best.correlation:.2f}."


class Guess(NamedTuple):
    char: str
    probability: float


class Column(NamedTuple):
    """One position: the character just read, and what might come next."""

    read: str  # "" before the first
    guesses: tuple[Guess, ...]  # likeliest first, at the knob's temperature
    came: Guess | None = None  # what really came next
    surprise: float | None = None  # at that, in nats, whatever the temperature
    rank: int | None = None  # of that among all the symbols, from 1

    def with_came(self, rows: int) -> tuple[Guess, ...]:
        """The first `rows` guesses, the last giving way to the character that came if it is not among them."""
        shown = self.guesses[:rows]
        return shown if self.came is None or self.came in shown else (*shown[:-1], self.came)


class Neighbour(NamedTuple):
    """The item of a list that is nearest to a new one."""

    item: str
    distance: int  # letters to change, add or remove


@dataclass(frozen=True)
class Copy:
    """A stretch of a text that also stands in the corpus."""

    start: int
    end: int
    file: str
    line: int  # where it starts, from 1


@dataclass(frozen=True)
class RunSummary:
    name: str
    modified: float
    shape: Shape | None = None  # None if the file cannot be read
    steps: int = 0
    heldout_loss: float | None = None
    finished: bool = False
    corpus: str = ""
    bytes: int = 0
    state: RunState = "paused"
    seconds_left: float | None = None  # while it trains
    split: str = ""  # runs can be compared if this is the same

    def facts(self) -> list[str]:
        if self.shape is None:
            return ["cannot be read"]
        loss = [] if self.heldout_loss is None else [f"held-out {self.heldout_loss:.3f}"]
        left = "" if self.seconds_left is None else f", {clock(self.seconds_left)} left"
        state = [] if self.state == "finished" else [self.state + left]
        return [str(self.shape), *loss, f"{self.steps:,} steps", *state, amount(self.bytes, "B")]


@dataclass(frozen=True)
class ComparedRun:
    model: str  # its file
    value: str  # what sets it apart from the others, such as "gru"
    label: str  # the same, for a legend: "cell=gru"
    heldout_loss: float | None
    layer_weights: int  # all but the table's
    steps: int
    seconds: float
    curve: tuple[Point, ...]  # held-out, or if nothing is held out the training loss
    sample: str
    network: str = ""  # as its shape names it


def comparison_table(runs: Sequence[ComparedRun]) -> list[str]:
    """A heading, then a row for each run."""
    width = max(len(run.label) for run in runs)
    named = max(len("network"), *(len(run.network) for run in runs))
    rows = [f"{'':{width}}  {'network':{named}}  held-out loss  layer weights    steps  seconds"]
    for run in runs:
        loss = "–" if run.heldout_loss is None else f"{run.heldout_loss:.3f}"
        figures = f"{loss:>13}  {run.layer_weights:13,}  {run.steps:7,}  {run.seconds:7.1f}"
        rows.append(f"{run.label:{width}}  {run.network:{named}}  {figures}")
    return rows


@dataclass(frozen=True)
class Saturation:
    """For each unit of one gate in one layer, the share of a text for which it is nearly shut, and nearly open."""

    layer: int
    gate: str
    shut: tuple[float, ...]
    open: tuple[float, ...]

    @property
    def mean_shut(self) -> float:
        return sum(self.shut) / len(self.shut)

    @property
    def mean_open(self) -> float:
        return sum(self.open) / len(self.open)


@dataclass(frozen=True)
class Piece:
    """A text that the user and the model wrote together."""

    id: str
    text: str = ""
    authors: str = ""  # for each character, USER or MODEL
    continues: str = ""  # the fingerprint of the piece that it was opened from

    def __post_init__(self) -> None:
        if len(self.authors) != len(self.text) or self.authors.strip(USER + MODEL):
            raise ValueError("a piece's authors do not fit its text")

    @property
    def fingerprint(self) -> str:
        return f"{self.id}:{crc32(self.text.encode(errors='replace'))}"

    def continued(self) -> "Piece":
        """A copy to edit. It has an id of its own, so no two windows ever write to one piece."""
        return replace(self, id=uuid4().hex, continues=self.fingerprint)


@dataclass(frozen=True)
class Notes:
    """What the user wrote or chose beside a run."""

    prime: str = ""
    drafts: tuple[str, ...] = ()  # earlier primes and steered text, oldest first
    starred: tuple[str, ...] = ()
    pieces: tuple[Piece, ...] = ()  # the last worked on is last
    deleted_run: str = ""  # the name that its run had, once that is deleted

    def __str__(self) -> str:
        texts = (*self.drafts, *(piece.text for piece in self.pieces))
        return "".join(f"★ {item}\n" for item in self.starred) + "".join(f"\n{text}\n" for text in texts)

    def with_piece(self, piece: Piece) -> "Notes":
        """It takes the place of the one that it continues, unless another window has written more in that."""
        others = tuple(
            each for each in self.pieces if each.id != piece.id and each.fingerprint != piece.continues
        )
        return replace(self, pieces=(*others, piece) if piece.text.strip() else others)

    def with_draft(self, text: str) -> "Notes":
        if not text.strip() or text in self.drafts:
            return self
        return replace(self, drafts=(*self.drafts, text))

    def with_star_toggled(self, item: str) -> "Notes":
        if item in self.starred:  # it becomes a draft, so that a slip of the finger loses nothing
            others = tuple(each for each in self.starred if each != item)
            return replace(self, starred=others).with_draft(item)
        return replace(self, starred=(*self.starred, item))
