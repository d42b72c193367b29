import math
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from charrnn.engine import CharRNNError, load, train
from charrnn.engine.analysis.units import feature_values
from charrnn.engine.common.display import ordinal
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol import events
from charrnn.engine.session import stream
from charrnn.engine.storage import model_file, paths, saved_runs
from charrnn.engine.storage.notes import read_notes
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.design import design_run
from charrnn.engine.training.start_or_resume import start_run
from charrnn.engine.values.options import Options, Variation
from charrnn.engine.values.order import Order
from charrnn.engine.values.settings import Unit
from tests.conftest import SMALL, made_up_names, story
from tests.engine.session.driver import Driver


def test_the_stream_is_what_sample_writes_however_it_is_paused_or_rewound(model):
    app = Driver(model.path)
    app.do(do.Restart("The ", 7))
    expected = model.sample("The ", 2000, seed=7)
    app.flow(100)
    app.do(do.TogglePause(), do.Step(), do.Step(), do.TogglePause())
    app.flow(300)
    assert expected.startswith(app.text)
    app.do(do.MoveCursor(to=50), do.Rewind())
    app.flow(400)
    assert app.text[:50] == expected[:50] and not expected.startswith(app.text)


@pytest.mark.parametrize("showing", [[], [do.ShowOwnText(story(1))], [do.ToggleHeldout()]])
def test_every_column_is_predict_and_every_surprise_is_score(model, showing):
    app = Driver(model.path)
    app.do(do.Restart("T"))
    app.flow(60)
    app.do(*showing)
    app.adjust(temperature=1.7)
    app.settle()
    app.do(do.MoveCursor(to=30))
    shown = app.last(events.Predicted)
    for position, column in enumerate(shown.columns, 30 - shown.focus):
        shares = model.predict(app.text[:position], 1.7)
        assert column.read == app.text[:position][-1:]
        assert dict(column.guesses) == pytest.approx(dict(list(shares.items())[:9]))
        if position < len(app.text):
            assert column.came == (app.text[position], pytest.approx(shares[app.text[position]]))
    losses = [loss for _, loss in model.surprises(app.text)]
    assert app.surprises == pytest.approx(losses, abs=1e-4)
    assert shown.columns[shown.focus].surprise == pytest.approx(losses[30], abs=1e-4)


def test_the_knob_moves_the_bars_while_paused_and_no_loss(model):
    app = Driver(model.path)
    app.do(do.Restart("The "), do.MoveCursor(to=4))
    app.settle()
    cool, status, surprises = (
        app.last(events.Predicted),
        app.last(events.TrainingUpdated),
        list(app.surprises),
    )
    app.adjust(temperature=3)
    hot = app.last(events.Predicted)
    assert hot.columns[4].guesses[0].probability < cool.columns[4].guesses[0].probability
    assert (app.last(events.TrainingUpdated), app.surprises) == (status, surprises)


def test_watching_never_changes_what_is_learned(prose):
    app = Driver(prose, steps=80, **SMALL)
    app.do(do.Restart("T"))
    app.flow(50)
    assert app.last(events.StreamChanged).weights == "live"
    app.do(do.ToggleTraining(), do.Controls(2), do.ToggleTraining())
    app.settle()
    alone = train(prose, steps=80, **SMALL)
    assert load("prose-1").predict("The") == alone.predict("The")
    assert (
        app.last(events.StreamChanged).weights == "best"
        and app.last(events.TrainingUpdated).record.counting_loss < 1
    )
    assert app.surprises == pytest.approx([loss for _, loss in alone.surprises(app.text)], abs=1e-4)
    app.do(do.ToggleTraining(Options(steps=10)))
    app.settle()
    assert load("prose-1").record.progress.steps == 90


def test_primes_outlive_every_key_and_the_app(model):
    app = Driver(model.path)
    app.do(do.Restart("Her "), do.Restart("The "), do.MoveCursor(to=4), do.Pick("b"))
    assert app.text == "The b"
    app.session.close()
    kept = Driver(model.path).last(events.NotesUpdated).notes
    assert kept.prime == "The " and "Her " in kept.drafts


def test_a_long_stream_keeps_a_bounded_window_and_its_place(model, monkeypatch):
    monkeypatch.setattr(stream, "MOST_KEPT", 100)
    monkeypatch.setattr(stream, "_FORGOTTEN_AT_ONCE", 50)
    app = Driver(model.path)
    app.do(do.Restart("", 3), do.MoveCursor(to=0), *[do.Step()] * 420)
    assert len(app.text) < 150 and model.sample(length=420, seed=3).endswith(app.text)


def test_loops_and_copies_are_marked_as_they_stream(model, prose):
    app = Driver(model.path)
    app.do(do.Restart(prose.read_text()[:200]))
    app.adjust(temperature=0)
    app.flow(1200)
    app.settle()
    marked = app.last(events.Marked)
    assert marked.marks[0].source == "prose.txt line 1" and marked.marks[0].end >= 200
    assert marked.marks[-1].kind == "loop" and 0 < marked.share <= 1


def test_a_lists_items_take_the_prime_and_can_be_starred(list_model):
    app, known = Driver(list_model.path), made_up_names()[0]
    app.do(do.Restart("Ka\n"), do.MoveCursor(to=0), *map(do.Pick, f"{known}\n"), do.TogglePause())
    app.flow(200)
    app.do(do.MoveCursor(to=1), do.Star(known))
    app.settle()
    assert all(line.startswith("Ka") for line in app.text.split("\n")[:-1])
    assert (0, len(known), "listed", "") in app.last(events.Marked).marks
    assert read_notes(list_model.record.id).starred == (known,)


def test_a_watched_unit_shows_its_clamp(model):
    app, unit = Driver(model.path), Unit(0, "cell", 5)
    app.do(do.WatchUnit(unit), do.CycleClamp(), do.Restart("", 1))
    app.flow(40)
    assert app.last(events.TextWritten).activations[-1] == pytest.approx(math.tanh(3))
    assert model.sample(seed=1, clamp=["0:cell:5=3"]).startswith(app.text)


def test_three_temperatures_share_a_prime_and_seed(model):
    app = Driver(model.path)
    app.do(do.Restart("The "), do.CompareTemperatures(seed=5))
    app.settle()
    texts = app.last(events.Answered).answer.items()
    assert len(texts) == 3 and all(
        text == model.sample("The ", 600, temperature=t, seed=5) for t, text in texts
    )


def test_a_failed_or_cancelled_load_leaves_the_run_and_a_good_one_saves_it(prose, names):
    app = Driver(prose, steps=100_000, **SMALL)
    progress = app.session.workspace.record.progress
    app.until(lambda: progress.steps == 5)
    app.do(do.Open("missing.txt"), do.Open("alice"))
    assert "Fetch" in app.last(events.Noticed).text
    app.waiting += [do.Controls(2), do.CancelLoading()]
    app.do(do.Open(str(names)))
    app.until(lambda: progress.steps == 9)
    assert app.last(events.ModelOpened).path.stem == "prose-1" and app.last(events.Predicted).temperature == 2
    app.do(do.Open(str(names), Options(steps=2, **SMALL)))
    app.session.close()
    assert model_file.read_record(paths.run_path("prose-1")).progress.steps == 9


def test_the_first_launch_trains_and_later_ones_reopen():
    first = Driver()
    opened = first.last(events.ModelOpened)
    assert (opened.record.source.path, opened.record.plan.seconds) == ("python-prose", 60)
    assert "|" not in opened.corpus.symbols and not opened.record.shape.has_lookups
    first.session.close()
    later = Driver()
    assert (later.last(events.ModelOpened).path.stem, later.last(events.TrainingUpdated).state) == (
        "python-prose-1",
        "paused",
    )


def test_a_model_whose_corpus_is_gone_still_writes(prose):
    path = train(shutil.copy(prose, "gone.txt"), steps=5, **SMALL).path
    Path("gone.txt").unlink()
    app = Driver(path)
    app.flow(20)
    assert "gone.txt" in app.last(events.Noticed).text


def test_the_ready_made_model_writes_without_downloading(home):
    app = Driver("shakespeare-ready")
    app.flow(20)
    assert app.last(events.Noticed) is None and not (home / "downloads").exists()


def test_a_name_that_has_passed_to_another_run_opens_that_run(prose):
    first, second = (train(prose, steps=steps, **SMALL) for steps in (2, 5))
    app = Driver("prose-1")
    saved_runs.delete_run("prose-1")
    saved_runs.rename_run("prose-2", "prose-1")
    app.do(do.ToggleTraining(Options(steps=1)))
    assert (
        "was deleted" in app.last(events.Noticed).text
        and app.last(events.ModelOpened).record.id == first.record.id
    )
    app.do(do.Open("prose-1"), do.ToggleTraining(Options(steps=1)))
    app.settle()
    assert (
        app.last(events.ModelOpened).record.id,
        app.last(events.TrainingUpdated).record.progress.steps,
    ) == (second.record.id, 6)


def test_a_flag_about_the_machine_reopens_the_newest_run(prose):
    train(prose, steps=2, **SMALL)
    assert Driver(threads=1).last(events.ModelOpened).path.stem == "prose-1"


def test_a_sample_saved_into_the_corpus_folder_does_not_strand_the_run(prose):
    Path("texts").mkdir()
    shutil.copy(prose, "texts")
    path = train("texts", steps=5, **SMALL).path
    Path("texts/sample.txt").write_text("A new café.", encoding="utf-8")
    app = Driver(path)
    app.do(do.ToggleTraining(Options(steps=3)), do.Restart("café"))
    app.settle()
    assert load(path).record.progress.steps == 8 and app.text.startswith("café")


@pytest.mark.parametrize("name", ["x.png", "x.csv", "x.html"])
def test_an_ending_that_cannot_be_written_is_refused(model, name):
    app = Driver(model.path)
    app.do(do.Export(Path(name), "text", ("words",)))
    assert "End its name in .txt or .md" in app.last(events.Noticed).text and not Path(name).exists()


def test_words_outlive_a_damaged_notes_file(model, home):
    (home / "notes").mkdir(parents=True)
    (home / "notes" / f"{model.record.id}.json").write_text('{"prime": "half')
    Driver(model.path).do(do.Keep("my words"))
    assert read_notes(model.record.id).drafts == ("my words",)
    assert next(home.glob("notes/*.damaged*")).read_text() == '{"prime": "half'


def test_words_that_cannot_be_stored_are_rescued(model, home, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", ".")
    home.mkdir()
    (home / "notes").touch()  # a file in the folder's place
    app = Driver(model.path)
    app.do(do.Keep("my words"))
    with pytest.raises(CharRNNError, match="rescued-notes"):
        app.session.close()
    assert "my words" in next(Path().glob("rescued-notes*")).read_text()


def test_a_run_that_trains_elsewhere_is_listed_and_followed(cli, prose):
    other = start_run(design_run(load_corpus(prose), Options(time="1h", **SMALL), print), print)
    listed = cli("list", "--json").json["runs"][0]
    assert (
        listed["state"] == "training" and 3000 < listed["seconds_left"] <= 3600 and "left" in cli("list").out
    )
    app = Driver("prose-1")
    assert app.last(events.TrainingUpdated).elsewhere
    app.do(do.ToggleTraining())
    assert "being trained" in app.last(events.Noticed).text
    while other.record.progress.steps < 5:
        other.tick()
    other.pause()
    assert cli("list", "--json").json["runs"][0]["state"] == "paused"
    other.close()
    app.session.workspace.follow()
    assert (
        app.last(events.TrainingUpdated).state,
        app.last(events.TrainingUpdated).record.progress.steps,
    ) == ("paused", 5)


def test_a_found_unit_is_shown_where_it_acts(quoting_model):
    app = Driver(quoting_model.path)
    app.do(do.SearchUnits("quotes"))
    app.settle()
    best = app.last(events.Answered).answer.matches[0]
    app.do(do.WatchUnit(best.unit, best.passage, best.sign))
    app.settle()
    assert feature_values(app.text, "quotes", None)[app.last(events.Predicted).cursor] == 1


def test_a_followed_run_that_ends_and_is_renamed_is_finished(prose):
    other = start_run(design_run(load_corpus(prose), Options(steps=3, **SMALL), print), print)
    app = Driver("prose-1")
    assert app.last(events.TrainingUpdated).elsewhere
    while not other.record.progress.finished:
        other.tick()
    other.close()
    saved_runs.rename_run("prose-1", "done")
    app.session.workspace.follow()
    assert app.last(events.TrainingUpdated).state == "finished"
    assert app.last(events.ModelOpened).path.stem == "done"


def test_no_fault_in_reading_a_file_ends_the_session(model, prose, monkeypatch):
    app = Driver(model.path)
    monkeypatch.setattr("charrnn.engine.session.opening.load_corpus", lambda *_: {}["a sheet"])
    app.do(do.Open(str(prose)))
    assert "Could not read prose.txt" in app.last(events.Noticed).text
    app.flow(20)


def test_a_comparison_leaves_the_open_model_open(model, prose):
    app = Driver(model.path)
    app.do(do.Compare(do.Open(str(prose), Options(steps=3, **SMALL)), Variation.parse("cell=lstm,gru")))
    app.settle()
    overlaid = app.last(events.Overlaid)
    assert [(run.label, run.steps) for run in overlaid.runs] == [("cell=lstm", 3), ("cell=gru", 3)]
    assert not overlaid.planned and app.last(events.ModelOpened).record.id == model.record.id


@pytest.mark.parametrize("source", ["memory", "lookups"])
def test_a_source_that_is_switched_off_writes_as_sample_does_without_it(model, source):
    app = Driver(model.path)
    app.do(do.SwitchSource(source), do.Restart("The ", 3))
    app.flow(80)
    assert model.sample("The ", 2000, seed=3, without=[source]).startswith(app.text)
    assert not dict(app.last(events.StreamChanged).switches)[source]


def test_why_is_of_the_character_at_the_cursor(model):
    app = Driver(model.path)
    app.do(do.ShowOwnText("The old cat sang"))
    assert app.answer(do.Explain()).probability == pytest.approx(
        model.predict("The old cat san", 1)["g"], abs=1e-4
    )
    app.do(do.MoveCursor(to=4))
    assert app.answer(do.Explain()).text == "The o"


def test_limits_on_its_words_hold_in_the_stream_the_suggestions_and_an_order(model, prose):
    app = Driver(model.path)
    app.adjust(own_words=True, never="the, said", temperature=2)
    app.do(do.Restart("", 1))
    app.flow(300)
    written = [app.text.rpartition(" ")[0], *app.answer(do.Suggest("Nobody "))]
    written += app.answer(do.FindItems(Order(whole="line"), 3)).items
    words = set(re.findall("[a-z]+", " ".join(written).lower()))
    assert len(words) > 10 and words <= set(re.findall("[a-z]+", prose.read_text().lower())) - {"the", "said"}


def test_what_came_has_its_true_rank_in_the_heatmap_and_its_page(model):
    app = Driver(model.path)
    app.do(do.ShowOwnText("The xe"))
    app.settle()
    app.do(do.MoveCursor(to=4), do.Export(Path("h.html"), "heatmap"))
    shown, rank = app.last(events.Predicted), 1 + list(model.predict("The ")).index("x")
    assert shown.columns[shown.focus].rank == rank > 9
    assert f"<i>{ordinal(rank)}</i>" in Path("h.html").read_text(encoding="utf-8")
