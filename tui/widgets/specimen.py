"""A fixed piece of text, wrapped to its widget."""

from collections.abc import Iterator

from rich.segment import Segment

from charrnn.tui.widgets.painted import Line, Painted
from charrnn.tui.widgets.wrapping import Wrapped


class Specimen(Painted):
    text = ""

    def show(self, text: str) -> None:
        self.text = text
        self.repaint()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        return ([Segment(line, self.palette.text)] for line in Wrapped(width - 1, self.text).lines())
