"""Watch it learn again: move along the loss curve, and read what the network wrote at each point."""

from textual import events as input_events
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Overlaid, TrainingUpdated
from charrnn.tui.dialogs.prompts import Choose
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.chart import Chart
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen


class HistoryPage(Page):
    BINDINGS = [
        Binding("left", "move(-1)", "earlier"),
        Binding("right", "move(1)", "later"),
        Binding("o", "overlay", "overlay a run"),
        keys.SAVE_PICTURE,
    ]

    def __init__(self, state: AppState, send: Send, seconds: float) -> None:
        super().__init__(state, send)
        self.chart, self.specimen = Chart(state), Specimen()
        self._above, self._below = Pane(self.chart, id="curve"), Pane(self.specimen, id="moment")
        self._at = self._nearest(seconds)

    def compose(self) -> ComposeResult:
        yield from (self._above, self._below, self.key_bar())

    def on_mount(self) -> None:
        self.action_move(0)

    def show(self, news: list[Event]) -> None:
        if any_of(news, TrainingUpdated, Overlaid):
            self.action_move(0)

    def action_move(self, by: int) -> None:
        status, overlay = self.state.training, self.state.overlay
        if status is None or not status.moments:
            return
        self._at = max(0, min(len(status.moments) - 1, self._at + by))
        moment = status.moments[self._at]
        self.chart.marker = moment.seconds
        losses = {point.step: point.loss for point in status.heldout_curve}
        loss = f" · held-out {losses[moment.step]:.3f} nats" if moment.step in losses else ""
        against = f"grey: {overlay.name} · " if overlay else ""
        self._above.caption(
            "History · train and held-out loss, in nats, on a log scale", against + str(status.verdict)
        )
        self._below.caption(
            f"After {moment.seconds:.1f} s · step {moment.step:,}{loss}",
            f"{self._at + 1} of {len(status.moments)}, all from the same start and seed",
        )
        self.chart.repaint()
        self.specimen.show(moment.text)

    def action_overlay(self) -> None:
        model = self.state.model
        runs = [
            run.name
            for run in self.state.listed.runs
            if model and run.corpus == model.corpus and run.name != model.name
        ]

        def chosen(index: int | None) -> None:
            if index is not None:
                self.send(do.Overlay(runs[index - 1] if index else None))

        hint = "Losses can be compared only between runs on the same corpus, so only those are listed."
        self.app.push_screen(Choose("Overlay an earlier run", ["none", *runs], hint), chosen)

    def on_click(self, event: input_events.Click) -> None:
        if event.widget is self.chart:
            self._at = self._nearest(self.chart.seconds_at(event.screen_x))
            self.action_move(0)

    def _nearest(self, seconds: float) -> int:
        moments = self.state.training.moments if self.state.training else ()
        return min(range(len(moments)), key=lambda n: abs(moments[n].seconds - seconds), default=0)
