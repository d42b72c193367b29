"""Writing what the save dialog asked for."""

from dataclasses import dataclass, replace
from pathlib import Path

from charrnn.engine.analysis import export
from charrnn.engine.analysis.activations import activations
from charrnn.engine.analysis.figures import memory_figure
from charrnn.engine.analysis.reciting import require_discretion
from charrnn.engine.analysis.why import explain_at
from charrnn.engine.common.errors import CharRNNError, RecitesError
from charrnn.engine.common.places import user_path
from charrnn.engine.common.slices import finish
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import ConfirmationNeeded, Emit
from charrnn.engine.session.generator import Generator
from charrnn.engine.session.overlay import Overlay
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.sharing.page import write_page
from charrnn.engine.values.saving import KINDS, listed, require_ending


@dataclass
class Saver:
    workspace: Workspace
    generator: Generator
    overlay: Overlay
    emit: Emit

    def save(self, command: do.Export) -> None:
        path, workspace = user_path(command.path), self.workspace
        ending = require_ending(path, KINDS[command.what].endings)
        try:
            if command.what in ("model", "page"):
                self._share(command, path)
            else:
                inputs = (str(workspace.path), *workspace.record.source.paths)
                export.write_bytes(path, command.force, self._content(command, ending), *inputs)
        except RecitesError as recites:
            self.emit(ConfirmationNeeded(replace(command, confirmed=True), "Share it anyway?", f"{recites}."))
        else:
            workspace.notify(f"Saved {path}")

    def _share(self, command: do.Export, path: Path) -> None:
        record, best = self.workspace.record, self.workspace.best()
        if not command.confirmed:
            require_discretion(record, best, self.workspace.split)
        write = write_page if command.what == "page" else export.write_model
        write(path, command.force, self.workspace.path, record, best)

    def _content(self, command: do.Export, ending: str) -> bytes:
        shown, sampling = self.generator.shown, self.generator.controls.sampling
        match command.what:
            case "states":
                return export.arrays(finish(activations(shown.stepper, shown.text)))
            case "heatmap":
                text = export.page(shown, sampling, ())
            case "why":
                why = finish(explain_at(shown, self.generator.view.select(shown)))
                text = export.page(shown, sampling, (), why)
            case "memory":
                if not command.memories:
                    raise CharRNNError("Nothing has been measured yet")
                text = memory_figure(command.memories)
            case "units":
                if not (units := self.generator.view.units):
                    raise CharRNNError("No unit is chosen. First find one in the list, or press n")
                text = export.page(shown, sampling, units)
            case "comparison" if self.overlay.runs:
                text = export.comparison(ending, self.overlay.runs)
            case "losses" | "comparison":
                text = export.loss_history(ending, self.workspace.path.stem, self.workspace.record)
            case "items" if ending == ".csv":
                text = export.items_table(command.texts)
            case "items":
                text = listed(command.texts)
            case _:
                text = "".join(command.texts)
        return text.encode()
