"""Watch it learn again: what the network wrote at each point of its loss curve."""

from collections.abc import Iterator

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol.events import Event, TrainingUpdated
from charrnn.engine.values.history import Moment
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.chart import run_chart
from charrnn.tui.widgets.painted import Line, StateView
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.view import View


def _moments(state: AppState) -> list[Moment]:
    return state.training.record.moments if state.training else []


class MarkedChart(StateView):
    marker: float | None = None  # seconds

    def paint(self, width: int, height: int) -> Iterator[Line]:
        return run_chart(self.state.training, self.palette, width, height, self.marker)


class Moments(StateView):
    """The chosen one, and then as many later ones as fit."""

    at = 0

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, status, moments = self.palette, self.state.training, _moments(self.state)
        if status is None or not moments:
            yield from self.placeholder("A model that was shared does not keep what it wrote as it learned.")
            return
        losses = {point.step: point.loss for point in status.record.shown_curve}
        for number, moment in enumerate(moments[self.at :][:height]):
            loss = f" · held-out {losses[moment.step]:.3f}" if moment.step in losses else ""
            heading = f"After {moment.seconds:.1f} s · step {moment.step:,}{loss}"
            yield [Segment(heading, styles.primary if number else styles.heading)]
            text = moment.text.replace("\n", " · " if self.state.is_list else "↵")
            yield from self.paragraph(text, styles.muted if number else styles.text)


class ReplayView(View):
    TITLE = "Replay"
    SAVES = ("losses", "picture")
    BINDINGS = [
        Binding("left,up", "move(-1)", "earlier", tooltip="Read what it wrote earlier in the run"),
        Binding("right,down", "move(1)", "later", tooltip="Read what it wrote later in the run"),
        Binding("s", "screen.save", "save"),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self._chart, self._moments = MarkedChart(state), Moments(state)
        self._above, self._below = Pane(self._chart), Pane(self._moments)

    def compose(self) -> ComposeResult:
        yield from (self._above, self._below)

    def enter(self) -> None:
        self.action_move(0)

    def show(self, news: list[Event]) -> None:
        if self.in_sight and any_of(news, TrainingUpdated):
            self.action_move(0)

    def action_move(self, by: int) -> None:
        moments = _moments(self.state)
        at = self._moments.at = max(0, min(len(moments) - 1, self._moments.at + by))
        self._chart.marker = moments[at].seconds if moments else None
        self._chart.repaint()
        self._moments.repaint()
        self._above.caption("Loss as it learned", "orange: held-out text")
        self._below.caption(
            "What it wrote then", f"{at + 1} of {len(moments)}, all from the same seed" if moments else ""
        )
