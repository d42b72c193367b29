"""Asking where to save, and sending the request."""

import os
import re
from pathlib import Path
from typing import Any, Literal

from textual.app import App

from charrnn.engine.common.places import user_path
from charrnn.engine.protocol import commands as do
from charrnn.tui.dialogs.prompts import Ask, Confirm
from charrnn.tui.state import AppState, Send

_ENDINGS = (
    "The name's ending says what to save. The run itself is always saved.\n"
    "  .txt          the text, or a list's starred items\n"
    "  .safetensors  the model, to share\n"
    "  .html         the heatmap, or the unit view\n"
    "  .svg          a picture of the screen\n"
    "  .csv          the losses\n"
    "  .npz          every state and gate, for the text on show"
)
_HINTS = {  # a page offers only what fits there
    "piece": "The piece, as text. It is also kept with the run.",
    "items": "The starred items or, with none starred, all those on this page.",
    "figure": ".svg for a figure with axes and a legend, or .csv for its numbers.",
    "picture": "A picture of this page.",
}
Saved = Literal["anything", "piece", "items", "figure", "picture"]
_WEB_FONTS = re.compile(r"@font-face \{.*?\}", re.DOTALL)  # without them, a picture needs no network


def ask_and_save(app: App[Any], state: AppState, send: Send, what: Saved) -> None:
    def save(path: Path, force: bool) -> None:
        if path.suffix.lower() == ".svg" and what == "figure":
            text = ""  # the session draws it
        elif path.suffix.lower() == ".svg":
            text = _WEB_FONTS.sub("", app.export_screenshot(simplify=True), count=2)
        elif path.suffix.lower() in (".txt", ".md", ""):
            text = "".join(f"{item}\n" for item in state.chosen_items() if what != "piece")
        else:
            text = ""
        send(do.Export(path, force, text))

    def named(name: str | None) -> None:
        if not name or not name.strip():
            return
        path = Path(name.strip())
        if os.path.lexists(user_path(path)):
            confirm = Confirm("Replace this file?", f"{name} exists.")
            app.push_screen(confirm, lambda agreed: save(path, force=True) if agreed else None)
        else:
            save(path, force=False)

    if state.model:
        app.clear_notifications()  # or a picture would show them
        app.push_screen(
            Ask(
                "Save",
                _HINTS.get(what, _ENDINGS),
                f"{state.model.name}.{'txt' if what in ('anything', 'piece', 'items') else 'svg'}",
            ),
            named,
        )
