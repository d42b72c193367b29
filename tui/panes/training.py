"""The Training pane: the loss chart, and the figures beside it."""

from collections.abc import Iterator

from rich.segment import Segment
from textual import events as input_events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.common.display import amount, clock, plural
from charrnn.engine.common.results import bits
from charrnn.engine.protocol.events import Event, Opened, Overlaid, Trained
from charrnn.tui.widgets.chart import Chart
from charrnn.tui.widgets.painted import Line, Painted, fit, spread
from charrnn.tui.widgets.pane import Pane


class Figures(Painted):
    status: Trained | None = None
    overlay = ""
    plan = ""

    def paint(self, width: int, height: int) -> Iterator[Line]:
        status, pens = self.status, self.palette
        if status is None:
            return
        for name, loss, pen in (
            ("train", status.train_loss, pens.primary),
            ("held-out", status.heldout_loss, pens.accent),
        ):
            yield [
                Segment(f"━ {name:9}", pen),
                Segment("–" if loss is None else f"{loss:.3f}", pens.strong),
                Segment(" nats", pens.muted),
            ]
        kept = status.train_loss if status.heldout_loss is None else status.heldout_loss
        yield [] if kept is None else [Segment(f"{bits(kept):11.2f} bits/char", pens.muted)]
        pen = pens.warning if "Overfit" in status.verdict else pens.good
        yield [Segment(fit(status.verdict, width), pen)]
        speed = f"{amount(status.chars_per_second)} chars/s"
        left = f"{clock(status.seconds_left)} left" if status.seconds_left else ""
        yield spread([Segment(speed, pens.muted)], [Segment(left, pens.muted)], width, pens.text)
        done = round(status.fraction * (width - 5))
        yield [
            Segment("━" * done, pens.good),
            Segment("─" * (width - 5 - done), pens.faint),
            Segment(f"{status.fraction:5.0%}", pens.text),
        ]
        threads = f" · {plural(status.threads, 'thread')}" if status.threads else ""
        details = [f"━ {self.overlay}"] * bool(self.overlay) + [f"step {status.steps:,}{threads}"]
        for line in [*details, *self.plan.split(" · ")]:
            yield [Segment(fit(line, width), pens.muted)]


class TrainingPane(Pane):
    BINDINGS = [Binding("enter", "app.history", "History", show=False, tooltip="Open the run's history")]

    def __init__(self) -> None:
        super().__init__()
        self.chart, self.figures = Chart(), Figures()

    def compose(self) -> ComposeResult:
        self.caption("Training")
        yield self.chart
        yield self.figures

    def show(self, events: list[Event]) -> None:
        news = [event for event in events if isinstance(event, Opened | Trained | Overlaid)]
        for event in news:
            if isinstance(event, Opened):
                self.figures.plan = str(event.plan)
            elif isinstance(event, Trained):
                self.chart.status = self.figures.status = event
            else:
                self.chart.overlay, self.figures.overlay = event, event.name
        if news and (status := self.chart.status):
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
