import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from charrnn.engine import load, train
from charrnn.engine.text.contexts import NOTHING
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.design import design_run
from charrnn.engine.values.options import Options
from tests.bench.samples import loops, right_width
from tests.conftest import saved


def design(path, **options):
    return design_run(load_corpus(path), Options(**options), print)


def test_cards_are_trained_harder_than_an_essay_and_a_long_text_is_read_once(shared):
    essay, cards = (design(shared / f"small/{name}.txt") for name in ("modest-proposal", "tarot"))
    assert cards.plan.steps > 2 * essay.plan.steps and cards.plan.rate > 2 * essay.plan.rate
    assert cards.plan.recall_dropout > 0.5 > essay.plan.recall_dropout
    book = design(saved((shared / "corpora/war-and-peace.txt").read_text("utf-8")[:250_000]))
    read = book.plan.steps * book.plan.batch * book.plan.window * book.plan.in_order_share
    assert read == pytest.approx(book.split.train_size, rel=0.02)


def test_a_copy_of_a_starter_is_fine_tuned_as_the_starter_is(shared):
    essay = load_corpus(shared / "small/modest-proposal.txt")
    copy = Path(shutil.copy(load("english-ready").path, "copy.safetensors"))
    shipped, copied = (design_run(essay, Options(), print, parent).plan for parent in (None, copy))
    assert (copied.steps, copied.rate) == (shipped.steps, shipped.rate)


def test_cold_streams_start_as_unprimed_writing_does(shared):
    cards = design(shared / "small/tarot.txt")
    plan, shape, alphabet = cards.plan, cards.shape, cards.split.corpus.alphabet
    steps = cards.split.training(0, plan, shape, slice(plan.batch - plan.cold_streams, plan.batch))
    starts = [examples for examples, carried in (next(steps) for _ in range(12)) if not carried.any()]
    assert len(starts) == 6
    for examples in starts:
        assert (examples.rows[0, :, 0] == shape.rows + alphabet.start).all()
        assert (examples.recalled[0] == NOTHING).all()
    openings = [alphabet.decode(each) for examples in starts for each in examples.targets.T]
    assert np.mean([each.startswith(cards.record().form.opening) for each in openings]) > 0.7


def test_rows_of_one_width_are_learned_without_the_loss_blowing_up():
    rng = random.Random(0)

    def row():
        start = rng.randrange(20)
        return ("." * start + "#" * rng.choice([0, 0, 3, 5])).ljust(24, ".")[:24]

    levels = "\n\n".join("\n".join(row() for _ in range(8)) for _ in range(60))
    model = train(saved(levels), steps=300, threads=1)
    assert "column" in model.record.shape.contexts and not model.record.progress.rollbacks
    assert right_width([model.sample(length=600, seed=seed) for seed in range(5)], 24) > 0.85


def test_a_repeated_line_is_left_at_the_default_temperature_and_not_near_zero():
    model, line = load("english-ready"), "And the rain came down on the old grey town.\n"
    written = [model.sample(2 * line, 300, seed=seed).removeprefix(line) for seed in range(6)]
    assert not loops(written)
    assert loops([model.sample("The", 900, temperature=0)])
