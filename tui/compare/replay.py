"""Watch it learn again: what the network wrote at each point of its loss curve."""

from collections.abc import Iterator

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol.events import Event, TrainingUpdated
from charrnn.tui.state import any_of
from charrnn.tui.widgets.chart import run_chart
from charrnn.tui.widgets.painted import Line, StateView
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.view import SAVE, View


class Replay(StateView):
    """The chart, and under it the chosen moment and as many later ones as fit."""

    at = 0

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, status = self.palette, self.state.training
        if status is None or not (moments := status.record.moments):
            yield from self.placeholder("A model that was shared does not keep what it wrote as it learned.")
            return
        self.at = max(0, min(len(moments) - 1, self.at))
        yield from run_chart(status, styles, width, height * 2 // 5, moments[self.at].seconds)
        losses = {point.step: f" · held-out {point.loss:.3f}" for point in status.record.shown_curve}
        for number, moment in enumerate(moments[self.at :][:height]):
            heading = f"After {moment.seconds:.1f} s · step {moment.step:,}{losses.get(moment.step, '')}"
            yield [Segment(heading, styles.primary if number else styles.heading)]
            text = moment.text.replace("\n", " · " if self.state.is_list else "↵")
            yield from self.paragraph(text, styles.muted if number else styles.text)


class ReplayView(View):
    TITLE = "Replay"
    SAVES = ("losses", "picture")
    BINDINGS = [
        Binding("left,up", "move(-1)", "earlier", tooltip="Read what it wrote earlier in the run"),
        Binding("right,down", "move(1)", "later", tooltip="Read what it wrote later in the run"),
        SAVE,
    ]

    def compose(self) -> ComposeResult:
        self._replay = Replay(self.state)
        yield Pane(self._replay, title="Its loss, and what it wrote then, always from the same seed")

    def show(self, news: list[Event]) -> None:
        if any_of(news, TrainingUpdated):
            self._replay.repaint()

    def action_move(self, by: int) -> None:
        self._replay.at += by
        self._replay.repaint()
