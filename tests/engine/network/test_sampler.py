from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from charrnn.engine import CharRNNError, train
from charrnn.engine.network import cells
from charrnn.engine.network.fused import FusedLSTM
from charrnn.engine.network.model import Network
from charrnn.engine.network.sampler import draw, draw_each, probabilities, surprise, write
from charrnn.engine.network.scorer import Scorer
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.session.marks import loop_start
from charrnn.engine.storage import model_file
from charrnn.engine.training.initial_weights import random_weights
from charrnn.engine.values.settings import Context, Sampling
from charrnn.engine.writing.item_batch import ItemBatch
from tests.conftest import SMALL, made_up_names, story


@pytest.mark.parametrize(
    ("temperature", "share"), [(0.5, 0.8808), (1, 0.7311), (2, 0.6225), (0, 1), (1e-8, 1)]
)
def test_temperature_divides_the_scores(temperature, share):
    assert probabilities(np.array([2.0, 1.0]), Sampling(temperature))[0] == pytest.approx(share, abs=5e-5)


def test_the_worked_example():
    scores = np.array([1.0, 2.2, -3.0, 4.1])
    assert probabilities(scores, Sampling(1))[1] == pytest.approx(0.1251, abs=5e-5)
    assert surprise(scores, 1) == pytest.approx(-np.log(0.1251), abs=1e-3)


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [
        (Sampling(1), [0.1, 0.4, 0.2, 0.3]),
        (Sampling(1, top_k=2), [0, 4 / 7, 0, 3 / 7]),
        (Sampling(1, top_p=0.8), [0, 4 / 9, 2 / 9, 3 / 9]),
        (Sampling(1, top_p=0), [0, 1, 0, 0]),
        (Sampling(0.5), np.array([1, 16, 4, 9]) / 30),
    ],
)
def test_draws_and_probabilities_agree(sampling, expected):
    scores = np.log(np.array([0.1, 0.4, 0.2, 0.3], np.float32))
    drawn = draw_each(np.tile(scores, (40_000, 1)), sampling, np.random.default_rng(0))
    assert probabilities(scores, sampling) == pytest.approx(expected, abs=1e-6)
    assert np.bincount(drawn, minlength=4) / 40_000 == pytest.approx(expected, abs=0.01)


def test_drawn_characters_follow_predict(model):
    drawn = Counter(model.sample("The ", 1, temperature=1.3, seed=seed)[-1] for seed in range(2000))
    for char, share in model.predict("The ", 1.3).items():
        assert drawn[char] / 2000 == pytest.approx(share, abs=0.035)


@pytest.mark.parametrize("cell", ["lstm", "gru", "rnn"])
@pytest.mark.parametrize(("contexts", "gated"), [((), False), (("2", "8"), False), (get_args(Context), True)])
def test_the_samplers_step_equals_the_networks(model, cell, contexts, gated):
    shape = replace(
        model.record.shape, cell=cell, layers=3, contexts=contexts, rows=97 * bool(contexts), gated=gated
    )
    rng = np.random.default_rng(0)
    weights = {
        name: value + 0.1 * rng.standard_normal(value.shape, np.float32)
        for name, value in random_weights(shape, 0).items()
    }
    stepper, ids = (
        Stepper(replace(model.record, shape=shape, own=None), weights, model.alphabet),
        model.alphabet.encode(story(1)),
    )
    state, batch, losses = stepper.start(), ItemBatch(stepper, [stepper.start()] * 2), []
    for symbol in ids.tolist():
        losses.append(surprise(stepper.scores(state), symbol))
        state = stepper.read(state, symbol)
        batch.read(np.array([0, symbol]))
    assert next(Scorer(Network(shape, weights), model.alphabet).in_order([ids])) == pytest.approx(
        losses, abs=1e-4
    )
    assert batch.scores[1] == pytest.approx(stepper.scores(state), abs=1e-4)


@pytest.mark.parametrize("cell", ["lstm", "gru", "rnn"])
def test_hello_is_learned_with_the_defaults(cell):
    notices = []
    learned = train("hello", cell=cell, threads=1, notify=notices.append)
    assert learned.sample("h", 4, temperature=0) == "hello"
    assert learned.heldout_loss is None and any("too small" in notice for notice in notices)
    assert len(learned.sample(length=20)) == 20  # no prime, and no space or newline to start from


@pytest.mark.parametrize(("text", "prime"), [("Test 😀! ", "😀"), ("тест пройден, ", "тест")])
def test_any_script_goes_in_and_comes_out(text, prime):
    Path("text.txt").write_text(text * 30, encoding="utf-8")
    learned = train("text.txt", steps=60, **SMALL)
    assert learned.record.alphabet == "".join(sorted(set(text)))
    assert (
        learned.sample(prime, 12, temperature=0) == (text[text.index(prime) :] + text * 2)[: len(prime) + 12]
    )


def test_the_prime_comes_first_then_the_length(cli, model):
    out = cli("sample", model.path, "--prime", "abcde", "--length", 3).out
    assert out.startswith("abcde") and len(out) == 8


def test_unknown_characters_are_named_once_and_skipped(cli, model):
    result = cli("sample", model.path, "--prime", "Act 1 e\u03011 L", "--length", 0, "--seed", 1)
    assert (result.code, result.out) == (0, "Act   l")
    assert result.err == "Not in the model's alphabet: skipped '1', 'é'; read 'L' as 'l'.\n"


@pytest.mark.parametrize("temperature", [0, 1e-8, 100, 1e300])
def test_extreme_temperatures_work(cli, model, temperature):
    assert len(cli("sample", model.path, "--temperature", temperature, "--length", 40).out) == 40


@pytest.mark.parametrize(
    "flags",
    [
        ("--temperature", -1),
        ("--temperature", "nan"),
        ("--top-k", 0),
        ("--top-p", 2),
        ("--length", -1),
        ("--seed", -1),
        ("--whole", "stanza"),
        ("--never", " "),
        ("--length", "many"),
        ("--clamp", "0:cell:999=1"),
        ("--clamp", "0:cell:1=nan"),
        ("--clamp", "nonsense"),
    ],
)
def test_bad_flags_get_one_plain_line(cli, model, flags):
    result = cli("sample", model.path, *flags)
    assert result.refused() and not result.out


def test_a_seed_repeats_and_a_missing_one_is_shown(cli, model):
    first, second = cli("sample", model.path), cli("sample", model.path)
    assert first.out != second.out
    assert cli("sample", model.path, "--seed", first.err.split()[-1]).out == first.out


def test_temperature_zero_loops_and_warm_text_does_not(model):
    cold = model.sample(length=900, temperature=0)
    assert loop_start(cold) < len(cold) / 2
    assert loop_start(model.sample(length=900, seed=0)) is None


def test_new_items_are_distinct_new_and_start_with_the_prime(cli, list_model):
    items = cli("sample", list_model.path, "--count", 100, "--new-only", "--prime", "Ka").out.splitlines()
    assert len(set(items)) == 100 and not set(items) & set(made_up_names())
    assert all(item.startswith("Ka") for item in items)


def test_a_short_harvest_says_how_many_were_found(cli, list_model):
    result = cli("sample", list_model.path, "--count", 100, "--new-only", "--top-k", 1)
    assert result.code == 0 and f"Found only {len(result.out.splitlines())} of 100" in result.err


def test_a_prefix_that_cannot_be_written_is_refused(list_model):
    with pytest.raises(CharRNNError, match="'7'"):
        list_model.items(5, "K7")


@pytest.mark.parametrize(
    "sampling", [Sampling(), Sampling(0), Sampling(2, top_k=5), Sampling(1.3, top_p=0.9)]
)
def test_the_quick_draw_picks_what_the_plain_one_does(model, sampling):
    stepper = Stepper(model.record, model_file.read(model.path).best, model.alphabet)
    state = stepper.read_text("The ")
    for position, char in enumerate(write(stepper, "The ", 1500, sampling, 3), len("The ")):
        symbol = draw(probabilities(stepper.scores(state), sampling), 3, position)
        assert model.alphabet.symbols[symbol] == char
        state = stepper.read(state, symbol)


def test_the_fused_lstm_equals_the_textbook_one():
    rng = np.random.default_rng(0)
    *weights, x, h, c = (
        rng.standard_normal(size, np.float32) for size in [(5, 12), (3, 12), 12, 12, (2, 5), (2, 3), (2, 3)]
    )
    plain, fused = cells.lstm(cells.Layer(*weights), x, h, c), FusedLSTM(cells.Layer(*weights))(x, h, c)
    assert plain.keys() == fused.keys()
    for name, values in plain.items():
        assert fused[name] == pytest.approx(values, abs=1e-6)
