"""The runs of a comparison, which differ in one setting.

Networks are compared at their best: each cell, depth or width gets the plan that suits it, as it would alone.
For any other setting the runs share one plan, or the comparison would be of that and all that follows from it.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from charrnn.engine.common.errors import Notify, Report
from charrnn.engine.common.places import Sources
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.design import Design, design_run
from charrnn.engine.values.options import Options, Variation

_NETWORKS = ("cell", "layers", "hidden")
# The fields of the shape or the plan that each setting stands for. Any other setting, such as the preset
# or the column, changes everything at once, so its runs are each planned by themselves.
_NAMESAKES = ("rows", "batch", "window", "rate", "dropout", "seed", "steps", "threads", "precision")
_FIELDS: dict[str, list[str]] = {name: [name] for name in _NAMESAKES}
_FIELDS |= {"ngrams": ["contexts"], "time": ["seconds"]}
_FIELDS |= {"holdout": ["holdout", "holdout_blocks"], "device": ["device", "machine"]}


def design_comparison(
    sources: Sources,
    options: Options,
    variation: Variation,
    notify: Notify,
    parent: Path | None,
    report: Report,
) -> list[Design]:
    name, variants = variation.name, variation.applied_to(options)
    corpus = load_corpus(sources, options, report) if name in (*_NETWORKS, *_FIELDS) else None
    shared: dict[str, Any] = {} if parent or name == "scratch" else {"scratch": True}
    if name in _NETWORKS and not parent and options.ngrams is None and not options.rows:
        shared["ngrams"] = 0  # look-ups would do the layers' work

    def planned() -> list[Design]:
        chosen = (replace(each, **shared) for each in variants)
        return [
            design_run(corpus or load_corpus(sources, each, report), each, notify, parent) for each in chosen
        ]

    designs = planned()
    # The narrowest of the planned networks is one that every variant can afford.
    base = min(designs, key=lambda each: (not each.shape.contexts, each.shape.hidden))
    if name in _FIELDS:
        designs = [_varied(base, each, _FIELDS[name]) for each in designs]
    elif name == "layers" or (name in _NETWORKS and options.steps):
        if name == "layers":  # or depth would be compared with width
            shared["hidden"] = base.shape.hidden
        if options.steps:  # the same steps must read the same amount of text
            shared |= {"batch": base.plan.batch, "window": base.plan.window}
        designs = planned()
    return [
        replace(design, name=f"{design.name}-{name}-{value}", notices=() if number else design.notices)
        for number, (design, value) in enumerate(zip(designs, variation.values, strict=True))
    ]


def _varied(base: Design, own: Design, fields: list[str]) -> Design:
    """`base`, with only the varied setting taken from the design that the planner made for it."""
    changes = {field: (vars(own.shape) | vars(own.plan))[field] for field in fields}
    if changes.get("contexts") == ():  # with no look-ups there is no table for them
        changes |= {"rows": 0, "gated": False}
    if hasattr(base.shape, fields[0]):
        return replace(base, shape=replace(base.shape, **changes))
    return replace(base, plan=replace(base.plan, **changes), split=own.split)
