"""Asking where to save, and sending the request."""

import os
import re
from pathlib import Path
from typing import Any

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
    "  .csv          the loss history"
)
_WEB_FONTS = re.compile(r"@font-face \{.*?\}", re.DOTALL)  # without them, a picture needs no network


def ask_and_save(app: App[Any], state: AppState, send: Send, ending: str, only_text: bool = False) -> None:
    def save(path: Path, force: bool) -> None:
        if path.suffix.lower() == ".svg":
            text = _WEB_FONTS.sub("", app.export_screenshot(simplify=True), count=2)
        else:
            text = "".join(f"{item}\n" for item in state.chosen_items() if not only_text)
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
        app.push_screen(Ask("Save", "" if only_text else _ENDINGS, f"{state.model.name}.{ending}"), named)
