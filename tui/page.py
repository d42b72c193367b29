"""Screens over the four panes."""

from typing import Any, Generic, TypeVar

from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.screen import ModalScreen

from charrnn.engine.events import Event

T = TypeVar("T")


class Overlay(ModalScreen[T], Generic[T]):
    """Closes once. With two quick keys Textual would also close the screen beneath, or crash."""

    def dismiss(self, result: Any = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_active else AwaitComplete()

    def action_leave(self) -> None:
        self.dismiss()


class Page(Overlay[None]):
    BINDINGS = [Binding("escape", "leave", "back"), Binding("q", "app.quit", "quit")]

    def show(self, events: list[Event]) -> None:
        """Take the session's events."""
