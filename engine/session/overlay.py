"""The runs of a comparison, which it trains in turn."""

import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from charrnn.engine.analysis.side_by_side import side_by_side
from charrnn.engine.protocol.events import Emit, Overlaid
from charrnn.engine.session.opening import start
from charrnn.engine.values.options import Variation
from charrnn.engine.values.record import Record
from charrnn.engine.values.runs import ComparedRun

if TYPE_CHECKING:
    from charrnn.engine.training.autosave import SavedRun
    from charrnn.engine.training.design import Design

_TELL_EVERY = 0.5  # seconds


class Overlay:
    """Owns those runs, and the one of them that is training. The open model is left as it is."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._saved: list[tuple[Path, Record]] = []
        self._variation: Variation | None = None
        self._queue: deque[Design] = deque()
        self._run: SavedRun | None = None
        self._tell_due = 0.0

    @property
    def training(self) -> bool:
        return bool(self._run or self._queue)

    @property
    def runs(self) -> tuple[ComparedRun, ...]:
        runs = [*self._saved, *([(self._run.path, self._run.record)] if self._run else [])]
        return side_by_side(runs, self._variation) if runs else ()

    def begin(self, designs: Sequence["Design"], variation: Variation) -> None:
        self.close()
        self._queue, self._variation = deque(designs), variation
        self._tell()

    def train(self) -> None:
        """One step of the present run."""
        try:
            run = self._run = self._run or start(self._queue.popleft(), self._emit)
            run.tick()
        except BaseException:
            self.close()
            raise
        if run.record.progress.finished:
            self._saved.append((run.path, run.record))
            self._run = None
            run.close()
        if self._run is None or time.monotonic() > self._tell_due:
            self._tell()

    def stop_clock(self) -> None:
        if self._run:
            self._run.stop_clock()

    def _tell(self) -> None:
        self._tell_due = time.monotonic() + _TELL_EVERY
        planned = len(self._variation.values) if self._variation and self.training else 0
        done = len(self._saved) + (self._run.record.fraction if self._run else 0)
        ended_early = any(each.progress.seconds < 0.85 * (each.plan.seconds or 0) for _, each in self._saved)
        self._emit(Overlaid(self.runs, planned, done / (planned or 1), ended_early))

    def close(self) -> None:
        """Empty the chart. A run that was training is saved as far as it got."""
        run, self._run = self._run, None
        self._saved, self._queue = [], deque()
        self._variation = None
        self._tell()
        if run:
            run.close()
