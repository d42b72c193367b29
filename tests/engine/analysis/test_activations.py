from pathlib import Path

import numpy as np
import pytest
import torch

from charrnn.engine import train
from charrnn.engine.network.model import Network
from charrnn.engine.storage import model_file
from charrnn.engine.text.batches import Spans, cut
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.values.settings import STATES, UNIT_KINDS
from tests.conftest import SMALL, story

TEXT = story(1)


@pytest.mark.parametrize("cell", ["lstm", "gru", "rnn"])
def test_activations_are_those_of_the_training_network(prose, cell):
    model = train(prose, steps=15, cell=cell, layers=2, **SMALL)
    found, shape = model.activations(TEXT), model.record.shape
    assert {name: value.shape for name, value in found.items()} == dict.fromkeys(
        UNIT_KINDS[cell], (len(TEXT), 2, 32)
    )

    network, ids = Network(shape, model_file.read(model.path).best), model.alphabet.encode(TEXT + ".")
    examples = examples_of(
        cut(ids, Spans(np.array([0]), np.array([len(ids)])), model.alphabet), model.alphabet, shape
    )
    state, states = network.blank_state(1), []
    for rows, recalled in zip(examples.rows, examples.recalled, strict=True):
        state = network(torch.tensor(rows[None]), torch.tensor(recalled[None]), state).state
        states.append([part[:, 0].numpy() for part in state])
    for name, expected in zip(STATES, np.array(states[1:]).swapaxes(0, 1), strict=False):
        assert found[name] == pytest.approx(expected, abs=1e-4)

    now, before = ({name: value[part] for name, value in found.items()} for part in (np.s_[1:], np.s_[:-1]))
    if cell == "lstm":
        assert now["cell"] == pytest.approx(
            now["forget"] * before["cell"] + now["input"] * now["candidate"], abs=1e-5
        )
        assert now["hidden"] == pytest.approx(now["output"] * np.tanh(now["cell"]), abs=1e-5)
    elif cell == "gru":
        mixed = now["update"] * before["hidden"] + (1 - now["update"]) * now["candidate"]
        assert now["hidden"] == pytest.approx(mixed, abs=1e-5)


def test_the_npz_has_a_row_for_each_of_the_callers_characters(cli, model):
    assert cli("export", model.path, "-o", "a.npz", "--text", "The§\r\nA").code == 0
    stored, clean = np.load("a.npz")["forget"], model.activations("The\nA")["forget"]
    assert (stored == clean[[0, 1, 2, 2, 3, 3, 4]]).all()


def test_gates_can_be_searched_coloured_and_measured_but_not_clamped(cli, model, prose):
    found = cli("neurons", model.path, prose, "--regex", " ", "--gates", "--json").json["units"]
    assert {unit["state"] for unit in found} - set(STATES)
    model.export("u.html", text=TEXT, unit=["0:forget:3", "0:cell:1"])
    assert f"{model.activations(TEXT)['forget'][4, 0, 3]:+.2f}" in Path("u.html").read_text("utf-8")
    forget = model.gates(TEXT, "g.svg")[1]
    assert forget.open == pytest.approx((model.activations(TEXT)["forget"][:, 0] > 0.9).mean(axis=0))
    assert Path("g.svg").read_text().count("<circle") == 3 * 33
    assert cli("sample", model.path, "--clamp", "0:forget:3=1").refused("gate")
