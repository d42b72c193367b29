"""From what the user picked to a workspace, and from a workspace at rest to one that trains."""

import gc
import sys

from charrnn.engine.common.errors import Report
from charrnn.engine.common.options import Options
from charrnn.engine.protocol.commands import Open, ToggleTraining
from charrnn.engine.protocol.events import ColumnsFound, Emit
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.storage import model_file
from charrnn.engine.storage import paths as store
from charrnn.engine.storage.saved_runs import listing
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.text.files import table_columns

FIRST_CORPUS = "python-manual"


def open_workspace(command: Open, present: Workspace | None, emit: Emit, report: Report) -> Workspace | None:
    """None if there is nothing new to show, or the user must first choose a column."""
    source, options = command.source, command.options
    if source is None:
        last = next((run.name for run in listing().runs if run.shape), None)
        asks_to_train = command.parent or command.output or options != Options()
        source = FIRST_CORPUS if last is None or asks_to_train else str(store.run_path(last))
    if command.kind == "model" or (command.kind is None and store.is_model(source)):
        path = store.find_model(source)
        if present and present.path.resolve() == path.resolve():
            return None
        record, weights, _ = model_file.read(path)
        return Workspace(path, record, weights, emit)
    chosen = options.column or command.whole_table
    if not chosen and (columns := table_columns(store.user_path(source), options.encoding)):
        emit(ColumnsFound(command, tuple(columns)))
        return None
    parent = store.find_model(command.parent) if command.parent else None
    corpus = load_corpus(source, options, report)
    _import_pytorch(report)
    from charrnn.engine.training import saved_run as training

    job = training.start(corpus, options, command.output, command.force, parent)
    workspace = Workspace(job.path, job.record, job.run.best, emit)
    workspace.train_with(job)
    return workspace


def continue_training(workspace: Workspace, command: ToggleTraining, report: Report) -> None:
    """What is left of the plan or, after it, as much again as the command asks."""
    _import_pytorch(report)
    from charrnn.engine.training import saved_run as training

    job = workspace.training or training.reopen(workspace.path, command.corpus, report, workspace.split)
    job.record.counting_loss = workspace.record.counting_loss
    if job.record.progress.finished:
        job.run.extend(command.options.seconds, command.options.steps)
    workspace.train_with(job)


def _import_pytorch(report: Report) -> None:
    if "torch" not in sys.modules:
        report("Starting PyTorch", 0)
        # Its million objects live for good. Collecting among them slows the import, and later stalls the screen.
        gc.disable()
        try:
            import torch  # noqa: F401
        finally:
            gc.freeze()
            gc.enable()
