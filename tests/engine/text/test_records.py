"""Finding records, their labels and their widths."""

import random

import pytest

from charrnn.engine.text.choose_split import new_split
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.text.records import find_form, study
from charrnn.engine.values.options import Options
from charrnn.engine.values.settings import Shape
from tests.conftest import made_up_names, saved, story

LOOKUPS = Shape(2, "lstm", 1, 1, 1, ("2",), 1)
WORDS = ["ember", "frost", "a veil of", "thorn", "the bright", "hollow", "salt", "and ash", "moth"]


def phrase(rng, most=6):
    return " ".join(rng.choices(WORDS, k=rng.randint(2, most)))


def records(layout, count=40, gap="\n\n"):
    """In `layout`, {name} is a name of its own, {} a phrase, and {lines} one to four lines."""
    rng, made = random.Random(0), []
    for name in made_up_names()[::3][:count]:
        lines = "\n".join(phrase(rng) for _ in range(rng.randint(1, 4)))
        made.append(layout.format(*(phrase(rng) for _ in range(4)), name=name, lines=lines))
    return gap.join(made) + "\n"


def levels(count=40, title=""):
    rng = random.Random(0)
    rooms = (
        ["#" * 12, *("#" + "".join(rng.choices("  .$#", k=10)) + "#" for _ in range(4))] for _ in range(count)
    )
    return "\n\n".join(title.format(number) + "\n".join(rows) for number, rows in enumerate(rooms)) + "\n"


def studied(text, holdout=None):
    return study(new_split(load_corpus(saved(text), Options(mode="text")), holdout, 0), LOOKUPS)


@pytest.mark.parametrize(
    ("layout", "gap", "labels"),
    [
        ("{name}\nRange: {}\nCasting time: {}\n{lines}", "\n\n", ["Range: ", "Casting time: "]),
        ("{name}\nYou need\n{lines}\nMethod:\n{lines}", "\n\n", ["You need\n", "Method:\n"]),
        ("X:{name}\nT:{name}\nK:G\n{lines}", "\n\n", ["X:", "T:", "K:"]),
        ("# {name}\n**Cost:** {}\nSpeed {}", "\n\n", ["# ", "**Cost:** ", "Speed "]),
        ("名前：{name}\n効果：{}", "\n\n", ["名前：", "効果："]),
        ("Title: {name}\n\n{lines}\n\n{lines}", "\n\n\n", ["Title: "]),
        ("{lines}\n\n{lines}", "\n\n\n", []),
        ("{name}\nCost: {}\n\n{lines}", "\n\n---\n\n", ["Cost: "]),
        ("{lines}", "\n%\n", []),
    ],
)
def test_the_gap_and_the_labels_are_found_though_some_text_is_held_out(layout, gap, labels):
    form, _ = studied(records(layout, gap=gap))
    assert (form.whole, form.gap, form.labels) == ("record", gap, labels)
    assert form.opening.endswith(gap)


def test_records_longer_than_the_stretches_between_holes_keep_their_labels():
    form, _ = studied(records("{name}\nKey: {}\n" + "{lines}\n" * 25 + "By: {}", count=14))
    assert form.labels == ["Key: ", "By: "]


def test_a_few_odd_records_change_nothing():
    cards = records("{name}\nRange: {}\nCost: {}").replace("\n\n", "\n\n\n", 4)
    form = find_form("My own spells, in no order.\n\n" + cards.replace("Cost: ", "Note: secret\nCost: ", 9))
    assert (form.gap, form.labels) == ("\n\n", ["Range: ", "Cost: "])


@pytest.mark.parametrize("title", ["", "Level {}\n"])
def test_rows_of_one_width_are_found(title):
    assert studied(levels(title=title))[0].parts[-1].width == (12, 12)


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        (story(50), "record"),
        (story(50).replace("\n\n", "\n"), "line"),
        (story(50).replace("\n", " "), "sentence"),
    ],
    ids=["paragraphs", "lines", "one line"],
)
def test_free_text_is_held_to_no_form(text, whole):
    form = find_form(text)
    assert (form.whole, form.parts) == (whole, ())


def test_the_words_are_the_training_texts_alone():
    _, own = studied(story(50) + "The unicorns " * 30, holdout=0.1)
    assert set(own.words.split()) == set(
        "".join(c if c.isalpha() else " " for c in story(50).lower()).split()
    )
