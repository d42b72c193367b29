"""How far back a model remembers. Inside shows it for the open one, and Compare for several."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol import commands as do
from charrnn.engine.values.memory import Memory
from charrnn.tui.widgets.memory_charts import MemoryCharts
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.view import SAVE, Inquiry


class MemoryView(Inquiry):
    TITLE = "How far it remembers"
    SAVES = ("memory", "picture")
    BINDINGS = [Binding("r", "again", "again", tooltip="Measure again, with the latest weights"), SAVE]
    _memories: tuple[Memory, ...] = ()

    @property
    def models(self) -> tuple[str, ...]:
        """Their files; none for the open one."""
        return ()

    def compose(self) -> ComposeResult:
        self._charts = MemoryCharts()
        yield Pane(self._charts, title="Measured on held-out text")

    def question(self) -> do.Question:
        self.say("Measuring…")
        return do.MeasureMemory(self.models)

    def say(self, words: str) -> None:
        self._memories = ()
        self._charts.show((), words)

    def answer(self, memories: tuple[Memory, ...]) -> None:
        self._memories = memories
        self._charts.show(memories)

    def with_contents(self, export: do.Export) -> do.Export:
        return replace(export, memories=self._memories)

    def action_again(self) -> None:
        self.ask()
