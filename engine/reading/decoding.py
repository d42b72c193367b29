"""From bytes to text."""

import codecs
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from charrnn.engine.common.display import plural
from charrnn.engine.common.errors import CharRNNError, Notify, reason
from charrnn.engine.reading.normalising import PIECE, normalised

_EVIDENCE = 1 << 22  # bytes of a stream that decide its encoding
_BAD_BYTES = re.compile("[\udc80-\udcff]+")  # as errors="surrogateescape" leaves them


class NotTextError(CharRNNError):
    """A file that holds no text that can be read. In a folder it is skipped, and `why` is the reason given."""

    def __init__(self, message: str, why: str = "not text") -> None:
        super().__init__(message)
        self.why = why


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    """Each library fails in ways of its own on a bad file. Those in Rust panic, which is not an `Exception`."""
    try:
        yield
    except (CharRNNError, KeyboardInterrupt, SystemExit):
        raise
    except RecursionError as error:
        message = f"{name} is nested too deeply, or has too many unclosed tags. Save it as plain text"
        raise NotTextError(message, "too deeply nested") from error
    except BaseException as error:
        why = "has a password" if "password" in str(error).lower() else "is damaged or cut short"
        why = "cannot be opened" if isinstance(error, OSError) and error.errno else why
        message = f"{name} {why} ({reason(error)[:80]}). Use another copy"
        raise NotTextError(message, why.removeprefix("is ")) from error


def detect(data: bytes, name: str) -> str:
    if _is_utf_8(data):
        return "utf-8"
    import chardet

    guess = chardet.detect(data, max_bytes=len(data))
    if guess["encoding"] is None:
        kind = guess["mime_type"] if guess["mime_type"] != "application/octet-stream" else Path(name).suffix
        remedy = f"Its format ({kind}) cannot be read: save it as plain text or CSV"
        if kind in ("", ".txt", None):
            remedy = "If it is, name its encoding with --encoding"
        raise NotTextError(f"{name} does not look like text. {remedy}")
    return codecs.lookup(guess["encoding"]).name


def decode(file: BinaryIO, name: str, encoding: str, notify: Notify) -> Iterator[str]:
    """Normalised text. A few bad bytes in UTF-8 are damage: they are left out, and their line is named."""
    try:
        is_utf_8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
        text = io.TextIOWrapper(file, encoding, "surrogateescape" if is_utf_8 else "strict")
    except LookupError:
        raise CharRNNError(f"{encoding!r} is not an encoding. Try utf-8, utf-16 or cp1252") from None
    pieces = iter(lambda: text.read(PIECE), "")
    try:
        yield from normalised(_undamaged(pieces, name, notify) if is_utf_8 else pieces)
    except UnicodeError as error:
        message = f"{name} is not {encoding}. Name its encoding with --encoding"
        raise NotTextError(message, f"not {encoding}") from error


def read_in_pieces(path: Path | None, encoding: str | None, notify: Notify) -> Iterator[str]:
    """A file of any size, or standard input, in little memory. Only its start decides its encoding."""
    name = str(path or "The input")
    with path.open("rb") if path else sys.stdin.buffer as source, tempfile.TemporaryFile() as copy:
        file: BinaryIO = source
        if not (path and source.seekable()):
            shutil.copyfileobj(source, copy)
            file = cast(BinaryIO, copy)
            file.seek(0)
        encoding = encoding or detect(file.read(_EVIDENCE), name)
        file.seek(0)
        yield from decode(file, name, encoding, notify)


def _is_utf_8(data: bytes) -> bool:
    """Whole or damaged: any bad bytes are far outnumbered by good accents, which other encodings seldom make."""
    if b"\0" in data or b"\x1b$" in data:  # UTF-16 and ISO-2022 can be valid UTF-8 too
        return False
    bad = good = 0
    for start in range(0, 0 if data.isascii() else len(data), _EVIDENCE):
        text = data[start : start + _EVIDENCE].decode("utf-8", "surrogateescape")
        valid = len(text.encode("utf-8", "ignore").decode())
        bad += len(text) - valid
        good += valid - len(text.encode("ascii", "ignore"))
    return good >= 3 * bad


def _undamaged(pieces: Iterable[str], name: str, notify: Notify) -> Iterator[str]:
    line, size, bad_lines = 1, 0, []
    for piece in pieces:
        size += len(piece)
        if not piece.isascii() and (found := list(_BAD_BYTES.finditer(piece))):
            if sum(len(each[0]) for each in found) > min(size / 4, 3 + size / 100):
                raise UnicodeError
            bad_lines += [line + piece.count("\n", 0, each.start()) for each in found]
            piece = _BAD_BYTES.sub("", piece)
        line += piece.count("\n")
        yield piece
    if bad_lines:
        more = f" and in {plural(len(bad_lines) - 1, 'more place')}" if len(bad_lines) > 1 else ""
        notify(f"{name} is damaged at line {bad_lines[0]}{more}: left out the bytes that are not UTF-8.")
