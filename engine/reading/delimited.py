"""CSV files and workbooks: finding the delimiter, the sheet and the header."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path
from statistics import median

from charrnn.engine.common.modes import Mode
from charrnn.engine.reading.account import Account
from charrnn.engine.reading.archives import is_zip
from charrnn.engine.reading.chats import stamp_shapes
from charrnn.engine.reading.columns import Table, is_number
from charrnn.engine.reading.decoding import NotTextError

_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
Row = list[str]
_NO_DELIMITER = "\x1f"  # a table of one column has none, so a comma in it is text
_HEAD = 1 << 16  # characters that decide the delimiter
_HEADER_WITHIN = 30  # rows: spreadsheets put titles above it
_HEADINGS = re.compile(
    # "First Name" is one, and "Kansas City" is not.
    r"(?:\w+_|\w+ (?=id|name|text|title))?(?:id|name|text|title|word|item|value|label|line|content|body|message|joke|"
    r"quote|lyric|sentence|tweet|comment|description|author|artist|type|category|city|town|country|"
    r"gender|sex|smile|prompt|question|answer)s?",
    re.IGNORECASE,
)
WORKBOOKS = ("xlsx", "ods", "xls")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
_MOST_EMPTY_CELLS = 5_000_000  # calamine keeps 32 bytes for each, up to the last cell that is filled


def is_table(name: str, start: str, wanted: list[str], mode: Mode | None) -> bool:
    """Where its name does not say: a heading that is wanted, or rows of one width that are plainly data."""
    lines = [line for line in start[:_HEAD].split("\n")[:201] if line.strip(" ,;|\t")]
    headings = re.split(r'\s*"?[,;|\t]"?\s*', "".join(lines[:1]).strip('" ').casefold())
    if name.lower().endswith(_SUFFIXES) or any(each.casefold() in headings for each in wanted):
        return True
    for delimiter in ",\t;|" if len(lines) >= 3 and max(map(len, lines)) < 300 else "":
        rows = list(csv.reader(lines[2:-1] if len(lines) > 7 else lines, delimiter=delimiter))
        if len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
            continue
        numeric = [all(is_number(cell.strip()) for cell in column) for column in zip(*rows, strict=True)]
        # Diaries and verses have columns too, but long ones.
        is_terse = median(max(cell.count(" ") for cell in row) for row in rows) <= 3
        is_even = len(rows[0]) == len(headings) == len(lines[-1].split(delimiter)) > 2
        is_packed = is_even and all(re.fullmatch(r"\w.*\w", cell) for row in rows for cell in row)
        is_data = not all(numeric) and (is_packed or (any(numeric) and len(rows) >= 5))
        has_header = delimiter == "\t" and len(rows) >= 5 and any(map(_HEADINGS.fullmatch, headings))
        if has_header or (is_data and is_terse and (mode != "text" or bool(wanted))):
            return not stamp_shapes(start[:_HEAD])
    return False


def delimited_table(name: str, text: str, wanted: list[str], account: Account) -> Table:
    delimiter = _delimiter(text, "\t,;|" if name.lower().endswith((".tsv", ".tab")) else ",\t;|")
    return table_of(name, _rows(name, text, delimiter), wanted, account)


def table_of(name: str, rows: list[Row], wanted: list[str], account: Account) -> Table:
    """`rows` holds one entry for each line or row of the file, so that a fault can be placed."""
    filled = [(number, row) for number, row in enumerate(rows, 1) if any(cell.strip() for cell in row)]
    # Programs put notes above a table, and chats put a fence around it.
    notes = list(takewhile(lambda entry: re.match(r"sep=|# \w+:|```", entry[1][0]), filled))
    is_fenced = any(row[0].startswith("```") for _, row in notes) and filled[-1][1][0] == "```"
    if not (filled := filled[len(notes) : len(filled) - is_fenced]):
        return Table(name)
    first, is_header = _first_row([[cell.strip() for cell in row] for _, row in filled[:200]], name, wanted)
    is_set_off = filled[first][0] > len(notes) + first + 1  # there are blank rows above it
    if first and not (is_set_off or _are_titles([row for _, row in filled[:200]], first, is_header)):
        first, is_header = 0, False
    top, body = filled[first][1], filled[first + is_header :]
    width = len(top) if is_header else max(len(row) for _, row in body)
    for number, row in body:
        if any(row[width:]):
            problem = f"line {number}: {len(row)} cells under {width} headings"
            raise NotTextError(f"{name}, {problem}. Mend its quotation marks", "a broken table")
    account.removed["titles above the table"] += sum(len("".join(row)) for _, row in notes + filled[:first])
    table = Table(name)
    for place in range(width):
        column = (top[place].strip() if is_header else "") or str(place + 1)
        while column in table.cells:  # headings may repeat
            column += " "
        cells = ((number, row[place].strip()) for number, row in body if len(row) > place)
        table.cells[column] = {number: cell for number, cell in cells if cell}
    return table


def _delimiter(text: str, candidates: str) -> str:
    """The one that gives the most rows of one width."""
    csv.field_size_limit(2**31 - 1)
    if declared := re.match(r'"?sep=(.)"?\n', text):  # as Excel writes
        return declared[1]

    def evenness(delimiter: str) -> float:
        rows = [row for row in csv.reader(io.StringIO(text[:_HEAD]), delimiter=delimiter) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or (delimiter in ",;" and _is_punctuation(rows)):
            return 0
        return (max(widths.values()) + widths.total()) / 2 / len(rows)

    best = max(candidates, key=evenness)
    return best if evenness(best) >= 0.5 else _NO_DELIMITER


def _is_punctuation(rows: list[Row]) -> bool:
    """Whether what split these rows belongs to their text, as in "Lee, Bo" under a heading with no comma."""
    top, second = rows[0], rows[min(1, len(rows) - 1)]
    if {cell[0] for row in rows for cell in row[1:] if cell} == {" "}:
        has_number = any(is_number(cell.strip()) for cell in top)
        if len(top) == 1 or (any(len(cell.split()) >= 3 for cell in top) and not has_number):
            return True
    starts_table = any(_HEADINGS.fullmatch(cell) or is_number(cell) for cell in second)
    return len(top) == 1 and bool(_HEADINGS.fullmatch(top[0])) and not starts_table


def _rows(name: str, text: str, delimiter: str) -> list[Row]:
    # Strict, because an unclosed quote would otherwise swallow the rows after it without a word.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    try:
        for row in reader:
            rows.append(row)
            if reader.line_num > len(rows):
                if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in row):
                    raise csv.Error("a quotation mark is not closed")
                rows += [[]] * (reader.line_num - len(rows))
    except csv.Error as error:
        if delimiter in ("\t", _NO_DELIMITER):  # few programs quote these, so the marks are text
            return [line.split(delimiter) for line in text.split("\n")]
        message = f"{name}, line {len(rows) + 1}: {error}. Mend its quotation marks"
        raise NotTextError(message, "a broken table") from error
    return rows


def _first_row(rows: list[Row], name: str, wanted: list[str]) -> tuple[int, bool]:
    """Where the table begins, below any titles, and whether that row is a header."""
    usual_filled = median(sum(map(bool, row)) for row in rows)
    is_title = [usual_filled > 1 and bool(row[0]) and not any(row[1:]) for row in rows[:_HEADER_WITHIN]]
    first = is_title.index(False) if False in is_title else 0
    if first and _HEADINGS.fullmatch(rows[first - 1][0]) and any(map(is_number, rows[first])):
        first -= 1  # a header that names only its first column
    names = {each.strip().casefold() for each in wanted if not each.isdecimal()}
    for number, row in enumerate(rows[first:_HEADER_WITHIN], first):
        if names & set(map(str.casefold, row)):
            return number, True
    if usual_filled == 1:  # one column: titles look like items, but a heading just below them gives them away
        first = next((number for number, row in enumerate(rows[:4]) if _HEADINGS.fullmatch("".join(row))), 0)
    elif len(rows) > first + 5 and _heads_numbers(rows[first + 1], rows[first + 2 :]):  # a header of two rows
        first += 1
    return first, _is_header(rows[first], rows[first + 1 :], name)


def _are_titles(rows: list[Row], first: int, is_header: bool) -> bool:
    """Whether the rows above `first` stand apart from the table. If not, they are entries like the others."""
    if sum(map(bool, rows[first])) > 1:
        return is_header or all(len(row) < len(rows[first]) for row in rows[:first])
    lengths = [len("".join(row)) for row in rows]
    return is_header and min(lengths[:first]) > 1.5 * median(lengths[first:])


def _heads_numbers(row: Row, below: list[Row]) -> bool:
    """Whether it has words above every column of numbers, and there is one."""
    above = [cell for cell, *values in zip(row, *below, strict=False) if all(map(is_number, values))]
    return bool(above) and all(cell and not is_number(cell) for cell in above)


def _is_header(top: Row, body: list[Row], name: str) -> bool:
    """A header differs from what lies under it."""
    evidence = []
    for place, heading in enumerate(top):
        values = [row[place] for row in body if len(row) > place and row[place]]
        if values and sum(map(is_number, values)) > 0.8 * len(values):
            if heading and is_number(heading):
                return False
            evidence.append(bool(heading) or place == 0)
        elif heading and heading not in values:
            is_plainer = bool(values) and heading.islower() and not any(value.islower() for value in values)
            is_shorter = " " not in heading and min((value.count(" ") for value in values), default=0) >= 2
            is_named = _HEADINGS.fullmatch(heading) or heading.casefold() == Path(name).stem.casefold()
            evidence.append(bool(is_named or is_plainer or is_shorter))
    return any(evidence)


def sheet_table(name: str, data: bytes, sheet: str | None, wanted: list[str], account: Account) -> Table:
    """The sheet that is named, or else the visible one with most text."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    if is_zip(data):
        _refuse_stray_cells(name, data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    names = [each for each in book.sheet_names if each.casefold() == sheet.casefold()] if sheet else visible
    if not names:
        raise NotTextError(f"{name} has no sheet {sheet!r}. It has: {', '.join(visible)}", "no such sheet")
    sheets = {each: book.get_sheet_by_name(each, load_merged_cells=False).to_python() for each in names}
    best = max(names, key=lambda each: sum(len(cell) for cell in chain(*sheets[each]) if type(cell) is str))
    if len(names) > 1:
        account.notices.append(f"Read {best}, the sheet of {name} with most text. --sheet names another.")
    table = table_of(name, [list(map(_shown, row)) for row in sheets[best]], wanted, account)
    return replace(table, sheets=tuple(dict.fromkeys([best, *visible])))


def _shown(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _refuse_stray_cells(name: str, data: bytes) -> None:
    import zipfile

    book = zipfile.ZipFile(io.BytesIO(data))
    for sheet in (each for each in book.namelist() if "worksheets/" in each):
        if cells := _FILLED_CELL.findall(book.read(sheet)):
            letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
            if width * int(cells[-1][1]) > _MOST_EMPTY_CELLS + 20 * len(cells):
                place = f"in column {letters.decode()} or row {int(cells[-1][1])}"
                raise NotTextError(f"{name} has a stray cell {place}. Delete it", "a stray cell")
