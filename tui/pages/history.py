"""Watch it learn again: read what the network wrote at each point of its loss curve, or compare several runs."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rich.segment import Segment
from textual import events as input_events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.common.display import one_line
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Overlaid, TrainingUpdated
from charrnn.engine.values.options import Variation
from charrnn.engine.values.results import comparison_table
from charrnn.tui.dialogs.prompts import Ask, ChooseSeveral
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.chart import Chart
from charrnn.tui.widgets.painted import Line, StateView
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen
from charrnn.tui.widgets.wrapping import Wrapped

_USUAL_TIME = "15s"  # for each run of a comparison


class ComparisonTable(StateView):
    """The legend, a row of figures for each run, and a line or two that each wrote."""

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, overlay, status = self.palette, self.state.overlay, self.state.training
        if overlay.own is None or status is None:
            return
        sample = status.moments[-1].text if status.moments else ""
        own = replace(
            overlay.own,
            heldout_loss=status.heldout_loss,
            steps=status.steps,
            seconds=status.seconds,
            sample=sample,
        )
        runs = (*overlay.runs, own)
        heading, *rows = comparison_table(runs)
        yield [Segment(f"  {heading}", styles.muted)]
        yield from (
            [Segment(f"━ {one_line(row)}", style)] for row, style in zip(rows, styles.series, strict=False)
        )
        each = max(1, (height - 1 - len(runs)) // len(runs))
        for run, style in zip(runs, styles.series, strict=False):
            lines = Wrapped(width - 3, " ".join(run.sample.split())).lines()[:each]
            yield from ([Segment("▍ ", style), Segment(line, styles.text)] for line in lines)


class HistoryPage(Page):
    BINDINGS = [
        Binding("left", "move(-1)", "earlier"),
        Binding("right", "move(1)", "later"),
        Binding("c", "compare", "compare"),
        Binding("o", "overlay", "overlay runs"),
        Binding("s", keys.routed("generator.save('figure')"), "save figure"),
    ]

    def __init__(self, state: AppState, send: Send, seconds: float) -> None:
        super().__init__(state, send)
        self.chart, self.specimen = Chart(state), Specimen()
        self._above, self._below = Pane(self.chart, id="curve"), Pane(self.specimen, id="moment")
        self._compared = Pane(ComparisonTable(state), id="compared")
        self._at = self._nearest(seconds)

    def compose(self) -> ComposeResult:
        yield from (self._above, self._below, self._compared, self.key_bar())

    def on_mount(self) -> None:
        self.action_move(0)

    def show(self, news: list[Event]) -> None:
        if any_of(news, TrainingUpdated, Overlaid):
            self.action_move(0)

    def action_move(self, by: int) -> None:
        status, is_comparing = self.state.training, self.state.overlay.own is not None
        if status is None or not status.moments:
            return
        self._below.display, self._compared.display = not is_comparing, is_comparing
        self._compared.caption(
            "The runs, and what each writes", "training…" if status.state == "training" else ""
        )
        self._compared.query_one(ComparisonTable).repaint()
        self._at = max(0, min(len(status.moments) - 1, self._at + by))
        moment = status.moments[self._at]
        self.chart.marker = None if is_comparing else moment.seconds
        losses = {point.step: point.loss for point in status.heldout_curve}
        loss = f" · held-out {losses[moment.step]:.3f}" if moment.step in losses else ""
        curves = "held-out loss" if is_comparing else "loss: train in blue, held-out in orange"
        self._above.caption(
            f"History · {curves}", "" if is_comparing else status.outcome or str(status.verdict)
        )
        self._below.caption(
            f"After {moment.seconds:.1f} s · step {moment.step:,}{loss}",
            f"{self._at + 1} of {len(status.moments)}, all from the same start and seed",
        )
        self.chart.repaint()
        self.specimen.show(moment.text)

    def action_overlay(self) -> None:
        model, shown = self.state.model, {Path(run.model).stem for run in self.state.overlay.runs}
        names = [
            run.name
            for run in self.state.listed.runs
            if model and run.split == model.split and run.name != model.name
        ]
        if not names:
            return self.notify("No other run has the same held-out text. Press c to train some.")
        hint = "Losses compare only between runs with the same held-out text, so only those are listed."
        choose = ChooseSeveral("Overlay saved runs", {name: name in shown for name in names}, hint)
        self.app.push_screen(
            choose, lambda ticked: None if ticked is None else self.send(do.Overlay(tuple(ticked)))
        )

    def action_compare(self) -> None:
        if (request := self.state.retraining()) is None:
            return self.notify("This model does not say where its corpus is. Open a corpus first.")

        def given(text: str | None) -> None:
            if text:
                variation, options = Variation.parse(text), request.options
                time = options.time or (
                    None if options.steps or variation.name in ("time", "steps") else _USUAL_TIME
                )
                self.send(do.Compare(replace(request, options=replace(options, time=time)), variation))

        hint = (
            "One setting and its values, such as hidden=32,128 or ngrams=0,6. The runs differ in that alone, "
            f"and each trains for {request.options.time or _USUAL_TIME}, or as the settings say."
        )
        self.app.push_screen(Ask("Compare", hint, "cell=lstm,gru,rnn"), given)

    def on_click(self, event: input_events.Click) -> None:
        if event.widget is self.chart:
            self._at = self._nearest(self.chart.seconds_at(event.screen_x))
            self.action_move(0)

    def _nearest(self, seconds: float) -> int:
        moments = self.state.training.moments if self.state.training else ()
        return min(range(len(moments)), key=lambda n: abs(moments[n].seconds - seconds), default=0)
