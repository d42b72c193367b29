import io
import math
import sys
from pathlib import Path

import pytest

from charrnn.engine import train
from charrnn.engine.network import scorer
from tests.conftest import SMALL, story


def test_score_is_predict_one_character_at_a_time(model):
    text = story(1)[:40]
    expected = [-math.log(model.predict(text[:at])[char]) for at, char in enumerate(text)]
    chars, losses = zip(*model.surprises(text), strict=True)
    assert "".join(chars) == text and losses == pytest.approx(expected, abs=1e-4)


def test_reading_in_lanes_equals_reading_straight_through(quoting_model, monkeypatch):
    text = quoting_model.sample(length=3000, seed=0)
    straight = [loss for _, loss in quoting_model.surprises(text)]
    monkeypatch.setattr(scorer, "_STREAM_LENGTH", 64)
    monkeypatch.setattr(scorer, "_WARM_UP", 2)  # so that nearly every guess is wrong
    assert [loss for _, loss in quoting_model.surprises(text)] == pytest.approx(straight, abs=2e-3)


def test_score_agrees_with_the_reported_held_out_loss(prose):
    model = train(prose, steps=100, holdout=0.2, **SMALL)
    heldout = prose.read_text()[-model.record.plan.holdout :]
    assert model.score(heldout).loss == pytest.approx(model.heldout_loss, abs=0.01)


def test_the_right_spelling_is_less_surprising(cli, model):
    Path("two.txt").write_text("First\nFxrst\n")
    result = cli("score", model.path, "two.txt", "--per-line", "--per-char", "--json").json
    right, wrong = result["lines"]
    assert right["loss"] < wrong["loss"] and wrong["loss"] == pytest.approx(
        model.score("Fxrst").loss, abs=1e-4
    )
    assert result["chars"][6]["char"] == "x" and result["chars"][6]["loss"] > result["chars"][1]["loss"] + 2
    assert "\tFxrst\n" in cli("score", model.path, "two.txt", "--per-line").out


def test_standard_input_is_normalised_and_unknown_characters_are_not_read(cli, model, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("The 9ba9ker\r\n".encode("utf-16"))))
    result = cli("score", model.path, "--json")
    loss = model.score("The baker\n").loss
    assert result.json == pytest.approx(
        {"characters": 10, "loss": loss, "bits_per_char": loss / math.log(2), "unknown": 2}
    )
    assert result.err.count("'9'") == 1


def test_a_list_model_scores_each_item_afresh_with_its_end(list_model):
    both, alone = list_model.score("Kala\n\nMimo"), list_model.score("Mimo")
    assert (both.characters, alone.characters) == (10, 5)
    assert both.nats == pytest.approx(alone.nats + list_model.score("Kala").nats, abs=1e-4)
    assert list_model.surprises("Mimo")[-1] == (
        "\n",
        pytest.approx(-math.log(list_model.predict("Mimo")["\n"]), abs=1e-4),
    )


def test_nothing_to_score_is_an_error(cli, model):
    Path("empty.txt").touch()
    assert cli("score", model.path, "empty.txt").refused("no text")
