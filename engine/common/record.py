"""Everything about a run but its tensors: the JSON half of a model file."""

from dataclasses import dataclass, field
from itertools import pairwise
from uuid import uuid4

from charrnn.engine.common.display import clock
from charrnn.engine.common.settings import Mode, Plan, Shape

FORMAT = 1
_OVERFIT_MARGIN = 0.015  # nats; smaller rises are noise from the size of the check


@dataclass(frozen=True)
class Source:
    """How to read a corpus again, and how to tell that it is the same."""

    path: str  # absolute, or a catalogue name; "" once exported
    sha256: str = ""
    encoding: str | None = None
    column: str | None = None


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


@dataclass
class Progress:
    steps: int = 0
    seconds: float = 0.0
    characters: int = 0
    # A leg is one warm-up and decay. Training on after the end starts another.
    leg_step: int = 0
    leg_seconds: float = 0.0
    leg_checks: int = 0
    leg_points: int = 0
    finished: bool = False
    rollbacks: int = 0
    forgot_at: int = 0  # characters read when rare rows were last forgotten
    train_loss: float | None = None  # a running mean
    best: Point | None = None  # the check whose weights are kept


@dataclass
class Record:
    alphabet: str
    mode: Mode
    shape: Shape
    plan: Plan
    source: Source
    id: str = field(default_factory=lambda: uuid4().hex)
    progress: Progress = field(default_factory=Progress)
    heldout_loss: float | None = None  # of the kept weights
    counting_loss: float | None = None
    train_curve: list[Point] = field(default_factory=list)
    heldout_curve: list[Point] = field(default_factory=list)
    moments: list[Moment] = field(default_factory=list)

    def __post_init__(self) -> None:
        in_order = all(a < b for a, b in pairwise(self.alphabet))
        if len(self.alphabet) != self.shape.symbols or not in_order or not self.id.isalnum():
            raise ValueError("its alphabet or id is not valid")

    @property
    def chars_per_second(self) -> int:
        return round(self.progress.characters / self.progress.seconds) if self.progress.seconds else 0

    @property
    def fraction(self) -> float:
        """How much of the present leg is done, by time or by steps, whichever is further on."""
        progress, plan = self.progress, self.plan
        by_time = (progress.seconds - progress.leg_seconds) / plan.seconds if plan.seconds else 0
        by_steps = (progress.steps - progress.leg_step) / plan.steps if plan.steps else 0
        return min(1.0, max(by_time, by_steps))

    @property
    def seconds_left(self) -> float | None:
        spent = self.progress.seconds - self.progress.leg_seconds
        if self.fraction > 0.02:
            return spent * (1 / self.fraction - 1)
        return self.plan.seconds and self.plan.seconds - spent

    @property
    def verdict(self) -> str:
        """What the held-out curve says, in plain words."""
        curve = self.heldout_curve
        if not self.plan.holdout:
            return "Nothing is held out."
        if len(curve) < 4:
            return "Too early to tell."
        best = min(curve, key=lambda point: point.loss)
        # While the rate is high the curve wanders; overfitting is a rise that lasts as training loss falls.
        if all(point.loss > best.loss + _OVERFIT_MARGIN for point in curve[-3:]):
            since = [point.loss for point in self.train_curve if point.step >= best.step]
            if since and since[-1] < since[0]:
                return f"Overfitting since {clock(best.seconds)}."
        earlier = min(point.loss for point in curve[: len(curve) * 4 // 5])
        return "Still improving." if best.loss < earlier - 0.005 else "Levelled off."
