"""The same prime and seed at three temperatures, side by side."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, TemperaturesCompared
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen


class TemperaturesPage(Page):
    BINDINGS = [
        *keys.KNOB,
        Binding("r", "reseed", "new seed"),
        keys.SAVE_PICTURE,
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.specimens = [Specimen() for _ in range(3)]
        self._panes = [Pane(each) for each in self.specimens]

    def compose(self) -> ComposeResult:
        yield Horizontal(*self._panes)
        yield self.key_bar()

    def on_mount(self) -> None:
        self.send(do.CompareTemperatures())

    def show(self, news: list[Event]) -> None:
        for event in news:
            if isinstance(event, TemperaturesCompared):
                for n, (temperature, text) in enumerate(event.texts):
                    self._panes[n].caption(f"temperature {temperature:.2f}", f"seed {event.seed}")
                    self.specimens[n].show(text)

    def temperature_changed(self) -> None:
        self.send(do.CompareTemperatures())

    def action_reseed(self) -> None:
        self.send(do.CompareTemperatures(new_seed=True))
