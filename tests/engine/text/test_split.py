from itertools import islice
from pathlib import Path

import pytest

from charrnn.corpora import builtin
from charrnn.engine import train
from charrnn.engine.text.choose_split import new_split
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.values.options import Options
from tests.conftest import SMALL, story


def split_of_text(text, fraction=None):
    Path("text.txt").write_text(text, encoding="utf-8")
    return new_split(load_corpus("text.txt", Options(mode="text")), fraction, seed=0)


def trained_text(split):
    return "".join(
        split.corpus.alphabet.decode(batch.targets[:, 0]) for batch in split.training_sample(10**7, 10**7)
    )


def scored_text(split):
    return "".join(
        split.corpus.alphabet.decode(batch.targets.T[batch.scored.T]) for batch in split.heldout(10**7)
    )


@pytest.mark.parametrize("fraction", [None, 0.1])
def test_held_out_text_never_reaches_a_training_batch(model, fraction):
    split = split_of_text("".join(map(chr, range(0x4E00, 0x4E00 + 6000))), fraction)  # each character once
    alphabet, shape = split.corpus.alphabet, model.record.shape
    seen = set()
    for examples, _ in islice(split.training(0, model.record.plan, shape, slice(None)), 300):
        seen |= {*examples.targets.flat, *(examples.rows[..., 0] - shape.rows).flat}
        assert (examples.recalled == -1).all()  # nothing repeats, so recall cannot have seen an earlier pass
    heldout = set(alphabet.encode(scored_text(split)))
    assert len(heldout) == 600 and seen == set(range(len(alphabet) + 1)) - heldout


def test_a_fraction_is_the_end_and_the_default_is_from_all_over():
    text = builtin.sums()[:20_000]
    assert scored_text(split_of_text(text, 0.1)) == text[-2000:]
    trained = trained_text(split_of_text(text))
    assert text[-300:] in trained and text[:300] in trained and len(trained) == pytest.approx(18_000, abs=20)


@pytest.mark.parametrize("copies", [2, 3])
def test_twins_of_held_out_text_are_not_trained_on(copies):
    split = split_of_text((builtin.sums()[:20_011] + "\n") * copies + "x" * 777)
    scored, trained = scored_text(split), trained_text(split)
    assert len(scored) > 0.8 * split.holdout and len(trained) > 0.6 * len(split.corpus.ids)
    assert not [at for at in range(0, len(scored) - 64, 7) if scored[at : at + 64] in trained]


def test_a_refrain_is_learned_and_not_scored():
    refrain, sums = story(2), builtin.sums()
    split = split_of_text("".join(sums[at : at + 300] + refrain for at in range(0, 60_000, 300)))
    assert refrain in trained_text(split) and refrain[60:130] not in scored_text(split)


def test_a_text_that_only_repeats_itself_holds_nothing_out():
    assert split_of_text("the same again, " * 500).holdout == 0


def test_a_last_file_of_another_kind_does_not_spoil_the_prose(shared):
    prose = (shared / "corpora/alice.txt").read_text("utf-8")[-4000:]
    plain, *mixed = (
        train(shared / "inputs" / name, steps=250, **SMALL).score(prose).loss
        for name in ("novel", "novel-tex", "novel-wordcount")
    )
    assert max(mixed) < plain + 0.1


def test_the_counting_line_is_the_same_for_every_run(prose):
    assert (
        len(
            {
                train(prose, steps=steps, **SMALL | {"batch": batch}).counting_loss()
                for steps, batch in ((2, 8), (5, 900))
            }
        )
        == 1
    )
