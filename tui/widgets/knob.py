"""The temperature knob, with the stream's settings beside it."""

from collections.abc import Iterator

from rich.segment import Segment
from textual import events
from textual.message import Message

from charrnn.engine.common.settings import DEFAULT_TEMPERATURE
from charrnn.tui.widgets.painted import Line, Painted, spread

STEP, HOTTEST = 0.05, 3.0
_TRACK_AT = len("temperature 0.80  safe ")


class Knob(Painted):
    class Turned(Message):
        """The temperature has changed."""

    def __init__(self) -> None:
        super().__init__()
        self.temperature = DEFAULT_TEMPERATURE
        self.facts: tuple[str, ...] = ()  # most needed first

    def turn(self, steps: float) -> None:
        self.temperature = round(max(0, min(HOTTEST, round(self.temperature / STEP + steps) * STEP)), 2)
        self.repaint()
        self.post_message(self.Turned())

    @property
    def _track(self) -> int:
        return max(8, min(61, self.size.width // 3 - 9))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if -1 <= event.x - _TRACK_AT <= self._track:
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            self.turn(((event.x - _TRACK_AT) / (self._track - 1) * HOTTEST - self.temperature) / STEP)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_mouse_scroll_up(self) -> None:
        self.turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.turn(-1)

    def paint(self, width: int, height: int) -> Iterator[Line]:
        pens, at = self.palette, round(self.temperature / HOTTEST * (self._track - 1))
        knob = [
            Segment(f"temperature {self.temperature:.2f}", pens.strong),
            Segment("  safe ", pens.muted),
            Segment("━" * at + "●", pens.accent),
            Segment("─" * (self._track - 1 - at), pens.faint),
            Segment(" wild", pens.muted),
        ]
        facts = list(self.facts)
        while len(" · ".join(facts)) > max(0, width - Segment.get_line_length(knob) - 2):
            facts.pop()
        yield spread(knob, [Segment(" · ".join(facts), pens.muted)], width, pens.text)
