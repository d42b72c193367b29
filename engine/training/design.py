"""All that is decided about a new run before it starts."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from charrnn.engine.common.arrays import Weights
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.hardware.machine import measure_machine
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.records import study, with_language_cue
from charrnn.engine.text.split import Split
from charrnn.engine.training.initial_weights import inherited_weights, random_weights
from charrnn.engine.training.planner import describe, make_plan
from charrnn.engine.training.starters import Parent, helpful_starter, read_parent
from charrnn.engine.values.options import Options
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import Plan, Shape


@dataclass(frozen=True)
class Design:
    name: str  # for the run, before its number
    shape: Shape
    plan: Plan
    split: Split
    parent: Parent | None
    notices: tuple[str, ...]

    def record(self) -> Record:
        corpus = self.split.corpus
        record = Record(corpus.alphabet.symbols, corpus.mode, self.shape, self.plan, corpus.source)
        record.form, record.own = study(self.split, self.shape)
        if self.parent:
            record.parent = self.parent.path.stem
            parent = self.parent.record
            record.starter = parent.starter
            if record.form and record.starter == "europe-ready":
                record.form = with_language_cue(record.form, self.split)
            is_same_text = parent.source.sha256 == corpus.source.sha256
            record.may_recite_earlier_text = (
                parent.may_recite_earlier_text if is_same_text else parent.may_recite
            )
        return record

    def first_weights(self) -> Weights:
        if self.parent:
            parent_ids = self.split.corpus.alphabet.lookup(self.parent.record.alphabet)
            return inherited_weights(self.parent.weights, self.shape, parent_ids, self.split.frequencies())
        weights = random_weights(self.shape, self.plan.seed, self.plan.classic)
        if not self.plan.classic:  # else the first hundreds of steps go on learning which symbols are rare
            weights["head.bias"][:] = np.log(self.split.frequencies() * self.shape.symbols)
        return weights


def design_run(corpus: Corpus, options: Options, notify: Notify, parent_path: Path | None = None) -> Design:
    """From the model in `parent_path`; or from a starter, if one will help; or else from scratch."""
    if parent_path and options.scratch:
        raise CharRNNError("Give --from or --scratch, not both")
    notices = [corpus.summary(), *corpus.notices]
    parent = read_parent(parent_path) if parent_path else helpful_starter(corpus, options)
    if parent:
        corpus = corpus.with_symbols(parent.record.alphabet)
        notices += (
            []
            if parent_path
            else [
                f"Starting from {parent.path.stem}, which can already spell. --scratch starts from nothing."
            ]
        )
    shape, plan, split = make_plan(corpus, options, measure_machine(options, notify), parent)
    return Design(corpus.name, shape, plan, split, parent, (*notices, *describe(plan, options)))
