"""The cells of a workbook."""

import io
import re
from dataclasses import replace
from itertools import chain

from charrnn.engine.reading.account import Account
from charrnn.engine.reading.archives import is_zip
from charrnn.engine.reading.columns import Table
from charrnn.engine.reading.decoding import NotTextError
from charrnn.engine.reading.delimited import table_of

FORMATS = ("xlsx", "ods", "xls")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
_MOST_EMPTY_CELLS = 5_000_000  # calamine keeps 32 bytes for each, up to the last cell that is filled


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
