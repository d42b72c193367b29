"""The base of what a tab shows."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

from textual.binding import Binding
from textual.containers import Container
from textual.widget import Widget

from charrnn.engine.protocol import commands
from charrnn.engine.protocol.commands import Export, Question
from charrnn.engine.protocol.events import Answered, Event, Unanswered
from charrnn.engine.values.saving import What
from charrnn.tui.state import AppState, Send

SAVE = Binding("s", "screen.save", "save")
KNOB = Binding("plus", "app.turn(1)", "temperature", key_display="+/-")


def unbound(action: str, name: str, tooltip: str) -> Binding:
    """An action that is in the palette and has no key."""
    return Binding("", action, name, tooltip=tooltip)


class View(Container, can_focus=True):
    """Fills a tab. It is mounted when first shown and then stays, so it is found as it was left.

    The key bar, the help and the palette are built from its `BINDINGS` and `PALETTE`.
    """

    TITLE: ClassVar[str] = ""
    PALETTE: ClassVar[Sequence[Binding]] = ()
    SAVES: ClassVar[Sequence[What]] = ("picture",)  # what the save dialog offers here
    TAKES_TYPING: ClassVar[bool] = False  # digits and letters are then text, and not commands

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__()
        self.state, self.send = state, send
        self.in_sight = False

    @classmethod
    def comes_first(cls, state: AppState) -> bool:
        """Whether its tab should open here for the present model."""
        return False

    @property
    def focus_target(self) -> Widget:
        return self

    def enter(self) -> None:
        """It has come into sight."""

    def leave(self) -> None:
        """It has gone out of sight."""

    def go_back(self) -> bool:
        """Cancel whatever there is to cancel. If there is nothing, the app goes back to Watch."""
        return False

    def show(self, news: list[Event]) -> None:
        """`state` has just taken in these events. It is told of them in sight or not."""

    def temperature_changed(self) -> None:
        """The knob has turned, while it is in sight."""

    def with_contents(self, export: Export) -> Export:
        """The request to save, with whatever the view itself holds for it."""
        return export

    def action_send(self, command: str) -> None:
        """For a key that only sends a command, such as `send('Step')`."""
        self.send(getattr(commands, command)())

    def copy(self, text: str, what: str) -> None:
        """By both ways. The terminal's (OSC 52) works over SSH, but some terminals ignore it, and none says so."""
        import pyperclip

        self.app.copy_to_clipboard(text)
        if "SSH_CONNECTION" not in os.environ:
            with suppress(pyperclip.PyperclipException, OSError):
                pyperclip.copy(text)
                return self.app.notify(f"Copied {what}.")
        self.app.notify(f"Copied {what} through the terminal. If nothing pastes, save it instead.")


class Inquiry(View):
    """A view of one answer about the open model. It asks when it is in sight and the weights are new to it."""

    asked: Question | None = None
    asked_of = ("", 0)  # the model's id, and its steps then

    def question(self) -> Question:
        raise NotImplementedError

    def answer(self, answer: Any) -> None:
        raise NotImplementedError

    def say(self, words: str) -> None:
        """Why there is no answer, or none yet."""

    def model_changed(self) -> None:
        """It is about to ask about another model."""

    def ask(self) -> None:
        if status := self.state.training:
            if self.asked_of[0] != status.record.id:
                self.model_changed()
            self.asked, self.asked_of = self.question(), (status.record.id, status.record.progress.steps)
            self.send(self.asked)

    def is_stale(self) -> bool:
        record = self.state.training and self.state.training.record
        return bool(record and self.asked_of != (record.id, record.progress.steps))

    def enter(self) -> None:
        if self.is_stale():
            self.ask()

    def show(self, news: list[Event]) -> None:
        for event in news:
            if isinstance(event, Unanswered) and event.question is self.asked:
                self.say(event.why)
            elif isinstance(event, Answered) and event.question is self.asked:
                self.answer(event.answer)
        # While it trains the weights are always new, so it waits for the end.
        status = self.state.training
        is_settled = status and (status.record.id != self.asked_of[0] or status.state != "training")
        if self.in_sight and is_settled and self.is_stale():
            self.ask()
