"""The main screen: it lays the panes out, and passes news and keys to them."""

from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, ModelOpened
from charrnn.tui.dialogs.prompts import Choices
from charrnn.tui.panes import keys
from charrnn.tui.panes.corpus import CorpusPane
from charrnn.tui.panes.generator import GeneratorPane
from charrnn.tui.panes.heatmap import HeatmapPane
from charrnn.tui.panes.main_pane import MainPane
from charrnn.tui.panes.title_bar import TitleBar
from charrnn.tui.panes.training import TrainingPane
from charrnn.tui.panes.units import UnitsPane
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.key_bar import KeyBar


class MainScreen(Screen[None]):
    BINDINGS = [*keys.MAIN, *keys.PICKS]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__()
        self._state, self._send = state, send
        self.panes: dict[str, MainPane] = {
            "corpus": CorpusPane(state, send),
            "units": UnitsPane(state, send),
            "training": TrainingPane(state, send),
            "heatmap": HeatmapPane(state, send),
            "generator": GeneratorPane(state, send),
        }
        self._title_bar = TitleBar(state)
        self._key_bar = KeyBar(keys.on_bar(state.rules), keys.named("help", "quit"))

    def compose(self) -> ComposeResult:
        yield self._title_bar
        yield Container(*self.panes.values(), id="panes")
        yield self._key_bar

    def show(self, news: list[Event]) -> None:
        self._title_bar.show(news)
        for pane in self.panes.values():
            pane.show(news)
        if any_of(news, ModelOpened):
            self._key_bar.left = keys.on_bar(self._state.rules)
            self._key_bar.repaint()

    def action_inside(self) -> None:
        """The Units pane takes the Corpus pane's place, or gives it back."""
        units, corpus = self.panes["units"], self.panes["corpus"]
        self.minimize()
        units.display, corpus.display = not units.display, units.display
        (units if units.display else corpus).query_one(Choices).focus()
        if not units.display:
            self._send(do.WatchUnit(None))

    def action_maximise(self) -> None:
        if self.maximized:
            self.minimize()
        elif panes := self.query("Pane:focus-within"):
            self.maximize(panes.first(), container=False)

    def action_leave(self) -> None:
        self._send(do.CancelLoading())
        self._send(do.DropCursor())
