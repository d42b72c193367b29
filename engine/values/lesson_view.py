"""Every number of the lesson's networks, for the screen to show."""

import math
from bisect import bisect
from dataclasses import dataclass
from itertools import accumulate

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
    """A draw whose pick waits on the temperature, so that it can follow the knob."""

    text: str  # read so far
    scores: tuple[float, ...]
    random_number: float | None  # None before the first draw

    def chances(self, temperature: float) -> list[float]:
        odds = [math.exp((score - max(self.scores)) / max(temperature, 1e-9)) for score in self.scores]
        return [each / sum(odds) for each in odds]

    def pick(self, temperature: float) -> int | None:
        """The plainest way to draw: lay the probabilities end to end, and see where the random number falls."""
        edges = list(accumulate(self.chances(temperature)))
        return None if self.random_number is None else bisect(edges, self.random_number * edges[-1])


@dataclass(frozen=True)
class WordView:
    word: str
    symbols: str
    memory: bool
    updates: int
    loss: float
    floor_without_memory: float  # the least the loss can then be
    examples: tuple[Example, ...]
    curve: tuple[tuple[int, float], ...]  # updates, and the mean loss after them
    drawn: Drawn
    w_xh: tuple[tuple[float, ...], ...]  # (units, symbols)
    w_hh: tuple[tuple[float, ...], ...]  # (units, units)
    b: tuple[float, ...]

    @property
    def floor(self) -> float:
        return 0.0 if self.memory else self.floor_without_memory

    @property
    def is_done(self) -> bool:
        return self.loss < self.floor + (2e-3 if self.memory else 5e-5)


@dataclass(frozen=True)
class Learner:
    """One of the last chapter's two networks. The lists go through the text on show."""

    losses: tuple[float, ...]  # at each update
    right: float  # the share of unseen texts that it closes rightly
    chances: list[float]  # of ) after (, and of ] after [
    memory: list[list[float]]  # after ( and after [, in the unit that best tells them apart
    difference: list[float]  # the most that any unit differs between the two, from 0 to 1
    gradient: list[float]  # of the loss with respect to each input, as a share of the largest
    gates: dict[str, list[float]]  # that unit's, if it has any


@dataclass(frozen=True)
class GapView:
    letters: str  # in the gap of the text on show
    rnn: Learner
    lstm: Learner

    @property
    def updates(self) -> int:
        return len(self.rnn.losses)

    @property
    def is_done(self) -> bool:
        """Running on stops now and then, since the plain RNN may never learn."""
        worst = max(self.rnn.losses[-1:] + self.lstm.losses[-1:], default=0)
        return self.updates > 0 and (self.updates % 200 == 0 or worst < 0.01)
