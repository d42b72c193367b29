"""Choosing a corpus's split, and finding a stored run's again."""

import hashlib
import math
from dataclasses import replace

import numpy as np

from charrnn.engine.common.errors import Report, quiet
from charrnn.engine.common.places import Place
from charrnn.engine.text.batches import Spans, gaps_between
from charrnn.engine.text.corpus import Corpus, reload_corpus
from charrnn.engine.text.fingerprints import fingerprints_of, heldout_passages, search, unpacked, unread
from charrnn.engine.text.lists import distinct_items
from charrnn.engine.text.split import ListSplit, Split, TextSplit
from charrnn.engine.values.record import Fingerprints, Record

_USUAL_HOLDOUT = 100_000  # characters
_SMALLEST_TEXT, _SMALLEST_LIST = 1000, 50  # characters, and items, from which anything is held out
_SHORTEST_BLOCK, _LONGEST_BLOCK, _MOST_BLOCKS = 150, 4000, 64


def new_split(corpus: Corpus, fraction: float | None, seed: int, parent: Record | None = None) -> Split:
    """A text's last `fraction`, or else a tenth from all over; but nothing that `parent` has trained on."""
    fresh = _fresh_split(corpus, fraction, seed)
    if parent is None:
        return fresh
    known, plan = _fingerprints(parent, corpus), parent.plan
    is_same_text = corpus.source.sha256 == parent.source.sha256
    is_same_mode = corpus.mode == parent.mode  # a list's hashes say nothing about a text's passages
    is_same_size = (fresh.holdout, fresh.blocks) == (plan.holdout, plan.holdout_blocks)
    is_same_choice = is_same_mode and is_same_size and (seed == plan.seed or not parent.is_list)
    if fraction == 0 or (is_same_text and is_same_choice and not known.carried):
        fresh.earlier = replace(known, carried=False)
        return fresh
    would_be_known = is_same_mode and bool(known.trained)
    is_other_text = not is_same_text and (would_be_known or corpus.source.paths != parent.source.paths)
    return _carried_split(fresh, known, seed, unknown_is_new=is_other_text)


def stored_split(record: Record, moved_to: Place = None, report: Report = quiet) -> Split:
    """The split that a run was trained on or, if its corpus has changed, what is left of it."""
    corpus = reload_corpus(record.source, record.mode, moved_to, report).with_symbols(record.alphabet)
    plan, size = record.plan, len(corpus.items or corpus.ids)
    if corpus.source.sha256 == record.source.sha256:
        if record.fingerprints.carried:
            return _found_split(corpus, record.fingerprints, plan.seed)
        return _sized_split(corpus, plan.holdout, plan.holdout_blocks, plan.seed)
    known = _fingerprints(record, corpus)
    growth = corpus.source.characters / (record.source.characters or corpus.source.characters)
    fraction = None if plan.holdout_blocks else min(0.9, plan.holdout * growth / size)
    fresh, left = _fresh_split(corpus, fraction, plan.seed), _found_split(corpus, known, plan.seed)
    if 2 * left.holdout >= fresh.holdout:  # holding out new text as well would only move the loss
        return left
    is_other_text = bool(known.trained) and corpus.source.paths != record.source.paths
    return _carried_split(fresh, known, plan.seed, unknown_is_new=is_other_text)


def _fresh_split(corpus: Corpus, fraction: float | None, seed: int) -> Split:
    size = len(corpus.items or corpus.ids)
    if fraction is not None:
        return _sized_split(corpus, max(0, min(size - int(size * (1 - fraction)), size - 2)), 0, seed)
    holdout = min(size // 10, math.ceil(_USUAL_HOLDOUT * size / len(corpus.ids)))
    if corpus.items:
        return ListSplit(corpus, corpus.items, holdout if size >= _SMALLEST_LIST else 0, seed)
    if size >= _SMALLEST_TEXT:
        blocks = max(1, min(_MOST_BLOCKS, holdout // _SHORTEST_BLOCK))
        if (split := TextSplit(corpus, holdout // blocks * blocks, blocks)).has_unseen_text():
            return split
    return TextSplit(corpus, 0)


def _sized_split(corpus: Corpus, holdout: int, blocks: int, seed: int) -> Split:
    if corpus.items:
        return ListSplit(corpus, corpus.items, holdout, seed)
    return TextSplit(corpus, holdout, blocks)


def _carried_split(fresh: Split, known: Fingerprints, seed: int, unknown_is_new: bool) -> Split:
    """What was held out before, and as much of what `fresh` holds out as is new.

    If the old training text is not found, what stands in its place may be the same text in another form.
    That counts as new only with `unknown_is_new`.
    """
    corpus, offered = fresh.corpus, heldout_passages(fresh)
    kept = search(corpus, unpacked(known.heldout)).hashes
    is_new, share_found = unread(corpus, offered, unpacked(known.trained))
    is_new &= unknown_is_new or share_found > 0.5
    # A tiny text offers no whole passage, so the text as a whole is judged.
    is_all_new = is_new.all() if len(is_new) else unknown_is_new and not share_found
    if is_all_new and not len(kept):
        fresh.earlier = replace(known, carried=False)
        return fresh
    heldout = np.union1d(kept, offered.hashes[is_new])
    return _found_split(corpus, replace(known, heldout=heldout.tobytes()), seed)


def _found_split(corpus: Corpus, known: Fingerprints, seed: int) -> Split:
    """Holds out every passage that matches. Where one stands twice in a text, only the first is scored."""
    found, size = search(corpus, unpacked(known.heldout)), len(corpus.ids)
    hashes, firsts = np.unique(found.hashes, return_index=True)
    if corpus.items:
        split: Split = ListSplit(corpus, corpus.items, len(found.starts), seed, found.starts)
    else:
        everywhere = Spans(found.starts, found.lengths)
        joined = gaps_between([gaps_between([everywhere.take(firsts)], size)], size)
        blocks = _in_pieces(joined, _LONGEST_BLOCK)
        split = TextSplit(corpus, int(blocks.lengths.sum()), len(blocks), (blocks, everywhere))
    if len(hashes) and split.train_size < 2:  # nothing would be left to learn from
        return _found_split(corpus, replace(known, heldout=b""), seed)
    split.earlier = Fingerprints(hashes.tobytes(), known.trained, carried=True)
    return split


def _in_pieces(spans: Spans, longest: int) -> Spans:
    """So that a long stretch is scored in several places at once."""
    pieces = [
        (start + at, min(longest, length - at))
        for start, length in zip(spans.starts, spans.lengths, strict=True)
        for at in range(0, length, longest)
    ]
    return Spans(*np.array(pieces, int).reshape(-1, 2).T)


def _fingerprints(record: Record, corpus: Corpus) -> Fingerprints:
    """Exports and files before format 3 have none, but their text may still begin or end the corpus."""
    if record.fingerprints.trained or record.fingerprints.carried or record.mode != corpus.mode:
        return record.fingerprints
    plan, length = record.plan, record.source.characters or len(corpus.ids)
    for ids in (corpus.ids[:length], corpus.ids[-length:]):
        if hashlib.sha256(corpus.alphabet.decode(ids).encode()).hexdigest() == record.source.sha256:
            old = replace(corpus, ids=ids, items=corpus.items and distinct_items(ids, corpus.alphabet))
            return fingerprints_of(_sized_split(old, plan.holdout, plan.holdout_blocks, plan.seed))
    return record.fingerprints
