"""Everything about a run but its tensors: the JSON half of a model file."""

import math
import zlib
from dataclasses import dataclass, field, replace
from itertools import pairwise
from uuid import uuid4

import msgspec

from charrnn.corpora.catalogue import CORPORA, READY_MODELS
from charrnn.engine.common.modes import END, Mode
from charrnn.engine.values.form import Form, OwnText
from charrnn.engine.values.history import Moment, Point, Verdict, read_curves
from charrnn.engine.values.settings import Plan, Shape
from charrnn.engine.values.source import Source

FORMAT = 3


class Progress(msgspec.Struct):
    """How far a run has come. A phase is one warm-up and decay; training on after the end starts another."""

    steps: int = 0
    seconds: float = 0.0
    characters: int = 0
    phase_start_step: int = msgspec.field(default=0, name="leg_step")
    phase_start_seconds: float = msgspec.field(default=0.0, name="leg_seconds")
    phase_checks: int = msgspec.field(default=0, name="leg_checks")
    phase_points: int = msgspec.field(default=0, name="leg_points")
    finished: bool = False
    paused: bool = False  # by an app that still holds its file
    rollbacks: int = 0
    forgot_at: int = 0  # characters read when rare rows were last forgotten
    train_loss: float | None = None  # a running mean
    best: Point | None = None  # the check whose weights are kept
    checks_before_edit: int = 0  # how much of the held-out curve is from before the corpus last changed

    @property
    def phase_steps(self) -> int:
        return self.steps - self.phase_start_step

    @property
    def phase_seconds(self) -> float:
        return self.seconds - self.phase_start_seconds


@dataclass(frozen=True)
class Fingerprints:
    """Hashes by which a run knows its text again after an edit. See text/fingerprints.py."""

    heldout: bytes = field(default=b"", repr=False)
    trained: bytes = field(default=b"", repr=False)  # empty where it is not known what the run has read
    carried: bool = False  # whether the split is found by `heldout`, and not by the plan's sizes


@dataclass
class Record:
    """A run's settings and history. While it trains, its `Run` owns this and everything else only reads it."""

    alphabet: str
    mode: Mode
    shape: Shape
    plan: Plan
    source: Source
    id: str = field(default_factory=lambda: uuid4().hex)
    progress: Progress = field(default_factory=Progress)
    parent: str | None = None  # the name of the model that it started from
    starter: str | None = None  # the ready-made model that it is or descends from, whose credits go with it
    heldout_loss: float | None = None  # of the kept weights
    counting_loss: float | None = None
    train_curve: list[Point] = field(default_factory=list)
    heldout_curve: list[Point] = field(default_factory=list)
    moments: list[Moment] = field(default_factory=list)
    may_recite_earlier_text: bool = False  # a parent's corpus, or its own before that was changed
    fingerprints: Fingerprints = field(default_factory=Fingerprints)
    form: Form | None = None  # of a text; None for a list, and in a model stored before format 3
    own: OwnText | None = None

    def __post_init__(self) -> None:
        in_order = all(a < b for a, b in pairwise(self.alphabet))
        if len(self.alphabet) != self.shape.symbols or not in_order or not self.id.isalnum():
            raise ValueError("its alphabet or id is not valid")

    @property
    def is_list(self) -> bool:
        return self.mode == "list"

    @property
    def item_end(self) -> str:
        """What follows each item of a list, after which the network starts afresh; "" in running text."""
        return END if self.is_list else ""

    @property
    def chars_per_second(self) -> int:
        return round(self.progress.characters / self.progress.seconds) if self.progress.seconds else 0

    @property
    def fraction(self) -> float:
        """How much of the present phase is done, by time or by steps, whichever is further on."""
        progress, plan = self.progress, self.plan
        by_time = progress.phase_seconds / plan.seconds if plan.seconds else 0
        by_steps = progress.phase_steps / plan.steps if plan.steps else 0
        return min(1.0, max(by_time, by_steps))

    @property
    def seconds_left(self) -> float | None:
        spent = self.progress.phase_seconds
        if self.fraction > 0.02:
            return spent * (1 / self.fraction - 1)
        return self.plan.seconds and self.plan.seconds - spent

    @property
    def verdict(self) -> Verdict:
        plan, progress = self.plan, self.progress
        if not plan.holdout:
            return Verdict("unmeasured")
        verdict = read_curves(self.train_curve, self.heldout_curve[progress.checks_before_edit :])
        stopped_early = progress.finished and progress.phase_seconds < 0.85 * (plan.seconds or 0)
        return Verdict("read_enough") if stopped_early and verdict.trend != "overfitting" else verdict

    @property
    def sample_offset(self) -> float:
        """How much harder all the held-out text has proved than the sample of it that each check reads."""
        best = self.progress.best
        return self.heldout_loss - best.loss if best and self.heldout_loss is not None else 0.0

    @property
    def shown_curve(self) -> list[Point]:
        """The held-out curve, moved by that offset so that it passes through `heldout_loss`."""
        curve, edit, offset = self.heldout_curve, self.progress.checks_before_edit, self.sample_offset
        return curve[:edit] + [Point(each.step, each.seconds, each.loss + offset) for each in curve[edit:]]

    @property
    def is_private(self) -> bool:
        """Catalogue texts are public, and an export has been shared already."""
        return bool(self.source.path) and self.source.path not in CORPORA

    @property
    def may_recite(self) -> bool:
        """Whether it may know some private text by heart, as far as its losses can tell."""
        train_loss = self.progress.train_loss or math.inf
        has_memorised = self.heldout_loss is None or train_loss < 0.6 * self.heldout_loss
        return self.may_recite_earlier_text or (self.is_private and has_memorised)

    @property
    def split_id(self) -> str:
        """Held-out losses can be compared between runs that agree on this."""
        seed = self.plan.seed if self.is_list else 0
        chosen_by = f"carried {zlib.crc32(self.fingerprints.heldout)}" if self.fingerprints.carried else seed
        return f"{self.source.sha256[:16]} {self.mode} {self.plan.holdout} {self.plan.holdout_blocks} {chosen_by}"

    @property
    def parent_loss(self) -> float | None:
        is_measured = self.parent and self.heldout_curve and not self.progress.checks_before_edit
        return self.shown_curve[0].loss if is_measured else None

    @property
    def outcome(self) -> str:
        return self.verdict.outcome if self.progress.finished else ""

    def public(self) -> "Record":
        """A copy to share: the settings and losses, with none of the corpus's text, names or fingerprints."""
        source = Source("", self.source.sha256, raw=self.source.raw)
        return replace(
            self,
            id=uuid4().hex,
            source=self.source if self.source.path in CORPORA else source,
            parent=self.parent if self.parent in READY_MODELS else None,
            moments=[],
            own=None,
            may_recite_earlier_text=False,
            fingerprints=Fingerprints(carried=self.fingerprints.carried),
        )
