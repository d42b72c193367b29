"""Choosing from a table: which columns, whose rows, and which sheet."""

from dataclasses import replace

from rich.cells import cell_len

from charrnn.engine.values.options import Options
from charrnn.engine.values.tables import TableChoices
from charrnn.tui.dialogs.prompts import ChooseSeveral
from charrnn.tui.widgets.painted import fit

Choice = tuple[str, str]  # an option's name, and a value for it


def column_picker(table: TableChoices) -> ChooseSeveral[Choice]:
    width = min(20, max((cell_len(column.name) for column in table.columns), default=0))
    rows = {
        ("column", each.name): f"{fit(each.name, width)}  {' · '.join(each.examples)}"
        for each in table.columns
    }
    for column in table.columns:
        rows |= {
            ("where", f"{column.name}={each}"): f"only rows where {column.name} is {each}"
            for each in column.groups
        }
    rows |= {("sheet", sheet): f"the sheet {sheet} instead" for sheet in table.sheets[1:]}
    rows["raw", ""] = "the whole file, as it is"
    hint = "Choose a column. Or tick several, and each row becomes a labelled record."
    return ChooseSeveral("Which part of the table is the text?", rows, hint)


def with_choices(options: Options, chosen: list[Choice]) -> Options:
    def values(option: str) -> tuple[str, ...]:
        return tuple(value for name, value in chosen if name == option)

    fresh = replace(options, mode=None, column=(), where=(), raw=False)
    if values("raw"):
        return replace(fresh, raw=True, sheet=None)
    if sheets := values("sheet"):
        return replace(fresh, sheet=sheets[0])
    return replace(fresh, column=values("column") or options.column, where=values("where") or options.where)
