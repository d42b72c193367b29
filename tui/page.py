"""Screens over the four panes."""

from typing import Any, Generic, TypeVar

from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.command import CommandPalette
from textual.screen import ModalScreen
from textual.worker import Worker

from charrnn.engine.events import Event

T = TypeVar("T")


class Overlay(ModalScreen[T], Generic[T]):
    """Closes once. With two quick keys Textual would also close the screen beneath, or crash."""

    def dismiss(self, result: Any = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_active else AwaitComplete()

    def action_leave(self) -> None:
        self.dismiss()


class Commands(CommandPalette, Overlay[None]):
    """The command palette."""

    def run_worker(self, *arguments: Any, **options: Any) -> Worker[Any]:
        """A search that is still running when the palette closes fails, and must not take the app with it."""
        options["exit_on_error"] = False
        return super().run_worker(*arguments, **options)


class Page(Overlay[None]):
    BINDINGS = [Binding("escape", "leave", "back"), Binding("q", "app.quit", "quit")]

    def show(self, events: list[Event]) -> None:
        """Take the session's events."""
