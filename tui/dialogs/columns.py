"""Choosing from a table: which columns, whose rows, and which sheet."""

from collections.abc import Iterable
from dataclasses import replace

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import SelectionList

from charrnn.engine.common.display import one_line
from charrnn.engine.values.options import Options
from charrnn.engine.values.tables import TableChoices
from charrnn.tui.dialogs.prompts import Prompt


class ColumnPicker(Prompt[Options]):
    """Each row of its list is an option's name and a value for it. With none ticked, the highlighted one counts."""

    BINDINGS = [Binding("enter", "accept", priority=True)]
    KEYS = "space ticks · enter accepts · esc cancels"

    def __init__(self, table: TableChoices, options: Options) -> None:
        hint = "Choose a column. Or tick several, and each row becomes a labelled record."
        super().__init__("Which part of the table is the text?", hint)
        rows = {
            ("column", each.name): f"{each.name:14}  {' · '.join(each.examples)}" for each in table.columns
        }
        for column in table.columns:
            for value in column.groups:
                rows["where", f"{column.name}={value}"] = f"only rows where {column.name} is {value}"
        rows |= {("sheet", sheet): f"the sheet {sheet} instead" for sheet in table.sheets[1:]}
        rows["raw", ""] = "the whole file, as it is"
        self._list = SelectionList(
            *((Content(one_line(text)), key) for key, text in rows.items()), compact=True
        )
        self._list.action_first()
        self._options = options

    def body(self) -> Iterable[Widget]:
        yield self._list

    def action_accept(self) -> None:
        chosen = self._list.selected or [self._list.get_option_at_index(self._list.highlighted or 0).value]
        columns, where, sheets, raw = (
            tuple(value for name, value in chosen if name == option)
            for option in ("column", "where", "sheet", "raw")
        )
        before = replace(self._options, mode=None, raw=False)
        if raw or sheets:
            self.dismiss(
                replace(before, column=(), where=(), raw=bool(raw), sheet=None if raw else sheets[0])
            )
        else:
            self.dismiss(replace(before, column=columns or before.column, where=where or before.where))
