"""The base of what a tab shows."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding
from textual.containers import Container
from textual.widget import Widget

from charrnn.engine.protocol.commands import Export, Question
from charrnn.engine.protocol.events import Answer, Event, Unanswered
from charrnn.engine.values.saving import What
from charrnn.tui.state import AppState, Send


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


class Inquiry(View):
    """A view of one answer about the open model. It asks when it is in sight and the weights are new to it."""

    asked: Question | None = None
    asked_of = ("", 0)  # the model's id, and its steps then

    def question(self) -> Question:
        raise NotImplementedError

    def answer(self, event: Answer) -> None:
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
            elif isinstance(event, Answer) and event.question is self.asked:
                self.answer(event)
        # While it trains the weights are always new, so it waits for the end.
        status = self.state.training
        is_settled = status and (status.record.id != self.asked_of[0] or status.state != "training")
        if self.in_sight and is_settled and self.is_stale():
            self.ask()
