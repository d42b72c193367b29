"""A text model's records, lines and sentences to order, and its suggestions."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from charrnn.engine import load, train
from charrnn.engine.storage import model_file
from tests.bench.samples import is_well_formed, right_width
from tests.conftest import SMALL, story
from tests.engine.text.test_records import levels, records

LABELS = ("Range: ", "You need", "Cost: ")
CARDS = records("{name}\nRange: {}\nYou need\n{lines}\nCost: {}")


def barely_trained(folder, text, steps):
    """Too little to keep the form by itself."""
    (folder / "corpus.txt").write_text(text, "utf-8")
    return train(
        folder / "corpus.txt", folder / "model.safetensors", steps=steps, mode="text", holdout=0.1, **SMALL
    )


@pytest.fixture(scope="module")
def cards(tmp_path_factory):
    return barely_trained(tmp_path_factory.mktemp("cards"), CARDS, 60)


def test_records_are_new_and_have_every_label_once_and_in_order(cli, cards):
    found = cli("sample", cards.path, "--count", 20, "--seed", 0, "--json").json["items"]
    assert len({card.partition("\n")[0] for card in found}) == 20
    assert all(re.fullmatch(r".+\nRange: .+\nYou need\n(.+\n){1,4}Cost: .+", card) for card in found)
    assert not {card.partition("\n")[0] for card in found} & set(CARDS[: len(CARDS) // 2].split("\n"))
    assert cli("sample", cards.path, "--count", 20, "--seed", 0).out == "\n\n".join(found) + "\n"
    assert not all(
        is_well_formed(card, LABELS) for card in cards.sample(length=2000, seed=0).split("\n\n")[:-1]
    )


def test_the_filters_apply_to_records(cards):
    found = cards.items(4, "Kami\nRange: salt", ends_with="moth", match="frost", seed=0)
    assert len(found) == 4
    for card in found:
        assert re.fullmatch(r"Kami\nRange: salt.*\nYou need\n(.+\n)+Cost: .*moth", card) and "frost" in card


def test_an_export_keeps_the_labels_and_nothing_else_of_the_corpus(cards):
    cards.export("shared.safetensors", confirm=True)
    header = Path("shared.safetensors").read_bytes().partition(b"}}")[0].lower()
    header += repr(model_file.read_record(Path("shared.safetensors"))).lower().encode()
    assert b"you need" in header and not any(word in header for word in (b"ember", b"thorn", b"hollow"))
    assert all("\nYou need\n" in card for card in load("shared.safetensors").items(3, seed=0))


@pytest.mark.parametrize("whole", [None, "line"])
def test_rows_keep_their_width(tmp_path, whole):
    rooms = barely_trained(tmp_path, levels(), 5).items(5, whole=whole, seed=0)
    assert len(rooms) == 5 and right_width(rooms, 12) == 1
    assert {room.count("\n") for room in rooms} == {0 if whole else 4}


def test_records_that_hold_blank_lines_come_whole(cli, tmp_path):
    songs = barely_trained(tmp_path, records("Title: {name}\n\n{lines}\n\n{lines}", gap="\n\n\n"), 40)
    found = cli("sample", songs.path, "--count", 6, "--seed", 0).out.split("\n\n\n")
    assert len(found) == 6 and all(song.startswith("Title: ") for song in found)
    assert any("\n\n" in song for song in found)


def test_a_model_stored_without_a_form_still_gives_records(model):
    stored = model_file.read(model.path)
    model_file.write(Path("old.safetensors"), replace(stored.record, form=None, own=None), stored.best)
    found = load("old.safetensors").items(8, seed=0)
    assert len(found) == 8 and any("\n" in record for record in found)


def test_lines_to_order(model):
    order = {"ends_with": "door", "min_length": 25, "max_length": 60, "new_only": True, "own_words": True}
    found = model.items(10, whole="line", seed=0, **order)
    assert len(set(found)) == 10 and not set(found) & set(story().split("\n"))
    assert all(re.fullmatch(r".{21,56}door", line) for line in found)
    assert set(re.findall(r"\w+", " ".join(found).lower())) <= set(re.findall(r"\w+", story().lower()))


@pytest.mark.parametrize("ending", ["", "candles"])
def test_sentences_end_once(model, ending):
    found = model.items(6, whole="sentence", ends_with=ending, seed=0)
    assert len(found) == 6 and all(re.fullmatch(rf'(?!.*\."? ).*{ending}\."?', each) for each in found)


def test_what_cannot_be_met_is_said(cli, model, list_model, quoting_model):
    result = cli(
        "sample", model.path, "--count", 5, "--whole", "line", "--ends-with", " door", "--never", "door"
    )
    assert (result.code, result.out) == (0, "") and "Found only 0 of 5" in result.err
    assert cli("sample", list_model.path, "--whole", "sentence").refused("--whole")
    assert cli("sample", quoting_model.path, "--whole", "record").refused("No records")
    assert cli("sample", list_model.path, "--min-length", 1000).refused("Found 0 of 10", "--min-length")


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("a{100000000}", "repeats"),
        ("(a{1000}){1000}", "repeats"),
        ("(?x)a{ 200000 }", "repeats"),
        ("(?a)(?u)a", "not a regular expression"),
    ],
)
def test_a_pattern_that_cannot_be_compiled_is_refused(cli, list_model, pattern, reason):
    assert cli("sample", list_model.path, "--match", pattern).refused(reason)


def test_a_stop_that_is_never_reached_is_said(cli, model):
    assert "without writing 'aaaa'" in cli("sample", model.path, "--stop", "aaaa", "--seed", 0).err
    assert cli("sample", model.path, "--stop", "the", "--seed", 0).err == ""


@pytest.mark.parametrize("temperature", [0, 0.5])
def test_suggestions_are_five_different_new_lines_round_after_round(model, temperature):
    piece = "The old cat sang of the harbour.\n"
    for seed in range(7):
        lines = model.suggest(piece, temperature=temperature, seed=seed)
        new = {line.strip() for line in lines} - set(piece.split("\n"))
        assert len(new) == 5 and len(new - set(story().split("\n"))) >= 4  # it may hit on a held-out line
        piece += lines[0].rstrip(" ").removesuffix("\n") + "\n"


def test_suggestions_finish_a_lists_item(list_model):
    assert list_model.suggest("Mira\nKal", 1, temperature=0) == [
        list_model.sample("Kal", 20, temperature=0, stop="\n")[3:]
    ]
