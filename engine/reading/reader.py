"""Files, folders and archives, read as one text. `Reader._pieces` chooses how to read each file."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath
from statistics import median
from typing import cast

from charrnn.engine.common.errors import CharRNNError, Report, SeveralColumnsError, quiet
from charrnn.engine.common.modes import LONGEST_ITEM, Mode
from charrnn.engine.hardware.memory import require_memory
from charrnn.engine.reading import archives, delimited, documents, json_fields, wrappers
from charrnn.engine.reading.columns import TableColumn, choose_column
from charrnn.engine.reading.decoding import NotTextError, decode, detect
from charrnn.engine.reading.normalising import normalise, normalised
from charrnn.engine.values.options import Options

_DEEPEST_ARCHIVE = 4
_PACKED = (
    ".pdf",
    ".docx",
    ".epub",
    ".odt",
    ".pptx",
    ".xlsx",
    ".zip",
)  # their size says little about their text
_MENDABLE = (
    "no such column",
    "not valid JSON",
    "a broken table",
)  # worth the whole message, if nothing is read
_BYTES_WHILE_LOADING, _BYTES_FOR_A_TABLE = 5, 25  # of memory, for each byte read
_LONGEST_USUAL_CELL = 300  # characters; longer ones are paragraphs


class Reader:
    """Reads once, and notes what it met and did on the way."""

    def __init__(self, paths: Sequence[Path], options: Options, report: Report = quiet) -> None:
        self._paths, self._options, self._report = paths, options, report
        self._column = options.column[0] if options.column else None
        self._room = archives.MOST_BYTES  # bytes that may still be read
        self._line, self._last_piece = 0, "\n"
        self._unclear: CharRNNError | None = None  # why a table in a folder could not be read
        self.files: list[tuple[str, int]] = []  # each file's name, and the lines before it
        self.encodings: dict[str, None] = {}  # in order, as are the next two
        self.steps: dict[str, None] = {}  # what was done, such as "without list numbering"
        self.columns: dict[str, None] = {}
        self.modes: set[Mode | None] = set()  # what each file implies
        self.skipped: list[str] = []
        self.notices: list[str] = []

    def __iter__(self) -> Iterator[str]:
        found = [each for path in self._paths for each in self._find(path)]
        sizes = [0 if path.suffix.lower() in _PACKED else path.stat().st_size for _, path, _ in found]
        if sum(sizes) > archives.MOST_BYTES:
            raise archives.TooLargeError(self._paths[0], sum(sizes))
        require_memory(sum(sizes) * _BYTES_WHILE_LOADING, f"Reading {self._paths[0]}", "Use a part of it")
        expected = max(1, sum(sizes))
        done = 0
        for name, path, is_named in found:
            self._report("Reading", min(1, done / expected))
            for piece in self._file(name, partial(_read_bytes, path), may_skip=not is_named, depth=0):
                done += len(piece)
                self._report("Reading", min(1, done / expected))
                yield piece
        if self._unclear and not self.files:
            raise self._unclear
        if self._options.encoding and self.files and not self.encodings:
            raise CharRNNError(f"{self._paths[0]} states its own encoding. Leave out --encoding")

    def _find(self, path: Path) -> Iterator[tuple[str, Path, bool]]:
        """Each file's name and path, and whether the user named it."""
        if not path.exists():
            raise CharRNNError(f"{path} does not exist. Give a file, a folder or a name from `list`")
        if path.is_dir():
            yield from self._walk(path, path)
        else:
            yield path.name, path, True

    def _walk(self, folder: Path, top: Path) -> Iterator[tuple[str, Path, bool]]:
        self._report("Listing", 0)
        for path in sorted(folder.iterdir()):
            name = path.relative_to(top).as_posix()
            if why := self._why_unwanted(name) or (not os.access(path, os.R_OK) and "unreadable"):
                self.skipped.append(f"{name} ({why})")
            elif path.is_dir() and not path.is_symlink():
                yield from self._walk(path, top)
            elif path.is_file():
                yield name, path, False
            else:
                self.skipped.append(f"{name} (a link or device)")

    def _why_unwanted(self, name: str) -> str | None:
        parts = PurePosixPath(name).parts
        if any(part.startswith(".") or part == "__MACOSX" for part in parts):
            return "hidden"
        if archives.is_media(name):
            return "not text"
        return "a backup" if wrappers.is_junk_file(parts[-1]) and not self._options.raw else None

    def _file(self, name: str, read: Callable[[], bytes], may_skip: bool, depth: int) -> Iterator[str]:
        try:
            data = read()
            kind = None if self._options.raw else documents.document_format(data)
            if not (self._options.raw or kind) and archives.is_archive(data) and depth < _DEEPEST_ARCHIVE:
                yield from self._archive(name, data, depth)
                return
            pieces = self._pieces(name, data, kind, may_skip)
        except (NotTextError, SeveralColumnsError, OSError) as error:
            if not may_skip:
                raise
            if isinstance(error, SeveralColumnsError) or getattr(error, "why", "") in _MENDABLE:
                self._unclear = self._unclear or cast(CharRNNError, error)
            self.skipped.append(f"{name} ({getattr(error, 'why', 'unreadable')})")
            return
        if not self._last_piece.endswith("\n"):  # each file starts on a line of its own
            pieces = chain(["\n"], pieces)
        self.files.append((name, self._line + (not self._last_piece.endswith("\n"))))
        for self._last_piece in filter(None, pieces):
            self._line += self._last_piece.count("\n")
            yield self._last_piece

    def _archive(self, name: str, data: bytes, depth: int) -> Iterator[str]:
        self.steps["unpacked"] = None
        for inner, read in archives.unpack(name, data, self._room):
            is_member = inner.startswith(
                f"{name}/"
            )  # and not the one file of a gz, which stands or falls with it
            if is_member and (why := self._why_unwanted(inner.removeprefix(f"{name}/"))):
                self.skipped.append(f"{inner} ({why})")
            else:
                yield from self._file(
                    inner,
                    read,
                    may_skip=is_member or len(self._paths) > 1 or self._paths[0].is_dir(),
                    depth=depth + 1,
                )

    def _pieces(self, name: str, data: bytes, kind: str | None, in_folder: bool) -> Iterable[str]:
        """One file's text. A new file type goes here."""
        options, notify = self._options, self.notices.append
        if kind and archives.is_zip(data):
            archives.require_zip_fits(name, data, self._room)
        if kind in documents.SPREADSHEETS:
            self._spend(name, len(data))
            return self._cells(
                name,
                delimited.columns_of(name, documents.spreadsheet_rows(name, data, notify), self._column),
            )
        if kind:
            self._refuse_column(name)
            text = documents.document_text(name, data, notify)
            self._spend(name, len(text))
            self.steps[f"the words of the {kind}"] = None
            return self._unwrapped(normalised([text]))

        # In a folder, a named encoding must not turn pictures into text.
        detected = detect(data, name) if in_folder or not options.encoding else ""
        encoding = options.encoding or detected
        self._spend(name, len(data))
        pieces = decode(io.BytesIO(data), name, encoding, notify)
        start = next(pieces)
        pieces = chain([start], pieces)
        self.encodings[encoding] = None
        if options.raw and not self._column:
            self.modes.add(None)
            return pieces
        is_json = json_fields.is_json(name, start)
        if (
            is_json
            or name.lower().endswith(delimited.SUFFIXES)
            or self._is_unnamed_table(name, start, in_folder)
        ):
            require_memory(len(data) * _BYTES_FOR_A_TABLE, f"Reading {name}", "Use a part of it")
            split = json_fields.json_columns if is_json else delimited.table_columns
            return self._cells(name, split(name, "".join(pieces), self._column))
        self._refuse_column(name)
        if documents.is_web_page(name, start):
            self.steps["the words of a web page"] = None
            pieces = normalised([documents.page_text(name, "".join(pieces))])
        return self._unwrapped(pieces)

    def _is_unnamed_table(self, name: str, start: str, in_folder: bool) -> bool:
        first_line = start.lstrip().partition("\n")[0].casefold()
        column = self._column
        has_heading = (
            column
            and not in_folder
            and column.casefold() in re.split(r'\s*"?[,;|\t]"?\s*', first_line.strip('" '))
        )
        if has_heading:
            return True
        if self._options.mode == "text" and not column:
            return False
        return delimited.looks_like_table(start) and not wrappers.rule_for(start)

    def _refuse_column(self, name: str) -> None:
        if self._column:
            raise NotTextError(f"{name} is not a table. Leave out --column", "not a table")

    def _spend(self, name: str, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise archives.TooLargeError(self._paths[0] if self.files else name)

    def _unwrapped(self, pieces: Iterable[str]) -> Iterator[str]:
        pieces, removed, mode = wrappers.unwrap(pieces, self._options.mode)
        self.steps |= {f"without {name}": None for name in removed}
        self.modes.add(mode)
        return pieces

    def _cells(self, name: str, columns: list[TableColumn]) -> Iterator[str]:
        """Cells of one line are items. Longer ones are texts, set off by blank lines."""
        column = choose_column(name, columns, self._column and normalise(self._column))
        self.columns |= {each.name: None for each in columns}
        self.steps[f"column {column.name[:40]}"] = None
        values = column.values
        is_text = (
            sum("\n" in value for value in values) > len(values) / 5
            or median(map(len, values)) > _LONGEST_USUAL_CELL
            or max(map(len, values)) > LONGEST_ITEM
        )
        self.modes.add("text" if is_text else "list")
        end = "\n\n" if is_text and not self._options.raw else "\n"
        return normalised(value + end for value in values)


def _read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:  # bounded, since a pipe has no size to check beforehand
        return file.read() if path.is_file() else file.read(archives.MOST_BYTES + 1)
