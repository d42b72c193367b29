"""A run and its file: saving as it goes, and letting go."""

import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from copy import copy, deepcopy
from pathlib import Path

from msgspec import structs

from charrnn.engine.common.errors import CharRNNError, reason
from charrnn.engine.storage import atomic, model_file, paths
from charrnn.engine.storage.small_tables import as_stored
from charrnn.engine.training.run import Run
from charrnn.engine.values.record import Record

_SAVE_SHARE = 0.01  # of the time, as far as the limits below allow
_SOONEST_SAVE, _LATEST_SAVE = 5.0, 25.0


class SavedRun:
    """Owns a `Run`, its clock and its file, which stays locked until `close`."""

    def __init__(self, run: Run, path: Path, lock: ExitStack) -> None:
        self.run, self.path, self._lock = run, path, lock
        # A save waits on the disk for long enough to stall the stream, so a copy is written on the side.
        self._writer = lock.enter_context(ThreadPoolExecutor(1, "saver"))
        self._saving: Future[None] | None = None
        self._saved_as = copy(run.record.progress)
        self._next_save = time.monotonic() + _SOONEST_SAVE
        self._last_tick: float | None = None

    @property
    def record(self) -> Record:
        return self.run.record

    def tick(self) -> None:
        """Advance the run. All the time between ticks counts against it, unless `stop_clock` was called."""
        started = self._last_tick or time.perf_counter()
        self.run.tick()
        if self._saving and self._saving.done():
            if error := self._saving.exception():
                self.run.notify(f"{reason(error)}. The last good file is whole, and the run goes on.")
            self._saving = None
        if self._saving is None and time.monotonic() > self._next_save:
            self._saving = self._begin_save(self.path)
        self._last_tick = None if self.record.progress.finished else time.perf_counter()
        self.run.spend(time.perf_counter() - started)

    def stop_clock(self) -> None:
        self._last_tick = None

    def pause(self) -> None:
        """Save, in a way that tells other processes that it is not training."""
        self.stop_clock()
        self.run.note_pause()
        self.flush()

    def flush(self) -> None:
        """Save now, if anything but the clock has moved."""
        if self._saved_as != structs.replace(self.record.progress, seconds=self._saved_as.seconds):
            self._begin_save(self.path).result()

    def close(self) -> None:
        """Save what is unsaved, elsewhere if need be, and give up the lock."""
        with self._lock:
            try:
                self.flush()
            except CharRNNError as error:
                raise CharRNNError(f"{error}. {self._rescue()}") from error

    def _begin_save(self, path: Path) -> Future[None]:
        started = time.monotonic()
        self.run.check_health()
        record, best, resume = deepcopy(self.record), self.run.best, self.run.resume_state()

        def write() -> None:
            try:
                # A timed run never repeats bit for bit, so its latest table can be rounded too.
                latest = as_stored(resume) if record.plan.seconds else resume
                model_file.write(path, record, as_stored(best), latest)
                self._saved_as = record.progress
            finally:
                wait = (time.monotonic() - started) / _SAVE_SHARE
                self._next_save = time.monotonic() + min(_LATEST_SAVE, max(_SOONEST_SAVE, wait))

        return self._writer.submit(write)

    def _rescue(self) -> str:
        name = f"rescued-{self.record.id[:8]}-{self.record.progress.steps}"
        for path in (paths.run_path(name), Path(tempfile.gettempdir(), name + paths.SUFFIX)):
            with suppress(CharRNNError), atomic.locked(path):
                self._begin_save(path).result()
                return f"The run is in {path} instead"
        return "Free some space; the last good file is whole"
