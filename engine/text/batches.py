"""A batch: several sequences side by side, which the network reads at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from charrnn.engine.common.arrays import Flags, Ids
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.values.settings import LONGEST_NGRAM

_HASH_FACTORS = np.array([pow(0x9E3779B97F4A7C15, power, 2**64 - 59) for power in range(1, 65)], np.uint64)
_MOST_SEQUENCES = 512
_MOST_POSITIONS = 1 << 18  # in one batch of items


@dataclass(frozen=True)
class Spans:
    """Stretches of a corpus's ids, such as a list's items."""

    starts: Ids
    lengths: Ids

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, which: Ids | slice) -> "Spans":
        return Spans(self.starts[which], self.lengths[which])

    def covers(self, places: Ids) -> Flags:
        """The spans must be in order."""
        begun = self.starts.searchsorted(places, "right")
        covered: Flags = begun > (self.starts + self.lengths).searchsorted(places, "right")
        return covered


def gaps_between(taken: list[Spans], size: int) -> Spans:
    """What is left of `range(size)`, in order."""
    starts = np.concatenate([*(spans.starts for spans in taken), [size]])
    ends = np.concatenate([*(spans.starts + spans.lengths for spans in taken), [size]])
    order = starts.argsort()
    gap_starts = np.concatenate([[0], np.maximum.accumulate(ends[order])[:-1]])
    lengths = starts[order] - gap_starts
    return Spans(gap_starts, lengths).take(np.flatnonzero(lengths > 0))


def probe_hashes(ids: Ids, length: int, stride: int) -> NDArray[np.uint64]:
    """A hash of every `stride`-th stretch of `length` ids."""
    if len(ids) < length:
        return np.zeros(0, np.uint64)
    hashes: NDArray[np.uint64] = (
        sliding_window_view(ids.astype(np.uint64), length)[::stride] @ _HASH_FACTORS[:length]
    )
    return hashes


@dataclass(frozen=True)
class Batch:
    """Each sequence begins with some ids that are only context. They are `start` where there is no text."""

    tokens: Ids  # (context + time, batch)
    scored: Flags  # (time, batch)

    @property
    def context(self) -> int:
        return len(self.tokens) - len(self.scored)

    @property
    def targets(self) -> Ids:
        return self.tokens[self.context :]


class Examples(NamedTuple):
    """A batch as the network takes it. Each array starts (time, batch)."""

    rows: Ids  # (time, batch, 1 + contexts): the table rows to read
    recalled: Ids
    targets: Ids
    scored: Flags

    def part(self, times: slice = slice(None), sequences: slice | Ids = slice(None)) -> "Examples":
        rows, recalled, targets, scored = self
        at = times, sequences
        return Examples(rows[at], recalled[at], targets[at], scored[at])


def cut(ids: Ids, spans: Spans, alphabet: Alphabet, item_end: str = "") -> Batch:
    """One sequence for each span, with no text before it, followed by `item_end`."""
    lengths = spans.lengths.astype(np.int64)
    time = np.arange(-LONGEST_NGRAM, lengths.max() + len(item_end))[:, None]
    tokens = ids.take(spans.starts + time, mode="clip").astype(np.int64)
    tokens[:LONGEST_NGRAM] = alphabet.start
    if item_end:
        tokens[time == lengths] = alphabet.index[item_end]
    return Batch(tokens, time[LONGEST_NGRAM:] < lengths + len(item_end))


def cut_by_length(ids: Ids, spans: Spans, alphabet: Alphabet, item_end: str) -> Iterator[tuple[Ids, Batch]]:
    """Batches of spans of like length, so that little is padding, and which spans each holds."""
    order = spans.lengths.argsort(kind="stable")[::-1]
    while len(order):
        longest = int(spans.lengths[order[0]]) + 1
        count = min(_MOST_SEQUENCES, max(1, _MOST_POSITIONS // longest))
        yield order[:count], cut(ids, spans.take(order[:count]), alphabet, item_end)
        order = order[count:]
