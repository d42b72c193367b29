"""The Training pane: the loss chart, and the figures beside it."""

from collections.abc import Iterator
from dataclasses import replace

from rich.segment import Segment
from textual import events as input_events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.common.display import amount, clock, one_line
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, ModelOpened, Overlaid, TrainingUpdated
from charrnn.engine.values.options import Options
from charrnn.tui.dialogs.settings import SettingsDialog
from charrnn.tui.panes.main_pane import MainPane
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.chart import Chart
from charrnn.tui.widgets.painted import Line, StateView, fit, spread
from charrnn.tui.widgets.wrapping import Wrapped

_LEVELS = {"counting": "Counting uses no network.", "starter": "It began at starter."}


class Figures(StateView):
    def paint(self, width: int, height: int) -> Iterator[Line]:
        status, styles = self.state.training, self.palette
        if status is None:
            return
        overlay = self.state.overlay
        rows = [
            ("train", status.train_loss, styles.primary),
            ("held-out", status.heldout_loss, styles.accent),
        ]
        if overlay.own:
            losses = [*(run.heldout_loss for run in overlay.runs), status.heldout_loss]
            rows = list(
                zip((run.label for run in (*overlay.runs, overlay.own)), losses, styles.series, strict=False)
            )
        for name, loss, style in rows:
            figure = Segment("–" if loss is None else f" {loss:.3f}", styles.strong)
            yield spread([Segment(f"━ {one_line(name)}", style)], [figure], width, styles.text)
        level = ("starter", status.parent_loss) if status.parent_loss else ("counting", status.counting_loss)
        if level[1] and not overlay.own:
            yield spread(
                [Segment(f"┄ {level[0]}", styles.muted)],
                [Segment(f"{level[1]:.3f}", styles.muted)],
                width,
                styles.text,
            )
        style = styles.warning if status.verdict.trend == "overfitting" else styles.good
        is_unknown = status.state == "finished" and status.verdict.trend == "early"
        yield [Segment(fit("Finished." if is_unknown else str(status.verdict), width), style)]
        if status.state != "finished":
            left = f" {clock(status.seconds_left)} left" if status.seconds_left else ""
            done = round(status.fraction * (width - len(left)))
            yield [
                Segment("━" * done, styles.good),
                Segment("─" * (width - len(left) - done), styles.faint),
                Segment(left, styles.text),
            ]
            yield [Segment(f"{amount(status.chars_per_second)} characters/s", styles.muted)]
        if height >= 8 and not overlay.own:
            explained = "Held-out text is never trained on." + (f" {_LEVELS[level[0]]}" if height > 8 else "")
            yield from (
                [Segment(line, styles.muted)] for line in Wrapped(width, status.outcome or explained).lines()
            )


class TrainingPane(MainPane):
    BINDINGS = [Binding("enter", "app.history", "History", tooltip="Open the run's history")]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.chart, self.figures = Chart(state), Figures(state)

    def compose(self) -> ComposeResult:
        self.caption("Training")
        yield self.chart
        yield self.figures

    def show(self, news: list[Event]) -> None:
        if any_of(news, ModelOpened, TrainingUpdated, Overlaid) and (status := self.state.training):
            self.figures.display = True
            self.chart.repaint()
            self.figures.repaint()
            hints = {
                "training": "S starts again from nothing"
                if self.state.model and self.state.model.parent
                else "",
                "paused": "paused · t continues",
                "finished": "t trains more · h history",
            }
            self.caption(
                "Training · loss: its surprise at each character",
                "following, read-only" if status.elsewhere else hints[status.state],
            )

    async def on_click(self, event: input_events.Click) -> None:
        if event.widget is self.chart:
            await self.run_action(f"app.history({self.chart.seconds_at(event.screen_x)})")

    def action_train(self) -> None:
        self.send(do.ToggleTraining(self.state.options))

    def action_scratch(self) -> None:
        if request := self.state.retraining():
            self.send(replace(request, options=replace(request.options, scratch=True), parent=None))

    def action_settings(self) -> None:
        state, request = self.state, self.state.retraining()

        def retrain(options: Options | None) -> None:
            if options is None:
                return
            state.options = options
            if request:
                self.send(replace(request, options=options))
            else:
                self.notify(
                    "An export does not say where its corpus is. Press o to open one with these settings."
                )

        self.app.push_screen(
            SettingsDialog(request.options if request else state.options, state.model), retrain
        )
