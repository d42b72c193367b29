"""The base of the main screen's panes."""

from charrnn.engine.protocol.events import Event
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.pane import Pane


class MainPane(Pane):
    """Draws from the app's state, and has the actions for the keys that concern it."""

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__()
        self.state, self.send = state, send

    def show(self, news: list[Event]) -> None:
        """`state` has just taken in these events."""
