"""The columns of a table or the fields of JSON, and which of them is the text."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from charrnn.engine.reading.decoding import NotTextError
from charrnn.engine.values.tables import ColumnChoice, SeveralColumnsError, TableChoices

Columns = dict[str, list[str]]  # each one's values, by its name
_SAMPLE = 500  # values looked at
_MOST_LISTED = 12
_USUAL_NAMES = ("text", "full_text", "content", "contents", "body", "message")
_NUMBER = re.compile(
    r"[-+(]?[$€£]?[\d.,:/\sT+Z-]*\d(?:e[-+]?\d+)?[%)Z]?|n/?a|nan|null|none|true|false", re.IGNORECASE
)
_CODE = re.compile(
    r"#?[0-9a-f]{6,}|[0-9a-f-]{36}|https?://\S+|\S+@\S+\.\w+|[a-z]{0,3}[-_]?\d+", re.IGNORECASE
)


@dataclass
class Table:
    name: str  # its file's
    # By header, JSON path or number, and then by row. They are stripped, and empty ones are left out.
    cells: dict[str, dict[int, str]] = field(default_factory=dict)
    parents: dict[int, int] = field(default_factory=dict)  # in JSON, the row that each row stands within
    sheets: tuple[str, ...] = ()
    half_character_line: int = 0

    def cell(self, column: str, row: int) -> str:
        cells = self.cells.get(column, {})
        while row not in cells and row in self.parents:
            row = self.parents[row]
        return cells.get(row, "")


def is_number(value: str) -> bool:
    """Or a date, a time or a truth value."""
    return len(value) < 40 and bool(_NUMBER.fullmatch(value))


def choices(columns: Columns, sheets: tuple[str, ...]) -> TableChoices:
    def choice(name: str, values: list[str]) -> ColumnChoice:
        counts = Counter(islice(values, 100 * _SAMPLE))
        is_few = 1 < len(counts) <= min(40, len(values) / 2)
        groups = tuple(value for value, _ in counts.most_common() if len(value) <= 60) if is_few else ()
        return ColumnChoice(name, tuple(value[:60] for value in values[:4]), groups)

    return TableChoices(tuple(choice(name, values) for name, values in columns.items()), sheets)


def text_column(name: str, columns: Columns, sheets: tuple[str, ...]) -> str:
    """The one that is plainly the text."""
    filled = [column for column in columns if columns[column]]
    if not filled:
        raise NotTextError(f"{name} holds no text. Give a longer text", "no text")
    fewest = min(2, max(map(len, columns.values())))
    likely = [
        column for column in filled if len(columns[column]) >= fewest and _could_be_the_text(columns[column])
    ]
    if len(filled) == 1 or len(likely) == 1:
        return (likely or filled)[0]
    sizes = {column: sum(map(len, columns[column])) for column in likely}
    # A message's own field is shallower than those of its attachments, which may well hold more.
    usual = [column for column in likely if column.rpartition(".")[2].casefold() in _USUAL_NAMES]
    if usual and max(sizes[column] for column in usual) > max(sizes.values()) / 3:
        return min(usual, key=lambda column: (column.count("."), -sizes[column]))
    problem = "has several columns of text" if likely else "has no column that is plainly text"
    listed = {column: columns[column] for column in (*likely, *filled)}
    raise SeveralColumnsError(
        f"{name} {problem}. Choose with --column, or add --raw. Its columns: {_listed(list(listed))}",
        choices(listed, sheets),
    )


def named_column(name: str, columns: Columns, wanted: str) -> str:
    folded = wanted.strip().casefold()
    by_field = [column for column in columns if f".{column.casefold().rstrip()}".endswith(f".{folded}")]
    shallowest = min((column.count(".") for column in by_field if len(columns[column]) > 1), default=0)
    matches = (
        [column for column in by_field if column.rstrip() == wanted]
        or [column for column in by_field if column.count(".") == shallowest]
        or by_field
        or [column for number, column in enumerate(columns, 1) if str(number) == folded]
    )
    if len(matches) > 1:
        problem = f"{len(matches)} columns named {wanted!r}: {_listed(matches)}"
        raise NotTextError(f"{name} has {problem}. Give one's number or full name", "no such column")
    if not matches or not columns[matches[0]]:
        problem = (
            f"no text in a column named {wanted[:40]!r}. Its columns: {_listed(list(columns)) or 'none'}"
        )
        raise NotTextError(f"{name} has {problem}", "no such column")
    return matches[0]


def _could_be_the_text(values: list[str]) -> bool:
    """Not numbers, codes or links, and not a few labels over and over."""
    sample = values[:_SAMPLE]
    wordy = [value for value in sample if not (is_number(value) or _CODE.fullmatch(value))]
    has_sentences = sum(value.count(" ") >= 3 for value in wordy) > len(sample) / 2
    distinct = len(set(wordy))
    is_varied = distinct > len(sample) / 2 or (
        distinct > 20 and (has_sentences or distinct > len(sample) / 5)
    )
    return len(wordy) > 0.7 * len(sample) and is_varied and max(map(len, wordy)) > 1


def _listed(columns: list[str]) -> str:
    names = ", ".join(column[:40] for column in columns[:_MOST_LISTED])
    return names + (f" and {len(columns) - _MOST_LISTED} more" if len(columns) > _MOST_LISTED else "")
