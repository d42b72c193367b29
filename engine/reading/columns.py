"""The columns of a table or the fields of JSON, and which of them is the text."""

import re
from dataclasses import dataclass

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.reading.decoding import NotTextError
from charrnn.engine.values.tables import ColumnChoice, SeveralColumnsError, TableChoices

_SAMPLE = 500  # values looked at
_MOST_LISTED = 12
_USUAL_NAMES = ("text", "full_text", "content", "body", "message")
_NUMBER = re.compile(
    r"[-+(]?[$€£]?[\d.,:/ T+Z-]*\d(?:e[-+]?\d+)?[%)Z]?|n/?a|nan|null|none|true|false", re.IGNORECASE
)
_CODE = re.compile(
    r"#?[0-9a-f]{6,}|[0-9a-f-]{36}|https?://\S+|\S+@\S+\.\w+|[a-z]{0,3}[-_]?\d+", re.IGNORECASE
)


@dataclass(frozen=True)
class TableColumn:
    name: str  # a header, a JSON field's path, or a number where there is no header
    values: list[str]  # stripped, and none empty


def is_number(value: str) -> bool:
    """Or a date, a time or a truth value."""
    return len(value) < 40 and bool(_NUMBER.fullmatch(value))


def choose_column(name: str, columns: list[TableColumn], wanted: str | None) -> TableColumn:
    """The one that is `wanted`, or else the one that is plainly the text."""
    if wanted is not None:
        return _named(name, columns, wanted)
    filled = [column for column in columns if column.values]
    if not filled:
        raise NotTextError(
            f"{name} holds no text, so there is nothing to learn. Give a longer text", "no text"
        )
    fullest = max(len(column.values) for column in filled)
    likely = [
        column for column in filled if _could_be_the_text(column) and len(column.values) > min(1, fullest - 1)
    ]
    if len(filled) == 1 or len(likely) == 1:
        return (likely or filled)[0]
    if not likely:
        raise _unclear(name, filled, "has no column that is plainly text")
    largest = max(likely, key=lambda column: sum(map(len, column.values)))
    if _field(largest).casefold() in _USUAL_NAMES:
        return largest
    raise _unclear(
        name, likely + [each for each in filled if each not in likely], "has several columns of text"
    )


def _unclear(name: str, columns: list[TableColumn], problem: str) -> SeveralColumnsError:
    examples = TableChoices(
        tuple(
            ColumnChoice(column.name, tuple(value[:60] for value in column.values[:4])) for column in columns
        )
    )
    return SeveralColumnsError(
        f"{name} {problem}. Choose with --column, or add --raw. Its columns: {_listed(columns)}", examples
    )


def _named(name: str, columns: list[TableColumn], wanted: str) -> TableColumn:
    folded = wanted.strip().casefold()
    by_field = [column for column in columns if f".{column.name.casefold()}".endswith(f".{folded}")]
    shallowest = min((column.name.count(".") for column in by_field if len(column.values) > 1), default=0)
    matches = (
        [column for column in columns if column.name == wanted]
        or [column for column in by_field if column.name.count(".") == shallowest]
        or by_field
        or ([columns[int(folded) - 1]] if folded.isdecimal() and 1 <= int(folded[:9]) <= len(columns) else [])
    )
    if len(matches) > 1:
        raise CharRNNError(
            f"{name} has {len(matches)} columns named {wanted!r}: {_listed(matches)}. Give one's number or full name"
        )
    if not matches or not matches[0].values:
        message = (
            f"{name} has no text in a column named {wanted[:40]!r}. Its columns: {_listed(columns) or 'none'}"
        )
        raise NotTextError(message, "no such column")
    return matches[0]


def _could_be_the_text(column: TableColumn) -> bool:
    """Not numbers, codes or links, and not a few labels over and over."""
    sample = column.values[:_SAMPLE]
    wordy = [value for value in sample if not (is_number(value) or _CODE.fullmatch(value))]
    has_sentences = sum(value.count(" ") >= 3 for value in wordy) > len(sample) / 2
    distinct = len(set(wordy))
    is_varied = distinct > len(sample) / 2 or (
        distinct > 20 and (has_sentences or distinct > len(sample) / 5)
    )
    return len(wordy) > 0.7 * len(sample) and is_varied and max(map(len, wordy)) > 1


def _field(column: TableColumn) -> str:
    return column.name.rpartition(".")[2]


def _listed(columns: list[TableColumn]) -> str:
    names = ", ".join(column.name[:40] for column in columns[:_MOST_LISTED])
    return names + (f" and {len(columns) - _MOST_LISTED} more" if len(columns) > _MOST_LISTED else "")
