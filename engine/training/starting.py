"""Starting a run, or resuming a stored one."""

import shutil
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from charrnn.engine.common.errors import CharRNNError, Notify, Report, quiet
from charrnn.engine.common.options import Options
from charrnn.engine.common.record import Record
from charrnn.engine.common.settings import Shape
from charrnn.engine.hardware import machine
from charrnn.engine.storage import atomic, model_file, paths, saved_runs
from charrnn.engine.storage.model_file import StoredModel
from charrnn.engine.storage.small_tables import as_stored
from charrnn.engine.text.alphabet import name_some
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.split import Split
from charrnn.engine.text.splitting import stored_split
from charrnn.engine.training.initial_weights import inherited_weights, random_weights
from charrnn.engine.training.planner import describe, make_plan, refit
from charrnn.engine.training.run import Run
from charrnn.engine.training.saved_run import SavedRun

_OTHER_FORMATS = (
    ".csv",
    ".gguf",
    ".h5",
    ".html",
    ".json",
    ".npy",
    ".npz",
    ".onnx",
    ".pkl",
    ".png",
    ".pt",
    ".pth",
    ".svg",
    ".txt",
)


def start_run(
    corpus: Corpus,
    options: Options,
    notify: Notify,
    output: Path | None = None,
    force: bool = False,
    parent: Path | None = None,
) -> SavedRun:
    """A new run, from scratch or from the model in `parent`."""
    with ExitStack() as lock:
        path = _claim(lock, corpus, output, force, parent)
        run = _new_run(corpus, options, notify, parent)
        _require_disk_space(path, run.record.shape)
        if not path.exists():  # takes the name. With --force, the old model stays until there is a new one
            model_file.write(path, run.record, as_stored(run.best), run.resume_state())
        for notice in (corpus.summary(), *corpus.notices, *describe(run.record.plan, options)):
            notify(notice)
        return SavedRun(run, path, lock.pop_all())


def resume_run(
    path: Path,
    notify: Notify,
    options: Options,
    moved_to: str | Path | None = None,
    report: Report = quiet,
    split: Split | None = None,
) -> SavedRun:
    """A stored run, ready to go on where it stopped. `split` saves reading the corpus again."""
    if not model_file.is_resumable(path):
        raise CharRNNError(
            f"{paths.short_name(path)} holds only its best weights. Fine-tune it: train --from, or f in the app"
        )
    with ExitStack() as lock:
        lock.enter_context(atomic.locked(path))
        record, best, resume = stored = model_file.read(path, resume=True)
        if split is None or moved_to or split.corpus.source.sha256 != record.source.sha256:
            split = stored_split(record, moved_to, report)
        if split.corpus.source.sha256 != record.source.sha256:
            record, best, resume = _for_changed_corpus(stored, split, notify)
        record.source = split.corpus.source
        record.plan = refit(record, split, options, notify)
        return SavedRun(Run(record, split, best, notify, resume), path, lock.pop_all())


def _for_changed_corpus(stored: StoredModel, split: Split, notify: Notify) -> StoredModel:
    """The run's best weights go on to the new text. Its old losses stay on the chart, but no longer compete."""
    old, alphabet = stored.record, split.corpus.alphabet
    shape = replace(old.shape, symbols=len(alphabet))
    plan = replace(old.plan, holdout=split.holdout, holdout_blocks=split.blocks)
    record = replace(old, alphabet=alphabet.symbols, shape=shape, plan=plan, counting_loss=None)
    record.progress.best, record.progress.forgot_at = None, record.progress.characters
    new_symbols = sorted(set(alphabet.symbols) - set(old.alphabet))
    notify(
        " ".join(split.corpus.notices)
        + (f" It has new symbols: {name_some(new_symbols)}." if new_symbols else "")
        + " Going on with the new text. Some of what is now held out may have been trained on."
    )
    return StoredModel(
        record, inherited_weights(stored.best, shape, alphabet.lookup(old.alphabet), plan.seed), {}
    )


def _claim(lock: ExitStack, corpus: Corpus, output: Path | None, force: bool, parent: Path | None) -> Path:
    """Lock `output`, or else the first free name among the saved runs."""
    if output:
        if output.suffix.lower() in _OTHER_FORMATS:
            raise CharRNNError(
                f"A run is a safetensors file, not {output.suffix}. End its name in {paths.SUFFIX}"
            )
        lock.enter_context(atomic.locked(output))
        atomic.refuse_to_replace(output, force, *corpus.source.paths, parent or "")
        return output
    for path in saved_runs.fresh_run_paths(corpus.name):
        with suppress(atomic.BusyError), ExitStack() as attempt:
            attempt.enter_context(atomic.locked(path))
            if not path.exists():
                lock.enter_context(attempt.pop_all())
                break
    return path


def _new_run(corpus: Corpus, options: Options, notify: Notify, parent_path: Path | None) -> Run:
    parent = model_file.read(parent_path) if parent_path else None
    if parent:
        corpus = corpus.with_symbols(parent.record.alphabet)
    measured = machine.measure_machine(options, notify)
    shape, plan, split = make_plan(corpus, options, measured, parent.record.shape if parent else None)
    if parent:
        weights = inherited_weights(
            parent.best, shape, corpus.alphabet.lookup(parent.record.alphabet), plan.seed
        )
    else:
        weights = random_weights(shape, plan.seed)
        if not plan.classic:  # else the first hundreds of steps go on learning which symbols are rare
            weights["head.bias"][:] = np.log(split.frequencies() * shape.symbols)
    record = Record(corpus.alphabet.symbols, corpus.mode, shape, plan, corpus.source)
    record.parent = parent_path.stem if parent_path else None
    return Run(record, split, weights, notify)


def _require_disk_space(path: Path, shape: Shape) -> None:
    needed = 2 * 12 * shape.weights  # bytes: the file stands twice while it is replaced
    if (free := shutil.disk_usage(path.resolve().parent).free) < needed:
        raise CharRNNError(
            f"Saving needs {needed / 2**20:,.0f} MB in {path.parent}, and {free / 2**20:,.0f} MB is free. "
            "Free some, or choose another place with -o"
        )
