"""Held-out text that also stands elsewhere in the corpus. Scoring it would reward learning by heart.

A passage with a twin or two, as in a backup or a second draft, is held out together with its twins.
One that stands all over the corpus, as a licence or a chorus does, is learned, and is not scored.
"""

import numpy as np
from numpy.typing import NDArray

from charrnn.engine.common.arrays import Ids
from charrnn.engine.text.batches import Spans, probe_hashes

_PROBE, _STRIDE = 48, 16  # so any repeat of 63 characters is found
_MOST_TWINS = 2.5
_PIECE = 1 << 20  # characters searched at once


def find_repeats(ids: Ids, heldout: Spans) -> tuple[Spans, Spans]:
    """The twins to keep out of training, and the held-out stretches that are too common to score."""
    places = (heldout.starts[:, None] + np.arange(heldout.lengths[0])).ravel()
    hashes, which = np.unique(probe_hashes(ids[places], _PROBE, 1), return_inverse=True)
    counts, found_at = _search(ids, hashes, heldout)

    # For each held-out character, how many probes of the rest of the corpus match a stretch that holds it.
    matches = np.convolve(counts[which], np.ones(_PROBE, int))
    is_common = matches > _MOST_TWINS * _PROBE / _STRIDE
    has_twin = (counts[which] > 0) & ~is_common[_PROBE // 2 :][: len(which)]
    twins = found_at[np.unique(which[has_twin])].ravel()
    twins = twins[twins >= 0]
    widened = Spans(np.maximum(0, twins - _STRIDE), np.full(len(twins), _PROBE + 2 * _STRIDE))
    return widened, Spans(places[is_common], np.ones(is_common.sum(), int))


def _search(ids: Ids, hashes: NDArray[np.uint64], heldout: Spans) -> tuple[Ids, Ids]:
    """For each hash: how many probes outside `heldout` have it, and where the first and the last are (or -1)."""
    counts = np.zeros(len(hashes), int)
    first, last = np.full(len(hashes), len(ids)), np.full(len(hashes), -1)
    may_match = np.zeros(1 << 22, bool)  # by the top bits; it saves most of the searching
    may_match[hashes >> 42] = True
    for start in range(0, len(ids), _PIECE):
        probes = probe_hashes(ids[start : start + _PIECE + _PROBE - 1], _PROBE, _STRIDE)
        tried = np.flatnonzero(may_match[probes >> 42])
        which, at = hashes.searchsorted(probes[tried]).clip(max=len(hashes) - 1), start + _STRIDE * tried
        hit = (hashes[which] == probes[tried]) & ~heldout.covers(at) & ~heldout.covers(at + _PROBE - 1)
        np.add.at(counts, which[hit], 1)
        np.minimum.at(first, which[hit], at[hit])
        np.maximum.at(last, which[hit], at[hit])
    return counts, np.stack([np.minimum(first, last), last], axis=1)
