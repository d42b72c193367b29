"""The baseline on the chart: how well counting n-grams in the training text predicts the held-out text.

It is only ever drawn. None of it reaches the network's predictions.
"""

from collections.abc import Iterator

import numpy as np

from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.slices import Sliced
from charrnn.engine.text.batches import Batch
from charrnn.engine.text.split import Split

_LONGEST = 6
_MOST_COUNTED = 4_000_000
_MOST_SCORED = 100_000
_PIECE = 1 << 17
_STRENGTHS = 2.0 ** np.arange(-1, 11)


def counting_loss(split: Split) -> Sliced[float | None]:
    """Nats per character on the held-out text, if there is any. Yields between slices of work."""
    if not split.holdout:
        return None
    wanted = np.hstack([np.array(list(_keys(batch))) for batch in split.heldout(_MOST_SCORED)])
    distinct = [np.unique(keys, return_inverse=True) for keys in wanted]
    counts = [np.zeros(len(keys)) for keys, _ in distinct]
    for batch in split.training_sample(_MOST_COUNTED, _PIECE):
        for (keys, _), count, seen in zip(distinct, counts, _keys(batch), strict=True):
            seen.sort()
            count += seen.searchsorted(keys, "right") - seen.searchsorted(keys)
            yield
    found = [count[places] for count, (_, places) in zip(counts, distinct, strict=True)]
    probabilities = np.full(wanted.shape[1], 1 / len(split.corpus.alphabet))
    for context, followed in zip(found[::2], found[1::2], strict=True):
        # Each longer context's counts are smoothed towards the shorter one's, as strongly as suits them best.
        smoothed = ((followed + strength * probabilities) / (context + strength) for strength in _STRENGTHS)
        probabilities = max([probabilities, *smoothed], key=lambda each: np.log(each).mean())
    return float(-np.log(probabilities).mean())


def _keys(batch: Batch) -> Iterator[Ids]:
    """For contexts of 0, 1, … characters: a hash of each scored position's context, then one with its target."""
    targets = batch.targets[batch.scored]
    context = np.zeros_like(targets)
    for back in range(1, _LONGEST + 1):
        yield context.copy()
        yield context * 1_000_003 + targets
        earlier = batch.tokens[batch.context - back : -back][batch.scored]
        context = context * 6_364_136_223_846_793_005 + earlier + 1
