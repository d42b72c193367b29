"""The actions that open, train, save and look after runs."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from textual.widgets import OptionList

from charrnn.engine.common.options import Options
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import ColumnsFound
from charrnn.engine.storage import paths as store
from charrnn.tui.app.base import Base
from charrnn.tui.dialogs.prompts import Ask, Choose, Confirm
from charrnn.tui.dialogs.settings import SettingsDialog

_ENDINGS = (
    "The name's ending says what to save. The run itself is always saved.\n"
    "  .txt          the text, or a list's starred items\n"
    "  .safetensors  the model, to share\n"
    "  .html         the heatmap, or the unit view\n"
    "  .svg          a picture of the screen\n"
    "  .csv          the loss history"
)
_WEB_FONTS = re.compile(r"@font-face \{.*?\}", re.DOTALL)  # without them, a picture needs no network


class FileActions(Base):
    def open_corpus(self, source: str, parent: str | None = None, is_corpus: bool = False) -> None:
        """What was set for reading the last corpus does not carry over to another."""
        self.options = replace(self.options, mode=None, encoding=None, column=None)
        self.send(do.Open(source, self.options, parent, kind="corpus" if is_corpus else None))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        entry = self.panes.corpus.highlighted
        if entry is None or event.option_list is not self.panes.corpus.choices:
            return
        if entry.kind == "file":
            self.action_open()
        elif entry.kind == "corpus":
            self.open_corpus(entry.name, is_corpus=True)
        else:
            self.send(do.Open(entry.name, kind="model"))

    def action_open(self, parent: str | None = None) -> None:
        heading = "Fine-tune on a text" if parent else "Open a text, a table or a model"
        self._pick(heading, lambda path: self.open_corpus(str(path), parent))

    def find_corpus(self, gone: str) -> None:
        heading = f"Where is {Path(gone).name} now?"
        self._pick(heading, lambda path: self.send(do.ToggleTraining(self.options, path)))

    def choose_column(self, found: ColumnsFound) -> None:
        def chosen(index: int | None) -> None:
            if index is not None:
                options = replace(found.request.options, column=(*found.columns, None)[index])
                self.send(replace(found.request, options=options, whole_table=True))

        self.push_screen(Choose("Which column?", [*found.columns, "(the whole file, as text)"]), chosen)

    def action_fine_tune(self) -> None:
        entry, opened = self.panes.corpus.highlighted, self.panes.title.opened
        if opened and entry and entry.kind == "corpus" and entry.name != opened.corpus:
            self.open_corpus(entry.name, opened.path, is_corpus=True)
        elif opened:
            self.action_open(opened.path)

    def action_train(self) -> None:
        self.send(do.ToggleTraining(self.options))

    def action_settings(self) -> None:
        opened = self.panes.title.opened

        def changed(options: Options | None) -> None:
            self.options = options or self.options
            if options and opened and opened.corpus:
                options = replace(options, column=opened.column)
                self.send(do.Open(opened.corpus, options, kind="corpus", whole_table=True))

        self.push_screen(SettingsDialog(self.options, opened), changed)

    def action_rename(self) -> None:
        if name := self._highlighted_run():
            ask = Ask(f"Rename {name}", value=name)
            self.push_screen(ask, lambda new: self.send(do.Rename(name, new.strip())) if new else None)

    def action_delete(self) -> None:
        if name := self._highlighted_run():
            confirm = Confirm("Delete this run?", f"{name} will be gone for good.")
            self.push_screen(confirm, lambda agreed: self.send(do.Delete(name)) if agreed else None)

    def action_save(self, ending: str = "txt") -> None:
        def save(path: Path, force: bool) -> None:
            if path.suffix.lower() == ".svg":
                text = _WEB_FONTS.sub("", self.export_screenshot(simplify=True), count=2)
            else:
                text = "".join(f"{item}\n" for item in self.chosen_items())
            self.send(do.Export(path, force, text))

        def named(name: str | None) -> None:
            if not name or not name.strip():
                return
            path = Path(name.strip())
            if os.path.lexists(store.user_path(path)):
                confirm = Confirm("Replace this file?", f"{name} exists.")
                self.push_screen(confirm, lambda agreed: save(path, force=True) if agreed else None)
            else:
                save(path, force=False)

        if opened := self.panes.title.opened:
            self.clear_notifications()  # or a picture would show them
            self.push_screen(Ask("Save", _ENDINGS, f"{opened.name}.{ending}"), named)

    def _pick(self, heading: str, picked: Callable[[Path], None]) -> None:
        from charrnn.tui.dialogs.open_file import OpenDialog  # not needed for the first frame

        self.clear_notifications()  # they would cover its buttons
        self.push_screen(OpenDialog(heading), lambda path: picked(path) if path else None)

    def _highlighted_run(self) -> str | None:
        entry = self.panes.corpus.highlighted
        if entry and entry.kind == "run":
            return entry.name
        self.notify("First highlight one of your runs, under Models in the Corpus pane.")
        return None
