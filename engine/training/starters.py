"""Whether a small corpus should start from a ready-made model. A few kilobytes cannot teach spelling."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from charrnn.corpora.catalogue import CORPORA, READY_MODELS
from charrnn.engine.common.arrays import Floats, Weights
from charrnn.engine.network.sampler import surprise
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.storage import model_file
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.choose_split import new_split
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.split import Split
from charrnn.engine.values.options import Options
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import Plan

_LARGEST_TEXT, _LARGEST_LIST = 300_000, 60_000  # characters; on more, a run from scratch soon catches up
_SMALLEST = 100
_FEWEST_STEPS = 40
_MEASURED = 480  # characters
_MOST_CODE = 0.025  # the share of characters that only code has many of
_LONGEST_NAME = 25  # characters, on average; longer items are sentences
_SHAPING = ("preset", "cell", "layers", "hidden", "ngrams", "rows")


class Parent(NamedTuple):
    """A model that a run starts from."""

    path: Path
    record: Record
    weights: Weights


@dataclass(frozen=True)
class Recipe:
    """How to fine-tune a starter: gently, and briefly, so that it takes on a voice and keeps its spelling."""

    passes: int
    rate: float
    dropout: float
    input_dropout: float

    def applied_to(self, plan: Plan, split: Split, options: Options) -> Plan:
        batch = options.batch or min(16, max(2, int(split.train_size / split.step_size(1, plan.window)) // 8))
        steps = max(
            _FEWEST_STEPS, round(self.passes * split.train_size / split.step_size(batch, plan.window))
        )
        return replace(
            plan,
            steps=options.steps or steps,
            batch=batch,
            rate=options.rate or self.rate,
            check_size=1500,
            weight_decay=0.0,
            dropout=self.dropout if options.dropout is None else options.dropout,
            input_dropout=self.input_dropout,
            table_rate=0.05,
            table_dropout=0.1,
        )


_RECIPES = {
    "english-ready": Recipe(passes=3, rate=8e-4, dropout=0.15, input_dropout=0.1),
    "names-ready": Recipe(passes=12, rate=1e-3, dropout=0.4, input_dropout=0.35),
}


def starter_recipe(parent: Parent) -> Recipe | None:
    return next((recipe for name, recipe in _RECIPES.items() if READY_MODELS[name].path == parent.path), None)


def read_parent(path: Path) -> Parent:
    record, best, _ = model_file.read(path)
    return Parent(path, record, best)


def helpful_starter(corpus: Corpus, options: Options) -> Parent | None:
    """One that already predicts the corpus better than counting its own letters does."""
    sets_the_shape = any(getattr(options, name) is not None for name in _SHAPING)
    if options.scratch or sets_the_shape or corpus.source.path in CORPORA:
        return None
    has_names = corpus.items is not None and corpus.items.lengths.mean() <= _LONGEST_NAME
    if not _SMALLEST <= len(corpus.ids) <= (_LARGEST_LIST if has_names else _LARGEST_TEXT):
        return None
    split = new_split(corpus, options.holdout, options.seed)  # held-out text has no say in this
    frequencies = split.frequencies()
    if frequencies[corpus.alphabet.encode("{}[]<>=_\\|$#@/`")].sum() > _MOST_CODE:
        return None
    starter = read_parent(READY_MODELS["names-ready" if has_names else "english-ready"].path)
    return starter if _loss(starter, split) < _letter_loss(frequencies, has_names) else None


def _letter_loss(frequencies: Floats, has_names: bool) -> float:
    """The mark to beat: a share of the loss that knowing only each symbol's frequency gives.

    A list is allowed more, since the starter soon learns its pattern, and its spelling still helps.
    """
    return float(-(frequencies * np.log(frequencies)).sum()) * (1.3 if has_names else 0.8)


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
