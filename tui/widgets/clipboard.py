"""Copying, by both ways that there are."""

import os
from contextlib import suppress
from typing import Any

from textual.app import App


def copy_text(app: App[Any], text: str, what: str) -> None:
    """The terminal's way (OSC 52) works over SSH, but some terminals ignore it, and none says so."""
    import pyperclip

    app.copy_to_clipboard(text)
    if "SSH_CONNECTION" not in os.environ:
        with suppress(pyperclip.PyperclipException, OSError):
            pyperclip.copy(text)
            app.notify(f"Copied {what}.")
            return
    app.notify(f"Copied {what} through the terminal. If nothing pastes, save it instead.")
