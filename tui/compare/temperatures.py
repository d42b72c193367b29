"""The same prime and seed at three temperatures, side by side."""

from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Answer, TemperaturesCompared
from charrnn.engine.values.settings import choose_seed
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen
from charrnn.tui.widgets.view import Inquiry


class TemperaturesView(Inquiry):
    TITLE = "Three temperatures"
    BINDINGS = [
        Binding("plus", "app.turn(1)", "temperature", key_display="+/-"),
        Binding("r", "reseed", "again", tooltip="Write all three again, from a new seed"),
        Binding("s", "screen.save", "save"),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.specimens = [Specimen() for _ in range(3)]
        self._panes = [Pane(each) for each in self.specimens]
        self._seed = choose_seed()

    def compose(self) -> ComposeResult:
        yield from self._panes

    def question(self) -> do.Question:
        return do.CompareTemperatures(self._seed, length=min(3000, self.app.size.area // 3))

    def answer(self, event: Answer) -> None:
        if isinstance(event, TemperaturesCompared):
            names = ("safer", "the knob's", "wilder")
            for pane, specimen, name, (temperature, text) in zip(
                self._panes, self.specimens, names, event.texts, strict=True
            ):
                pane.caption(f"temperature {temperature:.2f}", name)
                specimen.show(text)

    def temperature_changed(self) -> None:
        self.ask()

    def action_reseed(self) -> None:
        self._seed = choose_seed()
        self.ask()
