from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

import pytest

from charrnn.engine import load, overlay, runs, train
from tests.conftest import SMALL, SMALL_FLAGS

SVG = "{http://www.w3.org/2000/svg}"


def differences(first, second):
    a, b = (asdict(each.record.shape) | asdict(each.record.plan) for each in (first, second))
    return {name for name in a if a[name] != b[name]}


@pytest.mark.parametrize(
    ("vary", "fields"),
    [
        ("cell=lstm,gru,rnn", {"cell"}),
        ("hidden=16,320", {"hidden"}),
        ("rate=0.001,0.02", {"rate"}),
        ("seed=1,2", {"seed"}),
        ("ngrams=0,4", {"contexts", "rows", "gated"}),
    ],
)
def test_compared_runs_differ_only_in_what_was_varied(cli, prose, vary, fields):
    runs = cli("compare", prose, "--vary", vary, "--time", 0.1, "--threads", 1, "--json").json["runs"]
    assert [run["value"] for run in runs] == vary.partition("=")[2].split(",")
    first, *others = (load(run["model"]) for run in runs)
    assert first.heldout_loss == runs[0]["heldout_loss"]
    # A timed run may move its own last step, to end on a whole pass.
    assert all(differences(first, other) - {"steps"} == fields for other in others)


def test_a_figure_has_axes_a_legend_and_a_line_for_each_run(cli, prose):
    result = cli("compare", prose, "--vary", "layers=1,2", "--steps", 9, "-o", "f.svg", *SMALL_FLAGS)
    assert "held-out loss" in result.out and "layers=2 writes" in result.out
    figure = ElementTree.parse("f.svg").getroot()
    labels = [each.text for each in figure.iter(f"{SVG}text")]
    assert {"layers=1", "layers=2", "seconds of training", "0"} <= set(labels) and len(labels) > 10
    assert len(list(figure.iter(f"{SVG}polyline"))) == 2


def test_saved_runs_on_one_split_are_named_by_what_differs(cli, prose, names):
    paths = [train(prose, steps=3, **SMALL | {"hidden": hidden}).path for hidden in (8, 16, 24)]
    assert [run.label for run in overlay(paths, "t.csv")] == ["hidden=8", "hidden=16", "hidden=24"]
    assert Path("t.csv").read_text().splitlines()[-1].startswith("hidden=24,3,")
    assert cli("compare", paths[0], train(names, steps=1, **SMALL).path).refused("different held-out")


@pytest.mark.parametrize(
    "flags",
    [
        ("colour=a,b",),
        ("cell=lstm",),
        ("hidden=a,b",),
        ("cell=gru,rnn", "--cell", "gru"),
        ("cell=gru,rnn", "-o", "x.png"),
    ],
)
def test_a_comparison_that_cannot_be_made_trains_nothing(cli, prose, flags):
    assert cli("compare", prose, "--vary", *flags).refused() and not runs()
