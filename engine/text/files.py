"""Files and folders as people save them, read as normalised text a piece at a time."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, cast

from charrnn.engine.common.errors import CharRNNError, Report, quiet, reason
from charrnn.engine.text import tables
from charrnn.engine.text.alphabet import normalise

MOST_BYTES = 2**30
PIECE = 1 << 18  # characters handled at once: bounds memory, and the wait for a cancel
_EVIDENCE = 1 << 22
_CARRIED = 64  # characters held back between pieces, since a later accent may combine with them


class NotTextError(CharRNNError):
    """The bytes are not text in any known encoding."""


def detect(raw: bytes, name: object) -> str:
    import chardet

    # Coloured logs are text, but chardet takes their many escapes for binary. ISO-2022's own are left in.
    evidence = re.sub(rb"\x1b(?![$(])", b" ", raw)
    guess = chardet.detect(evidence, max_bytes=max(1, len(raw)), encoding_era=chardet.EncodingEra.MODERN_WEB)
    if (found := guess["encoding"]) is None:
        raise NotTextError(f"{name} does not look like text. If it is, name its encoding with --encoding")
    return "utf-8" if found == "ascii" else found


def as_text(file: BinaryIO, encoding: str) -> io.TextIOWrapper:
    try:
        return io.TextIOWrapper(file, codecs.lookup(encoding).name)
    except LookupError:
        raise CharRNNError(f"{encoding!r} is not an encoding. Try utf-8, utf-16 or cp1252") from None


def normalised(pieces: Iterable[str]) -> Iterator[str]:
    """`normalise` over a stream, in pieces of about `PIECE` characters."""
    held: list[str] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size >= PIECE:
            text = normalise("".join(held))
            yield text[:-_CARRIED]
            held, size = [text[-_CARRIED:]], 0
    yield normalise("".join(held))


def read_in_pieces(path: Path | None, encoding: str | None) -> Iterator[str]:
    """A file of any size, or standard input, in little memory. Only its start decides its encoding."""
    with path.open("rb") if path else sys.stdin.buffer as source, tempfile.TemporaryFile() as copy:
        file: BinaryIO = source
        if not (path and source.seekable()):
            shutil.copyfileobj(source, copy)
            file = cast(BinaryIO, copy)
            file.seek(0)
        encoding = encoding or detect(file.read(_EVIDENCE), path or "The input")
        file.seek(0)
        text = as_text(file, encoding)
        with _decoding(text, path or "The input"):
            yield from normalised(iter(lambda: text.read(PIECE), ""))


@contextmanager
def _decoding(text: io.TextIOWrapper, name: object) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise CharRNNError(f"{name} is not {text.encoding}. Name its encoding with --encoding") from error


def split_lines(pieces: Iterable[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        *lines, rest = (rest + piece).split("\n")
        yield from lines
    if rest:
        yield rest


def table_columns(path: Path, encoding: str | None = None) -> list[str]:
    """The columns of a table, and none for any other file."""
    if path.suffix.lower() not in tables.SUFFIXES or not path.is_file():
        return []
    with path.open("rb") as file:
        head = file.read(PIECE)
    text = as_text(io.BytesIO(head), encoding or detect(head, path))
    text.reconfigure(errors="replace")  # the cut may fall inside a character
    whole_lines = (line for line in text if line.endswith("\n") or len(head) < PIECE)
    return tables.columns(path, map(normalise, whole_lines))


@dataclass
class Reader:
    """Reads a file or folder once, noting the encodings met and the files skipped."""

    path: Path
    encoding: str | None = None
    column: str | None = None
    report: Report = quiet
    encodings: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    files: list[tuple[str, int]] = field(default_factory=list)  # each file's name, and the lines before it

    def __post_init__(self) -> None:
        if not self.path.exists():
            raise CharRNNError(f"{self.path} does not exist. Give a file, a folder or a name from `list`")
        self._folder = self.path.is_dir()
        self._paths = list(self._walk(self.path)) if self._folder else [self.path]
        self.size = sum(path.stat().st_size for path in self._paths)
        if self.size > MOST_BYTES:
            raise CharRNNError(
                f"{self.path} is {self.size / 2**30:.2f} GB, and the limit is 1 GB. Use a part of it"
            )

    def __iter__(self) -> Iterator[str]:
        return normalised(self._pieces())

    def _pieces(self) -> Iterator[str]:
        done, lines, last = 0, 0, "\n"
        for path in self._paths:
            self.report("Reading", done / max(1, self.size))
            try:
                with path.open("rb") as file:  # bounded, since a pipe has no size to check beforehand
                    raw = file.read() if path.is_file() else file.read(MOST_BYTES + 1)
                if len(raw) > MOST_BYTES:
                    raise CharRNNError(f"{path} is over the limit of 1 GB. Use a part of it")
                buffer = io.BytesIO(raw)
                text = as_text(buffer, self.encoding or detect(raw, path))
                if self._folder and self.encoding:
                    detect(raw, path)  # a named encoding must not turn pictures into text
            except (NotTextError, OSError) as error:
                if not self._folder:
                    raise CharRNNError(reason(error)) from error
                self._skip(path, "not text" if isinstance(error, NotTextError) else "unreadable")
                continue
            if text.encoding not in self.encodings:
                self.encodings.append(text.encoding)
            if not last.endswith("\n"):
                lines, last = lines + 1, "\n"
                yield last
            self.files.append((self._name(path), lines))
            for count, last in enumerate(self._file(path, text)):
                lines += last.count("\n")
                if not self.column or count % 4096 == 0:
                    self.report("Reading", (done + buffer.tell()) / max(1, self.size, len(raw)))
                yield last
            done += len(raw)

    def _file(self, path: Path, text: io.TextIOWrapper) -> Iterator[str]:
        with _decoding(text, path):
            if self.column:
                cells = tables.cells(path, map(normalise, text), normalise(self.column))
                yield from (f"{cell}\n" for cell in cells)
            else:
                yield from iter(lambda: text.read(PIECE), "")

    def _walk(self, folder: Path) -> Iterator[Path]:
        self.report("Listing", 0)
        for path in sorted(folder.iterdir()):
            if path.name.startswith("."):
                self._skip(path, "hidden")
            elif not os.access(path, os.R_OK):
                self._skip(path, "unreadable")
            elif path.is_dir() and not path.is_symlink():
                yield from self._walk(path)
            elif not path.is_file():
                self._skip(path, "a link or device")
            elif self.column and path.suffix.lower() not in tables.SUFFIXES:
                self._skip(path, "not a table")
            else:
                yield path

    def _name(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix() if self._folder else path.name

    def _skip(self, path: Path, why: str) -> None:
        self.skipped.append(f"{self._name(path)} ({why})")
