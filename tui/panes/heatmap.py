"""The border around the heatmap, which names its temperature and reads out the cursor."""

from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Predicted
from charrnn.tui.panes.main_pane import MainPane
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.heatmap import Heatmap, reading


class HeatmapPane(MainPane):
    BINDINGS = [
        Binding("up", "scroll_symbols(-3)", "Scroll up", tooltip="Scroll the alphabet view up"),
        Binding("down", "scroll_symbols(3)", "Scroll down", tooltip="Scroll the alphabet view down"),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.heatmap = Heatmap(state, send)

    def compose(self) -> ComposeResult:
        self.caption("Next character")
        yield self.heatmap

    def show(self, news: list[Event]) -> None:
        if any_of(news, Predicted) and (latest := self.state.predicted):
            self.heatmap.repaint()
            hint = (
                "↑↓ scroll · m maximise · a by rank"
                if self.state.by_symbol and latest.cursor is None
                else reading(latest)
            )
            self.caption(f"Next character · at temperature {latest.temperature:.2f}", hint)

    def action_scroll_symbols(self, rows: int) -> None:
        self.heatmap.scroll_symbols(rows)

    def action_alphabet(self) -> None:
        self.heatmap.switch_view()
        self.heatmap.focus()

    def action_pick(self, rank: int) -> None:
        self.send(do.Pick(rank))
