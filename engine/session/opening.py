"""From what the user picked to a workspace."""

import gc
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from charrnn.engine.common.errors import CharRNNError, Notify, Report
from charrnn.engine.protocol.commands import Open
from charrnn.engine.protocol.events import ColumnsFound, ConfirmationNeeded, Emit, Noticed
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.storage import model_file, paths, saved_runs
from charrnn.engine.storage.model_file import StoredModel
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.values.options import Options
from charrnn.engine.values.tables import SeveralColumnsError

if TYPE_CHECKING:
    from charrnn.engine.training.autosave import SavedRun
    from charrnn.engine.training.design import Design

FIRST_CORPUS = "python-prose"


def open_workspace(command: Open, present: Workspace | None, emit: Emit, report: Report) -> Workspace | None:
    """None if there is nothing new to show, or the user must first answer a question."""
    source = command.source or _default_source(command)
    if command.kind == "model" or (command.kind is None and paths.is_model(source)):
        if command.output or command.parent or command.more_sources:
            raise CharRNNError(
                f"{source} is a model, which opens by itself. To fine-tune it, give a corpus and --from"
            )
        path = paths.find_model(source)
        if present and present.holds_run and present.is_stored_at(path):
            return None
        return Workspace(path, model_file.read(path), emit)
    if not command.may_download and paths.needs_download(source):
        question = f"A new run needs {source}, which is not on this machine."
        emit(ConfirmationNeeded(replace(command, may_download=True), "Download the corpus?", question))
        return None
    options, parent = command.options, paths.find_model(command.parent) if command.parent else None
    try:
        corpus = load_corpus([source, *command.more_sources], options, report)
    except SeveralColumnsError as unclear:
        emit(ColumnsFound(command, unclear.table))
        return None
    import_pytorch(report)
    from charrnn.engine.training.design import design_run

    run = start(design_run(corpus, options, notifier(emit), parent), emit, command.output, command.force)
    workspace = Workspace(run.path, StoredModel(run.record, run.run.best, {}), emit)
    workspace.train_with(run)
    return workspace


def start(design: "Design", emit: Emit, output: Path | None = None, force: bool = False) -> "SavedRun":
    from charrnn.engine.training.start_or_resume import start_run

    # The Corpus pane shows what was read and the parent, so only the warnings need a notice.
    return start_run(replace(design, notices=design.split.corpus.notices), notifier(emit), output, force)


def notifier(emit: Emit) -> Notify:
    return lambda text: emit(Noticed(text))


def import_pytorch(report: Report) -> None:
    if "torch" not in sys.modules:
        report("Starting PyTorch", 0)
        # Its million objects live for good. Collecting among them slows the import, and later stalls the screen.
        gc.disable()
        try:
            import torch  # noqa: F401
        finally:
            gc.freeze()
            gc.enable()
        from charrnn.engine.hardware.threads import stay_single_threaded

        stay_single_threaded()


def _default_source(command: Open) -> str:
    """The newest run, unless there is none or the flags describe a new one."""
    options = command.options
    only_the_machine = Options(device=options.device, threads=options.threads, precision=options.precision)
    asks_for_a_run = command.parent or command.output or options != only_the_machine
    newest = next((run.name for run in saved_runs.summaries() if run.shape), None)
    return FIRST_CORPUS if newest is None or asks_for_a_run else str(paths.run_path(newest))
