"""The base of the screens that cover the four panes."""

from textual.binding import Binding

from charrnn.engine.protocol.events import Event
from charrnn.tui.dialogs.overlay import Overlay
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.key_bar import KeyBar

_BACK = Binding("escape", "leave", "back")


class Page(Overlay[None]):
    """Fills the screen, while the session goes on behind it."""

    BINDINGS = [_BACK, Binding("q", "app.quit", "quit")]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__()
        self.state, self.send = state, send

    def key_bar(self) -> KeyBar:
        return KeyBar(self.BINDINGS, [_BACK])

    def temperature_changed(self) -> None:
        """The knob has turned."""

    def show(self, news: list[Event]) -> None:
        """`state` has just taken in these events."""
