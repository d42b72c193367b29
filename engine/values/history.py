"""What a run notes as it goes, and what its loss curves say."""

from dataclasses import dataclass
from typing import Literal

from charrnn.engine.common.display import clock

Trend = Literal["unmeasured", "early", "improving", "level", "overfitting", "read_enough"]
_WORDS: dict[Trend, tuple[str, str]] = {
    "unmeasured": ("Nothing is held out.", "With nothing held out, it may only know this text by heart."),
    "early": ("Too early to tell.", "It ended too soon to tell how it was going; more time would help."),
    "improving": ("Still improving.", "It was still learning when it ended; more time would help."),
    "level": ("Levelled off.", "It has levelled off; more text would help more than more time."),
    "overfitting": (
        "Overfitting since {since}.",
        "It began to memorise, so its best earlier weights are kept; more text would help.",
    ),
    "read_enough": (
        "Has read enough.",
        "It stopped early, as reading so small a text again would only memorise it; more text would help.",
    ),
}
_OVERFIT_MARGIN = 0.015  # nats; smaller rises are noise from the size of the check
_FEWEST_STEPS = 30  # before the curve means anything
_IMPROVEMENT = 0.005  # nats, over the last fifth of the checks


@dataclass(frozen=True)
class Point:
    step: int
    seconds: float
    loss: float

    def __deepcopy__(self, memo: object) -> "Point":
        return self  # frozen, and a record that is copied for saving holds hundreds


@dataclass(frozen=True)
class Moment:
    """What the network wrote at one point of its run."""

    step: int
    seconds: float
    text: str


@dataclass(frozen=True)
class Verdict:
    """How a run is going. Code tests `trend`; people read the string."""

    trend: Trend
    since: float = 0.0  # when overfitting began, in seconds

    def __str__(self) -> str:
        return _WORDS[self.trend][0].format(since=clock(self.since))

    @property
    def outcome(self) -> str:
        """For a run that has ended, one sentence on how it went and what would help."""
        return _WORDS[self.trend][1]


def read_curves(train: list[Point], heldout: list[Point]) -> Verdict:
    if len(heldout) < 4 or heldout[-1].step - heldout[0].step < _FEWEST_STEPS:
        return Verdict("early")
    best = min(heldout, key=lambda point: point.loss)
    # While the rate is high the curve wanders; overfitting is a rise that lasts as training loss falls.
    if all(point.loss > best.loss + _OVERFIT_MARGIN for point in heldout[-3:]):
        train_since = [point.loss for point in train if point.step >= best.step]
        if train_since and train_since[-1] < train_since[0]:
            return Verdict("overfitting", best.seconds)
    earlier_best = min(point.loss for point in heldout[: len(heldout) * 4 // 5])
    return Verdict("improving" if best.loss < earlier_best - _IMPROVEMENT else "level")
