from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

import pytest

from charrnn.engine import compare, load, overlay, runs, train
from charrnn.engine.common.errors import quiet
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.design import design_run
from charrnn.engine.training.variants import design_comparison
from charrnn.engine.values.options import Options, Variation
from tests.conftest import SMALL, SMALL_FLAGS

SVG = "{http://www.w3.org/2000/svg}"


def differences(first, second):
    a, b = (asdict(each.record.shape) | asdict(each.record.plan) for each in (first, second))
    return {name for name in a if a[name] != b[name]}


@pytest.mark.parametrize(
    ("vary", "fields"),
    [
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


def planned(prose, vary, **options):
    return design_comparison(prose, Options(threads=1, **options), Variation.parse(vary), print, None, quiet)


def test_each_cell_is_plain_and_has_the_plan_that_it_would_have_alone(prose):
    corpus = load_corpus(prose, Options())
    options = {"steps": 5000, "batch": 32}
    for design in planned(prose, "cell=lstm,gru,rnn", **options):
        alone = design_run(corpus, Options(cell=design.shape.cell, ngrams=0, threads=1, **options), print)
        assert not design.shape.has_lookups and not design.parent
        assert (design.shape, design.plan.rate) == (alone.shape, alone.plan.rate)
    assert all(each.shape.has_lookups for each in planned(prose, "cell=lstm,rnn", steps=9, ngrams=3))


def test_depths_share_a_width_and_equal_steps_read_equal_text(prose):
    assert len({each.shape.hidden for each in planned(prose, "layers=1,4", steps=5000)}) == 1
    assert (
        len({(each.plan.batch, each.plan.window) for each in planned(prose, "cell=lstm,rnn", steps=5000)})
        == 1
    )


def test_each_curve_passes_through_the_loss_in_the_table(prose):
    for run in compare(prose, "cell=lstm,rnn", steps=30, **SMALL):
        assert min(point.loss for point in run.curve) == pytest.approx(run.heldout_loss)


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
    ("flags", "reason"),
    [
        (("colour=a,b",), "Vary one of"),
        (("cell=lstm",), "Vary one of"),
        (("hidden=a,b",), "cannot take"),
        (("cell=gru,rnn", "--cell", "gru"), "both set and varied"),
        (("cell=gru,rnn", "-o", "x.png"), ".svg or .csv"),
    ],
)
def test_a_comparison_that_cannot_be_made_trains_nothing(cli, prose, flags, reason):
    assert cli("compare", prose, "--vary", *flags).refused(reason) and not runs()
