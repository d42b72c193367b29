"""How often each unit's gates are nearly shut, and nearly open."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from rich.segment import Segment
from textual.app import ComposeResult

from charrnn.engine.protocol import commands as do
from charrnn.engine.values.results import Saturation
from charrnn.tui.widgets.painted import Line, Painted
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.plot import Curve, plot
from charrnn.tui.widgets.view import SAVE, Inquiry

_HOW_TO_READ = (
    "Each dot is one unit's gate: further right the more often it is nearly open, and higher the more often nearly "
    "shut. A forget gate at the lower right keeps its memory for long. One on the diagonal is a switch."
)


class GatePlots(Painted):
    """A plot for each kind of gate, side by side, with a colour for each layer."""

    gates: Sequence[Saturation] = ()
    waiting = ""

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, names = self.palette, dict.fromkeys(each.gate for each in self.gates)
        if not names:
            yield from self.placeholder(self.waiting)
            return
        words, room, plots = self.paragraph(_HOW_TO_READ, styles.muted), width // len(names), []
        for name in names:
            layers = [each for each in self.gates if each.gate == name]
            dots = [
                Curve([point], style)
                for layer, style in zip(layers, cycle(styles.series))
                for point in zip(layer.open, layer.shut, strict=True)
            ]
            x_labels = {0.0: "0%", 0.5: " open ", 1.0: "100%"}
            drawn = plot(styles, room - 1, height - len(words) - 1, dots, 0, 1, x_labels, "{:.0%}".format)
            lines = ([Segment(f"shut  {name} gate", styles.strong)], *drawn)
            plots.append([Segment.adjust_line_length(line, room, styles.text) for line in lines])
        yield from ([segment for line in row for segment in line] for row in zip(*plots, strict=False))
        yield from words


class GatesView(Inquiry):
    TITLE = "Gates"
    BINDINGS = [SAVE]

    def compose(self) -> ComposeResult:
        self._plots = GatePlots()
        yield Pane(self._plots, title="How often each gate is shut (under 0.1) or open (over 0.9)")

    def question(self) -> do.Question:
        self.say("Measuring…")
        return do.MeasureGates()

    def say(self, words: str) -> None:
        self._plots.waiting = words
        self.answer(())

    def answer(self, gates: Sequence[Saturation]) -> None:
        self._plots.gates = gates
        self._plots.repaint()
