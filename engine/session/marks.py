"""What is worth pointing out in a text as it grows: loops, copies, and a list's known and starred items."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection

from charrnn.engine.analysis.copies import CopyIndex, share_copied
from charrnn.engine.common.modes import Mode
from charrnn.engine.common.slices import Sliced
from charrnn.engine.protocol.events import Mark, Marked
from charrnn.engine.text.split import Split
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


class Marker(ABC):
    """Owns an index of the corpus, to tell which of the writing also stands there."""

    ready = False  # whether `learn` has finished

    @abstractmethod
    def learn(self, split: Split) -> Sliced[None]: ...

    @abstractmethod
    def _find(self, text: str, starred: Collection[str]) -> tuple[list[Mark], float | None]:
        """The marks, and the share of `text` that is not original."""

    def mark(self, text: str, starred: Collection[str]) -> Marked:
        start = loop_start(text)
        loop = () if start is None else (Mark(start, len(text), "loop"),)
        marks, share = self._find(text, starred)
        return Marked((*marks, *loop), share)


class ItemMarker(Marker):
    def __init__(self) -> None:
        self.known = Neighbours()

    def learn(self, split: Split) -> Sliced[None]:
        yield from self.known.learn(split.corpus)
        self.ready = True

    def _find(self, text: str, starred: Collection[str]) -> tuple[list[Mark], float | None]:
        lines = [(line.start(), line.end() - 1, line[0].strip()) for line in re.finditer(r".+\n", text)]
        stars = [Mark(start, end, "starred") for start, end, item in lines if item in starred]
        if not (self.ready and lines):
            return stars, None
        listed = [Mark(start, end, "listed") for start, end, item in lines if item in self.known]
        return listed + stars, len(listed) / len(lines)


class CopyMarker(Marker):
    def __init__(self) -> None:
        self._index: CopyIndex | None = None
        self._text = ""  # as last marked
        self._copies: list[Mark] = []

    def learn(self, split: Split) -> Sliced[None]:
        index = CopyIndex(split.corpus)
        yield from index.build()
        self._index, self.ready = index, True

    def _find(self, text: str, starred: Collection[str]) -> tuple[list[Mark], float | None]:
        if self._index is None:
            return [], None
        # Only the new end is searched, with any copy that may run on into it.
        start = max(0, len(self._text) - self._index.shortest) if text.startswith(self._text) else 0
        settled = [copy for copy in self._copies if start and copy.end < len(self._text)]
        start = min([start, *(copy.start for copy in self._copies if copy not in settled)])
        found = (
            Mark(start + c.start, start + c.end, "copied", f"{c.file} line {c.line:,}")
            for c in self._index.find(text[start:])
        )
        self._copies = settled + [copy for copy in found if not settled or copy.end > settled[-1].end]
        self._text = text
        return self._copies, share_copied(self._copies, len(text))


def new_marker(mode: Mode) -> Marker:
    return ItemMarker() if mode == "list" else CopyMarker()
