"""The help and the command palette in one: every key and action, built from the bindings, to search and to run.

Textual's own palette crashes if it is closed in the middle of a search.
"""

from collections.abc import Iterator
from typing import NamedTuple

from textual.binding import Binding
from textual.content import Content

from charrnn.tui.app import tab
from charrnn.tui.app.tabs import TABS, views_of
from charrnn.tui.dialogs.search import Row, Search


class Action(NamedTuple):
    binding: Binding
    tab: str = ""  # where it works; "" for everywhere
    view: int = 0


def actions() -> dict[str, list[Action]]:
    """Under their headings."""
    found = {"Everywhere": [Action(binding) for binding in (*tab.EVERYWHERE, *tab.PALETTE)]}
    for name in TABS:
        for place, view in enumerate(views := views_of(name)):
            own = (each for each in (*view.BINDINGS, *view.PALETTE) if isinstance(each, Binding))
            heading = f"{name}: {view.TITLE}" if len(views) > 1 else name
            found[heading] = [Action(binding, name, place) for binding in own if binding.tooltip]
    return found


class CommandPalette(Search[Action]):
    def __init__(self, here: str, view: int) -> None:
        super().__init__("Keys and actions", "Type to search")
        groups = actions().items()
        self._groups = sorted(groups, key=lambda group: all(each[1:] != (here, view) for each in group[1]))

    def rows(self, typed: str) -> Iterator[Row[Action]]:
        for heading, found in self._groups:
            for action in found:
                binding = action.binding
                key = (
                    self.app.get_key_display(next(iter(Binding.make_bindings([binding]))))
                    if binding.key
                    else ""
                )
                text = Content.assemble(
                    (f"{key:>6}  ", "bold $text-accent"),
                    (f"{binding.description:14}", "bold"),
                    binding.tooltip,
                )
                yield Row(heading, binding.description, text, action)
