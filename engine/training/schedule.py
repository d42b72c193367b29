"""When things happen in a run: how the rate moves, when to check, and when to forget rare rows."""

import math
from dataclasses import dataclass

from charrnn.engine.values.record import Record

_CHECKS = 20  # in each phase, after the one at its start
_POINTS = 150  # of the training curve, in each phase
_WARM_UP_STEPS = 10
_DECAY_FROM = 0.3  # of the phase, where there is a table to fill
_LAST_AVERAGED_RATE = 0.12


def rate_scale(record: Record) -> float:
    """The share of the peak rate to use now: it rises for a few steps, holds, then falls in a line."""
    if record.plan.classic:
        return 1
    warm_up = min(1, (record.progress.phase_steps + 1) / _WARM_UP_STEPS)
    decay = min(1, (1 - record.fraction) / (1 - _DECAY_FROM * bool(record.plan.table_rate)))
    last = _LAST_AVERAGED_RATE if record.plan.averaged else 0  # averaging does the rest of the settling
    return warm_up * (last + (1 - last) * decay)


def checks_due(fraction: float) -> int:
    """How many held-out checks there should have been. They are closer together early on, where more changes."""
    return 1 + math.floor(_CHECKS * math.sqrt(fraction))


def points_due(fraction: float) -> int:
    return 1 + math.floor(_POINTS * math.sqrt(fraction))


@dataclass(frozen=True)
class Passes:
    """Where a run stands, counted in passes over its training text.

    The table's rare rows are forgotten after every pass; `RowAdagrad.forget_rare` says why. A run should
    end with the whole text read exactly once since it last forgot, so that the table holds all of it.
    """

    since_forgetting: float
    left: float  # if the run keeps its speed

    def should_forget(self) -> bool:
        if self.left > 1:
            return self.since_forgetting >= 1
        # About one pass is left. Forget now, unless reading on would repeat very little.
        return self.left > 0.75 and self.since_forgetting + self.left > 1.1

    def will_overrun(self) -> bool:
        """Whether the run has sped up since it last forgot, and so would read some text twice before it ends."""
        return self.left <= 0.75 and self.since_forgetting < 0.9 and self.since_forgetting + self.left > 1.01
