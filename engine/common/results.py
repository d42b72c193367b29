"""What questions to a model return."""

import math
from dataclasses import dataclass

from charrnn.engine.common.settings import Unit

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
