"""Finding the stretches of a text that are lifted from the corpus."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import Sliced
from charrnn.engine.text.batches import probe_hashes
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.values.results import Copy

_BLOCK = 1 << 19
_MOST_MATCHES = 16  # places in one block tried for one probe; more are boilerplate, and any of them will do
_LOW = np.uint64(2**32 - 1)


class _Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class CopyIndex:
    """Sorted hashes of probes, short stretches taken at every `stride`-th character: 1 or 2 bytes a character.

    A copy of `shortest` characters always holds a whole probe. Each hit is then checked against the text itself.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._ids = corpus, corpus.ids
        # Five or six words, in letters or in ideographs.
        self.shortest, self._stride = (32, 8) if len(corpus.alphabet) < 1000 else (12, 4)
        self._probe = self.shortest - self._stride + 1
        self._blocks: list[NDArray[np.uint64]] = []  # each entry: 32 bits of hash, then 32 of position
        self._newline = corpus.alphabet.index.get(END)
        self._lines_before = [0]  # for each block

    def build(self) -> Sliced[None]:
        """Yields after each block, so that training goes on meanwhile."""
        for start in range(0, len(self._ids) - self._probe + 1, _BLOCK):
            hashes = self._hashes(self._ids[start : start + _BLOCK + self._probe - 1], self._stride)
            positions = start + self._stride * np.arange(len(hashes), dtype=np.uint64)
            self._blocks.append(np.sort(hashes | positions))
            self._lines_before.append(self._lines_before[-1] + self._count_lines(start, start + _BLOCK))
            yield

    def find(self, text: str) -> list[Copy]:
        """The copied stretches, in order. They may overlap."""
        if len(text) < self.shortest:
            return []
        ids = self._corpus.alphabet.lookup(text)
        probes = self._hashes(ids, 1)
        ceilings = probes | _LOW
        hits: dict[int, list[NDArray[np.uint64]]] = {}
        for block in self._blocks:
            first = block.searchsorted(probes)
            for at in np.flatnonzero((block.take(first, mode="clip") & ~_LOW) == probes).tolist():
                entries = block[first[at] : first[at] + _MOST_MATCHES]
                hits.setdefault(at, []).append(entries[entries <= ceilings[at]] & _LOW)
        copies: list[Copy] = []
        for at in sorted(hits):
            if copies and at + self._probe <= copies[-1].end:
                continue
            places = np.concatenate(hits[at])[: 4 * _MOST_MATCHES].tolist()
            stretches = (self._widen(ids, at, place) for place in places)
            start, end, source = max(stretches, key=lambda stretch: stretch[1] - stretch[0])
            # An indent or a ruled line is one character over and over, and no copy.
            is_varied = np.count_nonzero(np.diff(ids[start:end])) >= self.shortest // 2
            if is_varied and end - start >= self.shortest:
                copies.append(Copy(start, end, *self._locate(source)))
        return copies

    def _hashes(self, ids: Ids, stride: int) -> NDArray[np.uint64]:
        return probe_hashes(ids, self._probe, stride) & ~_LOW

    def _widen(self, ids: Ids, at: int, place: int) -> tuple[int, int, int]:
        back = _agreement(ids[:at][::-1], self._ids[:place][::-1])
        return at - back, at + _agreement(ids[at:], self._ids[place:]), place - back

    def _locate(self, position: int) -> tuple[str, int]:
        block = position // _BLOCK
        line = self._lines_before[block] + self._count_lines(block * _BLOCK, position)
        files = [(self._corpus.name, 0), *(file for file in self._corpus.files if file[1] <= line)]
        return files[-1][0], line - files[-1][1] + 1

    def _count_lines(self, start: int, end: int) -> int:
        return 0 if self._newline is None else int(np.count_nonzero(self._ids[start:end] == self._newline))


def share_copied(spans: Iterable[_Span], length: int) -> float:
    copied = np.zeros(length, bool)
    for span in spans:
        copied[span.start : span.end] = True
    return float(copied.mean()) if length else 0.0


def _agreement(a: Ids, b: Ids) -> int:
    """How many leading ids are the same."""
    size, most = 0, min(len(a), len(b))
    while size < most:
        start, size = size, min(most, 4 * size + 64)
        differ = np.flatnonzero(a[start:size] != b[start:size])
        if len(differ):
            return start + int(differ[0])
    return most
