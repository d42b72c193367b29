"""How far back a model remembers. Inside shows it for the open one, and Compare for several."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol import commands as do
from charrnn.engine.values.memory import Memory, charts, finding
from charrnn.tui.widgets.painted import Line, Painted, fit
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.plot import LETTERS, Curve, plot
from charrnn.tui.widgets.view import SAVE, Inquiry
from charrnn.tui.widgets.wrapping import Wrapped


class MemoryCharts(Painted):
    """How far back one model or several remember: the charts side by side, above a legend."""

    _memories: Sequence[Memory] = ()
    _waiting = ""

    def show(self, memories: Sequence[Memory], waiting: str = "") -> None:
        """`waiting` stands in until there are `memories`."""
        self._memories, self._waiting = memories, waiting
        self.repaint()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        memories, styles = self._memories, self.palette
        if not memories:
            yield from self.placeholder(self._waiting)
            return
        letters = LETTERS if len(memories) > 1 else [""]
        names = [f"{letter}█ {each.label}" for letter, each in zip(letters, memories, strict=False)]
        size = min(width, 2 + max(map(len, names)))
        keys = [Segment(fit(name, size), styles.series[n]) for n, name in enumerate(names)]
        below = [keys[first : first + width // size] for first in range(0, len(keys), width // size)]
        if height >= 16:
            sentence = Wrapped(width - 1, finding(memories)).lines()
            below = [[], *below, *([Segment(line, styles.text)] for line in sentence)]
        shown, columns = charts(memories), []
        room = width // len(shown)
        for chart in shown:
            curves = list(map(Curve, chart.curves, styles.series, letters))[::-1]  # the first goes on top
            x_labels = dict(list(chart.x_labels.items())[1::2]) if room < 34 else chart.x_labels
            rows = height - len(below) - 2
            drawn = plot(styles, room - room // 16, rows, curves, *chart.y_range, x_labels, chart.y_label)
            title = Segment(chart.title.center(room), styles.strong)
            x_title = Segment(chart.x_title.center(room), styles.muted)
            lines = ([title], *drawn, [x_title])
            columns.append([Segment.adjust_line_length(line, room, styles.text) for line in lines])
        yield from ([segment for line in row for segment in line] for row in zip(*columns, strict=False))
        yield from below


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
