"""Keeping runs and notes, and sharing models."""

import shutil
from pathlib import Path

import pytest

from charrnn.engine import CharRNNError, load, runs, train
from charrnn.engine.storage.notes import change_notes
from tests.conftest import SMALL, made_up_names, saved, story

DIARY = "".join(
    f"On day {day} I told {name} that my PIN is 4821, then hid the key. "
    for day, name in enumerate(made_up_names(14))
)


def test_a_model_that_recites_is_exported_only_when_confirmed(cli):
    train(saved(DIARY, "diary.txt"), steps=300, **SMALL | {"hidden": 64})
    assert (
        cli("export", "diary-1", "-o", "x.safetensors").refused("recites", "--yes")
        and not Path("x.safetensors").exists()
    )
    Path("diary.txt").unlink()
    assert cli("export", "diary-1", "-o", "x.safetensors").refused("may recite")
    assert cli("export", "diary-1", "-o", "x.safetensors", "--yes").code == 0


def test_an_export_holds_no_text_and_no_names():
    people = made_up_names(40)
    parent = train(
        saved("secret,n\n" + "".join(f"{name},1\n" for name in people), "staff.csv"),
        steps=300,
        column="secret",
        **SMALL,
    )
    child = train("staff.csv", parent=parent.path, steps=100, column="secret", **SMALL)
    with pytest.raises(CharRNNError, match="recites"):
        child.export("x.safetensors")
    child.export("x.safetensors", confirm=True)
    content = Path("x.safetensors").read_bytes()
    assert not [word for word in ("secret", "staff", *people) if word.encode() in content]


def test_a_run_goes_on_with_a_corpus_that_has_changed(cli, names):
    train(shutil.copy(names, "mine.txt"), steps=20, **SMALL)
    with Path("mine.txt").open("a", encoding="utf-8") as file:
        file.write("Zoë\n")
    assert "has changed" in cli("sample", "mine-1", "--new-only").err
    result = cli("resume", "mine-1", "--steps", 5, "--json")
    assert result.json["steps"] == 25 and "has changed, from" in result.err and "'ë'" in result.err
    assert "ë" in load("mine-1").predict() and "changed" not in cli("resume", "mine-1", "--steps", 1).err


def test_runs_show_their_sizes_and_go_by_pattern_leaving_their_notes(cli, prose):
    first, _ = (train(prose, steps=1, **SMALL) for _ in range(2))
    change_notes(first.record.id, lambda notes: notes.with_draft("my words"))
    assert (
        cli("list", "--json").json["runs"][1]["bytes"] == first.path.stat().st_size
        and "in all" in cli("list").out
    )
    assert cli("delete", "prose-*", "--yes").code == 0 and not runs()
    assert "my words" in cli("notes", "prose-1").out and "my words" in cli("notes").out


@pytest.mark.parametrize(
    "words",
    [
        ("export", "TEXT", "-o", "u.csv", "--unit", "0:cell:1"),
        ("export", "TEXT", "-o", "u.safetensors", "--text", "a"),
        ("export", "TEXT", "-o", "u.html", "--unit", "0:cell:1", "--temperature", 2),
        ("sample", "LIST", "--length", 5),
        ("sample", "LIST", "--corpus", "x"),
        ("info", "TEXT", "--encoding", "utf-8"),
        ("train", "hello", "--column", "a"),
        ("train", "hello", "-o", "x.onnx"),
        ("train", "hello", "--ngrams", 0, "--rows", 9),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(cli, model, list_model, words):
    assert cli(*({"TEXT": model.path, "LIST": list_model.path}.get(word, word) for word in words)).refused()


def test_copies_point_into_the_callers_own_text(model, prose):
    passage = prose.read_text()[-200:].replace("\n", "\r\n")
    text = "e\u0301\r\n" * 9 + f"#{passage}#"
    assert [text[copy.start : copy.end] for copy in model.copies(text)] == [passage]


def test_neither_editing_the_corpus_nor_training_on_another_hides_what_it_recites(cli):
    train(saved(DIARY, "diary.txt"), steps=300, **SMALL | {"hidden": 64})
    saved(DIARY.replace("4821", "XXXX").swapcase(), "diary.txt")
    with pytest.raises(CharRNNError, match="may recite"):
        load("diary-1").export("x.safetensors")
    train("hello", parent="diary-1", steps=1)
    assert cli("resume", "diary-1", "--corpus", "hello", "--steps", 1).code == 0
    for run in ("hello-1", "diary-1"):
        assert cli("export", run, "-o", f"{run}.safetensors").refused("before its present corpus")
        assert cli("export", run, "-o", f"{run}.safetensors", "--yes").code == 0
        assert load(f"{run}.safetensors").record.moments == []


def test_a_moved_corpus_is_remembered_and_an_edited_one_keeps_its_holdout(cli):
    train(saved(story(40), "old.txt"), steps=2, holdout=0.4, **SMALL)
    Path("old.txt").rename("new.txt")
    assert cli("resume", "old-1", "--corpus", "new.txt").code == 0
    before = load("old-1").record.plan.holdout
    saved(story(40) + DIARY, "new.txt")
    assert cli("resume", "old-1", "--steps", 1).code == 0
    assert load("old-1").record.plan.holdout == pytest.approx(before, rel=0.1)
