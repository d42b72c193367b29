"""A corpus: any source of text, held as one or two bytes a character."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from charrnn.corpora.catalogue import CORPORA, BuiltIn
from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.errors import CharRNNError, Report, quiet
from charrnn.engine.common.modes import END, Mode
from charrnn.engine.common.options import Options
from charrnn.engine.common.places import user_path
from charrnn.engine.common.record import Source
from charrnn.engine.common.settings import MOST_SYMBOLS
from charrnn.engine.hardware.memory import require_memory
from charrnn.engine.storage import paths
from charrnn.engine.text import lists, tables
from charrnn.engine.text.alphabet import CODE_POINTS, Alphabet, code_points
from charrnn.engine.text.batches import Spans
from charrnn.engine.text.files import PIECE, Reader, normalised

_MODE_SAMPLE = 100_000
_BYTES_WHILE_LOADING = 5


class CorpusGoneError(CharRNNError):
    def __init__(self, path: str) -> None:
        super().__init__(f"The corpus {path} is gone. Give its new place with --corpus")
        self.path = path


@dataclass(frozen=True)
class Corpus:
    name: str
    source: Source
    alphabet: Alphabet
    ids: Ids
    mode: Mode
    encoding: str
    items: Spans | None = None  # a list's distinct items
    files: tuple[tuple[str, int], ...] = ()  # each file's name, and the lines before it
    notices: tuple[str, ...] = ()

    def with_alphabet(self, alphabet: Alphabet) -> "Corpus":
        """The same text, numbered by a larger alphabet."""
        if alphabet.symbols == self.alphabet.symbols:
            return self
        numbers = alphabet.lookup(self.alphabet.symbols)
        return replace(self, alphabet=alphabet, ids=_renumber(self.ids.astype(np.uint16), numbers))

    def excerpts(self, most: int) -> str:
        """About `most` characters from all over the corpus, in stretches that each start a line."""
        if len(self.ids) <= most:
            return self.alphabet.decode(self.ids)
        starts = np.arange(16) * len(self.ids) // 16
        stretches = (self.alphabet.decode(self.ids[start:][: most // 16]) for start in starts)
        return "\n\n".join(stretch.partition(END)[2] or stretch for stretch in stretches)


def load_corpus(source: str | Path, options: Options | None = None, report: Report = quiet) -> Corpus:
    """Read a file, a folder or a catalogue entry. A path that exists wins over a name."""
    if source == "":  # an unset variable in a script, which would stand for the whole working folder
        raise CharRNNError("The corpus's name is empty. Give a file, a folder or a name from `list`")
    options = options or Options()
    path = user_path(source)
    if str(source) in CORPORA and not path.exists():
        return _from_catalogue(str(source), options.mode, report)
    reader = Reader(path, options.encoding, options.column, report)
    require_memory(reader.size * _BYTES_WHILE_LOADING, f"Reading {path}", "Use a part of it")
    origin = Source(str(path.resolve()), encoding=options.encoding, column=options.column)
    corpus = _build(path.resolve().stem, origin, reader, options.mode, report)
    notices = []
    if reader.skipped:
        more = f" and {len(reader.skipped) - 8} more" if len(reader.skipped) > 8 else ""
        notices.append(f"Read {len(reader.files)} files. Skipped {', '.join(reader.skipped[:8])}{more}.")
    if path.suffix.lower() in tables.SUFFIXES and not options.column:
        notices.append("Reading the whole table as text; --column picks one column.")
    encoding = ", ".join(reader.encodings)
    return replace(corpus, encoding=encoding, files=tuple(reader.files), notices=tuple(notices))


def reload_corpus(source: Source, mode: Mode, moved_to: str | Path | None, report: Report = quiet) -> Corpus:
    """The very text that a run was trained on, from where it was or from `moved_to`."""
    where = moved_to or source.path
    if not where:
        raise CharRNNError("This model does not say where its corpus is. Give it with --corpus")
    if not moved_to and where in CORPORA:
        corpus = _from_catalogue(source.path, mode, report)
    elif moved_to or Path(where).exists():
        corpus = load_corpus(
            where, Options(mode=mode, encoding=source.encoding, column=source.column), report
        )
    else:
        raise CorpusGoneError(source.path)
    if corpus.source.sha256 != source.sha256:
        raise CharRNNError(
            f"The corpus {where} has changed since the run began. "
            "Give the original with --corpus, or learn the new text with train --from"
        )
    return corpus


def _from_catalogue(name: str, mode: Mode | None, report: Report) -> Corpus:
    entry = CORPORA[name]
    if isinstance(entry, BuiltIn):
        text = entry.make()
    else:
        from charrnn.corpora.download import DownloadError, fetch  # slow to import, and seldom needed

        try:
            text = fetch(entry, paths.download_path(name), lambda done: report("Downloading", done))
        except DownloadError as error:
            raise CharRNNError(str(error)) from error
    return _build(name, Source(name), normalised([text]), mode or entry.mode, report)


def _build(name: str, source: Source, pieces: Iterable[str], mode: Mode | None, report: Report) -> Corpus:
    ids, seen, digest = _number(pieces, source.path)
    if len(ids) < 2 or seen.isspace():
        held = "only one character" if seen.strip() else "no text"
        raise CharRNNError(f"{source.path} holds {held}, so there is nothing to learn. Give a longer text")
    if mode is None:
        sample = "".join(seen[number] for number in ids[:_MODE_SAMPLE].tolist())
        mode = "list" if lists.looks_like_list(sample, from_column=bool(source.column)) else "text"
    alphabet = Alphabet("".join(sorted({*seen, END} if mode == "list" else seen)))
    ids = _renumber(ids, alphabet.lookup(seen))
    items = lists.distinct_items(ids, alphabet, report) if mode == "list" else None
    return Corpus(name, replace(source, sha256=digest), alphabet, ids, mode, "utf-8", items)


def _number(pieces: Iterable[str], name: str) -> tuple[Ids, str, str]:
    """Ids in order of first sight, the symbols in that order, and the text's hash."""
    numbers = np.full(CODE_POINTS, MOST_SYMBOLS, np.uint16)
    seen, ids, digest = "", bytearray(), hashlib.sha256()
    for piece in pieces:
        try:
            digest.update(piece.encode())
        except UnicodeEncodeError as error:
            half = ascii(piece[error.start])
            raise CharRNNError(f"{name} holds {half}, which is half a character. Remove it") from error
        codes = code_points(piece)
        new = np.unique(codes[numbers[codes] == MOST_SYMBOLS])
        if len(seen) + len(new) >= MOST_SYMBOLS:
            raise CharRNNError(f"{name} passes the limit of {MOST_SYMBOLS - 1:,} symbols. Check --encoding")
        numbers[new] = np.arange(len(seen), len(seen) + len(new))
        seen += "".join(map(chr, new.tolist()))
        ids += numbers[codes].tobytes()
    return np.frombuffer(ids, np.uint16), seen, digest.hexdigest()


def _renumber(ids: Ids, numbers: Ids) -> Ids:
    """`numbers[ids]` in the smallest type, written over `ids` where that is the type."""
    result = np.empty(len(ids), np.uint8) if numbers.max() < 256 else ids
    for start in range(0, len(ids), PIECE):
        result[start : start + PIECE] = numbers[ids[start : start + PIECE]]
    return result
