"""The command palette: every action by name. Textual's own crashes if it is closed in the middle of a search."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from charrnn.tui.dialogs.prompts import Choices, Prompt
from charrnn.tui.panes import keys
from charrnn.tui.panes.corpus import CorpusPane

ACTIONS = [each for each in (*keys.MAIN, *CorpusPane.BINDINGS) if isinstance(each, Binding)]


class CommandPalette(Prompt[str]):
    BINDINGS = [Binding("up", "move(-1)"), Binding("down", "move(1)")]
    KEYS = "↑↓ choose · enter runs · esc cancels"

    def __init__(self) -> None:
        super().__init__("Commands")
        self._choices = Choices(compact=True)

    def body(self) -> Iterable[Widget]:
        yield Input(placeholder="Search", compact=True)
        yield self._choices

    def on_mount(self) -> None:
        self._list("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list(event.value.lower())

    def on_input_submitted(self) -> None:
        self._choices.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(event.option_id)

    def action_move(self, by: int) -> None:
        self._choices.highlighted = (self._choices.highlighted or 0) + by

    def _list(self, search: str) -> None:
        words = search.split()
        found = [
            each
            for each in ACTIONS
            if all(word in f"{each.description} {each.tooltip}".lower() for word in words)
        ]
        found.sort(key=lambda each: search not in each.description)
        self._choices.set_options(map(self._option, found))
        self._choices.highlighted = 0 if found else None

    def _option(self, binding: Binding) -> Option:
        name = (f"{binding.description:15}", "bold")
        return Option(Content.assemble(keys.shown(self.app, binding), name, binding.tooltip), binding.action)
