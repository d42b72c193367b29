"""The file picker, with a button that takes a whole folder."""

import os
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.events import Mount
from textual.message import Message
from textual.widgets import Button, Input
from textual_fspicker import FileOpen
from textual_fspicker.parts import CurrentDirectory, DirectoryNavigation

from charrnn.engine.common.display import one_line
from charrnn.engine.common.places import user_path
from charrnn.tui.dialogs.overlay import Overlay


class OpenDialog(FileOpen, Overlay[Path | None]):
    AUTO_FOCUS = "Input"
    BINDINGS = [Binding("ctrl+o", "folder", "Use this folder")]

    def __init__(self, heading: str) -> None:
        title = Content(one_line(f"{heading} · ctrl+o takes the whole folder"))
        # Completions read what is typed as a glob, and crash on **.
        super().__init__(title=title, suggest_completions=False)  # type: ignore[arg-type]

    def _header_area(self) -> ComposeResult:
        yield CurrentDirectory(markup=False)

    def _input_bar(self) -> ComposeResult:
        yield from super()._input_bar()
        yield Button("Folder", id="folder")

    @on(Mount)
    def _start_in_the_path_box(self, event: Mount) -> None:
        self.query_one(Input).placeholder = "Type a path, or shift+tab to the list"
        self.query_one(Input).focus()
        self.query_one(CurrentDirectory).current_directory = self.query_one(DirectoryNavigation).location
        event.prevent_default()  # which would focus the list

    @on(Input.Submitted)
    @on(Button.Pressed, "#select")
    def _take_a_file(self, event: Message) -> None:
        """The picker's own check fails on ~draft.txt, and crashes on a paragraph pasted by mistake."""
        path = self.query_one(DirectoryNavigation).location / user_path(self.query_one(Input).value)
        if os.path.isdir(path):  # noqa: PTH112  (pathlib's raises on a name that is too long)
            return
        event.prevent_default()
        if os.path.lexists(path):
            self.dismiss(Path(path))
        else:
            self.query_one("Dialog").border_subtitle = "There is no such file"

    @on(Button.Pressed, "#folder")
    def action_folder(self) -> None:
        self.dismiss(Path(self.query_one(DirectoryNavigation).location))
