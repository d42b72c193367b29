"""The Generator pane: the text, the knob, and what there is to say about them."""

from collections.abc import Callable

from textual.app import ComposeResult

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Flowed, Marked, Opened, Predicted, Written
from charrnn.tui.widgets.knob import Knob
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.text_view import TextView

_SOURCES = {"generated": "Generator", "held-out": "Held-out text", "typed": "Your text"}
_NEARBY = 400  # characters for which the latest copy's source stays on show


class GeneratorPane(Pane):
    def __init__(self, send: Callable[[do.Command], None]) -> None:
        super().__init__()
        self.text, self.knob = TextView(send), Knob()
        self.flow: Flowed | None = None
        self._marked = Marked((), None, None)
        self._is_list = False

    def compose(self) -> ComposeResult:
        self.caption("Generator")
        yield self.text
        yield self.knob

    def show(self, events: list[Event]) -> None:
        for event in events:
            match event:
                case Opened():
                    self._is_list = event.mode == "list"
                case Written():
                    self.text.write(event)
                case Predicted():
                    self.text.put_cursor(event.cursor)
                case Marked():
                    self._marked = event
                    self.text.mark(event.marks)
                case Flowed():
                    self.flow = event
        if self.flow:
            self.text.repaint()
            self.caption(self._title(self.flow), self._hint(self.flow))
            if (facts := (f"seed {self.flow.seed}", f"{self.flow.speed} chars/s")) != self.knob.facts:
                self.knob.facts = facts
                self.knob.repaint()

    def _title(self, flow: Flowed) -> str:
        parts = [_SOURCES[flow.source], f"{flow.weights} weights"]
        parts += ["paused"] * (flow.paused and flow.source == "generated")
        parts += [f"unit {flow.unit}"] if flow.unit else ["coloured by surprise"] * self.text.by_surprise
        parts += [f"clamped {clamp}" for clamp in flow.clamps]
        share, real = self._marked.share, self._marked.heldout_share
        if share is not None:
            parts.append(f"{share:.0%} {'in the list' if self._is_list else 'copied'}")
            parts[-1] += "" if real is None else f" (real held-out text: {real:.0%})"
        return " · ".join(parts)

    def _hint(self, flow: Flowed) -> str:
        cursor, end = self.text.cursor, len(self.text.wrapped.text)
        for mark in reversed(self._marked.marks):
            if mark.start <= cursor < mark.end if cursor is not None else mark.end > end - _NEARBY:
                if mark.kind == "loop":
                    return "It is repeating itself: press + to raise the temperature"
                if mark.kind == "copied":
                    return f"underlined: copied from {mark.source}"
        if cursor is not None and flow.unit and cursor < len(self.text.activations):
            return f"unit {flow.unit} is {self.text.activations[cursor]:+.3f} after this character"
        if flow.source != "generated":
            return "←→↑↓ move · b write on from here · space back"
        if flow.paused:
            return "←→ move · b rewind · 1-9 pick · w write · " + ("* star" if self._is_list else ". step")
        return "u 100 new · p how they start · ← move · * star" if self._is_list else ""
