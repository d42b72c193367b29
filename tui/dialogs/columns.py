"""Choosing from a table: which columns, whose rows, and which sheet."""

from collections.abc import Iterable
from dataclasses import replace

from rich.cells import cell_len
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import SelectionList

from charrnn.engine.common.display import one_line
from charrnn.engine.values.options import Options
from charrnn.engine.values.tables import TableChoices
from charrnn.tui.dialogs.prompts import Prompt
from charrnn.tui.widgets.painted import fit

_HINT = "Choose a column. Or tick several, and each row becomes a labelled record."


class ColumnPicker(Prompt[Options]):
    """Each row of its list is an option's name and a value for it."""

    BINDINGS = [Binding("enter", "accept", priority=True)]
    KEYS = "space ticks · enter accepts · esc cancels"

    def __init__(self, table: TableChoices, options: Options) -> None:
        super().__init__("Which part of the table is the text?", _HINT)
        self._options = options
        width = min(20, max((cell_len(column.name) for column in table.columns), default=0))
        rows = {
            ("column", column.name): f"{fit(column.name, width)}  {' · '.join(column.examples)}"
            for column in table.columns
        }
        for column in table.columns:
            for value in column.groups:
                rows["where", f"{column.name}={value}"] = f"only rows where {column.name} is {value}"
        rows |= {("sheet", sheet): f"the sheet {sheet} instead" for sheet in table.sheets[1:]}
        rows["raw", ""] = "the whole file, as it is"
        ticked = {("where", condition) for condition in options.where}
        self._list = SelectionList(
            *((Content(one_line(text)), key, key in ticked) for key, text in rows.items()), compact=True
        )

    def body(self) -> Iterable[Widget]:
        yield self._list

    def on_mount(self) -> None:
        self._list.action_first()

    def action_accept(self) -> None:
        """With no column ticked, the highlighted row counts as ticked."""
        chosen = self._list.selected
        if all(name == "where" for name, _ in chosen):
            chosen = [*chosen, self._list.get_option_at_index(self._list.highlighted or 0).value]

        def values(option: str) -> tuple[str, ...]:
            return tuple(dict.fromkeys(value for name, value in chosen if name == option))

        options = replace(self._options, mode=None, column=(), where=(), raw=False)
        if values("raw"):
            self.dismiss(replace(options, raw=True, sheet=None))
        elif sheets := values("sheet"):
            self.dismiss(replace(options, sheet=sheets[0]))
        else:
            self.dismiss(replace(options, column=values("column"), where=values("where")))
