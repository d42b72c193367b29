"""From tables to text: which columns and rows are taken. That is chosen once, for all the tables of an export."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby, islice
from statistics import median

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import LONGEST_ITEM, Mode
from charrnn.engine.reading.account import Account
from charrnn.engine.reading.decoding import NotTextError
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.values.options import Options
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
_LONGEST_USUAL_CELL = 300  # characters; longer ones are paragraphs
_TITLE = re.compile(r"(?i)(song[ _]?)?(tit(le|el|re|olo)|t[ií]tulo)|.*(song|poem|track|sonnet).*|name|\d+")
_LINE = re.compile(r"(?i)(.*[._ ])?(line|lyric|verse)s?")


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


def _choices(columns: Columns, sheets: tuple[str, ...]) -> TableChoices:
    def choice(name: str, values: list[str]) -> ColumnChoice:
        counts = Counter(islice(values, 100 * _SAMPLE))
        is_few = 1 < len(counts) <= min(40, len(values) / 2)
        groups = tuple(value for value, _ in counts.most_common() if len(value) <= 60) if is_few else ()
        return ColumnChoice(name, tuple(value[:60] for value in values[:4]), groups)

    return TableChoices(tuple(choice(name, values) for name, values in columns.items()), sheets)


def _text_column(name: str, columns: Columns, sheets: tuple[str, ...]) -> str:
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
        _choices(listed, sheets),
    )


def _named_column(name: str, columns: Columns, wanted: str) -> str:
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


def table_texts(name: str, tables: list[Table], options: Options, account: Account) -> tuple[list[str], Mode]:
    """Each table's text. Cells of one line are items; anything longer is a record."""
    columns: Columns = {}
    for table in tables:
        for column, cells in table.cells.items():
            columns.setdefault(column, []).extend(cells.values())
    named = dict.fromkeys(_named_column(name, columns, normalise(each)) for each in options.column)
    chosen = list(named) or [_text_column(name, columns, tables[0].sheets)]
    where = _conditions(name, columns, options.where)
    found = [_entries(table, chosen, where, options.mode != "list" and not options.raw) for table in tables]
    if not (entries := [entry for each in found for entry in each]):
        raise CharRNNError(f"No row of {name} with text has {' and '.join(options.where)}. Check --where")
    account.table = _choices(columns, tables[0].sheets)
    account.steps[f"column {' and '.join(column[:40] for column in chosen)}"] = None
    account.steps |= dict.fromkeys(f"where {condition}" for condition in options.where)
    is_text = (
        sum("\n" in entry for entry in entries) > len(entries) / 5
        or median(map(len, entries)) > _LONGEST_USUAL_CELL
        or max(map(len, entries)) > LONGEST_ITEM
    )
    # Records are set off by one more blank line than any of them holds.
    blank_lines = 1 + any("\n\n" in entry for entry in entries) if is_text and not options.raw else 0
    end = "\n" * (1 + blank_lines)
    return ["".join(entry + end for entry in each) for each in found], "text" if is_text else "list"


def _conditions(name: str, columns: Columns, conditions: tuple[str, ...]) -> dict[str, set[str]]:
    """A row must have one of each column's values."""
    where: dict[str, set[str]] = {}
    for condition in conditions:
        wanted, _, value = normalise(condition).partition("=")
        column = _named_column(name, columns, wanted)
        if value.strip().casefold() not in map(str.casefold, columns[column]):
            listed = ", ".join(each[:40] for each in list(dict.fromkeys(columns[column]))[:12])
            raise CharRNNError(f"No row of {name} has {condition[:80]}. That column holds: {listed}")
        where.setdefault(column, set()).add(value.strip().casefold())
    return where


def _entries(table: Table, chosen: list[str], where: dict[str, set[str]], may_group: bool) -> list[str]:
    filled = {row for column in chosen for row in table.cells.get(column, ())}
    if len(chosen) > 1:  # the innermost rows, which take their other cells from the rows around them
        filled -= {table.parents.get(row) for row in filled}
    rows = sorted(filled)
    for column, values in where.items():
        rows = [row for row in rows if table.cell(column, row).casefold() in values]
    entries = []
    for group in (may_group and _songs(table, chosen, rows)) or ([row] for row in rows):
        parts = []
        for column in chosen:
            # A song's title is given once, above its lines.
            value = "\n".join(
                table.cell(column, row) for row in (group if column == chosen[-1] else group[:1])
            )
            label = column.rpartition(".")[2] if table.parents else column.rstrip()
            if value:
                parts.append(f"{label}: {value}" if len(chosen) > 1 else value)
        entries.append(re.sub(r"\n\s*\n", "\n\n", normalise("\n".join(parts))))
    if table.half_character_line and any(re.search("[\ud800-\udfff]", entry) for entry in entries):
        place = f"{table.name}, line {table.half_character_line}"
        raise NotTextError(
            f"{place}: it holds half a character, as of an emoji cut short. Remove it", "half a character"
        )
    return entries


def _songs(table: Table, chosen: list[str], rows: list[int]) -> list[list[int]]:
    """The rows in runs, if each is a line of a song or poem whose title stands beside it."""
    *titles, lines = chosen
    sample = [table.cell(lines, row) for row in rows[:500]] or [""]
    are_lines = "\n" not in "".join(sample) and median(line.count(" ") for line in sample) >= 2
    if len(titles) > 1 or not are_lines:
        return []
    songs: list[list[int]] = []
    for column in titles or [each for each in table.cells if each != lines]:
        if _TITLE.fullmatch(column.rpartition(".")[2]) or _LINE.fullmatch(lines):
            title, title_of = "", {}
            for row in rows:  # a spreadsheet may give the title only beside the first line
                title_of[row] = title = table.cell(column, row) or title
            runs = [list(run) for _, run in groupby(rows, title_of.get)]
            # Unlike a speaker, a title does not come back. Of the album and the song, the song is taken.
            if max(1, len(songs)) < len(runs) <= min(len(rows) / 2, 1.2 * len(set(title_of.values()))):
                songs = runs
    return songs
