"""The top line: which model this is, and what its run is doing."""

from collections.abc import Iterator

from rich.segment import Segment

from charrnn.engine.common.display import amount, clock, one_line
from charrnn.engine.protocol.events import Event, Opened, Trained
from charrnn.tui.widgets.painted import Line, Painted, spread


class TitleBar(Painted):
    opened: Opened | None = None
    _state = ""

    def show(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Opened):
                self.opened = event
                self.repaint()
            elif isinstance(event, Trained):
                total = f" of {clock(event.seconds + event.seconds_left)}" if event.seconds_left else ""
                self._state = f"{event.state} {clock(event.seconds)}{total}"
                self.repaint()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        pens, left = self.palette, [Segment(" charrnn ", self.palette.heading)]
        if opened := self.opened:
            left.append(Segment(f" {one_line(opened.name)}", pens.strong))
            for fact in (opened.shape, f"{amount(opened.shape.weights)} weights", opened.plan.device):
                if Segment.get_line_length(left) + len(f" · {fact}  {self._state} ") <= width:
                    left.append(Segment(f" · {fact}", pens.muted))
        state = Segment(f" {self._state} ", pens.good if self._state.startswith("training") else pens.text)
        yield spread(left, [state], width, pens.text)
