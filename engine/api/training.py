"""Training to the end in the foreground."""

import logging
import signal
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from charrnn.engine.api.model import Model
from charrnn.engine.common.display import amount, clock
from charrnn.engine.common.errors import Notify, Report, quiet
from charrnn.engine.common.places import Place, Sources, user_path
from charrnn.engine.common.signals import on_stop_signal
from charrnn.engine.hardware.blas import one_blas_thread
from charrnn.engine.storage import paths
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.values.options import OptionKeywords, options_from
from charrnn.engine.values.record import Record

if TYPE_CHECKING:
    from charrnn.engine.training.autosave import SavedRun

Watch = Callable[[Record], None]  # called after every step
_log = logging.getLogger("charrnn")


def train(
    corpus: Sources,
    output: Place = None,
    *,
    force: bool = False,
    parent: Place = None,
    notify: Notify = _log.info,
    report: Report = quiet,
    watch: Watch | None = None,
    on_stop: Callable[[int], None] = signal.raise_signal,
    **keywords: Unpack[OptionKeywords],
) -> Model:
    """Train on one or several files, a folder or a catalogue name. `keywords` are the `train` command's flags.

    After Ctrl-C or another stopping signal the run is saved, and then `on_stop` gets the signal's number.
    """
    options = options_from(keywords)
    target = user_path(output) if output else None
    parent_path = paths.find_model(parent) if parent else None
    loaded = load_corpus(corpus, options, report)  # first, so that a refusal does not wait for PyTorch
    from charrnn.engine.training.design import design_run
    from charrnn.engine.training.start_or_resume import start_run

    run = start_run(design_run(loaded, options, notify, parent_path), notify, target, force)
    return drive(run, notify, report, watch, on_stop)


def resume(
    model: str | Path,
    *,
    time: str | float | None = None,
    steps: int | None = None,
    corpus: Place = None,
    notify: Notify = _log.info,
    report: Report = quiet,
    watch: Watch | None = None,
    on_stop: Callable[[int], None] = signal.raise_signal,
) -> Model:
    """Finish what was planned or, given a time or steps, train that much more."""
    more, path = options_from({"time": time, "steps": steps}), paths.find_model(model)
    from charrnn.engine.training.start_or_resume import resume_run

    run = resume_run(path, notify, more, corpus, report)
    if more.time or more.steps:
        run.run.extend(more.seconds, more.steps)
    elif run.record.progress.finished:
        notify("This run has finished. Give --time or --steps to train on.")
    return drive(run, notify, report, watch, on_stop)


def drive(
    run: "SavedRun",
    notify: Notify,
    report: Report = quiet,
    watch: Watch | None = None,
    on_stop: Callable[[int], None] = signal.raise_signal,
) -> Model:
    """Train until the run ends or a signal comes, and save."""
    from charrnn.engine.hardware.threads import single_threaded

    record = run.record
    signals: list[int] = []
    with on_stop_signal(signals.append), closing(run), single_threaded(), one_blas_thread():
        notify(f"{run.path.stem}: {record.mode} · {record.shape} · {record.shape.size} · {record.plan}")
        while not (signals or record.progress.finished):
            steps = record.progress.steps
            run.tick()
            if record.progress.steps > steps:
                report(_progress_line(record), record.fraction)
                if watch:
                    watch(record)
    if signals:
        on_stop(signals[0])
    else:
        notify(record.outcome)
    return Model(run.path)


def _progress_line(record: Record) -> str:
    losses = {"train": record.progress.train_loss, "held-out": record.heldout_loss}
    known = "".join(f" · {name} {loss:.3f}" for name, loss in losses.items() if loss is not None)
    return f"{clock(record.progress.seconds)}{known} · {amount(record.chars_per_second)} chars/s"
