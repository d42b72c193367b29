"""Saved runs, as they are listed and compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from charrnn.engine.common.display import amount, clock
from charrnn.engine.values.history import Point
from charrnn.engine.values.settings import Shape

RunState = Literal["training", "paused", "finished"]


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
