"""The Training pane: the loss chart, and the figures beside it."""

from collections.abc import Iterator
from dataclasses import replace

from rich.segment import Segment
from textual import events as input_events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.common.display import amount, clock, plural
from charrnn.engine.common.options import Options
from charrnn.engine.common.results import bits
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, ModelOpened, Overlaid, TrainingUpdated
from charrnn.tui.dialogs.settings import SettingsDialog
from charrnn.tui.panes.main_pane import MainPane
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.chart import Chart
from charrnn.tui.widgets.painted import Line, StateView, fit, spread


class Figures(StateView):
    def paint(self, width: int, height: int) -> Iterator[Line]:
        status, styles = self.state.training, self.palette
        if status is None:
            return
        for name, loss, style in (
            ("train", status.train_loss, styles.primary),
            ("held-out", status.heldout_loss, styles.accent),
        ):
            yield [
                Segment(f"━ {name:9}", style),
                Segment("–" if loss is None else f"{loss:.3f}", styles.strong),
                Segment(" nats", styles.muted),
            ]
        kept = status.train_loss if status.heldout_loss is None else status.heldout_loss
        yield [] if kept is None else [Segment(f"{bits(kept):11.2f} bits/char", styles.muted)]
        style = styles.warning if status.verdict.trend == "overfitting" else styles.good
        yield [Segment(fit(str(status.verdict), width), style)]
        speed = f"{amount(status.chars_per_second)} chars/s"
        left = f"{clock(status.seconds_left)} left" if status.seconds_left else ""
        yield spread([Segment(speed, styles.muted)], [Segment(left, styles.muted)], width, styles.text)
        done = round(status.fraction * (width - 5))
        yield [
            Segment("━" * done, styles.good),
            Segment("─" * (width - 5 - done), styles.faint),
            Segment(f"{status.fraction:5.0%}", styles.text),
        ]
        threads = f" · {plural(status.threads, 'thread')}" if status.threads else ""
        overlay = [f"━ {self.state.overlay.name}"] if self.state.overlay else []
        plan = str(self.state.model.plan).split(" · ") if self.state.model else []
        for line in [*overlay, f"step {status.steps:,}{threads}", *plan]:
            yield [Segment(fit(line, width), styles.muted)]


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
                "training": "",
                "paused": "paused · t continues",
                "finished": "t trains more · h history",
            }
            self.caption("Training · loss per character", hints[status.state])

    async def on_click(self, event: input_events.Click) -> None:
        if event.widget is self.chart:
            await self.run_action(f"app.history({self.chart.seconds_at(event.screen_x)})")

    def action_train(self) -> None:
        self.send(do.ToggleTraining(self.state.options))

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
