"""A list to search."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label
from textual.widgets.option_list import Option

from charrnn.engine.common.display import one_line
from charrnn.tui.dialogs.prompts import Choices, Prompt, T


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

    def list_again(self) -> None:
        """There are other rows now. The highlight stays on the one that it was on."""
        before = None if self._choices.highlighted is None else self._listed[self._choices.highlighted]
        self.on_input_changed()
        for place, row in enumerate(self._listed):
            if row and before and row.text == before.text and not self.typed.value:
                self._choices.highlighted = place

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
