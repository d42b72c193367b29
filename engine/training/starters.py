"""Whether a small corpus should start from a ready-made model. A few kilobytes cannot teach spelling."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from charrnn.corpora.catalogue import CORPORA, READY_MODELS
from charrnn.engine.common.arrays import Weights
from charrnn.engine.network.sampler import surprise
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.storage import model_file
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.choose_split import new_split
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.split import Split
from charrnn.engine.values.options import Options
from charrnn.engine.values.record import Record

_LARGEST_TEXT, _LARGEST_LIST = 300_000, 60_000  # characters; on more, a run from scratch soon catches up
_SMALLEST = 100
_WELL_READ = 30_000_000  # characters
_MEASURED = 480  # characters
_MOST_CODE = 0.025  # the share of characters that only code has many of
_LONGEST_NAME = 25  # characters, on average; longer items are sentences
_FOR_TEXT, _FOR_NAMES = ("english-ready", "europe-ready"), "names-ready"
# Marks for strangeness. A list is allowed more, since the starter soon learns its pattern, and its spelling helps.
_AT_HOME, _STRANGEST_TEXT, _STRANGEST_NAMES = 0.5, 0.8, 1.3
_SHAPING = ("preset", "cell", "layers", "hidden", "ngrams", "rows")


class Parent(NamedTuple):
    """A model that a run starts from."""

    path: Path
    record: Record
    weights: Weights
    strangeness: float = 0.0  # its loss on the corpus, as a share of that from letter frequencies alone

    def is_starter_for(self, split: Split) -> bool:
        """One that ships, or for a small corpus any model that has read as widely, such as an earlier release's."""
        is_shipped = any(READY_MODELS[name].path == self.path for name in (*_FOR_TEXT, _FOR_NAMES))
        is_well_read = self.record.shape.has_lookups and self.record.progress.characters > _WELL_READ
        return is_shipped or (is_well_read and split.train_size <= _LARGEST_TEXT)


def read_parent(path: Path) -> Parent:
    record, best, _ = model_file.read(path)
    return Parent(path, record, best)


def helpful_starter(corpus: Corpus, options: Options) -> Parent | None:
    """The one that predicts the corpus best, if it does better than counting the corpus's own letters does."""
    sets_the_shape = any(getattr(options, name) is not None for name in _SHAPING)
    if options.scratch or sets_the_shape or corpus.source.path in CORPORA:
        return None
    has_names = corpus.items is not None and corpus.items.lengths.mean() <= _LONGEST_NAME
    if not _SMALLEST <= len(corpus.ids) <= (_LARGEST_LIST if has_names else _LARGEST_TEXT):
        return None
    split = new_split(corpus, options.holdout, options.seed)  # held-out text has no say in this
    if split.frequencies()[corpus.alphabet.encode("{}[]<>=_\\|$#@/`")].sum() > _MOST_CODE:
        return None
    tried = []
    for name in [_FOR_NAMES] if has_names else _FOR_TEXT:
        starter = read_parent(READY_MODELS[name].path)
        tried.append(starter._replace(strangeness=_loss(starter, split) / split.letter_loss()))
        if tried[-1].strangeness < _AT_HOME:  # it knows the language, so the next need not be loaded
            break
    best = min(tried, key=lambda each: each.strangeness)
    return best if best.strangeness < (_STRANGEST_NAMES if has_names else _STRANGEST_TEXT) else None


def _loss(starter: Parent, split: Split) -> float:
    """On a little of the training text. A symbol that it lacks costs as much as a blind guess at a large alphabet."""
    stepper, losses = Stepper(starter.record, starter.weights, Alphabet(starter.record.alphabet)), []
    for batch in split.training_sample(_MEASURED, _MEASURED // 4):
        state = stepper.start()
        for symbol in stepper.alphabet.lookup(
            split.corpus.alphabet.decode(batch.targets.T[batch.scored.T])
        ).tolist():
            losses.append(surprise(stepper.scores(state), symbol) if symbol >= 0 else 8.0)
            state = stepper.read(state, symbol) if symbol >= 0 else state
    return float(np.mean(losses))
