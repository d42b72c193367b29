"""Asking what to save and where, and sending the request."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList

from charrnn.engine.common.display import one_line
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.places import user_path
from charrnn.engine.protocol.commands import Export
from charrnn.engine.values.saving import KINDS, What, require_ending
from charrnn.tui.dialogs.prompts import Confirm, Prompt, ask
from charrnn.tui.widgets.view import View

_WEB_FONTS = re.compile(r"@font-face \{.*?\}", re.DOTALL)  # without them, a picture needs no network


class SaveDialog(Prompt[Export]):
    """What is highlighted is what is saved. A name whose ending does not fit it is refused."""

    BINDINGS = [Binding("up", "move(-1)"), Binding("down", "move(1)")]
    KEYS = "↑↓ what to save · enter saves · esc cancels"

    def __init__(self, offered: Sequence[What], name: str) -> None:
        super().__init__("Save", "The run itself is always saved.")
        self._offered = offered
        self._file = Input(name + KINDS[offered[0]].endings[0], compact=True)
        rows = (f"{KINDS[what].about:50}{' '.join(KINDS[what].endings)}" for what in offered)
        self._kinds = OptionList(*rows, markup=False, compact=True)
        self._kinds.can_focus = False
        self._problem = Label(classes="problem")

    def body(self) -> Iterable[Widget]:
        return self._file, self._kinds, self._problem

    @property
    def _what(self) -> What:
        return self._offered[self._kinds.highlighted or 0]

    def action_move(self, by: int) -> None:
        self._kinds.highlighted = ((self._kinds.highlighted or 0) + by) % len(self._offered)

    def on_option_list_option_highlighted(self) -> None:
        stem, ending = os.path.splitext(self._file.value)  # noqa: PTH122  (pathlib's raises on an empty name)
        if ending.lower() not in filter(None, endings := KINDS[self._what].endings):
            self._file.value = stem + endings[0]
            self._file.select_all()

    def on_input_submitted(self) -> None:
        try:
            if name := self._file.value.strip():
                require_ending(Path(name), KINDS[self._what].endings)
                self.dismiss(Export(Path(name), self._what))
        except CharRNNError as error:
            self._problem.update(Content(one_line(f"{error}, or choose another thing with ↑↓.")))


def ask_and_save(view: View) -> None:
    app = view.app

    def save(export: Export) -> None:
        if export.what == "picture":
            picture = _WEB_FONTS.sub("", app.export_screenshot(simplify=True), count=2)
            view.send(replace(export, texts=(picture,)))
        else:
            view.send(view.with_contents(export))

    def named(export: Export) -> None:
        if os.path.lexists(user_path(export.path)):
            confirm = Confirm("Replace this file?", f"{export.path} exists.")
            ask(app, confirm, lambda _: save(replace(export, force=True)))
        else:
            save(export)

    ask(app, SaveDialog(view.SAVES, view.state.model.path.stem if view.state.model else "charrnn"), named)
