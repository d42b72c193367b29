"""Reading a corpus without training on it."""

import logging
from collections.abc import Iterator
from pathlib import Path

from charrnn.corpora.catalogue import CORPORA
from charrnn.engine.common.errors import Notify, Report, quiet
from charrnn.engine.common.modes import Mode
from charrnn.engine.common.options import Options
from charrnn.engine.common.places import user_path
from charrnn.engine.text.corpus import Corpus, load_corpus
from charrnn.engine.text.files import read_in_pieces

_log = logging.getLogger("charrnn")


class Reading:
    """A corpus as it would be learned."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.characters, self.alphabet = len(corpus.ids), corpus.alphabet.symbols
        self.mode, self.encoding = corpus.mode, corpus.encoding
        self.items = len(corpus.items) if corpus.items else None
        entry = CORPORA.get(corpus.source.path)
        self.credit = entry.credit if entry else None


def read(
    corpus: str | Path,
    *,
    mode: Mode | None = None,
    encoding: str | None = None,
    column: str | None = None,
    notify: Notify = _log.info,
    report: Report = quiet,
) -> Reading:
    loaded = load_corpus(corpus, Options(mode=mode, encoding=encoding, column=column), report)
    for notice in loaded.notices:
        notify(notice)
    return Reading(loaded)


def open_text(file: str, encoding: str | None = None) -> Iterator[str]:
    """A text file of any size, or "-" for standard input, in pieces for `Model.score`."""
    return read_in_pieces(None if file == "-" else user_path(file), encoding)
