"""The temperature knob, and beside it a switch for each source of the odds."""

from collections.abc import Iterator

from rich.segment import Segment
from textual import events

from charrnn.tui.state import HOTTEST, TEMPERATURE_STEP, AppState
from charrnn.tui.widgets.painted import Buttons, Line, StateView

_TRACK_AT = len("temperature 0.80  safe ")
_NAMES = {"memory": "memory", "lookups": "look-ups", "recall": "recall"}


class Knob(StateView):
    @property
    def _track(self) -> int:
        return max(6, min(61, self.size.width - _TRACK_AT - len(" wild  ")))

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        if -1 <= event.x - _TRACK_AT <= self._track:
            self.capture_mouse()
            await self.on_mouse_move(event)

    async def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            wanted = (event.x - _TRACK_AT) / (self._track - 1) * HOTTEST
            await self.run_action(f"app.turn({(wanted - self.state.temperature) / TEMPERATURE_STEP})")

    def on_mouse_up(self) -> None:
        self.release_mouse()

    async def on_mouse_scroll_up(self) -> None:
        await self.run_action("app.turn(1)")

    async def on_mouse_scroll_down(self) -> None:
        await self.run_action("app.turn(-1)")

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, at = self.palette, round(self.state.temperature / HOTTEST * (self._track - 1))
        yield [
            Segment(f"temperature {self.state.temperature:.2f}", styles.strong),
            Segment("  safe ", styles.muted),
            Segment("━" * at + "●", styles.accent),
            Segment("─" * (self._track - 1 - at), styles.faint),
            Segment(" wild", styles.muted),
        ]


class Switches(Buttons):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state

    def buttons(self, width: int) -> Iterator[tuple[Line, str]]:
        styles, stream = self.palette, self._state.stream
        switches = dict(stream.switches) if stream else {}
        lines = {
            name: [
                Segment(" ●" if is_on else " ○", styles.good if is_on else styles.warning),
                Segment(f" {_NAMES[name]}", styles.text if is_on else styles.off),
            ]
            for name, is_on in switches.items()
        }
        if len(lines) == 1:  # there is room to say more
            state = Segment(" on" if switches["memory"] else " off", styles.text)
            lines["memory"] = [Segment("m", styles.heading), *lines["memory"], state]
        yield [Segment(" " * (width - sum(map(Segment.get_line_length, lines.values()))), styles.text)], ""
        for name, line in lines.items():
            yield line, f"app.switch({name!r})"
