"""Files, folders and archives, read as one text. `Reader._read` chooses how to read each file."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from charrnn.engine.common.errors import CharRNNError, Report, quiet
from charrnn.engine.hardware.memory import require_memory
from charrnn.engine.reading import archives, delimited, documents, json_fields, markup, wrappers
from charrnn.engine.reading.account import Account
from charrnn.engine.reading.columns import Table, table_texts
from charrnn.engine.reading.decoding import NotTextError, decode, detect, naming_damage
from charrnn.engine.reading.normalising import PIECE, normalised
from charrnn.engine.values.options import Options
from charrnn.engine.values.tables import SeveralColumnsError

File = tuple[str, Callable[[], bytes]]  # its name, and how to read it
_DEEPEST_ARCHIVE = 4
_BYTES_WHILE_LOADING, _BYTES_FOR_A_TABLE = 5, 40  # of memory, for each byte read
_PACKED = re.compile(r"(?i)\.(pdf|docx|epub|odt|pptx|xlsx|zip)$")  # their size says little about their text
_CODE = re.compile(r"\.(py|[jt]sx?|[ch](pp)?|cc|cs|java|kt|go|rs|rb|php|swift|sh|lua|hs|css|sql)$")
_UNWANTED = {
    "hidden": r"(^|/)(\.[^./]|__MACOSX)",
    "not text": archives.MEDIA,
    "a backup": r"(?i)(~|\.bak|\.orig|\.sw[op])$|(^|/)(#.*#|~\$.*|Thumbs\.db|desktop\.ini)$",
}
_TWEETS = re.compile(r"(^|\bdata/)tweets?(-part\d+)?\.js$")
_PAGE = re.compile(r"(?i)\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b")


class Reader:
    """Reads once, and notes what it met and did on the way."""

    def __init__(self, paths: Sequence[Path], options: Options, report: Report = quiet) -> None:
        self._paths, self._options, self._report = paths, options, report
        self._room = archives.MOST_BYTES  # bytes that may still be read
        self._line, self._last_piece = 0, "\n"
        self._tables: list[Table] = []  # they wait until all have been seen
        self._failure: CharRNNError | None = None  # why the first skipped file could not be read
        self._named = {path.name for path in paths if not path.is_dir()}
        # The columns that the options name.
        self._wanted = [*options.column, *(condition.partition("=")[0] for condition in options.where)]
        self.account = Account()

    def __iter__(self) -> Iterator[str]:
        found = [(name, path) for top in self._paths for name, path in self._find(top, top)]
        size = sum(path.stat().st_size for name, path in found if not _PACKED.search(name))
        if size > archives.MOST_BYTES:
            raise archives.TooLargeError(self._paths[0], size)
        require_memory(size * _BYTES_WHILE_LOADING, f"Reading {self._paths[0]}", "Use a part of it")
        files = [(name, partial(_read_bytes, path)) for name, path in found]
        done = 0
        for piece in chain(self._files(files, 0), self._rows()):
            done += len(piece)
            self._report("Reading", min(1, done / max(1, size)))
            yield piece
        if self._failure and not self.account.files:
            raise self._failure
        if self._options.encoding and self.account.files and not self.account.encodings:
            raise CharRNNError(f"{self._paths[0]} states its own encoding. Leave out --encoding")

    def _find(self, path: Path, top: Path) -> Iterator[tuple[str, Path]]:
        name = path.relative_to(top).as_posix()
        if path == top and not path.exists():
            raise CharRNNError(f"{path} does not exist. Give a file, a folder or a name from `list`")
        if path == top and not path.is_dir():
            yield path.name, path
        elif path != top and self._is_unwanted(name):
            return
        elif path.is_dir() and (path == top or not path.is_symlink()):
            self._report("Listing", 0)
            try:
                yield from (found for inner in sorted(path.iterdir()) for found in self._find(inner, top))
            except PermissionError:
                self.account.skipped.append(f"{name} (unreadable)")
        elif path.is_file():
            yield name, path
        else:
            self.account.skipped.append(f"{name} (a link or device)")

    def _is_unwanted(self, name: str, archive: str = "") -> bool:
        for why, pattern in _UNWANTED.items():
            if re.search(pattern, name[len(archive) :]) and not (why == "a backup" and self._options.raw):
                self.account.skipped.append(f"{name} ({why})")
                return True
        return False

    def _files(self, files: Sequence[File], depth: int) -> Iterator[str]:
        tweets = {name: read for name, read in files if _TWEETS.search(name) and name not in self._named}
        if tweets and not self._options.raw:  # the rest of that archive is other people's, or its viewer
            self.account.skipped += [f"{name} (not the tweets)" for name, _ in files if name not in tweets]
            files = list(tweets.items())
        self.account.has_code |= (
            len(files) > 1 and not tweets and any(_CODE.search(name) for name, _ in files)
        )
        for name, read in files:
            members: list[File] = []
            pieces = None
            try:
                with naming_damage(name):
                    data = read()
                    kind = None if self._options.raw else documents.document_format(name, data)
                    may_unpack = not (self._options.raw or kind) and depth < _DEEPEST_ARCHIVE
                    if may_unpack and archives.is_archive(data):
                        self.account.steps["unpacked"] = None
                        members = archives.unpack(name, data, self._room)
                    elif (pieces := self._read(name, data, kind)) and name not in self._named:
                        pieces = list(pieces)  # decoded now, so that a bad one is skipped whole
            except NotTextError as error:
                self._skip(name, error)
                continue
            yield from self._counted(name, pieces) if pieces else [""]  # so that progress is reported
            members = [member for member in members if not self._is_unwanted(member[0], name)]
            yield from self._files(members, depth + 1)

    def _skip(self, name: str, error: NotTextError | SeveralColumnsError) -> None:
        """A bad file stops the reading only if the user named it."""
        if name in self._named:
            raise error
        if error.why not in ("not text", "not a table"):
            self._failure = self._failure or error
        self.account.skipped.append(f"{name} ({error.why})")

    def _counted(self, name: str, pieces: Iterable[str]) -> Iterator[str]:
        if not self._last_piece.endswith("\n"):  # each file starts on a line of its own
            pieces = chain(["\n"], pieces)
        self.account.files.append((name, self._line + (not self._last_piece.endswith("\n"))))
        for piece in (each[at : at + PIECE] for each in pieces for at in range(0, len(each), PIECE)):
            self._line += piece.count("\n")
            self._last_piece = piece
            yield piece

    def _read(self, name: str, data: bytes, kind: str | None) -> Iterable[str] | None:
        """One file's text, or None for a table. A new file type goes here."""
        options, account = self._options, self.account
        is_named = name in self._named
        if kind and archives.is_zip(data):
            archives.unpack(name, data, self._room)  # which refuses one that is too large, or has a password
        if kind in delimited.WORKBOOKS:
            self._spend(name, len(data))
            self._tables.append(delimited.sheet_table(name, data, options.sheet, self._wanted, account))
            return None
        if options.sheet:
            raise NotTextError(f"{name} is not a workbook. Leave out --sheet", "not a table")
        if kind:
            text = documents.document_text(name, data, kind, account)
            self._spend(name, len(text))
            account.steps[f"the words of the {kind}"] = None
            if kind in ("mail", "notebook"):
                account.modes.add("text")
            return self._unwrapped(name, normalised([text, "\n"]))

        # In a folder, a named encoding must not turn pictures into text.
        detected = "" if is_named and options.encoding else detect(data, name)
        encoding = options.encoding or detected
        self._spend(name, len(data))
        pieces = decode(io.BytesIO(data), name, encoding, account.notices.append)
        start = next(pieces)
        pieces = chain([start], pieces)
        account.encodings[encoding] = None
        is_json = json_fields.is_json(name, start)
        # In a program's folder, JSON is its settings.
        is_code = account.has_code and not is_named if is_json else _CODE.search(name)
        if (options.raw or is_code) and not self._wanted:
            account.modes.add("text" if is_code else None)
            return pieces
        if is_json or delimited.is_table(name, start, self._wanted if is_named else [], options.mode):
            require_memory(len(data) * _BYTES_FOR_A_TABLE, f"Reading {name}", "Use a part of it")
            split = json_fields.json_table if is_json else delimited.delimited_table
            self._tables.append(split(name, "".join(pieces), self._wanted, account))
            return None
        if name.lower().endswith((".html", ".htm", ".xhtml")) or _PAGE.match(start):
            account.steps["the words of a web page"] = None
            pieces = normalised([markup.page_text("".join(pieces), account), "\n"])
        return self._unwrapped(name, pieces)

    def _spend(self, name: str, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise archives.TooLargeError(self._paths[0] if self.account.files else name)

    def _unwrapped(self, name: str, pieces: Iterable[str]) -> Iterable[str]:
        if self._wanted:
            raise NotTextError(f"{name} is not a table. Leave out --column and --where", "not a table")
        return wrappers.unwrap(name, iter(pieces), self._options.mode, self.account)

    def _rows(self) -> Iterator[str]:
        """Tables with the same headings are one export, as are JSON files that share a field."""
        uses = Counter(column for table in self._tables for column in table.cells)
        if "messages.timestamp_ms" in uses:  # Messenger numbers a conversation's files from the newest
            self._tables.sort(key=lambda table: (len(table.name), table.name), reverse=True)
        exports: dict[tuple[str, ...], list[Table]] = {}
        for table in self._tables:
            is_json_export = table.parents and uses.total() > len(uses)
            exports.setdefault(() if is_json_export else tuple(table.cells), []).append(table)
        for tables in exports.values():
            try:
                texts, mode = table_texts(tables[0].name, tables, self._options, self.account)
            except (NotTextError, SeveralColumnsError) as error:
                for table in tables:
                    self._skip(table.name, error)
                continue
            self.account.modes.add(mode)
            for table, text in zip(tables, texts, strict=True):
                if text:
                    yield from self._counted(table.name, [text])
                else:
                    self.account.skipped.append(f"{table.name} (none of the chosen text)")


def _read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:  # bounded, since a pipe has no size to check beforehand
        return file.read() if path.is_file() else file.read(archives.MOST_BYTES + 1)
