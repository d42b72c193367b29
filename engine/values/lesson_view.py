"""Every number of the lesson's network, for the screen to show."""

from dataclasses import dataclass

LONGEST_WORD = 12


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
    random_number: float


@dataclass(frozen=True)
class LessonView:
    word: str
    symbols: str
    memory: bool
    updates: int
    loss: float
    floor_without_memory: float  # the least the loss can then be
    examples: tuple[Example, ...]
    drawn: Drawn | None
    w_xh: tuple[tuple[float, ...], ...]  # (units, symbols)
    w_hh: tuple[tuple[float, ...], ...]  # (units, units)
    b: tuple[float, ...]

    @property
    def floor(self) -> float:
        return 0.0 if self.memory else self.floor_without_memory
