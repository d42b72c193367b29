"""The lean to the corpus's words, --own-words and --never."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from charrnn.engine import load, train
from charrnn.engine.text.words import words_in
from tests.bench.samples import own_words, words
from tests.conftest import SMALL, saved, story

HOT = {"length": 1500, "temperature": 1.3, "seed": 0}


@pytest.fixture
def exported(model):
    model.export("shared.safetensors", confirm=True)
    return load("shared.safetensors")


def test_the_lean_gives_more_own_words_and_is_off_for_an_export(model, exported):
    leaning, plain = (1 - own_words([each.sample(**HOT)], story()) for each in (model, exported))
    assert leaning < 0.6 * plain and plain > 0.1
    assert exported.record.own is None


@pytest.mark.parametrize("temperature", [0.5, 1])
def test_the_lean_comes_before_the_temperature(model, exported, temperature):
    leaning, plain = (each.predict("The old ca", temperature) for each in (model, exported))
    lowered = {char: temperature * np.log(plain[char] / leaning[char]) for char in "tnr "}
    assert lowered["n"] == pytest.approx(lowered["t"], abs=1e-3)  # candles, cat
    for char in "r ":
        assert lowered[char] - lowered["t"] == pytest.approx(model.record.own.lean, abs=1e-3)


def test_a_name_that_the_corpus_lacks_is_held_back_twice_as_hard(model, exported):
    leaning, plain = (each.predict("The old cat forgot the harbour.\nFi") for each in (model, exported))
    lowered = {char: np.log(plain[char] / leaning[char]) for char in "rn"}  # First
    assert lowered["n"] - lowered["r"] == pytest.approx(2 * model.record.own.lean, abs=1e-3)


@pytest.mark.parametrize("per_line", [False, True])
def test_score_and_predict_lean_alike(model, per_line):
    text = "The old carts, " + "a" * 50 + "n apple Thought"
    predicted = [model.predict(text[:end])[text[end]] for end in range(len(text))]
    assert [loss for _, loss in model.surprises(text, per_line)] == pytest.approx(
        -np.log(predicted), abs=1e-3
    )


def test_a_run_reports_what_score_gives_and_needs_no_corpus_afterwards():
    text = story(60)
    learned = train(saved(text), "a.safetensors", steps=30, holdout=0.1, **SMALL)
    leaning = np.mean([loss for _, loss in learned.surprises(text)[int(len(text) * 0.9) :]])
    assert learned.heldout_loss == pytest.approx(leaning, abs=0.003)
    before = learned.sample(own_words=True, seed=0)
    Path("corpus.txt").unlink()
    assert load("a.safetensors").sample(own_words=True, seed=0) == before


def test_own_words_are_the_corpuss_or_the_primes(cli, model, exported, prose):
    for seed in range(5):
        written = model.sample("A rook and a hare", **HOT | {"seed": seed, "length": 300}, own_words=True)
        assert set(words(written)) <= {*words(story()), "rook", "hare"} and len(written) > 300
    assert cli("sample", exported.path, "--own-words").refused("--corpus")
    assert set(words(exported.sample(**HOT, own_words=True, corpus=prose))) <= set(words(story()))


@pytest.mark.parametrize("own", [False, True])
def test_never_bars_whole_words_and_phrases_in_either_case(model, own):
    barred = r"(?i)\b(a|the\s+harbour|nobody)\b|\.\""
    assert len(set(re.findall(barred, model.sample(**HOT).lower()))) >= 4
    written = model.sample(**HOT, never=["A", "the  Harbour", "nobody", '."'], own_words=own)
    assert not re.search(barred, written)
    assert {"and", "the"} <= set(words(written))


def test_a_barred_word_is_not_just_misspelled(exported):
    usual, barred = (exported.sample(length=5000, seed=0, never=never) for never in ([], ["morning"]))
    assert barred.count("mornin") < usual.count("mornin") / 3


def test_never_serves_lists(list_model):
    usual = list_model.items(300, "Ka", seed=0)
    barred = max(usual, key=usual.count)
    assert barred not in list_model.items(300, "Ka", seed=0, never=barred.upper())


def test_a_word_is_a_run_of_letters():
    assert words_in("You're 3rd; Ёлка नमस्ते 한국어 你好") == ["you", "re", "rd", "ёлка", "नमस्ते", "한국어"]


def test_writing_to_order_does_not_import_pytorch(model):
    code = """
import sys, charrnn.engine
model = charrnn.engine.load(sys.argv[1])
model.sample(own_words=True, never="a"), model.predict("a"), model.items(1, whole="line", new_only=True)
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code, model.path], check=True)
