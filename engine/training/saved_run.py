"""A run and its file: starting, resuming, saving as it goes, and letting go."""

import shutil
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np

from charrnn.engine.common.errors import CharRNNError, Report, quiet, reason
from charrnn.engine.common.options import Options
from charrnn.engine.common.record import Record
from charrnn.engine.hardware import machine
from charrnn.engine.network.model import grown_weights, starting_weights
from charrnn.engine.storage import model_file
from charrnn.engine.storage import paths as store
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.batches import Split, stored_split
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.training.planner import describe, make_plan
from charrnn.engine.training.run import Run

_SAVE_SHARE = 0.01  # of the time, as far as the limits below allow
_SOONEST_SAVE, _LATEST_SAVE = 5.0, 25.0


class Training:
    """Holds the lock on the run's file until `close`."""

    def __init__(self, run: Run, path: Path, lock: ExitStack) -> None:
        self.run, self.record, self.path, self._lock = run, run.record, path, lock
        # A save waits on the disk for long enough to stall the stream, so a copy is written on the side.
        self._writer = lock.enter_context(ThreadPoolExecutor(1, "saver"))
        self._saving: Future[None] | None = None
        self._saved_as = replace(run.record.progress)
        self._next_save = time.monotonic() + _SOONEST_SAVE
        self._last_tick: float | None = None

    def tick(self) -> None:
        """Advance the run. All the time between ticks counts against it, unless `pause` was called."""
        started = self._last_tick or time.perf_counter()
        self.run.tick()
        if self._saving and self._saving.done():
            if error := self._saving.exception():
                self.run.notices.append(f"{reason(error)}. The last good file is whole, and the run goes on.")
            self._saving = None
        if self._saving is None and time.monotonic() > self._next_save:
            self._saving = self._begin_save(self.path)
        self._last_tick = None if self.record.progress.finished else time.perf_counter()
        self.run.spend(time.perf_counter() - started)

    def pause(self) -> None:
        self._last_tick = None

    def take_notices(self) -> list[str]:
        notices, self.run.notices = self.run.notices, []
        return notices

    def flush(self) -> None:
        """Save now, if anything but the clock has moved."""
        if self._saved_as != replace(self.record.progress, seconds=self._saved_as.seconds):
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
        self.run.settle()
        record, best, resume = deepcopy(self.record), self.run.best, self.run.resume_state()

        def write() -> None:
            try:
                model_file.write(path, record, best, resume)
                self._saved_as = record.progress
            finally:
                wait = (time.monotonic() - started) / _SAVE_SHARE
                self._next_save = time.monotonic() + min(_LATEST_SAVE, max(_SOONEST_SAVE, wait))

        return self._writer.submit(write)

    def _rescue(self) -> str:
        name = f"rescued-{self.record.id[:8]}-{self.record.progress.steps}"
        for path in (store.run_path(name), Path(tempfile.gettempdir(), name + store.SUFFIX)):
            with suppress(CharRNNError), store.locked(path):
                self._begin_save(path).result()
                return f"The run is in {path} instead"
        return "Free some space; the last good file is whole"


def start(
    corpus: Corpus,
    options: Options,
    output: Path | None = None,
    force: bool = False,
    parent: Path | None = None,
) -> Training:
    """A new run, from scratch or from the model in `parent`."""
    with ExitStack() as lock:
        path = _claim(lock, corpus, output, force, parent)
        run = _new_run(corpus, options, parent)
        needed = 2 * 12 * run.record.shape.weights  # the file twice while it is replaced
        if (free := shutil.disk_usage(path.resolve().parent).free) < needed:
            raise CharRNNError(
                f"Saving needs {needed / 2**20:,.0f} MB in {path.parent}, and {free / 2**20:,.0f} MB is free. "
                "Free some, or choose another place with -o"
            )
        if not path.exists():  # takes the name. With --force, the old model stays until there is a new one
            model_file.write(path, run.record, run.best, run.trainer.state_dict())
        return Training(run, path, lock.pop_all())


def reopen(
    path: Path, moved_to: str | Path | None = None, report: Report = quiet, split: Split | None = None
) -> Training:
    """A stored run, ready to go on where it stopped. `split` saves reading the corpus again."""
    if not model_file.is_resumable(path):
        raise CharRNNError(
            f"{store.short_name(path)} holds only its best weights. Fine-tune it: train --from, or f in the app"
        )
    with ExitStack() as lock:
        lock.enter_context(store.locked(path))
        record, best, resume = model_file.read(path, resume=True)
        if split is None or split.corpus.source.sha256 != record.source.sha256:
            split = stored_split(record, moved_to, report)
        record.source = split.corpus.source
        if not machine.has_device(record.plan.device):
            record.plan = replace(record.plan, device="cpu", precision="float32")
        return Training(Run(record, split, best, resume), path, lock.pop_all())


def _claim(lock: ExitStack, corpus: Corpus, output: Path | None, force: bool, parent: Path | None) -> Path:
    if output:
        lock.enter_context(store.locked(output))
        store.refuse_to_replace(output, force, corpus.source.path, parent or "")
        return output
    for path in store.fresh_run_paths(corpus.name):
        with suppress(store.BusyError), ExitStack() as attempt:
            attempt.enter_context(store.locked(path))
            if not path.exists():
                lock.enter_context(attempt.pop_all())
                break
    return path


def _new_run(corpus: Corpus, options: Options, parent: Path | None) -> Run:
    if parent:
        elder, inherited, _ = model_file.read(parent)
        corpus = corpus.with_alphabet(Alphabet("".join(sorted({*elder.alphabet, *corpus.alphabet.symbols}))))
    surveyed = machine.survey(options)
    shape, plan, split = make_plan(corpus, options, surveyed, elder.shape if parent else None)
    if parent:
        weights = grown_weights(inherited, shape, corpus.alphabet.lookup(elder.alphabet).tolist(), plan.seed)
    else:
        weights = starting_weights(shape, plan.seed)
        if not plan.classic:  # else the first hundreds of steps go on learning which symbols are rare
            weights["head.bias"][:] = np.log(split.frequencies() * shape.symbols)
    record = Record(corpus.alphabet.symbols, corpus.mode, shape, plan, corpus.source)
    run = Run(record, split, weights, crowded=surveyed.crowded)
    run.notices += [*corpus.notices, *describe(plan, options)]
    return run
