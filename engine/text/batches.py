"""A batch: several sequences side by side, which the network reads at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from charrnn.engine.common.arrays import Flags, Ids
from charrnn.engine.common.settings import LONGEST_NGRAM
from charrnn.engine.text.alphabet import Alphabet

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


@dataclass(frozen=True)
class Batch:
    """Each sequence begins with LONGEST_NGRAM ids of context, which are `start` where there is none."""

    tokens: Ids  # (LONGEST_NGRAM + time, batch)
    scored: Flags | None = None  # (time, batch); None for everywhere
    carried: Flags | None = None  # (batch,): which keep their state from the last batch; None for none

    @property
    def targets(self) -> Ids:
        return self.tokens[LONGEST_NGRAM:]


def cut(ids: Ids, spans: Spans, alphabet: Alphabet, item_end: str = "", unscored: int = 0) -> Batch:
    """One sequence for each span, from a fresh state, followed by `item_end`."""
    lengths = spans.lengths.astype(np.int64)
    time = np.arange(-LONGEST_NGRAM, lengths.max() + len(item_end))[:, None]
    tokens = ids.take(spans.starts + time, mode="clip").astype(np.int64)
    tokens[:LONGEST_NGRAM] = alphabet.start
    if item_end:
        tokens[time == lengths] = alphabet.index[item_end]
    scored = (time >= unscored) & (time < lengths + len(item_end))
    return Batch(tokens, scored[LONGEST_NGRAM:])


def cut_by_length(ids: Ids, spans: Spans, alphabet: Alphabet, item_end: str) -> Iterator[tuple[Ids, Batch]]:
    """Batches of spans of like length, so that little is padding, and which spans each holds."""
    order = spans.lengths.argsort(kind="stable")[::-1]
    while len(order):
        longest = int(spans.lengths[order[0]]) + 1
        count = min(_MOST_SEQUENCES, max(1, _MOST_POSITIONS // longest))
        yield order[:count], cut(ids, spans.take(order[:count]), alphabet, item_end)
        order = order[count:]
