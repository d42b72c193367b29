"""Small dialogs: ask for a line, choose from a list, and confirm."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Generic, TypeVar

from textual.app import App, ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.events import Click
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList

from charrnn.engine.common.display import one_line, visible

T = TypeVar("T")


def ask(app: App[Any], dialog: Screen[T | None], answered: Callable[[T], object]) -> None:
    """`answered` is not called if the user cancels."""
    app.push_screen(dialog, lambda answer: None if answer is None else answered(answer))  # type: ignore[arg-type]


class Choices(OptionList):
    """For options that are replaced: a click on a row that has just gone would crash an OptionList."""

    def on_click(self, event: Click) -> None:
        if event.style.meta.get("option", 0) >= self.option_count:
            event.prevent_default()


class Prompt(ModalScreen[T | None], Generic[T]):
    BINDINGS = [Binding("escape", "leave", "Close")]
    KEYS = "enter accepts · esc cancels"

    def __init__(self, heading: str, hint: str = "") -> None:
        super().__init__()
        self._heading, self._hint = heading, hint

    def body(self) -> Iterable[Widget]:
        return ()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = Content(one_line(self._heading)), Content(self.KEYS)
            if self._hint:
                yield Label(Content(visible(self._hint)), classes="hint")
            yield from self.body()

    def dismiss(self, result: Any = None) -> AwaitComplete:
        """It closes once. With two quick keys Textual would also close the screen beneath, or crash."""
        if not self.is_mounted:  # closing now would take its widgets away from under its own set-up
            self.call_later(self.action_leave, result)
            return AwaitComplete()
        return super().dismiss(result) if self.is_active else AwaitComplete()

    def action_leave(self, result: Any = None) -> None:
        self.dismiss(result)  # not returned, or it would be awaited

    def on_unmount(self) -> None:
        """Clear a private cache of Textual's, which holds every line that the last 1,024 widgets drew."""
        with suppress(ImportError, AttributeError):  # the app then only uses more memory, and a test fails
            from textual._styles_cache import StylesCache

            StylesCache.get_inner_outer.cache_clear()


class Ask(Prompt[str]):
    def __init__(self, heading: str, hint: str = "", value: str = "") -> None:
        super().__init__(heading, hint)
        self._value = value

    def body(self) -> Iterable[Widget]:
        yield Input(self._value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)


class Choose(Prompt[T], Generic[T]):
    def __init__(self, heading: str, choices: Mapping[T, str], hint: str = "") -> None:
        """Each answer, and the words for it."""
        super().__init__(heading, hint)
        self._choices = choices

    def body(self) -> Iterable[Widget]:
        yield OptionList(*(Content(one_line(words)) for words in self._choices.values()), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(list(self._choices)[event.option_index])


class Confirm(Prompt[bool]):
    BINDINGS = [Binding("y,enter", "agree", "Yes"), Binding("n", "leave", "No")]
    KEYS = "enter or y: yes · esc or n: no"

    def action_agree(self) -> None:
        self.dismiss(True)
