"""Choosing a corpus's split, and finding a stored run's again."""

import math

from charrnn.engine.common.errors import Report, quiet
from charrnn.engine.common.places import Place
from charrnn.engine.text.corpus import Corpus, reload_corpus
from charrnn.engine.text.list_split import ListSplit
from charrnn.engine.text.split import Split
from charrnn.engine.text.text_split import TextSplit
from charrnn.engine.values.record import Record

_USUAL_HOLDOUT = 100_000  # characters
_SMALLEST_TEXT, _SMALLEST_LIST = 1000, 50  # characters, and items, from which anything is held out
_SHORTEST_BLOCK, _MOST_BLOCKS = 150, 64


def new_split(corpus: Corpus, fraction: float | None, seed: int) -> Split:
    """A text's last `fraction`. Without one, a tenth of the corpus, up to 100,000 characters, from all over it."""
    size = len(corpus.items or corpus.ids)
    if fraction is not None:
        return split_of(corpus, max(0, min(size - int(size * (1 - fraction)), size - 2)), 0, seed)
    holdout = min(size // 10, math.ceil(_USUAL_HOLDOUT * size / len(corpus.ids)))
    if corpus.items:
        return ListSplit(corpus, corpus.items, holdout if size >= _SMALLEST_LIST else 0, seed)
    if size >= _SMALLEST_TEXT:
        blocks = max(1, min(_MOST_BLOCKS, holdout // _SHORTEST_BLOCK))
        if (split := TextSplit(corpus, holdout // blocks * blocks, blocks)).has_unseen_text():
            return split
    return TextSplit(corpus, 0)


def stored_split(record: Record, moved_to: Place = None, report: Report = quiet) -> Split:
    """The split that a run was trained on or, if its corpus has changed, one like it."""
    corpus, plan = (
        reload_corpus(record.source, record.mode, moved_to, report).with_symbols(record.alphabet),
        record.plan,
    )
    if corpus.source.sha256 == record.source.sha256 or not plan.holdout:
        return split_of(corpus, plan.holdout, plan.holdout_blocks, plan.seed)
    if plan.holdout_blocks:
        return new_split(corpus, None, plan.seed)
    growth = corpus.source.characters / (record.source.characters or corpus.source.characters)
    return new_split(corpus, min(0.9, plan.holdout * growth / len(corpus.items or corpus.ids)), plan.seed)


def split_of(corpus: Corpus, holdout: int, blocks: int, seed: int) -> Split:
    return (
        ListSplit(corpus, corpus.items, holdout, seed) if corpus.items else TextSplit(corpus, holdout, blocks)
    )
