"""Items to order, and writing that ends where a reader would end it."""

import codecs
import re

import pytest
from rapidfuzz.distance import Levenshtein

from charrnn.corpora.words import is_obscene
from charrnn.engine import load, train
from charrnn.engine.common.slices import finish
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.values.options import Options
from charrnn.engine.values.order import Order
from charrnn.engine.writing.neighbours import Neighbours
from tests.conftest import SMALL, made_up_names, saved


@pytest.mark.parametrize(
    "order",
    [
        {"ends_with": "rito"},
        {"prime": "K", "ends_with": "so", "min_length": 6, "max_length": 6},
        {"match": "kal"},
        {"match": "rim", "ends_with": "a"},
        {"match": "^[MN].*(.)e"},
        {"min_length": 7},
        {"min_distance": 2},
    ],
)
def test_every_item_meets_every_constraint(list_model, order):
    items = list_model.items(15, new_only=True, seed=0, **order)
    assert len(set(items)) == 15
    for item in items:
        assert item.startswith(order.get("prime", "")) and item.endswith(order.get("ends_with", ""))
        assert order.get("min_length", 1) <= len(item) <= order.get("max_length", 99)
        assert re.search(order.get("match", ""), item) and item.istitle()
        nearest = min(Levenshtein.distance(item.lower(), name.lower()) for name in made_up_names())
        assert nearest >= order.get("min_distance", 1) and list_model.nearest([item])[0].distance == nearest


def test_a_steered_ending_is_as_likely_as_one_that_came_by_luck(list_model):
    lucky = list({item for item in list_model.items(20_000, seed=0) if item.endswith("ra")})[:100]
    steered = list_model.items(100, ends_with="ra", seed=0)
    glued = [f"{item}ra" for item in list_model.items(100, seed=0)]
    lucky, steered, glued = (
        list_model.score("\n".join(items)).nats / len(items) for items in (lucky, steered, glued)
    )
    assert steered < lucky + 0.3 and steered < glued - 1


def test_relatives_are_close(cli, list_model):
    lines = cli("sample", list_model.path, "--like", "Kalimo", "--new-only", "--nearest").out.splitlines()
    items, nearest = zip(*(line.split("\t") for line in lines), strict=True)
    assert len(items) == 10 and all(1 <= Levenshtein.distance(item, "Kalimo") <= 3 for item in items)
    assert set(nearest) <= set(made_up_names())


def test_what_cannot_be_met_is_said(cli, list_model):
    assert cli("sample", list_model.path, "--ends-with", "wick").refused("'w'")
    assert cli("sample", list_model.path, "--match", "(").refused("regular expression")
    assert cli("sample", list_model.path, "--min-length", 5, "--max-length", 4).refused("--max-length")
    assert "Found only 0 of 10" in cli("sample", list_model.path, "--min-distance", 9).err


def test_capitals_that_the_list_never_has_are_malformed(names):
    neighbours = Neighbours()
    finish(neighbours.learn(load_corpus(names)))
    assert neighbours.is_well_formed("Axlfnater", Order()) and neighbours.is_well_formed(
        "McRae", Order(prefix="McR")
    )
    assert not any(
        neighbours.is_well_formed(item, Order(ends_with="a"))
        for item in ["AxlfNata", "kala", "Kaaala", "Ka(la"]
    )


def test_unprimed_text_starts_a_record():
    ready = load("shakespeare-ready")
    assert (
        sum(bool(re.match(r"[A-Z][\w ]+:\n", ready.sample(length=30, seed=seed))) for seed in range(10)) >= 8
    )


def test_stop_ends_a_sample_and_count_gives_whole_records(cli, model):
    whole = model.sample("The", seed=1)
    assert (
        cli("sample", model.path, "--prime", "The", "--stop", "said", "--seed", 1).out
        == whole[: whole.index("said") + 4]
    )
    records = cli("sample", model.path, "--count", 4, "--seed", 0).out.split("\n\n")
    assert len(records) == 4 and all(len(record) > 20 for record in records)
    assert len(cli("suggest", model.path, "--prime", "The ", "--count", 3).out.splitlines()) == 3


@pytest.mark.parametrize(
    ("items", "may_be_ordinary"), [(made_up_names(), False), (["Pepper", "Olive", "Ginger", "Kalimo"], True)]
)
def test_a_new_name_is_an_ordinary_word_only_if_the_list_is_of_those(items, may_be_ordinary):
    neighbours = Neighbours()
    finish(neighbours.learn(load_corpus(saved("\n".join(items)), Options(mode="list"))))
    assert neighbours.is_well_formed("Celery", Order()) == may_be_ordinary
    assert neighbours.is_well_formed("Celimo", Order()) and not neighbours.is_rude


def test_nothing_obscene_is_offered_but_from_a_list_of_such():
    rude = codecs.decode("Fuvg", "rot13")
    items = [f"{rude} {name}" for name in made_up_names()[:30]] + made_up_names()[::10]
    learned = train(saved("\n".join(items)), steps=40, mode="list", **SMALL)
    assert is_obscene(learned.sample(length=500, seed=0))
    assert not any(map(is_obscene, learned.items(100, seed=0)))
    assert any(map(is_obscene, learned.items(100, new_only=True, seed=0)))
