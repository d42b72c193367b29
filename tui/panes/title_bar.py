"""The top line: which model this is, and what its run is doing."""

from collections.abc import Iterator

from rich.segment import Segment

from charrnn.engine.common.display import amount, clock, one_line
from charrnn.engine.protocol.events import Event, ModelOpened, TrainingUpdated
from charrnn.tui.state import any_of
from charrnn.tui.widgets.painted import Line, StateView, spread


class TitleBar(StateView):
    def show(self, news: list[Event]) -> None:
        if any_of(news, ModelOpened, TrainingUpdated):
            self.repaint()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, left = self.palette, [Segment(" charrnn ", self.palette.heading)]
        run, doing = self.state.training, ""
        if run:
            total = f" of {clock(run.seconds + run.seconds_left)}" if run.seconds_left else ""
            doing = f"{run.state}{' elsewhere' * run.elsewhere} {clock(run.seconds)}{total}"
        if opened := self.state.model:
            left.append(Segment(f" {one_line(opened.name)}", styles.strong))
            for fact in filter(
                None,
                (
                    opened.parent and f"from {opened.parent}",
                    opened.shape,
                    f"{amount(opened.shape.weights)} weights",
                ),
            ):
                if Segment.get_line_length(left) + len(f" · {fact}  {doing} ") <= width:
                    left.append(Segment(f" · {one_line(str(fact))}", styles.muted))
        state = Segment(f" {doing} ", styles.good if run and run.state == "training" else styles.text)
        yield spread(left, [state], width, styles.text)
