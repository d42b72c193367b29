"""The same prime and seed at three temperatures, side by side."""

from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol import commands as do
from charrnn.engine.values.settings import choose_seed
from charrnn.tui.widgets.painted import Specimen
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.view import KNOB, SAVE, Inquiry


class TemperaturesView(Inquiry):
    TITLE = "Three temperatures"
    BINDINGS = [KNOB, Binding("r", "reseed", "again", tooltip="Write all three again, from a new seed"), SAVE]
    _seed = 0

    def compose(self) -> ComposeResult:
        return (Pane(Specimen()) for _ in range(3))

    def question(self) -> do.Question:
        return do.CompareTemperatures(self._seed, length=min(3000, self.app.size.area // 3))

    def answer(self, texts: dict[float, str]) -> None:
        for pane, (temperature, text) in zip(self.query(Pane), texts.items(), strict=True):
            pane.caption(f"temperature {temperature:.2f}")
            pane.query_one(Specimen).show(text)

    def temperature_changed(self) -> None:
        self.ask()

    def action_reseed(self) -> None:
        self._seed = choose_seed()
        self.ask()
