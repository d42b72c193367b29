"""Scoring text of any length, a piece or a line at a time."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice, tee

from charrnn.engine.common.arrays import Floats, Weights
from charrnn.engine.common.errors import Notify
from charrnn.engine.hardware.machine import choose_device
from charrnn.engine.hardware.memory import keep_freed_memory
from charrnn.engine.hardware.threads import usable_threads
from charrnn.engine.network.model import Network
from charrnn.engine.network.scorer import Scorer
from charrnn.engine.reading.normalising import split_lines
from charrnn.engine.text.alphabet import Alphabet, name_skipped
from charrnn.engine.values.record import Record
from charrnn.engine.values.results import Score
from charrnn.engine.values.settings import Device

_LINES_AT_ONCE = 4096


class TextScorer:
    """Owns a model's PyTorch network."""

    def __init__(self, record: Record, weights: Weights, device: Device, notify: Notify) -> None:
        keep_freed_memory()
        self._alphabet = Alphabet(record.alphabet)
        self._item_end = record.item_end
        self._own = record.own
        self._notify = notify
        self._network = Network(record.shape, weights).to(choose_device(device, notify))

    def parts(
        self, pieces: Iterable[str], per_line: bool, without: Collection[str]
    ) -> Iterator[tuple[str, Floats, Score]]:
        scorer = Scorer(self._network, self._alphabet, usable_threads(), without, self._own)
        unknown: set[str] = set()
        for part, losses in (self._lines if per_line or self._item_end else self._in_order)(scorer, pieces):
            skipped = len(part) + len(self._item_end) - len(losses)
            if skipped:
                unknown.update(self._alphabet.unknown(part))
            yield part, losses, Score(len(losses), float(losses.sum(dtype=float)), skipped)
        name_skipped(sorted(unknown), self._notify)

    def _in_order(self, scorer: Scorer, pieces: Iterable[str]) -> Iterator[tuple[str, Floats]]:
        texts, again = tee(pieces)
        return zip(texts, scorer.in_order(map(self._alphabet.encode, again)), strict=True)

    def _lines(self, scorer: Scorer, pieces: Iterable[str]) -> Iterator[tuple[str, Floats]]:
        lines = filter(None, map(str.strip, split_lines(pieces))) if self._item_end else split_lines(pieces)
        while some := list(islice(lines, _LINES_AT_ONCE)):
            losses = scorer.each_afresh([*map(self._alphabet.encode, some)], self._item_end)
            yield from zip(some, losses, strict=True)
