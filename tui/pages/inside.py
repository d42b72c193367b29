"""Two closer looks inside: several units on one passage, and how the gates are used."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from charrnn.engine.common.display import unit_level
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, GatesMeasured, UnitsTraced
from charrnn.engine.values.results import Saturation
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.braille import Canvas
from charrnn.tui.widgets.painted import Line, Painted
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen
from charrnn.tui.widgets.wrapping import Wrapped, shown

_USUALLY_TOGETHER, _MOST_TOGETHER = 3, 6


class Traces(Painted):
    """Each line of the passage once for each unit, in that unit's colours."""

    traced: UnitsTraced | None = None
    first_line = 0

    def paint(self, width: int, height: int) -> Iterator[Line]:
        if self.traced is None:
            return
        styles, text, units = self.palette, self.traced.text, self.traced.activations
        label = max(len(str(unit)) for unit, _ in units) + 1
        wrapped = Wrapped(width - label - 1, text)
        spans = [
            span
            for span in map(wrapped.span, range(len(wrapped.starts)))
            if text[span.start : span.stop].strip()
        ]
        self.first_line = max(0, min(self.first_line, len(spans) - 1))
        for span in spans[self.first_line :][:height]:
            for unit, values in units:
                cells = (Segment(shown(text[at])[0], styles.unit[unit_level(values[at])]) for at in span)
                yield [Segment(str(unit).ljust(label), styles.muted), *cells]
            yield []


class TogetherPage(Page):
    BINDINGS = [
        Binding("down", "scroll(1)", "scroll", key_display="↑↓"),
        Binding("up", "scroll(-1)", show=False),
        keys.SAVE_PICTURE,
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self._traces = Traces()
        self._pane = Pane(self._traces, id="board")

    def compose(self) -> ComposeResult:
        yield from (self._pane, self.key_bar())

    def on_mount(self) -> None:
        best = [match.unit for match in self.state.ranking.matches] if self.state.ranking else []
        units = self.state.pinned_units[-_MOST_TOGETHER:] or tuple(best[:_USUALLY_TOGETHER])
        self._pane.caption("Units together · blue is −1, red is +1", "pin units from any search with enter")
        self.send(do.TraceUnits(units))

    def show(self, news: list[Event]) -> None:
        for event in news:
            if isinstance(event, UnitsTraced):
                self._traces.traced = event
                self._traces.repaint()

    def action_scroll(self, by: int) -> None:
        self._traces.first_line += by
        self._traces.repaint()


class GatePlot(Painted):
    """A dot for each unit: further right the more often it is nearly open, and higher the more often nearly shut."""

    gates: Sequence[Saturation] = ()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles = self.palette
        if not self.gates or width < 12 or height < 6:
            return
        canvas = Canvas(width - 5, min(height - 4, width // 2), styles.text)
        for layer in self.gates:
            for x, y in zip(layer.open, layer.shut, strict=True):
                place = round(x * (2 * canvas.width - 1)), round((1 - y) * (4 * canvas.height - 1))
                canvas.dot(*place, styles.series[layer.layer % len(styles.series)])
        labels = {0: "100%", canvas.height // 2: "shut", canvas.height - 1: "  0%"}
        for row, line in enumerate(canvas.lines()):
            yield [Segment(labels.get(row, "    "), styles.muted), Segment("│", styles.faint), *line]
        yield [Segment("    └" + "─" * canvas.width, styles.faint)]
        yield [Segment("     0%" + "open".center(canvas.width - 6) + "100%", styles.muted)]
        for layer in self.gates:
            mean = f"shut {layer.mean_shut:.0%}, open {layer.mean_open:.0%}"
            yield [Segment(f"{layer.layer}: {mean}", styles.series[layer.layer % len(styles.series)])]


class GatesPage(Page):
    BINDINGS = [keys.SAVE_PICTURE]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self._plots, self._words = [GatePlot() for _ in range(3)], Specimen()
        self._panes, self._told = [Pane(plot) for plot in self._plots], Pane(self._words, id="words")

    def compose(self) -> ComposeResult:
        yield from (self._told, Horizontal(*self._panes), self.key_bar())

    def on_mount(self) -> None:
        self._told.caption("How often each gate is nearly shut (under 0.1) or nearly open (over 0.9)")
        self._words.show(
            "Each dot is one unit's gate, coloured by its layer. One at the lower right is nearly always open: a "
            "forget gate there keeps its memory for long. One along the diagonal is a switch, always either open "
            "or shut. One at the lower left stays in between."
        )
        self.send(do.MeasureGates())

    def show(self, news: list[Event]) -> None:
        for event in news:
            if isinstance(event, GatesMeasured):
                names = dict.fromkeys(each.gate for each in event.gates)
                for pane, plot, name in zip_longest(self._panes, self._plots, names):
                    plot.gates, pane.display = (
                        [each for each in event.gates if each.gate == name],
                        bool(name),
                    )
                    pane.caption(f"{name} gate")
                    plot.repaint()
