"""A corpus divided into training and held-out parts, and the batches cut from each."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from charrnn.engine.common.arrays import Flags, Floats
from charrnn.engine.text.batches import Batch, Examples, Spans
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.values.record import Fingerprints
from charrnn.engine.values.settings import Context, Plan, Shape


class Split(ABC):
    """Owns a corpus, and knows which of it may be trained on."""

    corpus: Corpus
    holdout: int  # characters, or a list's items
    train_size: int  # characters
    padding = 1.0  # positions that a batch computes for each character that it scores
    contexts: tuple[Context, ...]  # the hashed inputs that pay on such a corpus
    blocks = 0  # how many places the held-out part comes from; 0 for the end of a text, or for a list
    train_spans: Spans
    scored: Spans  # what is held out, less any that is too common to score
    earlier = Fingerprints()  # of what the network has read before this split

    @abstractmethod
    def training(
        self, first_step: int, plan: Plan, shape: Shape, share: slice
    ) -> Iterator[tuple[Examples, Flags]]:
        """For each step, one share of its batch, and which of those sequences carry their state on into it.

        Every pass goes in the same order, so that a character is always read again one whole pass later.
        """

    @abstractmethod
    def heldout(self, most: int) -> Iterator[Batch]:
        """All that is held out if it has no more than `most` characters, else a fixed sample that size."""

    @abstractmethod
    def training_sample(self, most: int, piece: int) -> Iterator[Batch]:
        """The training text once, or an even spread of `most` characters of it, about `piece` at a time."""

    @abstractmethod
    def heldout_text(self, most: int) -> str:
        """The start of what is held out."""

    def step_size(self, batch: int, window: int) -> float:
        """Characters in a step, on average."""
        return batch * window

    def longest_sequence(self, window: int) -> int:
        return window

    def batch_like(self, batch: int, window: int) -> int:
        """The batch that costs as much as `batch` windows of running text."""
        return batch

    def frequencies(self) -> Floats:
        """Each symbol's share of the training text, roughly, and never zero."""
        counts = np.ones(len(self.corpus.alphabet))
        for batch in self.training_sample(1 << 20, 1 << 16):
            counts += np.bincount(batch.targets[batch.scored], minlength=len(counts))
        shares: Floats = counts / counts.sum()
        return shares
