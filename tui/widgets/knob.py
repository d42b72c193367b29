"""The temperature knob, with the stream's settings beside it."""

from collections.abc import Iterator

from rich.segment import Segment
from textual import events
from textual.message import Message

from charrnn.tui.state import HOTTEST, TEMPERATURE_STEP
from charrnn.tui.widgets.painted import Line, StateView, spread

_TRACK_AT = len("temperature 0.80  safe ")


class Knob(StateView):
    class Turned(Message):
        """The temperature has changed."""

    def turn(self, steps: float) -> None:
        self.state.turn_knob(steps)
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
            self.turn(
                ((event.x - _TRACK_AT) / (self._track - 1) * HOTTEST - self.state.temperature)
                / TEMPERATURE_STEP
            )

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_mouse_scroll_up(self) -> None:
        self.turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.turn(-1)

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, at = self.palette, round(self.state.temperature / HOTTEST * (self._track - 1))
        knob = [
            Segment(f"temperature {self.state.temperature:.2f}", styles.strong),
            Segment("  safe ", styles.muted),
            Segment("━" * at + "●", styles.accent),
            Segment("─" * (self._track - 1 - at), styles.faint),
            Segment(" wild", styles.muted),
        ]
        stream = self.state.stream
        facts = [f"seed {stream.seed}", f"{stream.speed} chars/s"] if stream else []
        while len(" · ".join(facts)) > max(0, width - Segment.get_line_length(knob) - 2):
            facts.pop()
        yield spread(knob, [Segment(" · ".join(facts), styles.muted)], width, styles.text)
