"""What is worth pointing out in a text as it grows: loops, copies, and a list's known items."""

import re

from charrnn.engine.analysis.copies import CopyIndex, share_copied
from charrnn.engine.common.slices import Sliced
from charrnn.engine.protocol.events import Mark, Marked
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.writing.neighbours import Neighbours

_LONGEST_PERIOD = 250
_SHORTEST_LOOP = 80  # repeated characters; real text has rules and indents nearly this long


def loop_start(text: str) -> int | None:
    """Where the phrase began that the text now ends by repeating, if it does."""
    for period in range(1, _LONGEST_PERIOD + 1):
        length = max(2 * period, _SHORTEST_LOOP)
        if len(text) >= length + period and text[-length:] == text[-length - period : -period]:
            start = len(text) - length - period
            while start >= period and text[start - period : start] == text[start : start + period]:
                start -= period
            while start and text[start - 1] == text[start - 1 + period]:
                start -= 1
            return start
    return None


class Marker:
    """Owns an index of the corpus, once it has learned one, to tell which of the writing also stands there."""

    def __init__(self) -> None:
        self.known: Neighbours | None = None  # for a list
        self._index: CopyIndex | None = None  # for a text
        self._text = ""  # as last marked
        self._copies: list[Mark] = []

    @property
    def ready(self) -> bool:
        return self.known is not None or self._index is not None

    def learn(self, corpus: Corpus) -> Sliced[None]:
        if corpus.items:
            yield from (known := Neighbours()).learn(corpus)
            self.known = known
        else:
            yield from (index := CopyIndex(corpus)).build()
            self._index = index

    def mark(self, text: str) -> Marked:
        start = loop_start(text)
        loop = () if start is None else (Mark(start, len(text), "loop"),)
        if self._index:
            copies = self._find_copies(self._index, text)
            return Marked((*copies, *loop), share_copied(copies, len(text)))
        if self.known is not None and (lines := list(re.finditer(r".+(?=\n)", text))):
            listed = [Mark(*line.span(), "listed") for line in lines if line[0].strip() in self.known]
            return Marked((*listed, *loop), len(listed) / len(lines))
        return Marked(loop, None)

    def _find_copies(self, index: CopyIndex, text: str) -> list[Mark]:
        """Only the new end is searched, with any copy that may run on into it."""
        start = max(0, len(self._text) - index.shortest) if text.startswith(self._text) else 0
        settled = [copy for copy in self._copies if start and copy.end < len(self._text)]
        start = min([start, *(copy.start for copy in self._copies if copy not in settled)])
        found = (
            Mark(start + c.start, start + c.end, "copied", f"{c.file} line {c.line:,}")
            for c in index.find(text[start:])
        )
        self._copies = settled + [copy for copy in found if not settled or copy.end > settled[-1].end]
        self._text = text
        return self._copies
