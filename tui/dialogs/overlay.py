"""The base of every dialog."""

from typing import Any, Generic, TypeVar

from textual.await_complete import AwaitComplete
from textual.screen import ModalScreen

from charrnn.tui.widgets.textual_internals import forget_drawn_lines

T = TypeVar("T")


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
        forget_drawn_lines()
