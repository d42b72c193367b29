"""Starting a run, or resuming a stored one."""

import re
import shutil
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from charrnn.engine.common.errors import CharRNNError, Notify, Report, quiet
from charrnn.engine.storage import atomic, model_file, paths, saved_runs
from charrnn.engine.storage.model_file import StoredModel
from charrnn.engine.storage.small_tables import as_stored
from charrnn.engine.text.alphabet import name_some
from charrnn.engine.text.choose_split import stored_split
from charrnn.engine.text.fingerprints import fingerprints_of
from charrnn.engine.text.records import study
from charrnn.engine.text.split import Split
from charrnn.engine.training.autosave import SavedRun
from charrnn.engine.training.design import Design
from charrnn.engine.training.initial_weights import inherited_weights
from charrnn.engine.training.planner import refit
from charrnn.engine.training.run import Run
from charrnn.engine.values.options import Options
from charrnn.engine.values.settings import Shape

_OTHER_FORMATS = re.compile(r"\.(csv|gguf|h5|html|json|npy|npz|onnx|pkl|png|pt|pth|svg|txt)", re.IGNORECASE)
_NONE_LEFT = " It may have trained on any of it, so there is no held-out loss now. A new run would have one."


def start_run(design: Design, notify: Notify, output: Path | None = None, force: bool = False) -> SavedRun:
    """A new run, in `output` or else among the saved runs."""
    with ExitStack() as lock:
        path = _claim(lock, design, output, force)
        _require_disk_space(path, design.shape)
        record = replace(design.record(), fingerprints=fingerprints_of(design.split))
        run = Run(record, design.split, design.first_weights(), notify)
        if not path.exists():  # takes the name. With --force, the old model stays until there is a new one
            model_file.write(path, run.record, as_stored(run.best), run.resume_state())
        for notice in design.notices:
            notify(notice)
        if record.fingerprints.carried:
            notify(f"{record.parent} has read some of this corpus, so only text that it has not is held out.")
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
        elif split.corpus.source.paths != record.source.paths:  # remembered even if nothing is trained
            model_file.write(path, replace(record, source=split.corpus.source), best, resume)
        if not record.fingerprints.trained:  # stored before format 3
            record.fingerprints = fingerprints_of(split)
        record.source = split.corpus.source
        record.plan = refit(record, split, options, notify)
        return SavedRun(Run(record, split, best, notify, resume), path, lock.pop_all())


def _for_changed_corpus(stored: StoredModel, split: Split, notify: Notify) -> StoredModel:
    """The run's best weights go on to the new text. Its old losses stay on the chart, but no longer compete."""
    old, alphabet = stored.record, split.corpus.alphabet
    shape = replace(old.shape, symbols=len(alphabet))
    plan = replace(old.plan, holdout=split.holdout, holdout_blocks=split.blocks, new_symbols=())
    record = replace(old, alphabet=alphabet.symbols, shape=shape, plan=plan, counting_loss=None)
    record.may_recite_earlier_text = old.may_recite
    record.fingerprints, record.heldout_curve = fingerprints_of(split), old.shown_curve
    record.heldout_loss = old.heldout_loss if split.holdout else None
    if old.form:
        record.form, record.own = study(split, shape)
    record.progress.checks_before_edit = len(record.heldout_curve)
    record.progress.best, record.progress.forgot_at = None, record.progress.characters
    new_symbols = sorted(set(alphabet.symbols) - set(old.alphabet))
    notify(
        " ".join(split.corpus.notices)
        + (f" It has new symbols: {name_some(new_symbols)}." if new_symbols else "")
        + " Going on with the new text."
        + (" Only text that it has never trained on is held out." if split.holdout else "")
        + (_NONE_LEFT if old.plan.holdout and not split.holdout else "")
    )
    if new_symbols:
        known = alphabet.lookup(old.alphabet)
        return StoredModel(record, inherited_weights(stored.best, shape, known, split.frequencies()), {})
    # With the optimizers' state, the first steps do not undo what it has learned.
    return StoredModel(record, stored.best, stored.resume | stored.best)


def _claim(lock: ExitStack, design: Design, output: Path | None, force: bool) -> Path:
    """Lock `output`, or else the first free name among the saved runs."""
    if output:
        if _OTHER_FORMATS.fullmatch(output.suffix):
            raise CharRNNError(
                f"A run is a safetensors file, not {output.suffix}. End its name in {paths.SUFFIX}"
            )
        lock.enter_context(atomic.locked(output))
        parent = design.parent.path if design.parent else ""
        atomic.refuse_to_replace(output, force, parent, *design.split.corpus.source.paths)
        return output
    for path in saved_runs.fresh_run_paths(design.name):
        with suppress(atomic.BusyError), ExitStack() as attempt:
            attempt.enter_context(atomic.locked(path))
            if not path.exists():
                lock.enter_context(attempt.pop_all())
                break
    return path


def _require_disk_space(path: Path, shape: Shape) -> None:
    needed = 2 * 12 * shape.weights  # bytes: the file stands twice while it is replaced
    if (free := shutil.disk_usage(path.resolve().parent).free) < needed:
        raise CharRNNError(
            f"Saving needs {needed / 2**20:,.0f} MB in {path.parent}, and {free / 2**20:,.0f} MB is free. "
            "Free some, or choose another place with -o"
        )
