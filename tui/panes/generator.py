"""The Generator pane: the text, the knob, and the keys that steer them."""

import re

from textual.app import ComposeResult

from charrnn.engine.common.display import plural
from charrnn.engine.common.modes import whole_lines
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, StreamChanged, TextWritten
from charrnn.tui.dialogs.prompts import Ask, Edit
from charrnn.tui.dialogs.save import Saved, ask_and_save
from charrnn.tui.panes.main_pane import MainPane
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.clipboard import copy_text
from charrnn.tui.widgets.knob import Knob
from charrnn.tui.widgets.text_view import TextView

_SOURCES = {
    "generated": "Generator",
    "held-out": "Held-out text",
    "typed": "Your text",
    "passage": "Where the unit acts",
}
_NEARBY = 400  # characters for which the latest copy's source stays on show


class GeneratorPane(MainPane):
    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.text, self.knob = TextView(state, send), Knob(state)

    def compose(self) -> ComposeResult:
        self.caption("Generator")
        yield self.text
        yield self.knob

    def show(self, news: list[Event]) -> None:
        if starts := [event.start for event in news if isinstance(event, TextWritten)]:
            self.text.text_changed(min(starts))
        if any_of(news, StreamChanged):
            self.knob.repaint()
        if stream := self.state.stream:
            self.text.repaint()
            self.caption(self._title(stream), self._hint(stream))

    def action_turn(self, steps: int) -> None:
        self.knob.turn(steps)

    def action_pause(self) -> None:
        self.send(do.TogglePause())

    def action_restart(self) -> None:
        self.send(do.Restart())

    def action_speed(self, by: int) -> None:
        self.send(do.ChangeSpeed(by))

    def action_seed(self) -> None:
        def given(text: str | None) -> None:
            if text and re.fullmatch(r"\s*\d{1,18}\s*", text):
                self.send(do.Restart(seed=int(text)) if self.state.cursor is None else do.Rewind(int(text)))
            elif text:
                self.notify("A seed is a whole number of up to 18 digits.", severity="error")

        stream, hint = (
            self.state.stream,
            "The same weights, prime and seed give the same text. With a cursor, it goes on from there.",
        )
        self.app.push_screen(Ask("Seed", hint, str(stream.seed) if stream else ""), given)

    def action_prime(self) -> None:
        state = self.state

        def edited(prime: str | None) -> None:
            if prime is not None and prime != state.notes.prime:
                self.send(do.Restart(prime))

        box = Edit(state, self.send, "Prime", state.rules.prime_hint, state.notes.prime)
        self.app.push_screen(box, edited)

    def action_own_text(self) -> None:
        def typed(text: str | None) -> None:
            if text:
                self.state.own_text = text
                self.text.focus()
                self.send(do.ShowOwnText(text))

        hint = "Type or paste a text, to see what the network expects at each character."
        self.app.push_screen(Edit(self.state, self.send, "Your text", hint, self.state.own_text), typed)

    def action_heldout(self) -> None:
        self.text.focus()
        self.send(do.ToggleHeldout())

    def action_cursor(self, by: int) -> None:
        self.text.focus()
        self.send(do.MoveCursor(by))

    def action_rewind(self) -> None:
        self.send(do.Rewind())

    def action_step(self) -> None:
        self.send(do.Step())

    def action_surprise(self) -> None:
        self.state.by_surprise = not self.state.by_surprise
        self.show([])
        self.send(do.WatchUnit(None))

    def action_star(self) -> None:
        self.send(do.Star())

    def action_copy(self) -> None:
        items = self.state.chosen_items()
        text = "\n".join(items) or whole_lines(self.state.text)
        copy_text(self.app, text, plural(len(items), "item") if items else plural(len(text), "character"))

    def action_save(self, what: Saved = "anything") -> None:
        ask_and_save(self.app, self.state, self.send, what)

    def _title(self, stream: StreamChanged) -> str:
        parts = [_SOURCES[stream.source], f"{stream.weights} weights"]
        if stream.paused and stream.source == "generated":
            parts.append("paused")
        if stream.unit:
            parts.append(f"unit {stream.unit}")
        elif self.state.by_surprise:
            parts.append("coloured by surprise")
        parts += [f"clamped {clamp}" for clamp in stream.clamps]
        if (share := self.state.marked.share) is not None and stream.source in ("generated", "typed"):
            parts.append(f"{share:.0%} {self.state.rules.unoriginal}")
        return " · ".join(parts)

    def _hint(self, stream: StreamChanged) -> str:
        state, cursor = self.state, self.state.cursor
        for mark in () if stream.unit else reversed(state.marked.marks):
            is_near = (
                mark.end > len(state.text) - _NEARBY if cursor is None else mark.start <= cursor < mark.end
            )
            if is_near and mark.kind == "loop":
                return "It is repeating itself: press + to raise the temperature"
            if is_near and mark.kind == "copied":
                return f"underlined: copied from {mark.source}"
        if cursor is not None and stream.unit and cursor < len(state.activations):
            return f"unit {stream.unit} is {state.activations[cursor]:+.3f} after this character"
        if stream.source != "generated":
            return "←→↑↓ move · enter write on from here · space back"
        return state.rules.paused_hint if stream.paused else state.rules.streaming_hint
