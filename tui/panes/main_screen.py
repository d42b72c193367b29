"""The main screen's panes, and the way events reach them."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Container

from charrnn.engine.protocol.commands import Command
from charrnn.engine.protocol.events import Event, Opened
from charrnn.tui.panes import keys
from charrnn.tui.panes.corpus import CorpusPane
from charrnn.tui.panes.generator import GeneratorPane
from charrnn.tui.panes.heatmap import HeatmapPane
from charrnn.tui.panes.title_bar import TitleBar
from charrnn.tui.panes.training import TrainingPane
from charrnn.tui.panes.units import UnitsPane
from charrnn.tui.widgets.key_bar import KeyBar


class Panes:
    def __init__(self, send: Callable[[Command], None]) -> None:
        self.title, self.corpus, self.units = TitleBar(), CorpusPane(), UnitsPane(send)
        self.training, self.heat, self.generator = TrainingPane(), HeatmapPane(send), GeneratorPane(send)
        self.key_bar = KeyBar(keys.on_bar("text"), keys.named("help", "quit"))

    def compose(self) -> ComposeResult:
        yield self.title
        yield Container(self.corpus, self.units, self.training, self.heat, self.generator, id="panes")
        yield self.key_bar

    def show(self, events: list[Event]) -> None:
        for pane in (self.title, self.corpus, self.units, self.training, self.heat, self.generator):
            pane.show(events)
        for event in events:
            if isinstance(event, Opened):
                self.key_bar.left = keys.on_bar(event.mode)
                self.key_bar.repaint()
