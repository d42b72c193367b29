"""A corpus: any source of text, held as one or two bytes a character."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from charrnn.corpora.catalogue import CORPORA, BuiltIn
from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.display import plural
from charrnn.engine.common.errors import CharRNNError, Report, quiet
from charrnn.engine.common.modes import END, Mode
from charrnn.engine.common.places import Place, Sources, user_path
from charrnn.engine.reading.account import Account
from charrnn.engine.reading.normalising import PIECE, normalised
from charrnn.engine.reading.reader import Reader
from charrnn.engine.storage import paths
from charrnn.engine.text import lists
from charrnn.engine.text.alphabet import CODE_POINTS, Alphabet, code_points
from charrnn.engine.text.batches import Spans
from charrnn.engine.values.options import Options
from charrnn.engine.values.settings import MOST_SYMBOLS
from charrnn.engine.values.source import READING_RULES, Source
from charrnn.engine.values.tables import SeveralColumnsError, TableChoices

_MODE_SAMPLE = 100_000
_MARKUP = re.compile(r'</[\w:]+>|/>|": ["\[{]')  # of XML, HTML or JSON


class CorpusGoneError(CharRNNError):
    """The user must say where a run's corpus is."""

    def __init__(self, path: str, problem: str = "is gone. Give its new place with --corpus") -> None:
        super().__init__(f"The corpus {path} {problem}")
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
    steps: tuple[str, ...] = ()  # what was done in reading it, such as "without list numbering"
    table: TableChoices = field(default_factory=TableChoices)  # of the tables that it came from
    mode_is_sure: bool = True
    own_symbols: str = ""  # `with_symbols` may add others to the alphabet

    def summary(self) -> str:
        """What was read, and how."""
        size = f"{plural(len(self.ids), 'character')} of text"
        if self.items:
            size = f"a list of {plural(len(self.items), 'item')}"
        names = [name for name, _ in self.files] or [self.name]
        origin = names[0] if len(names) == 1 else plural(len(names), "file")
        how = ", ".join(filter(None, (self.encoding, *self.steps)))
        doubt = f" If that is wrong, use --mode {'text' if self.items else 'list'}."
        return f"Read {size} from {origin} ({how}).{'' if self.mode_is_sure else doubt}"

    def with_symbols(self, symbols: str) -> "Corpus":
        """The same text, numbered by an alphabet that has these symbols too."""
        alphabet = Alphabet("".join(sorted({*symbols, *self.alphabet.symbols})))
        if alphabet.symbols == self.alphabet.symbols:
            return self
        numbers = alphabet.lookup(self.alphabet.symbols)
        return replace(self, alphabet=alphabet, ids=_renumber(self.ids.astype(np.uint16), numbers))

    def pieces(self) -> Iterator[str]:
        """All that is learned from, in order."""
        decode = self.alphabet.decode
        if self.items is None:
            return (decode(self.ids[start : start + PIECE]) for start in range(0, len(self.ids), PIECE))
        spans = zip(self.items.starts.tolist(), self.items.lengths.tolist(), strict=True)
        return (decode(self.ids[start : start + length]) + END for start, length in spans)

    def excerpts(self, most: int) -> str:
        """About `most` characters from all over the corpus, in stretches that each start a line."""
        if len(self.ids) <= most:
            return self.alphabet.decode(self.ids)
        starts = np.arange(16) * len(self.ids) // 16
        stretches = (self.alphabet.decode(self.ids[start:][: most // 16]) for start in starts)
        return "\n\n".join(stretch.partition(END)[2] or stretch for stretch in stretches)


def load_corpus(sources: Sources, options: Options | None = None, report: Report = quiet) -> Corpus:
    """Read files, folders or one catalogue entry. A path that exists wins over a name."""
    names = [sources] if isinstance(sources, str | Path) else list(sources)
    if not names or "" in names:  # an unset variable in a script would stand for the whole working folder
        raise CharRNNError("The corpus's name is empty. Give a file, a folder or a name from `list`")
    options, places = options or Options(), [user_path(name) for name in names]
    if len(names) == 1 and str(names[0]) in CORPORA and not places[0].exists():
        if options.encoding or options.column or options.where or options.sheet:
            raise CharRNNError(f"{names[0]} is plain text already, so it takes only --mode")
        return _from_catalogue(str(names[0]), options.mode, report)
    reader = Reader(places, options, report)
    source = Source.of([str(place.resolve()) for place in places], options)
    name = Path(source.path.removesuffix(".gz")).stem
    return _build(name, source, reader, options.mode, reader.account, report)


def reload_corpus(source: Source, mode: Mode, moved_to: Place, report: Report = quiet) -> Corpus:
    """A run's corpus as it is now, from where it was or from `moved_to`. Its notices say if it has changed."""
    if not (moved_to or source.path):
        raise CharRNNError("This model does not say where its corpus is. Give it with --corpus")
    if str(moved_to or source.path) in CORPORA and not (moved_to and user_path(moved_to).exists()):
        corpus = _from_catalogue(str(moved_to or source.path), mode, report)
    elif gone := not moved_to and next((path for path in source.paths if not Path(path).exists()), None):
        raise CorpusGoneError(gone)
    else:
        try:
            corpus = load_corpus(moved_to or source.paths, source.options(mode), report)
        except SeveralColumnsError:
            if source.rules == READING_RULES:
                raise
            # An earlier release did not take it for a table.
            corpus = load_corpus(moved_to or source.paths, replace(source.options(mode), raw=True), report)
    if corpus.source.sha256 == source.sha256:
        return replace(corpus, notices=())
    before, now = source.characters, len(corpus.ids)
    change = f"and has {now:,}" if before in (0, now) else f"from {before:,} to {now:,}"
    change += " characters"
    # An earlier release may have dropped text that is now kept, or kept what is now trimmed.
    if source.rules < READING_RULES and not source.raw and (corpus.steps or now > before):
        change += " (this release may read it differently)"
    elif before and not moved_to and not before / 2 <= now <= 2 * before:  # likelier a mistake than an edit
        raise CorpusGoneError(
            source.path, f"has changed a great deal, {change}. To go on with it, name it with --corpus"
        )
    return replace(corpus, notices=(f"The corpus {corpus.source.path} has changed, {change}.",))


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
    account = Account()
    account.encodings["utf-8"] = None
    return _build(name, Source.of([name], Options()), normalised([text]), mode or entry.mode, account, report)


def _build(
    name: str, source: Source, pieces: Iterable[str], mode: Mode | None, account: Account, report: Report
) -> Corpus:
    """`account` is complete once the pieces have been read."""
    ids, seen, digest = _number(pieces, source.path)
    notices = account.warnings()
    if len(ids) < 2 or seen.isspace():
        held = "only one character" if seen.strip() else "no text"
        problem = f"{source.path} holds {held}, so there is nothing to learn. Give a longer text."
        raise CharRNNError(" ".join([problem, *notices]).rstrip("."))
    sample = "".join(seen[number] for number in ids[:_MODE_SAMPLE].tolist())
    is_meant = source.raw or account.has_code or not account.files
    if not is_meant and len(_MARKUP.findall(sample)) > 2 + len(sample) / 300:
        notices.append("Its markup is learned too. For the words alone, save it as .html or plain text.")
    known = mode or account.mode()
    mode, sure = (known, True) if known else lists.guess_mode(sample)
    alphabet = Alphabet("".join(sorted({*seen, END} if mode == "list" else seen)))
    ids = _renumber(ids, alphabet.lookup(seen))
    return Corpus(
        name,
        replace(source, sha256=digest, characters=len(ids)),
        alphabet,
        ids,
        mode,
        encoding=", ".join(account.encodings),
        items=lists.distinct_items(ids, alphabet, report) if mode == "list" else None,
        files=tuple(account.files),
        notices=tuple(notices),
        steps=account.summary(),
        table=account.table,
        mode_is_sure=sure,
        own_symbols=alphabet.symbols,
    )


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
        new = np.flatnonzero(np.bincount(codes[numbers[codes] == MOST_SYMBOLS]))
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
