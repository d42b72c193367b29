"""Knowing a run's text again after it has been edited, from hashes of its passages.

A passage is a list's item, or 48 visible characters of a text. Spacing and case make no difference.
A run keeps the hashes of the held-out passages that it never trained on, so whatever matches one is safe to score.
Of the passages that it did train on, it keeps every hash below a limit. Any passage with a hash that low is
then a witness: it tells whether the text around it has been read.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from charrnn.engine.common.arrays import Flags, Ids
from charrnn.engine.common.modes import END
from charrnn.engine.text.batches import Spans, cut_by_length
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.split import Split
from charrnn.engine.values.record import Fingerprints

Hashes = NDArray[np.uint64]
_FACTOR = 0x9E3779B97F4A7C15
_WIDENINGS = (1, 2, 4, 8, 16, 16)  # which take a hash from 1 character to 48
_STRIDE = 16  # passages of a text for each hash that is kept: too few to spell the text out again
_MOST_HELDOUT, _MOST_TRAINED = 1 << 15, 1 << 13  # hashes
_WITNESSES = 8  # on each side of a passage of text, all unread, for it to count as new
_PIECE, _OVERLAP = 1 << 15, 512  # characters


class Passages(NamedTuple):
    starts: Ids
    lengths: Ids
    hashes: Hashes

    def take(self, which: Ids | Flags) -> "Passages":
        return Passages(self.starts[which], self.lengths[which], self.hashes[which])


def fingerprints_of(split: Split) -> Fingerprints:
    """For a run on this split. What it read earlier, or its parent did, stays known."""
    corpus, earlier = split.corpus, split.earlier
    heldout = unpacked(earlier.heldout) if earlier.carried else heldout_passages(split).hashes
    sparseness = max(1 if corpus.items else _STRIDE, len(corpus.items or corpus.ids) // _MOST_TRAINED)
    limit = min([np.uint64((2**64 - 1) // sparseness), *unpacked(earlier.trained)[-1:]])
    met = search(corpus, heldout, limit, split.train_spans).hashes
    trained = np.union1d(unpacked(earlier.trained), np.append(met, limit))  # so the last one is the limit
    return Fingerprints(
        np.setdiff1d(heldout, met).tobytes(),
        trained[trained <= limit][:_MOST_TRAINED].tobytes(),
        earlier.carried,
    )


def heldout_passages(split: Split) -> Passages:
    """Enough to cover what a split scores or, where that would be too many, 64 stretches of it."""
    stride = 1 if split.corpus.items else _STRIDE
    covering = _joined(
        each.take(np.r_[0 : len(each.hashes) - 1 : stride, -1])
        for each in _passages(split.corpus, split.scored)
    )
    return covering.take(np.arange(len(covering.hashes)) * 64 % max(1, len(covering.hashes)) < _MOST_HELDOUT)


def search(
    corpus: Corpus, wanted: Hashes, limit: int | np.uint64 = 0, within: Spans | None = None
) -> Passages:
    """Every passage whose hash is `wanted`, or no more than `limit`."""
    everything = corpus.items or Spans(np.array([0]), np.array([len(corpus.ids)]))
    may_match = np.zeros(1 << 22, bool)  # by the top bits; it saves most of the searching
    may_match[wanted >> 42] = may_match[: 1 + (int(limit) >> 42)] = True
    likely = _joined(
        each.take(np.flatnonzero(may_match[(each.hashes >> 42).view(np.int64)]))
        for each in _passages(corpus, everything if within is None else within)
    )
    return likely.take(np.isin(likely.hashes, wanted) | (likely.hashes <= limit))


def unread(corpus: Corpus, passages: Passages, trained: Hashes) -> tuple[Flags, float]:
    """Which passages are new to a run, and the share of its training text that the corpus still has."""
    witnesses = search(corpus, trained, trained.max(initial=0))
    is_read = np.isin(witnesses.hashes, trained)
    if corpus.items:
        is_new = np.isin(passages.hashes, witnesses.hashes[~is_read]) | ~is_read.any()
    else:
        read, at = np.flatnonzero(is_read), witnesses.starts.searchsorted(passages.starts)
        is_new = read.searchsorted(at - _WITNESSES) == read.searchsorted(at + _WITNESSES)
    return is_new, len(np.intersect1d(trained, witnesses.hashes)) / max(1, len(trained))


def unpacked(stored: bytes) -> Hashes:
    return np.frombuffer(stored, np.uint64, len(stored) // 8)


def _passages(corpus: Corpus, spans: Spans) -> Iterator[Passages]:
    """All that lie within `spans`, some at a time."""
    folded = [0 if symbol.isspace() else ord(symbol.casefold()[0]) + 1 for symbol in corpus.alphabet.symbols]
    codes = np.array(folded, np.uint64) * _FACTOR
    if corpus.items:
        for which, batch in cut_by_length(corpus.ids, spans, corpus.alphabet, END):
            letters = codes[batch.targets] * batch.scored  # (time, items)
            powers = _FACTOR ** (letters > 0).cumsum(axis=0, dtype=np.uint64)
            yield Passages(spans.starts[which], spans.lengths[which], (letters * powers).sum(axis=0))
        return
    for first, end in zip(spans.starts.tolist(), (spans.starts + spans.lengths).tolist(), strict=True):
        for start in range(first, end, _PIECE):
            letters = codes.take(corpus.ids[start : min(end, start + _PIECE + _OVERLAP)])
            places = np.flatnonzero(letters > 0)
            hashes = letters[places]
            for step in _WIDENINGS:
                hashes = hashes[:-step] * pow(_FACTOR, step, 2**64) + hashes[step:]
            if count := min(len(hashes), places.searchsorted(_PIECE)):
                lengths = places[sum(_WIDENINGS) :][:count] + 1 - places[:count]
                yield Passages(start + places[:count], lengths, hashes[:count])


def _joined(parts: Iterator[Passages]) -> Passages:
    none = Passages(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.uint64))
    return Passages(*map(np.concatenate, zip(none, *parts, strict=True)))
