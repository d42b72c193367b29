"""A fixed piece of text, wrapped to its widget."""

from charrnn.tui.widgets.painted import Line, Painted


class Specimen(Painted):
    text = ""

    def show(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        return self.paragraph(self.text, self.palette.text)
