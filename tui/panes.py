"""The main screen's panes, and the way events reach them."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Container

from charrnn.engine.commands import Command
from charrnn.engine.events import Event, Opened
from charrnn.tui import keys
from charrnn.tui.corpus_pane import CorpusPane
from charrnn.tui.generator_pane import GeneratorPane
from charrnn.tui.heatmap_pane import HeatmapPane
from charrnn.tui.key_bar import KeyBar
from charrnn.tui.title_bar import TitleBar
from charrnn.tui.training_pane import TrainingPane
from charrnn.tui.units_pane import UnitsPane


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
