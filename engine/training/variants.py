"""The runs of a comparison, which differ in one setting.

Networks are compared at their best: each cell, depth or width gets the plan that suits it, as it would alone.
For any other setting the runs share one plan, or the comparison would be of that and all that follows from it.
"""

from dataclasses import replace
from pathlib import Path

from charrnn.engine.common.errors import Notify, Report
from charrnn.engine.common.places import Sources
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.design import Design, design_run
from charrnn.engine.values.options import Options, Variation

# The fields that each setting stands for, in the shape and in the plan. Any other setting, such as the preset
# or the column, changes everything at once, so its runs are each planned by themselves.
_FIELDS = {
    **{
        name: ((), (name,))
        for name in ("batch", "window", "rate", "dropout", "seed", "steps", "threads", "precision")
    },
    "rows": (("rows",), ()),
    "ngrams": (("contexts",), ()),
    "time": ((), ("seconds",)),
    "holdout": ((), ("holdout", "holdout_blocks")),
    "device": ((), ("device", "machine")),
}


def design_comparison(
    sources: Sources,
    options: Options,
    variation: Variation,
    notify: Notify,
    parent: Path | None,
    report: Report,
) -> list[Design]:
    variants = variation.applied_to(options)
    if variation.name != "scratch" and not parent:
        variants = [replace(each, scratch=True) for each in variants]
    if variation.name in ("cell", "layers", "hidden"):
        if not parent and options.ngrams is None and not options.rows:  # look-ups would do the layers' work
            variants = [replace(each, ngrams=0) for each in variants]
        corpus = load_corpus(sources, options, report)
        designs = [design_run(corpus, each, notify, parent) for each in variants]
        if variation.name == "layers":  # or depth would be compared with width
            variants = [replace(each, hidden=min(own.shape.hidden for own in designs)) for each in variants]
        if options.steps:  # the same steps must read the same amount of text
            variants = [
                replace(each, batch=designs[0].plan.batch, window=designs[0].plan.window) for each in variants
            ]
        if variation.name == "layers" or options.steps:
            designs = [design_run(corpus, each, notify, parent) for each in variants]
    elif variation.name in _FIELDS:
        corpus = load_corpus(sources, options, report)
        own = [design_run(corpus, each, notify, parent) for each in variants]
        # The narrowest of the planned networks is one that every variant can afford.
        base = min(own, key=lambda each: (not each.shape.contexts, each.shape.hidden))
        designs = [_varied(base, each, variation.name) for each in own]
    else:
        designs = [design_run(load_corpus(sources, each, report), each, notify, parent) for each in variants]
    return [
        replace(
            design, name=f"{design.name}-{variation.name}-{value}", notices=() if number else design.notices
        )
        for number, (design, value) in enumerate(zip(designs, variation.values, strict=True))
    ]


def _varied(base: Design, own: Design, name: str) -> Design:
    """`base`, with only the varied setting taken from the design that the planner made for it."""
    in_shape, in_plan = _FIELDS[name]
    changes = {field: getattr(own.shape, field) for field in in_shape}
    if changes.get("contexts") == ():  # with no hashed inputs there is no table for them
        changes |= {"rows": 0, "gated": False}
    plan = replace(base.plan, **{field: getattr(own.plan, field) for field in in_plan})
    return replace(base, shape=replace(base.shape, **changes), plan=plan, split=own.split)
