"""Reading a corpus without training on it."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from charrnn.corpora.catalogue import CORPORA
from charrnn.engine.common.errors import Notify, Report, quiet
from charrnn.engine.common.modes import Mode
from charrnn.engine.common.places import Sources, user_path
from charrnn.engine.reading.decoding import read_in_pieces
from charrnn.engine.text.corpus import Corpus, load_corpus
from charrnn.engine.values.options import Options, several

_log = logging.getLogger("charrnn")


@dataclass(frozen=True)
class Reading:
    """A corpus as it would be learned."""

    _corpus: Corpus = field(repr=False)
    characters: int
    alphabet: str
    mode: Mode
    items: int | None
    encoding: str
    columns: tuple[str, ...]
    sheets: tuple[str, ...]
    credit: str | None

    @property
    def text(self) -> str:
        return "".join(self.pieces())

    def pieces(self) -> Iterator[str]:
        """The text, a little at a time. A list gives its distinct items, one to a line."""
        return self._corpus.pieces()


def read(
    corpus: Sources,
    *,
    mode: Mode | None = None,
    encoding: str | None = None,
    column: str | Sequence[str] | None = None,
    where: str | Sequence[str] | None = None,
    sheet: str | None = None,
    raw: bool = False,
    notify: Notify = _log.info,
    report: Report = quiet,
) -> Reading:
    options = Options(
        mode=mode, encoding=encoding, column=several(column), where=several(where), sheet=sheet, raw=raw
    )
    loaded = load_corpus(corpus, options, report)
    for notice in (loaded.summary(), *loaded.notices):
        notify(notice)
    entry, items = CORPORA.get(loaded.source.path), len(loaded.items) if loaded.items else None
    return Reading(
        loaded,
        len(loaded.ids),
        loaded.alphabet.symbols,
        loaded.mode,
        items,
        loaded.encoding,
        tuple(column.name for column in loaded.table.columns),
        loaded.table.sheets,
        entry.credit if entry else None,
    )


def open_text(file: str, encoding: str | None, notify: Notify) -> Iterator[str]:
    """A text file of any size, or "-" for standard input, in pieces for `Model.score`."""
    return read_in_pieces(None if file == "-" else user_path(file), encoding, notify)
