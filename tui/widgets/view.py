"""The base of what a tab shows."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding
from textual.containers import Container
from textual.widget import Widget

from charrnn.engine.protocol.events import Event
from charrnn.engine.values.saving import What
from charrnn.tui.state import AppState, Send


def unbound(action: str, name: str, tooltip: str) -> Binding:
    """An action that is in the palette and has no key."""
    return Binding("", action, name, tooltip=tooltip)


class View(Container, can_focus=True):
    """Fills a tab. It is mounted when first shown and then stays, so it is found as it was left.

    The key bar, the help and the palette are built from its `BINDINGS` and `PALETTE`.
    """

    TITLE: ClassVar[str] = ""
    PALETTE: ClassVar[Sequence[Binding]] = ()
    SAVES: ClassVar[Sequence[What]] = ("picture",)  # what the save dialog offers here
    TAKES_TYPING: ClassVar[bool] = False  # digits and letters are then text, and not commands

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__()
        self.state, self.send = state, send
        self.in_sight = False

    @classmethod
    def comes_first(cls, state: AppState) -> bool:
        """Whether its tab should open here for the present model."""
        return False

    @property
    def focus_target(self) -> Widget:
        return self

    def enter(self) -> None:
        """It has come into sight."""

    def leave(self) -> None:
        """It has gone out of sight."""

    def go_back(self) -> bool:
        """Cancel whatever there is to cancel. If there is nothing, the app goes back to Watch."""
        return False

    def show(self, news: list[Event]) -> None:
        """`state` has just taken in these events. It is told of them in sight or not."""

    def temperature_changed(self) -> None:
        """The knob has turned, while it is in sight."""

    def text_to_save(self) -> str:
        """The text, items or piece that it offers to save."""
        return ""
