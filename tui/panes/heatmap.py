"""The border around the heatmap, which names its temperature and reads out the cursor."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Opened, Predicted
from charrnn.tui.widgets.heatmap import Heatmap, reading
from charrnn.tui.widgets.pane import Pane


class HeatmapPane(Pane):
    BINDINGS = [
        Binding("up", "scroll_symbols(-3)", "Scroll up", show=False, tooltip="Scroll the alphabet view up"),
        Binding(
            "down", "scroll_symbols(3)", "Scroll down", show=False, tooltip="Scroll the alphabet view down"
        ),
    ]

    def __init__(self, send: Callable[[do.Command], None]) -> None:
        super().__init__()
        self.heatmap = Heatmap(send)

    def compose(self) -> ComposeResult:
        self.caption("Next character")
        yield self.heatmap

    def show(self, events: list[Event]) -> None:
        latest = None
        for event in events:
            if isinstance(event, Opened):
                self.heatmap.alphabet = event.alphabet
            elif isinstance(event, Predicted):
                latest = event
        if latest:
            self.heatmap.show(latest)
            hint = (
                "↑↓ scroll · m maximise · a by rank"
                if self.heatmap.by_symbol and latest.cursor is None
                else reading(latest)
            )
            self.caption(f"Next character · at temperature {latest.temperature:.2f}", hint)

    def action_scroll_symbols(self, rows: int) -> None:
        self.heatmap.scroll_symbols(rows)
