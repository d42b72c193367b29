"""Held-out checks: measuring a run's weights, and noting what they write."""

from collections.abc import Iterable

from charrnn.engine.common.arrays import Weights
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.model import Network
from charrnn.engine.network.scorer import Scorer
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.text.batches import Batch
from charrnn.engine.text.split import Split
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import Sampling
from charrnn.engine.writing.items import short_sample

_FINAL_CHECK_SIZE = 500_000  # characters
_MOMENT_LENGTH = 240


class Checker:
    """Owns a second network to score with, so that a check can be spread out while the first stands ready."""

    def __init__(self, record: Record, split: Split, weights: Weights) -> None:
        self._record, self._split = record, split
        network = Network(record.shape, weights).to(record.plan.device)
        self._scorer = Scorer(network, split.corpus.alphabet, record.plan.threads, own=record.own)
        self._sample = [self._scorer.examples(batch) for batch in self._heldout(record.plan.check_size)]

    def sample_loss(self, weights: Weights) -> Sliced[float]:
        """On the same small part of the held-out text each time."""
        self._scorer.network.set_weights(weights)
        return (yield from self._scorer.mean_loss(self._sample))

    def full_loss(self, weights: Weights) -> Sliced[float]:
        self._scorer.network.set_weights(weights)
        return (
            yield from self._scorer.mean_loss(map(self._scorer.examples, self._heldout(_FINAL_CHECK_SIZE)))
        )

    def moment(self, weights: Weights) -> Sliced[str]:
        """What these weights write, always from the same seed."""
        stepper = Stepper(self._record, weights, self._split.corpus.alphabet)
        return short_sample(stepper, "", _MOMENT_LENGTH, Sampling(), seed=0)

    def _heldout(self, most: int) -> Iterable[Batch]:
        return self._split.heldout(most) if self._split.holdout else ()
