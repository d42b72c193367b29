"""Training to the end in the foreground, for the command line and the Python API."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from charrnn.engine.common.errors import Report, quiet
from charrnn.engine.common.options import Options
from charrnn.engine.common.record import Record
from charrnn.engine.common.signals import on_stop_signal
from charrnn.engine.hardware.threads import one_blas_thread, sleep_when_waiting_if_busy, usable_threads
from charrnn.engine.storage import model_file
from charrnn.engine.storage import paths as store
from charrnn.engine.text.corpus import load_corpus

if TYPE_CHECKING:
    from charrnn.engine.training.saved_run import Training


def begin(
    corpus: str | Path,
    options: Options,
    output: str | Path | None,
    force: bool,
    parent: str | Path | None,
    report: Report = quiet,
) -> "Training":
    target = store.user_path(output) if output else None
    elder = store.find_model(parent) if parent else None
    loaded = load_corpus(corpus, options, report)  # first, so that a refusal does not wait for PyTorch
    if options.steps or options.threads:
        sleep_when_waiting_if_busy(options.threads or usable_threads())
    from charrnn.engine.training import saved_run as training

    return training.start(loaded, options, target, force, elder)


def go_on(
    model: str | Path, options: Options, corpus: str | Path | None, report: Report = quiet
) -> "Training":
    """With a time or steps in `options`, that much more; without, what was planned."""
    path = store.find_model(model)
    if (threads := model_file.read_record(path).plan.threads) or options.steps:
        sleep_when_waiting_if_busy(threads or usable_threads())
    from charrnn.engine.training import saved_run as training

    job = training.reopen(path, corpus, report)
    if options.time or options.steps:
        job.run.extend(options.seconds, options.steps)
    elif job.record.progress.finished:
        job.run.notices.append("This run has finished. Give --time or --steps to train on.")
    return job


def drive(
    job: "Training", notify: Callable[[str], None], watch: Callable[[Record], None] | None
) -> int | None:
    """Train until the run ends or a signal comes, and save. Returns the signal, if one did."""
    from charrnn.engine.hardware.machine import borrowed

    signals: list[int] = []
    with on_stop_signal(signals.append), closing(job), borrowed(), one_blas_thread():
        while True:
            for notice in job.take_notices():
                notify(notice)
            if signals or job.record.progress.finished:
                break
            steps = job.record.progress.steps
            job.tick()
            if watch and job.record.progress.steps > steps:
                watch(job.record)
    return signals[0] if signals else None
