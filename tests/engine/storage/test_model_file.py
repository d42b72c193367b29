import csv
import json
import math
import shutil
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from charrnn.corpora.catalogue import READY_MODELS
from charrnn.engine import CharRNNError, load, resume, train
from charrnn.engine.storage import model_file, paths, saved_runs
from charrnn.engine.storage.notes import read_notes
from charrnn.engine.values.notes import MODEL, USER, Notes, Piece
from tests.conftest import SMALL

FORMAT_1, FORMAT_2, FORMAT_3 = (Path(__file__).parents[2] / f"format{number}" for number in (1, 2, 3))
every_format = pytest.mark.parametrize("folder", [FORMAT_1, FORMAT_2, FORMAT_3], ids=["1", "2", "3"])


def opens_whole_or_is_refused_in_a_line(content, model):
    Path("other.safetensors").write_bytes(content)
    try:
        other = load("other.safetensors")
    except CharRNNError as error:
        return "\n" not in str(error)
    return other.record == model.record and other.predict("The") == model.predict("The")


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_a_mutated_or_truncated_file_is_never_misread(model, place, flip):
    content = model.path.read_bytes()
    for at in (int(place * 8), int(place * 20_000), int(place * len(content))):
        assert opens_whole_or_is_refused_in_a_line(content[:at], model)
        assert opens_whole_or_is_refused_in_a_line(
            content[:at] + bytes([content[at] ^ flip]) + content[at + 1 :], model
        )


def test_foreign_newer_and_lying_files_name_their_cause(cli, model, prose):
    safetensors.numpy.save_file({"x": np.zeros(2)}, "foreign.safetensors")
    assert cli("sample", "foreign.safetensors").refused("not written by charrnn-tui")
    safetensors.numpy.save_file({}, "newer.safetensors", {"charrnn": '{"format": 4}'})
    assert cli("sample", "newer.safetensors").refused("format 4", "Upgrade")
    record, best, _ = model_file.read(model.path)
    model_file.write(
        Path("lying.safetensors"), replace(record, shape=replace(record.shape, hidden=10**9)), best
    )
    assert cli("sample", "lying.safetensors").refused("do not fit")
    assert cli("sample", prose).refused("not a model")
    assert cli("sample", "nobody").refused("nobody", "list")


@given(st.text(min_size=1, max_size=30))
def test_any_alphabet_survives_saving_and_loading(model, text):
    record, best, _ = model_file.read(model.path)
    alphabet = "".join(sorted(list(dict.fromkeys(text + record.alphabet))[: len(record.alphabet)]))
    record = replace(record, alphabet=alphabet, source=replace(record.source, path=f"/{text}\udcff"))
    model_file.write(Path("any.safetensors"), record, best)
    loaded = load("any.safetensors")
    assert loaded.record == record and set(loaded.sample(length=50)) <= set(alphabet)


def test_an_export_is_small_private_and_writes_the_same(cli, model, prose):
    assert cli("export", model.path, "-o", "away/x.safetensors").code == 0
    content = Path("away/x.safetensors").read_bytes()
    assert len(content) < model.path.stat().st_size and prose.parent.name.encode() not in content
    assert load("away/x.safetensors").sample(seed=1) == model.sample(seed=1)
    assert cli("resume", "away/x.safetensors").refused("--from")
    assert cli("export", model.path, "-o", "away/x.safetensors").refused("--force")
    assert cli("export", model.path, "-o", model.path, "--force").refused("being read")
    assert cli("export", model.path, "-o", "x.pdf").refused(".html")


def test_the_history_exports_as_csv(model):
    model.export("loss.csv")
    rows = list(csv.DictReader(Path("loss.csv").read_text().splitlines()))
    found = [float(row["heldout_loss"]) for row in rows if row["heldout_loss"]]
    assert found == pytest.approx([point.loss for point in model.record.shown_curve], abs=1e-5)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.tips, self.text = set(), [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.tips += [value for name, value in attributes if name == "title"]

    def handle_data(self, data):
        self.text += data


def test_a_page_shows_the_engines_numbers_and_keeps_text_as_text():
    text = '<script>"&amp;</script>'
    Path("tags.txt").write_text(text * 9)
    learned = train("tags.txt", steps=20, **SMALL)
    learned.export("heat.html", text=text)
    learned.export("unit.html", text=text, unit="0:cell:3")
    heat, unit = Page("heat.html"), Page("unit.html")
    assert "script" not in heat.tags | unit.tags and text in unit.text and len(unit.tips) == len(text)
    assert heat.tips[0] == f"{max(learned.predict('<').values()):.1%}"


def test_runs_are_listed_renamed_and_deleted_only_when_confirmed(cli, prose):
    for _ in range(2):
        train(prose, steps=2, **SMALL)
    paths.run_path("broken").write_bytes(b"junk")
    assert {run["name"] for run in cli("list", "--json").json["runs"]} == {"prose-1", "prose-2", "broken"}
    for bad in ("prose-2", "alice", "shakespeare-ready", "../out"):
        assert cli("rename", "prose-1", bad).refused(bad)
    assert cli("rename", "prose-1", "my story").code == 0
    assert cli("delete", "prose-2").refused("--yes") and "prose-2" in cli("list").out
    assert cli("delete", "prose-2", "--yes").code == 0
    assert sorted(path.stem for _, path in saved_runs.dated_paths()) == ["broken", "my story"]


def test_info_describes_a_corpus_and_a_model(cli, model, prose):
    text, alphabet = prose.read_text(), model.record.alphabet
    corpus = {
        "characters": len(text),
        "alphabet": "".join(sorted(set(text))),
        "encoding": "utf-8",
        "mode": "text",
    }
    assert cli("info", prose, "--json").json.items() >= corpus.items()
    facts = {"format": 3, "alphabet": alphabet, "cell": "lstm", "layers": 1, "hidden": 32, "steps": 250}
    weights = sum(value.size for value in model_file.read(model.path)[1].values())
    assert cli("info", model.path, "--json").json.items() >= (facts | {"weights": weights}).items()
    assert f"{model.heldout_loss:.4f} nats per character" in cli("info", model.path).out


@every_format
@pytest.mark.parametrize("name", ["finished", "interrupted"])
def test_stored_models_still_give_their_outputs(folder, name):
    expected = json.loads((folder / "expected.json").read_text())[name]
    stored = load(folder / f"{name}.safetensors")
    assert stored.predict(expected["prime"]) == pytest.approx(expected["next"], abs=1e-5)
    assert stored.sample(expected["prime"], 60, temperature=0) == expected["coldest"]
    assert stored.score(expected["coldest"]).loss == pytest.approx(expected["loss"], abs=1e-4)
    assert (stored.record.progress.steps, len(stored.record.heldout_curve)) == (
        expected["steps"],
        expected["checks"],
    )


@every_format
def test_a_stored_run_still_resumes(folder):
    expected = json.loads((folder / "expected.json").read_text())["finished"]
    done = resume(shutil.copy(folder / "interrupted.safetensors", "."), corpus=FORMAT_1 / "corpus.txt")
    assert done.record.progress.steps == expected["steps"] and model_file.read_format(done.path) == 3
    assert done.heldout_loss == pytest.approx(
        expected["heldout_loss"], abs=0.01
    )  # processors round differently


@pytest.mark.parametrize(("folder", "continues"), [(FORMAT_2, ""), (FORMAT_3, "earlier:1")], ids=["2", "3"])
def test_stored_notes_still_open(home, folder, continues):
    (home / "notes").mkdir(parents=True)
    shutil.copy(folder / "notes.json", home / "notes/some-id.json")
    piece = Piece("first", "The old cat", USER * 8 + MODEL * 3, continues)
    assert read_notes("some-id") == Notes("The ", ("A draft",), ("Catwick",), (piece,), "story-1")


def test_the_ready_made_model_is_small_good_and_credited(cli, shared):
    assert READY_MODELS["shakespeare-ready"].path.stat().st_size <= 3_000_000
    text, ready = (shared / "corpora/shakespeare.txt").read_text(), load("shakespeare-ready")
    assert math.isclose(ready.score(text[int(len(text) * 0.9) :]).loss, ready.heldout_loss, abs_tol=0.01)
    assert ready.heldout_loss < 1.45 and "Karpathy" in cli("info", "shakespeare-ready").out


def test_a_model_knows_the_starter_that_it_descends_from(model):
    assert load("names-ready").record.starter == "names-ready" and model.record.starter is None
    record, best, _ = model_file.read(model.path)
    model_file.write(Path("child.safetensors"), replace(record, parent="english-ready"), best)
    assert load("child.safetensors").record.public().starter == "english-ready"
