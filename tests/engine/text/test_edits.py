"""What was held out stays held out, and what was trained on never is, however a corpus is edited."""

import random
import shutil
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from charrnn.engine import load, resume, train
from charrnn.engine.storage import model_file
from charrnn.engine.text import fingerprints
from charrnn.engine.text.choose_split import new_split, stored_split
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.text.fingerprints import fingerprints_of
from charrnn.engine.values.options import Options
from charrnn.engine.values.record import Fingerprints, Progress
from tests.conftest import SMALL, made_up_names, saved, story

TESTS = Path(__file__).parents[2]


def new_lines(rng, count, mode):
    """No word comes twice, so each one shows where its line went."""
    words = 1 if mode == "list" else 9
    return [
        " ".join("".join(rng.choices("abcdefghijklmnop", k=9)) for _ in range(words)) for _ in range(count)
    ]


def edited(lines, rng, mode):
    start, at = rng.randrange(len(lines)), rng.randrange(len(lines))
    end = start + rng.randint(1, len(lines) // 4)
    rest = lines[:start] + lines[end:]
    return rng.choice(
        [
            lines[:at] + new_lines(rng, end - start, mode) + lines[at:],
            new_lines(rng, 1, mode) + lines,
            lines + new_lines(rng, 2 * len(lines), mode) if len(lines) < 400 else lines[::-1],
            rest,
            rest[:at] + lines[start:end] + rest[at:],
            lines[:at] + lines[start:end] + lines[at:],
            lines * 2 if len(lines) < 400 else sorted(lines),
            rng.sample(lines, len(lines)),
            [line.upper() for line in lines],
            [f"  {line}\n" for line in lines],
        ]
    )


def read(lines, mode, name="corpus.txt"):
    return load_corpus(saved("\n".join(lines) + "\n", name), Options(mode=mode))


def record_of(split, like):
    """As a run on that split would store it."""
    corpus = split.corpus
    return replace(
        like.record,
        alphabet=corpus.alphabet.symbols,
        shape=replace(like.record.shape, symbols=len(corpus.alphabet)),
        mode=corpus.mode,
        source=corpus.source,
        plan=replace(like.record.plan, holdout=split.holdout, holdout_blocks=split.blocks, seed=0),
        progress=Progress(),
        fingerprints=fingerprints_of(split),
    )


def words_in(split, batches):
    """Whole words, from the very batches that are trained on or scored."""
    decode = split.corpus.alphabet.decode
    lanes = (
        decode(lane[kept])
        for batch in batches
        for lane, kept in zip(batch.targets.T, batch.scored.T, strict=True)
    )
    return {word for lane in lanes for word in lane.lower().split() if len(word) == 9}


def trained(split):
    return words_in(split, split.training_sample(10**7, 10**7))


def scored(split):
    return words_in(split, split.heldout(10**7)) if split.holdout else set()


@settings(max_examples=16)
@given(st.integers(0, 10**6), st.sampled_from(["list", "text"]), st.sampled_from([None, 0.2]))
def test_no_series_of_edits_gets_trained_text_scored(model, seed, mode, fraction):
    rng = random.Random(seed)
    lines = new_lines(rng, 200, mode)
    split, ever_trained = new_split(read(lines, mode), fraction, 0), set()
    for _ in range(4):
        ever_trained |= trained(split)
        record, before, lines = record_of(split, model), scored(split), edited(lines, rng, mode)
        corpus = read(lines, mode)
        is_child = rng.random() < 0.3
        split = new_split(corpus, fraction, 0, record) if is_child else stored_split(record, "corpus.txt")
        now = scored(split)
        if mode == "list":
            assert not now & (ever_trained | trained(split))
            assert before & {line.strip().lower() for line in lines} <= now
        else:  # the word at a cut's edge can be in a passage that is held out and also in a fragment that is not
            assert len(now & ever_trained) <= 0.02 * len(now)
        assert scored(stored_split(record_of(split, model))) == now


EDITS = {
    "added at the top": lambda lines: ["A new line.", *lines],
    "doubled": lambda lines: lines * 2,
    "halves swapped": lambda lines: lines[100:] + lines[:100],
    "wrapped again": lambda lines: textwrap.wrap(" ".join(lines), 40),
    "in capitals": lambda lines: [line.upper() for line in lines],
}


@pytest.mark.parametrize("fraction", [None, 0.2])
@pytest.mark.parametrize("edit", EDITS)
def test_a_text_keeps_what_it_held_out(model, edit, fraction):
    lines = new_lines(random.Random(0), 200, "text")
    before = new_split(read(lines, "text"), fraction, 0)
    read(EDITS[edit](lines), "text")
    after = stored_split(record_of(before, model), "corpus.txt")
    assert scored(after) == scored(before) and not scored(after) & trained(after)
    assert after.holdout == pytest.approx(before.holdout, rel=0.02)


def test_an_end_that_repeats_trained_text_is_not_carried_over(model):
    lines = new_lines(random.Random(0), 200, "text")
    before = new_split(read(lines + lines[:20], "text"), 0.2, 0)
    read(["A new line.", *lines, *lines[:20]], "text")
    after = scored(stored_split(record_of(before, model)))
    assert len(after) > 150 and len(after & trained(before)) <= 4 < len(scored(before) & trained(before))


def test_short_lines_shuffled_past_knowing_are_not_taken_for_new(model):
    lines = new_lines(random.Random(0), 1000, "list")
    record = record_of(new_split(read(lines, "text"), None, 0), model)
    read(sorted(lines), "text")
    assert stored_split(record).holdout == 0


@pytest.mark.parametrize("mode", ["list", "text"])
def test_a_corpus_that_grows_much_holds_out_new_text_too(model, mode):
    lines = new_lines(random.Random(0), 600, mode)
    before = new_split(read(lines[:150], mode), None, 0)
    read(lines, mode)
    after = scored(stored_split(record_of(before, model), "corpus.txt"))
    assert scored(before) <= after and len(after) > 3 * len(scored(before)) and not after & trained(before)


@pytest.mark.parametrize("mode", ["list", "text"])
def test_a_child_is_scored_on_what_its_parent_has_not_read(model, mode):
    lines = new_lines(random.Random(0), 400, mode)
    corpus, other = read(lines[:200], mode), read(lines[200:], mode, "other.txt")
    own = new_split(corpus, None, 0)
    for parent in (record_of(own, model), record_of(own, model).public()):
        assert not new_split(corpus, None, 0, parent).earlier.carried
        assert scored(new_split(corpus, 0.3, 7, parent)) == scored(own)
        assert new_split(corpus, 0, 0, parent).holdout == 0
        assert scored(new_split(other, 0.3, 7, parent)) == scored(new_split(other, 0.3, 7))


@pytest.mark.parametrize(("before", "after"), [("list", "text"), ("text", "list")])
def test_a_child_in_the_other_mode_is_not_scored_on_its_parents_text(model, before, after):
    lines = new_lines(random.Random(0), 400, "text")
    parent = record_of(new_split(read(lines[:200], before), None, 0), model)
    assert new_split(read(lines[:200], after), None, 0, parent).holdout == 0
    assert new_split(read(lines[200:], after, "other.txt"), None, 0, parent).holdout > 0


@pytest.mark.parametrize("fraction", [None, 0.1])
def test_a_tiny_new_text_is_not_said_to_have_been_read(model, fraction):
    corpus = read(new_lines(random.Random(0), 3, "text"), "text")
    split = new_split(corpus, fraction, 0, model.record)
    assert not split.earlier.carried and split.holdout == new_split(corpus, fraction, 0).holdout


@pytest.mark.parametrize("mode", ["list", "text"])
def test_fingerprints_stay_small_and_safe_on_a_corpus_too_large_for_them(model, monkeypatch, mode):
    monkeypatch.setattr(fingerprints, "_MOST_HELDOUT", 256)
    monkeypatch.setattr(fingerprints, "_MOST_TRAINED", 128)
    lines = new_lines(random.Random(0), 3000, mode)
    before = new_split(read(lines[:2000], mode), 0.5, 0)
    record = record_of(before, model)
    assert len(record.fingerprints.heldout) <= 8 * 320 and len(record.fingerprints.trained) <= 8 * 128
    read(lines[::-1], mode)
    after = scored(stored_split(record))
    assert len(after) > 200 and not after & trained(before)


@pytest.mark.parametrize("text", ["\n".join(made_up_names(330)), story(60)], ids=["list", "text"])
def test_the_loss_barely_moves_and_no_gain_is_claimed(cli, text):
    before = train(saved(text), steps=150, **SMALL)
    saved("Kalo\n" + text)
    assert load(before.path).counting_loss() == pytest.approx(before.counting_loss(), abs=0.05)
    result = cli("resume", before.path, "--steps", 1, "--json").json
    assert result["heldout_loss"] == pytest.approx(before.heldout_loss, abs=0.02)
    assert result["verdict"] == "Too early to tell."

    known = load(before.path).record.fingerprints
    load(before.path).export("shared.safetensors", confirm=True)
    assert known.heldout and load("shared.safetensors").record.fingerprints == Fingerprints(carried=True)


@pytest.mark.parametrize("folder", ["format1", "format2"])
def test_an_older_run_that_cannot_tell_what_it_read_claims_nothing(folder):
    path, text = shutil.copy(TESTS / folder / "finished.safetensors", "."), TESTS / "format1/corpus.txt"
    saved(f"A new start.\n{text.read_text('utf-8')}A new end.\n")
    assert load(path).counting_loss("corpus.txt") is None
    notices = []
    after = resume(path, steps=1, corpus="corpus.txt", notify=notices.append)
    assert after.heldout_loss is None and "no held-out loss" in notices[0]


@pytest.mark.parametrize("form", ["A new start.\n{}", "{}A new end.\n"])
def test_an_older_run_knows_its_text_at_either_end_of_a_longer_one(form):
    path, text = shutil.copy(TESTS / "format2/finished.safetensors", "."), TESTS / "format1/corpus.txt"
    before = model_file.read_record(Path(path)).heldout_loss
    after = resume(path, steps=1, corpus=saved(form.format(text.read_text("utf-8"))))
    assert before - 0.01 < after.heldout_loss < before + 0.05  # its many repeats are no longer scored
