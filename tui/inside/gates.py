"""How often each unit's gates are nearly shut, and nearly open."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Answer, GatesMeasured
from charrnn.engine.values.results import Saturation
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.painted import Line, Painted
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.plot import Canvas
from charrnn.tui.widgets.specimen import Specimen
from charrnn.tui.widgets.view import Inquiry

_HOW_TO_READ = (
    "Each dot is one unit's gate, coloured by its layer. One at the lower right is nearly always open: a "
    "forget gate there keeps its memory for long. One along the diagonal is a switch, always either open "
    "or shut. One at the lower left stays in between."
)


class GatePlot(Painted):
    """A dot for each unit: further right the more often it is nearly open, and higher the more often nearly shut."""

    gates: Sequence[Saturation] = ()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles = self.palette
        if not self.gates or width < 12 or height < 6:
            return
        canvas = Canvas(width - 5, min(height - 2 - len(self.gates), width * 2 // 3), styles.text)
        for layer in self.gates:
            for x, y in zip(layer.open, layer.shut, strict=True):
                place = round(x * (2 * canvas.width - 1)), round((1 - y) * (2 * canvas.height - 1))
                canvas.dot(*place, styles.series[layer.layer % len(styles.series)])
        labels = {0: "100%", canvas.height // 2: "shut", canvas.height - 1: "  0%"}
        for row, line in enumerate(canvas.lines()):
            yield [Segment(labels.get(row, "    "), styles.muted), Segment("│", styles.faint), *line]
        yield [Segment("    └" + "─" * canvas.width, styles.faint)]
        yield [Segment("     0%" + "open".center(canvas.width - 6) + "100%", styles.muted)]
        for layer in self.gates:
            mean = f"shut {layer.mean_shut:.0%}, open {layer.mean_open:.0%}"
            yield [
                Segment(
                    f"layer {layer.layer}: {mean}" if len(self.gates) > 1 else mean,
                    styles.series[layer.layer % len(styles.series)],
                )
            ]


class GatesView(Inquiry):
    TITLE = "Gates"
    SAVES = ("picture", "states")
    BINDINGS = [Binding("s", "screen.save", "save")]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self._plots, self._words = [GatePlot() for _ in range(3)], Specimen()
        self._panes = [Pane(plot) for plot in self._plots]

    def compose(self) -> ComposeResult:
        told = Pane(self._words, id="how-to-read")
        told.caption("How often each gate is nearly shut (under 0.1) or nearly open (over 0.9)")
        yield from (told, Horizontal(*self._panes))

    def question(self) -> do.Question:
        self.say("Measuring…")
        return do.MeasureGates()

    def say(self, words: str) -> None:
        self._words.show(words)
        for pane in self._panes:
            pane.display = False

    def answer(self, event: Answer) -> None:
        if isinstance(event, GatesMeasured):
            self._words.show(_HOW_TO_READ)
            names = dict.fromkeys(each.gate for each in event.gates)
            for pane, plot, name in zip_longest(self._panes, self._plots, names):
                plot.gates = [each for each in event.gates if each.gate == name]
                plot.repaint()
                pane.display = bool(name)
                pane.caption(f"{name} gate")
