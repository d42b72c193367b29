"""A screen of its own, over the four panes."""

from textual.binding import Binding
from textual.screen import ModalScreen

from charrnn.engine.events import Event


class Page(ModalScreen[None]):
    BINDINGS = [Binding("escape", "leave", "back"), Binding("q", "app.quit", "quit")]

    def show(self, events: list[Event]) -> None:
        """Take the session's events while on top."""

    def action_leave(self) -> None:
        if self.is_active:
            self.dismiss()
