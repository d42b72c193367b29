"""What the engine finds when it reads a text: losses, odds, copies, and what units do."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from charrnn.engine.values.settings import Unit

GOOD_CORRELATION = 0.5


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
