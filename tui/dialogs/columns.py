"""Choosing from a table: which columns, whose rows, and which sheet."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from rich.segment import Segment
from textual.binding import Binding
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import SelectionList

from charrnn.engine.common.display import one_line
from charrnn.engine.values.options import Options
from charrnn.engine.values.tables import TableChoices
from charrnn.tui.dialogs.prompts import Prompt


class Boxes(SelectionList[tuple[str, str]]):
    """Textual's own draws an X in every box, and leaves it to colour to tell which are ticked."""

    def render_line(self, y: int) -> Strip:
        line, row = super().render_line(y), y + self.scroll_offset.y
        if row >= self.option_count:
            return line
        box = "[x]" if self.get_option_at_index(row).value in self.selected else "[ ]"
        words = list(line.crop(len(box)))
        return Strip([Segment(box, words[0].style), *words]).apply_meta({"option": row})


class ColumnPicker(Prompt[Options]):
    """Each row of its list is an option's name and a value for it. With no tick changed, the highlight counts."""

    BINDINGS = [Binding("enter", "accept", priority=True)]
    KEYS = "space ticks · enter accepts · esc cancels"

    def __init__(self, table: TableChoices, options: Options, steps: Collection[str]) -> None:
        """`steps` are how the table was last read, such as "column lyrics"."""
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
        steps = [*steps, *(f"column {name}" for name in options.column)]
        self._keys = list(rows)
        self._in_use = [key for key in rows if " ".join(key) in steps]
        boxes = ((Content(one_line(text)), key, key in self._in_use) for key, text in rows.items())
        self._list = Boxes(*boxes, compact=True)
        self._list.highlighted = self._keys.index(self._in_use[0]) if self._in_use else 0
        self._options = options

    def body(self) -> Iterable[Widget]:
        yield self._list

    def action_accept(self) -> None:
        chosen, here = self._list.selected, self._list.get_option_at_index(self._list.highlighted or 0).value
        chosen = sorted(chosen, key=self._keys.index)  # in the table's order
        if not chosen or (chosen == self._in_use and here not in chosen):
            chosen = [*(each for each in chosen if each[0] != here[0]), here]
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
            unlisted = tuple(each for each in before.where if ("where", each) not in self._in_use)
            self.dismiss(replace(before, column=columns or before.column, where=where or unlisted))
