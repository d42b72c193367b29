"""From tables to text. The columns are chosen once, for all the tables of an export."""

import re
from itertools import accumulate, groupby
from statistics import median

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import LONGEST_ITEM, Mode
from charrnn.engine.reading.account import Account
from charrnn.engine.reading.columns import Columns, Table, choices, named_column, text_column
from charrnn.engine.reading.decoding import NotTextError
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.values.options import Options

_LONGEST_USUAL_CELL = 300  # characters; longer ones are paragraphs
_TITLE = re.compile(r"(?i)(song[ _]?)?(tit(le|el|re|olo)|t[ií]tulo)|.*(song|poem|track|sonnet).*|name|\d+")
_LINE = re.compile(r"(?i)(.*[._ ])?(line|lyric|verse)s?")


def table_texts(name: str, tables: list[Table], options: Options, account: Account) -> tuple[list[str], Mode]:
    """Each table's text. Cells of one line are items; anything longer is a record."""
    columns: Columns = {}
    for table in tables:
        for column, cells in table.cells.items():
            columns.setdefault(column, []).extend(cells.values())
    named = dict.fromkeys(named_column(name, columns, normalise(each)) for each in options.column)
    chosen = list(named) or [text_column(name, columns, tables[0].sheets)]
    where = _conditions(name, columns, options.where)
    found = [_entries(table, chosen, where, options.mode != "list" and not options.raw) for table in tables]
    if not (entries := [entry for each in found for entry in each]):
        raise CharRNNError(f"No row of {name} with text has {' and '.join(options.where)}. Check --where")
    account.table = choices(columns, tables[0].sheets)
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
        column = named_column(name, columns, wanted)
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
            # A spreadsheet may give the title only beside the first line.
            given = [table.cell(column, row) for row in rows]
            title_of = dict(zip(rows, accumulate(given, lambda above, title: title or above), strict=True))
            runs = [list(run) for _, run in groupby(rows, title_of.get)]
            # Unlike a speaker, a title does not come back. Of the album and the song, the song is taken.
            if max(1, len(songs)) < len(runs) <= min(len(rows) / 2, 1.2 * len(set(title_of.values()))):
                songs = runs
    return songs
