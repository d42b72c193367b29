"""One column of a CSV, TSV or JSON Lines file."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from charrnn.engine.common.errors import CharRNNError

JSON_LINES = {".jsonl", ".ndjson"}
SUFFIXES = {".csv", ".tsv", *JSON_LINES}
_DELIMITERS = ",\t;|"
# Few programs quote a TSV's cells, so one such as `"Heroes" live` means what it says.
_OPENS_WITH_A_QUOTATION = re.compile(r'(?<![^\t])"[^"\t]*"[^"\t\n][^\t\n]*')
_HEAD = 30  # lines searched for the header: spreadsheets put titles above it


def columns(path: Path, lines: Iterable[str]) -> list[str]:
    """The names that `cells` accepts."""
    head = list(islice(lines, _HEAD))
    if path.suffix.lower() in JSON_LINES:
        return list(dict.fromkeys(key for _, record in _records(path, head) for key in record))
    rows = [[name for name in row if name] for _, _, row in _possible_headers(head)]
    return max(rows, key=len, default=[])


def cells(path: Path, lines: Iterator[str], column: str) -> Iterator[str]:
    """The column's values in order, without the empty ones."""
    head = list(islice(lines, _HEAD))
    read = _json_cells if path.suffix.lower() in JSON_LINES else _delimited_cells
    found = False
    for value in read(path, head, lines, column):
        if value := value.strip():
            found = True
            yield value
    if not found:
        names = ", ".join(columns(path, head)) or "none"
        raise CharRNNError(f"{path} has no text in a column named {column!r}. Its columns: {names}")


def _possible_headers(head: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    csv.field_size_limit(2**31 - 1)
    for number, line in enumerate(head):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            names = next(csv.reader([line], delimiter=delimiter), [])
            yield number, delimiter, [name.strip() for name in names]


def _delimited_cells(path: Path, head: list[str], rest: Iterator[str], column: str) -> Iterator[str]:
    wanted = column.strip().casefold()
    for number, delimiter, header in _possible_headers(head):
        exact = [place for place, name in enumerate(header) if name == column]
        places = exact or [place for place, name in enumerate(header) if name.casefold() == wanted]
        if len(places) > 1:
            raise CharRNNError(f"{path} has {len(places)} columns named {column!r}. Rename all but one")
        if places:
            lines: Iterator[str] = chain(head[number + 1 :], rest)
            if delimiter == "\t":
                lines = (_OPENS_WITH_A_QUOTATION.sub(_quoted, line) for line in lines)
            # A table of one column has no delimiter, so a comma in it is text.
            rows = _rows(path, lines, delimiter if len(header) > 1 else "\x1f", len(header), number + 1)
            yield from (row[places[0]] for row in rows if len(row) > places[0])
            return


def _quoted(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'


def _rows(path: Path, lines: Iterator[str], delimiter: str, width: int, above: int) -> Iterator[list[str]]:
    # Strict, because an unclosed quote would otherwise swallow the rows after it without a word.
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for row in rows:
            if any(row[width:]):
                raise csv.Error(f"{len(row)} cells under {width} headings")
            yield row
            line = above + rows.line_num + 1
    except csv.Error as error:
        raise CharRNNError(f"{path}, line {line}: {error}. Mend its quotation marks") from error


def _json_cells(path: Path, head: list[str], rest: Iterator[str], column: str) -> Iterator[str]:
    for number, record in _records(path, chain(head, rest)):
        value = record.get(column)
        if isinstance(value, list | dict):
            raise CharRNNError(f"{path}, line {number}: {column!r} is not text. Choose another column")
        if value is not None:
            yield str(value)


def _records(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise CharRNNError(f"{path}, line {number}: not a JSON object. Put one object on each line")
        yield number, record
