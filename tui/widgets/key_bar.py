"""The bottom line: as many keys as fit, most useful first.

Textual's Footer cuts off the last keys, which are help and quit, and keeps every key widget that it replaces.
"""

from collections.abc import Iterable, Iterator

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType

from charrnn.tui.widgets.painted import Line, Painted, spread

_GAP = "  "


class KeyBar(Painted):
    def __init__(self, left: Iterable[BindingType], right: Iterable[BindingType]) -> None:
        """`right` is always shown."""
        super().__init__()
        self.left, self._right = _shown(left), _shown(right)
        self._drawn: list[tuple[range, Binding]] = []

    def paint(self, width: int, height: int) -> Iterator[Line]:
        self._drawn = []
        end = width - sum(map(self._width, self._right))
        left = self._lay_out(self.left, -len(_GAP), end)[1:]
        yield spread(left, self._lay_out(self._right, end, width), width, self.palette.text)

    def on_click(self, event: events.Click) -> None:
        for columns, binding in self._drawn:
            if event.x - self.gutter.left in columns:
                self.app.simulate_key(binding.key.partition(",")[0])

    def _lay_out(self, bindings: list[Binding], start: int, end: int) -> Line:
        styles, line = self.palette, []
        for binding in bindings:
            if (stop := start + self._width(binding)) <= end:
                key = Segment(self.app.get_key_display(binding), styles.heading)
                line += [Segment(_GAP, styles.text), key, Segment(f" {binding.description}", styles.text)]
                self._drawn.append((range(start + len(_GAP), stop), binding))
                start = stop
        return line

    def _width(self, binding: Binding) -> int:
        return len(f"{_GAP}{self.app.get_key_display(binding)} {binding.description}")


def _shown(bindings: Iterable[BindingType]) -> list[Binding]:
    return [each for each in bindings if isinstance(each, Binding) and each.show]
