"""The same prime and seed at three temperatures, side by side."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Footer

from charrnn.engine import commands as do
from charrnn.engine.events import Compared, Event
from charrnn.tui.history_page import Specimen
from charrnn.tui.page import Page
from charrnn.tui.pane import Pane


class ComparePage(Page):
    BINDINGS = [
        Binding("plus,equals_sign", "app.turn(1)", "hotter"),
        Binding("minus", "app.turn(-1)", "cooler"),
        Binding("r", "reseed", "new seed"),
    ]

    def __init__(self, send: Callable[[do.Command], None]) -> None:
        super().__init__()
        self._send = send
        self.specimens = [Specimen() for _ in range(3)]
        self._panes = [Pane(each) for each in self.specimens]

    def compose(self) -> ComposeResult:
        yield Horizontal(*self._panes)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._send(do.Compare())

    def show(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Compared):
                for pane, specimen, (temperature, text) in zip(
                    self._panes, self.specimens, event.texts, strict=True
                ):
                    pane.caption(f"temperature {temperature:.2f}", f"seed {event.seed}")
                    specimen.text = text
                    specimen.repaint()

    def action_reseed(self) -> None:
        self._send(do.Compare(new_seed=True))
