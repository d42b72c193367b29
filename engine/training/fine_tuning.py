"""How firmly to fine-tune a starter. An essay needs only a nudge. Cards, lyrics and strange text need much more.

On held-out text, recall copies a form's labels and refrains from the text before, so the loss looks good while
the weights know nothing of them. Writing starts with no text before. So the more a corpus leans on recall, the more
often recall is dropped, and the longer and harder the weights are trained.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from charrnn.engine.text.bulk_contexts import longest_matches
from charrnn.engine.text.contexts import REACH
from charrnn.engine.text.split import Split
from charrnn.engine.values.form import Form
from charrnn.engine.values.options import Options
from charrnn.engine.values.settings import Plan

_FEWEST_STEPS = 40
_SMALL = 60_000  # characters; a larger text is read fewer times, in larger steps and with less dropout
_REPEAT = 8  # characters
# Where a measurement starts to call for firmness, and where it calls for all of it.
_REPEATED = (0.10, 0.25)  # the share of the text that repeats what came shortly before
_STRANGE = (0.55, 0.75)  # the starter's loss, as a share of that from letter frequencies alone


class Recipe(NamedTuple):
    passes: float
    rate: float
    whitening: float
    table_rate: float
    dropout: float
    input_dropout: float
    recall_dropout: float
    cold_share: float


_GENTLE = Recipe(3, 0.001, 0.5, 0.05, 0.15, 0.1, 0.1, 2 / 16)
_FIRM = Recipe(7, 0.004, 0.5, 0.3, 0.15, 0.1, 0.6, 3 / 16)
_NAMES = Recipe(12, 0.001, 0, 0.05, 0.4, 0.35, 0, 0)


def firmness(split: Split, form: Form | None, strangeness: float) -> float:
    """From 0 to 1, measured on the training text."""
    if form and form.parts:
        return 1
    pieces = [batch.targets.T for batch in split.training_sample(8 * REACH, 4 * REACH)]
    repeated = np.mean([np.mean(longest_matches(ids, 0, -1, REACH)[0] >= _REPEAT) for ids in pieces])
    return float(max(np.interp(repeated, _REPEATED, (0, 1)), np.interp(strangeness, _STRANGE, (0, 1))))


def fine_tuned(plan: Plan, split: Split, options: Options, firm: float | None) -> Plan:
    """`firm` is None for a list of names."""
    recipe = _NAMES
    if firm is not None:
        recipe = Recipe(*(soft + firm * (hard - soft) for soft, hard in zip(_GENTLE, _FIRM, strict=True)))
    ample = min(3, max(1, split.train_size / _SMALL))
    passes = round(recipe.passes / ample)
    sequences = int(split.train_size / split.step_size(1, plan.window))
    batch = options.batch or min(16 if ample < 2 else 32, max(2, sequences // 8))
    cold = 0 if split.corpus.items else min(batch - 1, max(1, round(recipe.cold_share * batch)))
    return replace(
        plan,
        steps=options.steps or max(_FEWEST_STEPS, round(passes * sequences / (batch - cold))),
        batch=batch,
        rate=options.rate or round(recipe.rate * ample**0.6, 5),
        whitening=recipe.whitening,
        averaged=False,
        check_size=4000,
        weight_decay=0.0,
        dropout=round(recipe.dropout / ample, 3) if options.dropout is None else options.dropout,
        input_dropout=recipe.input_dropout / ample,
        table_rate=recipe.table_rate * ample**0.6,
        table_dropout=0.1,
        recall_dropout=recipe.recall_dropout,
        cold_streams=cold,
    )
