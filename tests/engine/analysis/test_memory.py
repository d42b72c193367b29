import math
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import torch

from charrnn.corpora import builtin
from charrnn.engine import load, memory, train
from charrnn.engine.analysis import memory as analysis
from charrnn.engine.analysis.pairs import bracket_pairs, quote_pairs
from charrnn.engine.common.slices import finish
from charrnn.engine.network.model import Network
from charrnn.engine.text.batches import Spans, cut
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.values.memory import Memory, finding
from tests.conftest import SMALL, made_up_names, saved, story

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(analysis, "_WORK", 1e9)


def probe(model, text):
    return analysis.Probe(*analysis.saved_subjects([model.path], text))


@pytest.mark.parametrize(("cell", "ngrams"), [("lstm", 0), ("gru", 0), ("rnn", 0), ("lstm", 4)])
def test_gradients_agree_with_finite_differences(prose, cell, ngrams):
    model, text, place = train(prose, cell=cell, ngrams=ngrams, steps=10, **SMALL), story(3), 20
    subject = analysis.saved_subjects([model.path], text)[0]
    sizes = analysis.Probe(subject).gradient_sizes(np.array([place, 150]))[0]

    # Give each position a table row of its own, so that one input can be nudged alone.
    network, ids = Network(model.record.shape, subject.weights), model.alphabet.encode(text)
    batch = cut(ids, Spans(np.array([0]), np.array([place + 1])), model.alphabet)
    rows, recalled, _, _ = examples_of(batch, model.alphabet, model.record.shape)
    inputs = subject.weights["table"][rows[:, 0]].sum(axis=1)  # (time, embedding)
    nudges = 0.02 * np.concatenate([np.eye(inputs.shape[1]), -np.eye(inputs.shape[1])])
    own_rows = torch.arange(len(inputs) * len(nudges)).view(len(inputs), -1, 1)
    recalled = torch.from_numpy(recalled).expand(-1, len(nudges))
    for size, back in zip(sizes, (1, 2, 4), strict=False):
        table = np.repeat(inputs[:, None], len(nudges), axis=1)
        table[-back] += nudges
        network.table.data = torch.from_numpy(table).flatten(0, 1)
        with torch.no_grad():
            scores = network(own_rows, recalled, network.blank_state(len(nudges))).scores[-len(nudges) :]
        up, down = scores.double().log_softmax(dim=1)[:, ids[place]].chunk(2)
        assert size == pytest.approx(float((up - down).norm()) / 0.04, rel=0.02)
    assert np.isnan(sizes[5:]).all() and (sizes[:5] > 0).all()  # nothing stands 32 back


def test_the_loss_is_what_predict_gives_from_the_last_few_characters(model, list_model, monkeypatch):
    monkeypatch.setattr(analysis, "_WORK", 1e10)  # enough to try every place
    for each, text in ((model, story(3)[:200]), (list_model, "\n".join(made_up_names()[::9])[:200])):
        found, alone = finish(probe(each, text).loss()), load(each.path)
        alone.record.own = None  # the network is measured without the lean to its corpus's words
        seen = [text[:at].rpartition("\n")[2] if each is list_model else text[:at] for at in range(len(text))]
        for n in (1, 4):
            losses = [-math.log(alone.predict(s[-n:])[char]) for s, char in zip(seen, text, strict=True) if s]
            assert found[n] == pytest.approx(np.mean(losses), abs=1e-4)
    assert max(found) == 4  # no item is 8 long


def test_closing_counts_the_right_kind_of_bracket_by_distance(quoting_model):
    text, right = builtin.brackets()[-600:], {}
    for opened, closed in bracket_pairs(text):
        chances = quoting_model.predict(text[:closed])
        band = next(n for n in (4, 8, 16, 32, 64, 1024) if closed - opened <= n)
        right.setdefault(band, []).append(max(")]}", key=chances.get) == text[closed])
    expected = {n: np.mean(each) for n, each in right.items() if len(each) >= 10}
    assert finish(probe(quoting_model, text).closing()) == pytest.approx(expected) and len(expected) > 1


def test_pairs_end_at_a_blank_line_or_a_wrong_bracket():
    assert bracket_pairs("(a [b]) (c\n\n) [d) e] {}") == [(3, 5), (0, 6), (21, 22)]
    assert quote_pairs('"a" “b” "c\n\nd') == [(0, 2), (4, 6)]


def test_the_command_gives_every_measure_and_a_figure(cli, model, prose):
    other = train(prose, cell="rnn", ngrams=0, steps=5, **SMALL)
    first, second = cli("memory", model.path, other.path, "-o", "m.svg", "--json").json["models"]
    assert [each["distance"] for each in first["loss"]] == [1, 2, 4, 8, 16, 32, 64, 128]
    assert (
        first["loss"][0]["value"] > first["loss"][-1]["value"] == pytest.approx(model.heldout_loss, abs=0.2)
    )
    assert second["gradient"][0]["value"] == 1 and second["gradient"][-1]["value"] < 1e-3
    assert first["marks"] == "quotes" and first["closing"][-1]["value"] > second["closing"][-1]["value"]
    figure = ElementTree.parse("m.svg").getroot()
    assert {"plain RNN 1×32", "Quotes closed rightly"} <= {each.text for each in figure.iter(f"{SVG}text")}
    assert len(list(figure.iter(f"{SVG}polyline"))) == 6
    assert cli("memory", model.path, "-o", "m.svg").refused("--force")


def test_it_reports_progress_and_says_when_nothing_is_closed(cli, list_model):
    fractions = []
    (found,) = memory(list_model.path, report=lambda _, fraction: fractions.append(fraction))
    assert found.closing == {} and len(fractions) > 2 and fractions == sorted(fractions)
    assert "too few brackets or quotes" in cli("memory", list_model.path).out


def test_it_needs_a_text_and_enough_of_it(cli, model):
    assert cli("memory", model.path, "--text", saved("The baker")).refused("200 characters")
    assert cli("memory").refused("Name from 1")
    load(model.path).export("shared.safetensors", confirm=True)
    assert cli("memory", Path("shared.safetensors")).refused("no held-out text", "--text")


def test_the_verdict_goes_by_how_far_back_the_loss_still_falls():
    far = Memory("", "far", {1: 2.5, 2: 2.2, 4: 2.1, 8: 2.0, 16: 1.995}, {}, {}, "quotes")
    near = Memory("", "near", {1: 2.0, 2: 1.5, 4: 1.51, 8: 1.49, 16: 1.5}, {}, {}, "quotes")
    assert "far remembers furthest" in finding([near, far]) and "2 for near, 8 for far" in finding(
        [near, far]
    )
    assert "none clearly" in finding([far, far]) and "furthest" not in finding([far])
