"""Screens over the four panes."""

from contextlib import suppress
from typing import Any, Generic, TypeVar

from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.screen import ModalScreen

from charrnn.engine.protocol.events import Event
from charrnn.tui.widgets.key_bar import KeyBar

T = TypeVar("T")
_BACK = Binding("escape", "leave", "back")


class Overlay(ModalScreen[T], Generic[T]):
    """Closes once. With two quick keys Textual would also close the screen beneath, or crash."""

    def dismiss(self, result: Any = None) -> AwaitComplete:
        if not self.is_mounted:  # closing now would take its widgets away from under its own set-up
            self.call_later(self._dismiss_later, result)
            return AwaitComplete()
        return super().dismiss(result) if self.is_active else AwaitComplete()

    def _dismiss_later(self, result: Any) -> None:
        self.dismiss(result)  # not returned, or it would be awaited

    def action_leave(self) -> None:
        self.dismiss()

    def on_unmount(self) -> None:
        """Frees what Textual would keep."""
        for holder in self.app.default_screen.query("ToastHolder"):  # of notices that ended meanwhile
            if holder.is_mounted and not holder.children:
                holder.remove()
        # This cache holds every line that the last 1,024 widgets drew.
        with suppress(ImportError, AttributeError):  # it is private, and may go
            from textual._styles_cache import StylesCache

            StylesCache.get_inner_outer.cache_clear()


class Page(Overlay[None]):
    """Fills the screen, while the session goes on behind it."""

    BINDINGS = [_BACK, Binding("q", "app.quit", "quit")]

    def key_bar(self) -> KeyBar:
        return KeyBar(self.BINDINGS, [_BACK])

    def temperature_changed(self) -> None:
        """The knob has turned."""

    def show(self, events: list[Event]) -> None:
        """Take the session's events."""
