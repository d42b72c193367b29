"""The actions that steer the stream and look inside the network."""

from collections.abc import Callable

from charrnn.engine import commands as do
from charrnn.engine.settings import DEFAULT_SPEED
from charrnn.tui.base import Base
from charrnn.tui.compare_page import ComparePage
from charrnn.tui.dialogs import Ask, Choose, Edit

_SPEEDS = (2, 5, 15, 30, DEFAULT_SPEED, 120, 300, 1000, 5000)


class TextActions(Base):
    _typed = ""

    def action_turn(self, steps: int) -> None:
        self.panes.generator.knob.turn(steps)

    def on_knob_turned(self) -> None:
        self.send(do.SetTemperature(self.panes.generator.knob.temperature))
        if isinstance(self.screen, ComparePage):
            self.send(do.Compare())

    def action_pause(self) -> None:
        self.send(do.TogglePause())

    def action_restart(self) -> None:
        self.send(do.Restart())

    def action_speed(self, by: int) -> None:
        if flow := self.panes.generator.flow:
            self.send(do.SetSpeed(_SPEEDS[max(0, min(len(_SPEEDS) - 1, _SPEEDS.index(flow.speed) + by))]))

    def action_seed(self) -> None:
        def given(text: str | None) -> None:
            if text and text.strip().isdecimal():
                self.send(do.Restart(seed=int(text[:18])))
            elif text:
                self.notify("A seed is a whole number, 0 or more.", severity="error")

        flow = self.panes.generator.flow
        self.push_screen(
            Ask(
                "Seed", "The same weights, prime and seed give the same text.", str(flow.seed) if flow else ""
            ),
            given,
        )

    def action_prime(self, text: str | None = None) -> None:
        hint = "The text to go on from. For a list: how every item starts."
        self._edit(
            "Prime",
            hint,
            self.kept.prime if text is None else text,
            lambda new: do.Restart(new) if new != self.kept.prime else None,
        )

    def action_write(self) -> None:
        self.send(do.MoveCursor())  # holds the stream still meanwhile
        self._edit(
            "Write at the cursor",
            "The network goes on from what you write.",
            "",
            lambda text: do.Steer(text) if text else None,
        )

    def action_own_text(self) -> None:
        def typed(text: str) -> do.Command | None:
            self._typed = text
            self.panes.generator.text.focus()
            return do.ShowText("typed", text) if text else None

        self._edit(
            "Your text",
            "Type or paste a text, to see what the network expects at each character.",
            self._typed,
            typed,
        )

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
        opened, starred = self.panes.title.opened, self.kept.starred
        items = bool(opened and opened.mode == "list" and starred)
        text = "\n".join(starred) if items else self.panes.generator.text.wrapped.text
        self.copy_to_clipboard(text)
        self.notify(f"Copied {len(starred)} starred items." if items else f"Copied {len(text):,} characters.")

    def action_kept(self) -> None:
        texts = [*reversed(self.kept.starred), *reversed(self.kept.drafts)]
        labels = [
            ("★ " if n < len(self.kept.starred) else "  ") + text[-300:] for n, text in enumerate(texts)
        ]
        hint = (
            "Choose one to use as the prime."
            if texts
            else "Primes, steered text and starred items are kept here."
        )
        self.push_screen(
            Choose("Kept with this run", labels, hint),
            lambda n: None if n is None else self.action_prime(texts[n]),
        )

    def _edit(self, heading: str, hint: str, text: str, command: Callable[[str], do.Command | None]) -> None:
        def done(result: str | None) -> None:
            if result is not None and (made := command(result)):
                self.send(made)

        self.push_screen(Edit(heading, hint, text), done)
