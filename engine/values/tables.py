"""What there is to choose from in a table, for a message or the app's picker."""

from dataclasses import dataclass

from charrnn.engine.common.errors import CharRNNError


@dataclass(frozen=True)
class ColumnChoice:
    name: str  # as --column and --where take it
    examples: tuple[str, ...]  # its first values, cut short
    groups: tuple[str, ...] = ()  # all its values, commonest first, if they are as few as a chat's speakers


@dataclass(frozen=True)
class TableChoices:
    columns: tuple[ColumnChoice, ...] = ()  # none if the corpus is not a table
    sheets: tuple[str, ...] = ()  # a workbook's visible sheets. The columns are those of the first


class SeveralColumnsError(CharRNNError):
    """The user must say which column of a table is the text."""

    why = "no one column is plainly the text"

    def __init__(self, message: str, table: TableChoices) -> None:
        super().__init__(message)
        self.table = table
