"""Switching memory, look-ups or recall off."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from charrnn.engine import load
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.network.switches import switches_of
from charrnn.engine.storage import model_file
from charrnn.engine.training.initial_weights import random_weights
from tests.conftest import saved

TEXT = "The old cat sang of the old"


def untrained(model, cell="lstm", lookups=True):
    contexts = ("2", "word", "recall") if lookups else ()
    shape = replace(
        model.record.shape, cell=cell, layers=2, contexts=contexts, rows=97 * lookups, gated=lookups
    )
    rng = np.random.default_rng(0)
    weights = {
        name: value + 0.3 * rng.standard_normal(value.shape, np.float32)
        for name, value in random_weights(shape, 0).items()
    }
    model_file.write(Path("untrained.safetensors"), replace(model.record, shape=shape), weights)
    return load("untrained.safetensors")


@pytest.mark.parametrize("cell", ["lstm", "gru", "rnn"])
@pytest.mark.parametrize("lookups", [False, True])
def test_predict_score_and_sample_agree_on_what_is_off(model, cell, lookups):
    network = untrained(model, cell, lookups)
    sources, usual = switches_of(network.record.shape), network.predict(TEXT)
    for without in (*combinations(sources, 1), *combinations(sources, 2)):
        chances = network.predict(TEXT, without=without)
        assert chances != pytest.approx(usual, abs=1e-4)
        predicted = [network.predict(TEXT[:end], without=without)[TEXT[end]] for end in range(len(TEXT))]
        scored = [loss for _, loss in network.surprises(TEXT, without=without)]
        assert scored == pytest.approx(-np.log(predicted), abs=1e-4)
        written = network.sample(TEXT, 5, temperature=0, without=without)
        for end in range(len(TEXT), len(written)):
            assert written[end] == next(iter(network.predict(written[:end], without=without)))


@pytest.mark.parametrize(
    ("without", "other_text"),
    [
        (["memory", "lookups"], "and"),
        (["memory", "recall"], "an old"),
        (["memory"], "A baker sang of the old. " + TEXT[4:]),
    ],
)
def test_what_is_off_tells_it_nothing(model, without, other_text):
    network, text = untrained(model), "Nobody sang of the old. " + TEXT[4:]
    assert network.predict(text, without=without) == pytest.approx(
        network.predict(other_text, without=without)
    )
    assert network.predict(text) != pytest.approx(network.predict(other_text))


def test_a_source_can_be_switched_in_the_middle_of_a_text(model):
    network = untrained(model)
    whole = Stepper(network.record, model_file.read(network.path).best, network.alphabet)
    forgetful = whole.without(["memory"])
    state = forgetful.read(whole.read_text(TEXT[:-1]), network.alphabet.index[TEXT[-1]])
    assert forgetful.scores(state) == pytest.approx(forgetful.scores(forgetful.read_text(TEXT)))
    assert whole.switches.memory and forgetful.without([]).switches.memory


@pytest.mark.parametrize("command", [["sample"], ["predict"], ["score", "text.txt"]])
def test_a_source_that_the_model_lacks_is_named(cli, model, command):
    saved(TEXT, "text.txt")
    arguments = command[0], untrained(model, lookups=False).path, *command[1:], "--without"
    assert cli(*arguments, "memory").code == 0
    assert cli(*arguments, "recall").refused("plain LSTM", "no recall")
    assert cli(*arguments, "luck").refused("--without", "luck")
