import json
import re
from pathlib import Path

import pytest

from charrnn.engine import load, train
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.starters import helpful_starter
from charrnn.engine.values.options import Options
from tests.conftest import saved, story


def starter_for(source, **options):
    parent = helpful_starter(load_corpus(source), Options(**options))
    return parent and parent.path.stem


def test_small_texts_and_small_lists_get_a_starter_and_nothing_else_does(names):
    english = saved(story(30), "english.txt")
    assert (starter_for(english), starter_for(names)) == ("english-ready", "names-ready")
    russian = saved("Вчера вечером мы пошли на реку, где мой друг ловил рыбу. " * 50, "russian.txt")
    assert starter_for(russian) == "europe-ready"
    greek = saved("Χθες το βράδυ πήγαμε στο ποτάμι, όπου ο φίλος μου ψάρευε. " * 50, "greek.txt")
    code = saved(Path(json.decoder.__file__).read_text("utf-8"), "code.txt")
    large = saved(story(4000), "large.txt")
    assert not any(map(starter_for, [greek, code, large, "hello", "symbol-names"]))
    assert not any(
        starter_for(english, **option)
        for option in ({"scratch": True}, {"hidden": 64}, {"preset": "classic"})
    )


def test_a_small_text_writes_real_words_and_says_where_it_started(cli, shared):
    text = (shared / "small/alice-10k.txt").read_text("utf-8")
    result = cli("train", shared / "small/alice-10k.txt", "--holdout", 0.1, "--steps", 12, "--json")
    assert result.json["parent"] == cli("info", "alice-10k-1", "--json").json["parent"] == "english-ready"
    assert "Starting from english-ready" in result.err
    model = load("alice-10k-1")
    assert model.heldout_loss < model.record.parent_loss < 1.1
    known = set(
        re.findall(r"[a-z]+", (text + (shared / "corpora/war-and-peace.txt").read_text("utf-8")).lower())
    )
    words = re.findall(r"[a-z]{4,}", model.sample(length=2000, seed=0).lower())
    assert sum(word in known for word in words) > 0.9 * len(words)
    assert "own corpus" in cli("copies", "alice-10k-1", shared / "small/alice-10k.txt").err
    assert (
        cli("train", shared / "small/alice-10k.txt", "--scratch", "--steps", 1, "--json").json["parent"]
        is None
    )


def test_unprimed_writing_is_in_the_corpus_script(shared):
    model = train(shared / "small/russian.txt", steps=60, threads=1)
    for seed in range(10):
        letters = re.findall(r"[^\W\d_]", model.sample(length=100, seed=seed))
        assert len(re.findall("[а-яё]", "".join(letters).lower())) > 0.9 * len(letters)


def test_a_new_symbol_is_learned_quickly():
    model = train(saved(story(60).replace(".\n", ". 😀\n")), steps=30, threads=1)
    assert model.record.parent and model.predict(story(1, seed=9).rstrip() + " ")["😀"] > 0.5


def test_a_small_list_is_better_from_its_starter(shared):
    unseen = (shared / "small/dog-names-unseen.txt").read_text("utf-8")
    started, scratch = (
        train(shared / "small/dog-names.txt", steps=100, scratch=each) for each in (False, True)
    )
    assert started.score(unseen).loss < scratch.score(unseen).loss - 0.3


@pytest.mark.parametrize(
    ("name", "most"), [("english-ready", 16e6), ("europe-ready", 16e6), ("names-ready", 5e6)]
)
def test_a_starter_is_small_credited_and_names_no_path(name, most):
    model = load(name)
    assert model.path.stat().st_size <= most and "Trained on" in model.credit and not model.record.source.path
