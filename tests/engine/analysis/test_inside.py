"""Looking inside: units, copies, the counting baseline and the lesson."""

import math
from dataclasses import replace
from pathlib import Path

import pytest

from charrnn.corpora import builtin
from charrnn.engine import train
from charrnn.engine.analysis import copies
from charrnn.engine.analysis.baseline import counting_loss
from charrnn.engine.analysis.units import feature_values
from charrnn.engine.common.slices import finish
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.text.split import TextSplit
from charrnn.engine.values.history import Point
from charrnn.engine.values.options import Options
from charrnn.engine.values.results import Copy
from tests.conftest import SMALL, story

UNSEEN = builtin.brackets()[-20_000:]


@pytest.mark.parametrize(
    ("text", "like", "regex", "values"),
    [
        ('a "b" c', "quotes", None, "0011000"),
        ("a “b” c", "quotes", None, "0011000"),
        ("‘it’s’ a", "quotes", None, "11111000"),
        ('"a\n\nb', "quotes", None, "11000"),
        ("(a[b])c)", "brackets", None, "11221000"),
        ("ab\nc", "line-position", None, "1201"),
        ("a\n  b", "indent", None, "00222"),
        ("a 12 b", None, r"\d+", "001100"),
    ],
)
def test_features_hold_just_after_each_character(text, like, regex, values):
    assert "".join(f"{value:.0f}" for value in feature_values(text, like, regex)) == values


def test_the_quote_unit_is_found_and_clamping_it_changes_the_quotes(cli, quoting_model):
    Path("unseen.txt").write_text(UNSEEN)
    found = cli("neurons", quoting_model.path, "unseen.txt", "--like", "quotes", "--json").json
    best, sizes = found["units"][0], [unit["correlation"] for unit in found["units"]]
    assert found["good"] and sizes[0] > 0.6 and sizes == sorted(sizes, reverse=True)
    clamp = f"{best['layer']}:{best['state']}:{best['unit']}"
    held, released = (
        cli(
            "sample",
            quoting_model.path,
            "--length",
            5000,
            "--seed",
            0,
            "--clamp",
            f"{clamp}={value * best['sign']}",
        ).out
        for value in (3, -3)
    )
    fewer, more = sorted(text.count('"') for text in (held, released))
    assert more > 1.5 * fewer


def test_an_untrained_model_has_no_good_unit(prose):
    untrained = train(prose, steps=1, rate=1e-9, **SMALL)
    for like in ("quotes", "line-position"):
        assert untrained.neurons(story(200, seed=1), like).verdict.startswith("No unit tracks")


def test_a_search_that_cannot_work_says_why(cli, model, prose):
    assert cli("neurons", model.path, prose, "--like", "brackets").refused("too little of brackets")
    assert cli("neurons", model.path, prose, "--regex", "(").refused("not a regular expression")
    Path("a.txt").write_text("a" * 300)
    assert cli("neurons", model.path, "a.txt", "--regex", "(a|aa)+[bc]").refused("too long")
    assert cli("neurons", model.path, prose).refused("--like")


def test_a_planted_copy_is_found_with_its_file_and_line(cli, monkeypatch):
    monkeypatch.setattr(copies, "_BLOCK", 1024)
    lines = builtin.sums().splitlines(keepends=True)
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("".join(lines[:500]))
    Path("texts/b.txt").write_text("".join(lines[500:1500]))
    learned = train("texts", steps=1, mode="text", **SMALL)
    for first in range(700, 716):  # at every offset from the index's stride
        planted = "".join(lines[first:])[:32]
        assert learned.copies(f"é{planted}é") == [Copy(1, 33, "b.txt", first - 499)]
    assert not learned.copies("".join(lines[700:])[:31]) and learned.copies("".join(lines[1480:1500]))
    Path("mine.txt").write_text("".join(lines[:40]))
    assert cli("copies", learned.path, "mine.txt").out.endswith("100.0% copied\n")


def test_info_works_out_the_counting_baseline(cli, model):
    assert 0 < cli("info", model.path, "--counting", "--json").json["counting_loss"] < 1
    assert cli("info", "hello", "--counting").refused("Name a model")


def test_counting_beats_guessing_only_where_there_is_a_pattern(shared):
    def loss(path):
        return finish(counting_loss(TextSplit(load_corpus(path, Options(mode="text")), 8000)))

    assert loss(shared / "untidy/one-line-pi.txt") == pytest.approx(math.log(10), abs=0.01)
    assert 1.3 < loss(shared / "corpora/alice.txt") < 1.8


@pytest.mark.parametrize(
    ("losses", "verdict"),
    [
        ([3, 2], "Too early to tell."),
        ([3, 2.5, 2, 1.8, 1.7, 1.6], "Still improving."),
        ([3, 2, 1.6, 1.6, 1.601, 1.599], "Levelled off."),
        ([3, 2, 1.6, 1.7, 1.8, 1.9], "Overfitting since 0:20."),
    ],
)
def test_the_verdict_reads_the_curve(model, losses, verdict):
    heldout, trained = (
        [Point(20 * n, 10 * n, loss) for n, loss in enumerate(each)] for each in (losses, range(6, 0, -1))
    )
    assert str(replace(model.record, heldout_curve=heldout, train_curve=trained).verdict) == verdict


def test_moments_are_kept_closer_together_early_on(model):
    steps = [moment.step for moment in model.record.moments]
    assert 18 <= len(steps) <= 22 and steps[0] == 0 and steps[5] - steps[4] < steps[-1] - steps[-2]
    assert "the" in model.record.moments[-1].text and " the " not in model.record.moments[0].text


def test_an_indent_is_no_copy():
    Path("wide.txt").write_text(story(30) + " " * 99 + story(1))
    assert not train("wide.txt", steps=1, **SMALL).copies(" " * 80)
