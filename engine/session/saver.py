"""Writing what the save dialog asked for."""

from collections.abc import Sequence
from dataclasses import replace

from charrnn.engine.analysis import export
from charrnn.engine.analysis.figures import memory_figure
from charrnn.engine.analysis.reciting import require_discretion
from charrnn.engine.analysis.why import explain_at
from charrnn.engine.common.errors import CharRNNError, RecitesError
from charrnn.engine.common.places import user_path
from charrnn.engine.common.slices import finish
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import ConfirmationNeeded, Emit
from charrnn.engine.session.generator import Generator
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.sharing.page import write_page
from charrnn.engine.values.runs import ComparedRun
from charrnn.engine.values.saving import KINDS, listed, require_ending


def save(
    command: do.Export, workspace: Workspace, generator: Generator, runs: Sequence[ComparedRun], emit: Emit
) -> None:
    path, record = user_path(command.path), workspace.record
    ending = require_ending(path, KINDS[command.what].endings)
    if command.what in ("model", "page"):
        try:
            if not command.confirmed:
                require_discretion(record, workspace.best(), workspace.split)
        except RecitesError as recites:
            return emit(
                ConfirmationNeeded(replace(command, confirmed=True), "Share it anyway?", f"{recites}.")
            )
        write = write_page if command.what == "page" else export.write_model
        write(path, command.force, workspace.path, record, workspace.best())
    else:
        text = _text(command, ending, workspace, generator, runs)
        export.write_bytes(path, command.force, text.encode(), workspace.path, *record.source.paths)
    workspace.notify(f"Saved {path}")


def _text(
    command: do.Export, ending: str, workspace: Workspace, generator: Generator, runs: Sequence[ComparedRun]
) -> str:
    shown, sampling, view = generator.shown, generator.controls.sampling, generator.view
    match command.what:
        case "text" | "piece" | "picture":
            return command.texts[0]
        case "items":
            return export.table(zip(command.texts)) if ending == ".csv" else listed(command.texts)
        case "heatmap":
            return export.page(shown, sampling, (), finish(explain_at(shown, view.select(shown))))
        case "unit" if view.unit:
            return export.page(shown, sampling, [view.unit])
        case "memory" if command.memories:
            return memory_figure(command.memories)
        case "comparison" if runs:
            return export.comparison(ending, runs)
        case "losses":
            return export.loss_history(ending, workspace.path.stem, workspace.record)
    raise CharRNNError("There is nothing of that kind to save yet")
