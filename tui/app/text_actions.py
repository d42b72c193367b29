"""The actions that steer the stream and look inside the network."""

import re
from collections.abc import Callable

from charrnn.engine.common.display import plural
from charrnn.engine.common.settings import DEFAULT_SPEED
from charrnn.engine.protocol import commands as do
from charrnn.tui.app.base import Base
from charrnn.tui.dialogs.prompts import Ask, Choose, Edit
from charrnn.tui.pages.page import Page

_KEPT_SHOWN = 62
_SPEEDS = (2, 5, 15, 30, DEFAULT_SPEED, 120, 300, 1000, 5000)


class TextActions(Base):
    _typed = ""

    def action_turn(self, steps: int) -> None:
        self.panes.generator.knob.turn(steps)

    def on_knob_turned(self) -> None:
        self.send(do.SetTemperature(self.panes.generator.knob.temperature))
        if isinstance(self.screen, Page):
            self.screen.temperature_changed()

    def action_pause(self) -> None:
        self.send(do.TogglePause())

    def action_restart(self) -> None:
        self.send(do.Restart())

    def action_speed(self, by: int) -> None:
        if flow := self.panes.generator.flow:
            self.send(do.SetSpeed(_SPEEDS[max(0, min(len(_SPEEDS) - 1, _SPEEDS.index(flow.speed) + by))]))

    def action_seed(self) -> None:
        def given(text: str | None) -> None:
            if text and re.fullmatch(r"\s*\d{1,18}\s*", text):
                self.send(do.Restart(seed=int(text)))
            elif text:
                self.notify("A seed is a whole number of up to 18 digits.", severity="error")

        flow, hint = self.panes.generator.flow, "The same weights, prime and seed give the same text."
        self.push_screen(Ask("Seed", hint, str(flow.seed) if flow else ""), given)

    def action_prime(self, text: str | None = None) -> None:
        def changed(prime: str) -> do.Command | None:
            return do.Restart(prime) if prime != self.kept.prime else None

        hint = "How every item starts." if self.is_list else "The text to go on from."
        self._edit("Prime", hint, self.kept.prime if text is None else text, changed)

    def action_write(self) -> None:
        self.send(do.MoveCursor())  # holds the stream still meanwhile
        hint = "The network goes on from what you write."
        self._edit("Write at the cursor", hint, "", lambda text: do.Steer(text) if text else None)

    def action_own_text(self) -> None:
        def typed(text: str) -> do.Command | None:
            self._typed = text
            self.panes.generator.text.focus()
            return do.ShowText("typed", text) if text else None

        hint = "Type or paste a text, to see what the network expects at each character."
        self._edit("Your text", hint, self._typed, typed)

    def action_heldout(self) -> None:
        flow = self.panes.generator.flow
        self.panes.generator.text.focus()
        self.send(do.ShowText("generated" if flow and flow.source == "held-out" else "held-out"))

    def action_cursor(self, by: int) -> None:
        self.panes.generator.text.focus()
        self.send(do.MoveCursor(by))

    def action_rewind(self) -> None:
        self.send(do.Steer())

    def action_step(self) -> None:
        self.send(do.Step())

    def action_pick(self, rank: int) -> None:
        self.send(do.Steer(rank=rank))

    def action_leave(self) -> None:
        self.send(do.CancelLoading())
        self.send(do.DropCursor())

    def action_inside(self) -> None:
        units, corpus = self.panes.units, self.panes.corpus
        self.screen.minimize()
        units.display, corpus.display = not units.display, units.display
        (units if units.display else corpus).choices.focus()
        if not units.display:
            self.send(do.WatchUnit(None))

    def action_unit(self, by: int) -> None:
        self.panes.units.flip(by)

    def action_clamp(self) -> None:
        self.panes.units.cycle_clamp()

    def action_surprise(self) -> None:
        generator = self.panes.generator
        generator.text.colour_by_surprise(not generator.text.by_surprise)
        generator.show([])
        self.send(do.WatchUnit(None))

    def action_alphabet(self) -> None:
        self.panes.heat.heatmap.switch_view()
        self.panes.heat.heatmap.focus()

    def action_star(self) -> None:
        self.send(do.Star())

    def action_copy(self) -> None:
        items = self.chosen_items()
        text = "\n".join(items) or self.panes.generator.text.wrapped.text
        self.copy_to_clipboard(text)
        self.notify(f"Copied {plural(len(items), 'item') if items else plural(len(text), 'character')}.")

    def action_kept(self) -> None:
        texts = [*reversed(self.kept.starred), *reversed(self.kept.drafts)]
        # The end of a steered text is what the user wrote.
        ends = {text: text if len(text) <= _KEPT_SHOWN else f"…{text[-_KEPT_SHOWN:]}" for text in texts}
        labels = [("★ " if text in self.kept.starred else "  ") + ends[text] for text in texts]
        hint = "Choose one to use as the prime." if texts else "Primes, steered text and stars are kept here."
        choose = Choose("Kept with this run", labels, hint)
        self.push_screen(choose, lambda n: None if n is None else self.action_prime(texts[n]))

    def _edit(self, heading: str, hint: str, text: str, command: Callable[[str], do.Command | None]) -> None:
        def done(result: str | None) -> None:
            if result is not None and (made := command(result)):
                self.send(made)

        self.push_screen(Edit(heading, hint, text), done)
