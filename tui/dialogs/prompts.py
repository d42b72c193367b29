"""Small dialogs: ask for a line, edit a text, choose from a list or search one, and confirm."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.events import Click
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList
from textual.widgets.option_list import Option

from charrnn.engine.common.display import one_line, visible
from charrnn.engine.protocol import commands as do
from charrnn.tui.dialogs.overlay import Overlay
from charrnn.tui.state import AppState, Send

T = TypeVar("T")


def ask(app: App[Any], dialog: Screen[T | None], answered: Callable[[T], object]) -> None:
    """`answered` is not called if the user cancels."""
    app.push_screen(dialog, lambda answer: None if answer is None else answered(answer))  # type: ignore[arg-type]


class Choices(OptionList):
    """For options that are replaced: a click on a row that has just gone would crash an OptionList."""

    def on_click(self, event: Click) -> None:
        if event.style.meta.get("option", 0) >= self.option_count:
            event.prevent_default()


class Prompt(Overlay[T | None], Generic[T]):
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


class Ask(Prompt[str]):
    def __init__(self, heading: str, hint: str = "", value: str = "") -> None:
        super().__init__(heading, hint)
        self._value = value

    def body(self) -> Iterable[Widget]:
        yield Input(self._value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)


class Edit(Prompt[str]):
    """Several lines. What is cancelled is kept with the run, and ctrl+r brings it back."""

    BINDINGS = [Binding("ctrl+r", "recall")]
    KEYS = "enter accepts · ctrl+j new line · ctrl+r earlier text · esc cancels"

    def __init__(self, state: AppState, send: Send, heading: str, hint: str = "", value: str = "") -> None:
        from charrnn.tui.dialogs.text_box import TextBox

        super().__init__(heading, hint)
        self._state, self._send, self.area = state, send, TextBox(value)
        self._earlier = [text for text in state.notes.drafts if text != value]
        self._unchanged = value

    def body(self) -> Iterable[Widget]:
        yield self.area

    def on_mount(self) -> None:
        self.area.move_cursor(self.area.document.end)

    def on_text_area_changed(self) -> None:
        self._state.being_typed = self.area.text  # to be kept, should the app end now

    def action_recall(self) -> None:
        if self._earlier:
            self._keep()
            self._earlier.insert(0, self.area.text)
            self.area.text = self._unchanged = self._earlier.pop()
            self.area.move_cursor(self.area.document.end)

    def action_accept(self) -> None:
        self._state.being_typed = ""
        self.dismiss(self.area.text)

    def action_leave(self) -> None:
        self._keep()
        self._state.being_typed = ""
        self.dismiss()

    def _keep(self) -> None:
        if self.area.text != self._unchanged:
            self._send(do.Keep(self.area.text))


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


class Row(NamedTuple, Generic[T]):
    heading: str
    name: str
    text: Content
    answer: T


class Search(Prompt[T], Generic[T]):
    """A list under headings, narrowed by what is typed above it."""

    BINDINGS = [
        Binding("up", "move('cursor_up')"),
        Binding("down", "move('cursor_down')"),
        Binding("pageup", "move('page_up')"),
        Binding("pagedown", "move('page_down')"),
    ]
    KEYS = "↑↓ choose · enter accepts · esc cancels"

    def __init__(self, heading: str, placeholder: str) -> None:
        super().__init__(heading)
        self.typed = Input(placeholder=placeholder, compact=True)
        self._choices = Choices(compact=True)
        self._choices.can_focus = False
        self._footnote = Label(classes="footnote")
        self._listed: list[Row[T] | None] = []  # None for a heading

    def rows(self, typed: str) -> Iterator[Row[T]]:
        raise NotImplementedError

    def footnote(self, chosen: T | None) -> str:
        return ""

    def body(self) -> Iterable[Widget]:
        return self.typed, self._choices, self._footnote

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        typed = self.typed.value.strip().strip("'\"")  # a terminal quotes a file that is dropped on it
        words = one_line(typed).lower().split()
        options: list[Option] = []
        self._listed, heading = [], ""
        for row in self.rows(typed):
            if all(word in row.text.plain.lower() for word in words):
                if heading != row.heading:
                    heading = row.heading
                    options.append(Option(Content.styled(heading, "bold $text-primary"), disabled=True))
                    self._listed.append(None)
                options.append(Option(row.text))
                self._listed.append(row)
        self._choices.set_options(options)
        # One that goes by the name typed comes before one that only mentions it.
        likeness = {
            n: (row.name.rstrip("/\\") != typed.rstrip("/\\"), typed not in row.name)
            for n, row in enumerate(self._listed)
            if row
        }
        self._choices.highlighted = min(likeness, key=likeness.__getitem__, default=None)
        self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        self._footnote.update(Content(self.footnote(self.highlighted)))

    def on_input_submitted(self) -> None:
        if self.highlighted is not None:
            self.dismiss(self.highlighted)

    def on_option_list_option_selected(self) -> None:
        self.on_input_submitted()

    async def action_move(self, how: str) -> None:
        await self._choices.run_action(how)

    @property
    def highlighted(self) -> T | None:
        row = None if self._choices.highlighted is None else self._listed[self._choices.highlighted]
        return row.answer if row else None


class ChooseSeveral(Prompt[list[T]], Generic[T]):
    """If nothing is ticked, the highlighted row counts as ticked."""

    BINDINGS = [Binding("enter", "accept", priority=True)]
    KEYS = "space ticks · enter accepts · esc cancels"

    def __init__(self, heading: str, choices: Mapping[T, str], hint: str) -> None:
        from textual.widgets import SelectionList

        super().__init__(heading, hint)
        self._list = SelectionList(
            *((Content(one_line(words)), key) for key, words in choices.items()), compact=True
        )

    def body(self) -> Iterable[Widget]:
        yield self._list

    def on_mount(self) -> None:
        self._list.action_first()

    def action_accept(self) -> None:
        self.dismiss(
            self._list.selected or [self._list.get_option_at_index(self._list.highlighted or 0).value]
        )


class Confirm(Prompt[bool]):
    BINDINGS = [Binding("y,enter", "agree", "Yes"), Binding("n", "leave", "No")]
    KEYS = "enter or y: yes · esc or n: no"

    def action_agree(self) -> None:
        self.dismiss(True)
