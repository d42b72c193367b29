import math
import random
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
import torch

from charrnn.engine import CharRNNError, load, resume, train
from charrnn.engine.api.training import drive
from charrnn.engine.storage import model_file, paths, saved_runs
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training import autosave
from charrnn.engine.training.design import design_run
from charrnn.engine.training.start_or_resume import start_run
from charrnn.engine.values.options import Options
from tests.conftest import SMALL, SMALL_FLAGS, story


def interrupt_at(step):
    return lambda record: record.progress.steps == step and signal.raise_signal(signal.SIGINT)


def stopped_run(corpus, at, output="run.safetensors", **options):
    with pytest.raises(KeyboardInterrupt):
        train(corpus, output, watch=interrupt_at(at), **SMALL | options)
    return Path(output)


def begun(corpus, notify=print, output="run.safetensors", **options):
    return start_run(
        design_run(load_corpus(corpus), Options(**SMALL | options), notify), notify, Path(output)
    )


def contents(path):
    record, best, state = model_file.read(Path(path), resume=True)
    curves = [
        [(point.step, point.loss) for point in curve] for curve in (record.train_curve, record.heldout_curve)
    ]
    tensors = [{name: value.tobytes() for name, value in group.items()} for group in (best, state)]
    return curves, [moment.text for moment in record.moments], record.heldout_loss, tensors


@pytest.mark.parametrize("kind", ["text", "list", "classic", "fine-tuned", "three threads"])
def test_an_interrupted_run_resumes_bit_for_bit(kind, names, model):
    Path("short.txt").write_text(story(70))  # several passes, so that rare rows are forgotten on the way
    options = {"steps": 120, "dropout": 0.2} | {
        "classic": {"preset": "classic"},
        "three threads": {"threads": 3},
        "fine-tuned": {"parent": model.path},
    }.get(kind, {})
    corpus = names if kind == "list" else "short.txt"
    train(corpus, "straight.safetensors", **SMALL | options)
    path = stopped_run(corpus, 37, **options)
    assert load(path).record.progress.steps == 37
    with pytest.raises(KeyboardInterrupt):
        resume(path, watch=interrupt_at(101))
    resume(path)
    assert contents(path) == contents("straight.safetensors")


def test_a_finished_run_trains_on_and_its_chart_continues(cli, model):
    path = shutil.copy(model.path, "more.safetensors")
    assert "has finished" in cli("resume", path).err
    assert cli("resume", path, "--steps", 30, "--json").json["steps"] == 280
    longer = load(path).record
    assert longer.heldout_curve[: len(model.record.heldout_curve)] == model.record.heldout_curve
    assert longer.heldout_curve[-1].step == 280 and longer.heldout_loss <= model.heldout_loss


def test_a_timed_run_spends_its_time_and_reports(cli, prose):
    result = cli("train", prose, "--time", "0.5s", "--json", *SMALL_FLAGS).json
    assert result["seconds"] >= 0.45 and result["steps"] > 0 and result["chars_per_second"] > 0
    assert (
        result["model"] == str(paths.run_path("prose-1"))
        and result["heldout_loss"] == load("prose-1").heldout_loss
    )


def test_a_changed_or_missing_corpus_is_named(cli, prose):
    path = stopped_run(shutil.copy(prose, "mine.txt"), 5, steps=10)
    Path("mine.txt").write_text("something else")
    assert cli("resume", path).refused("mine.txt", "has changed a great deal", "--corpus")
    Path("mine.txt").unlink()
    assert cli("resume", path).refused("mine.txt", "is gone", "--corpus")
    assert cli("resume", path, "--corpus", prose, "--json").json["steps"] == 10


def test_fine_tuning_grows_the_alphabet_and_leaves_the_parent_alone(model):
    before = model.path.read_bytes()
    Path("cafe.txt").write_text("Café 42 is open. " * 100, encoding="utf-8")
    untrained = start_run(design_run(load_corpus("cafe.txt"), Options(steps=1), print, model.path), print)
    untrained.close()
    barely = load(untrained.path)
    parent = load(model.path)
    barely.record.own = parent.record.own = None  # each leans to its own corpus's words
    for prime in ("The old ", story(2)):
        inherited, known = barely.predict(prime), parent.predict(prime)
        share = sum(inherited[char] for char in known)  # the rest goes to the new symbols
        assert share > 0.8 and {char: inherited[char] / share for char in known} == pytest.approx(
            known, abs=0.01
        )
    child = train("cafe.txt", parent=model.path, steps=150, **SMALL)
    assert set(child.record.alphabet) == set(model.record.alphabet + "Café 42 is open.")
    assert child.sample("Café 4", 4, temperature=0) == "Café 42 is"
    with pytest.raises(CharRNNError, match="being read"):
        train("cafe.txt", model.path, force=True, parent=model.path, steps=1)
    assert model.path.read_bytes() == before


def test_an_existing_file_needs_force_and_the_corpus_is_never_the_output(cli, prose):
    Path("taken").write_text("precious")
    assert cli("train", prose, "-o", "taken", "--steps", 1).refused("--force")
    assert cli("train", "taken", "-o", "taken", "--force", "--steps", 1).refused("being read")
    assert Path("taken").read_text() == "precious"
    assert cli("train", prose, "-o", "taken", "--force", "--steps", 1, *SMALL_FLAGS).code == 0
    assert cli("info", "taken", "--json").json["steps"] == 1
    assert [path.name for path in Path().iterdir()] == ["taken"]


def test_one_run_has_one_writer(cli, prose):
    job = begun(prose, steps=5)
    assert cli("resume", job.path).refused("being trained")
    assert cli("train", prose, "-o", job.path, "--force").refused("being trained")
    job.close()
    assert cli("resume", job.path).code == 0


def test_an_unwritable_place_or_a_full_disk_is_found_before_training(cli, prose, monkeypatch):
    assert cli("train", prose, "-o", prose / "under-a-file").refused("Cannot write")
    usage = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert cli("train", prose).refused("MB is free")


def test_a_disk_that_fills_later_leaves_the_file_whole_and_the_run_alive(prose, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(autosave, "_SOONEST_SAVE", 0)
    monkeypatch.setattr(autosave, "_LATEST_SAVE", 0)
    limits, notices = resource.getrlimit(resource.RLIMIT_FSIZE), []
    job = begun(prose, notices.append, steps=100_000)
    before = job.path.read_bytes()
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        notices.clear()
        while not notices or job.record.progress.steps < 5:
            job.tick()
        assert job.path.read_bytes() == before
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    job.close()
    assert "the run goes on" in notices[0] and load(job.path).record.progress.steps >= 5


def test_a_last_save_that_fails_goes_somewhere_else(prose):
    job = begun(prose, output="stick/run.safetensors", steps=3)
    shutil.rmtree("stick")
    with pytest.raises(CharRNNError, match="rescued"):
        drive(job, print)
    assert load(saved_runs.dated_paths()[0][1]).record.progress.steps == 3


def test_a_run_saves_itself_as_it_goes(prose, monkeypatch):
    monkeypatch.setattr(autosave, "_SOONEST_SAVE", 0)
    monkeypatch.setattr(autosave, "_LATEST_SAVE", 0)
    job, seen = begun(prose, steps=3000), set()
    while len(seen) < 3 and not job.record.progress.finished:
        job.tick()
        seen.add(model_file.read_record(job.path).progress.steps)
    job.close()
    assert len(seen) == 3


def test_nan_rolls_back_and_carries_on_at_a_lower_rate(prose):
    notices = []
    job = begun(prose, notices.append, steps=120)
    rate = job.record.plan.rate

    def poison(record):
        if record.progress.steps == 50:
            job.run.network.head.bias.data[0] = math.nan

    drive(job, print, watch=poison)
    assert any("Rolled back" in each for each in notices) and job.record.plan.rate < rate
    assert load(job.path).heldout_loss < 1 and job.record.progress.steps == 120


def test_an_absurd_rate_recovers(prose):
    assert train(prose, steps=150, rate=1e6, **SMALL).heldout_loss < 1


def test_retries_are_bounded_and_bad_weights_are_never_stored(prose):
    job = begun(prose, steps=500)
    with pytest.raises(CharRNNError, match="blew up 6 times"):
        drive(
            job,
            print,
            watch=lambda record: (
                record.progress.steps > 30 and job.run.network.head.bias.data.fill_(math.inf)
            ),
        )
    assert load(job.path).score(story(3)).loss < 2


def test_overfitting_is_named_and_the_best_weights_are_kept():
    text = "".join(random.Random(0).choices("abcdefgh", k=1200))
    Path("noise.txt").write_text(text)
    learned = train("noise.txt", steps=400, holdout=0.3, dropout=0, **SMALL)
    assert learned.record.verdict.trend == "overfitting"
    assert learned.score(text[-360:]).loss < learned.record.heldout_curve[-1].loss - 0.1


def test_a_large_alphabet_trains_on_a_sampled_softmax():
    symbols = [chr(0x4E00 + number) for number in range(10_500)]
    common = random.Random(0).choices(
        [a + b for a, b in zip(symbols[:20], symbols[20:40], strict=True)], k=12_000
    )
    Path("wide.txt").write_text("".join(symbols + common), encoding="utf-8")
    learned = train("wide.txt", steps=120, holdout=0.02, **SMALL)
    assert learned.record.plan.candidates and learned.heldout_loss < 2.5
    assert sum(learned.predict().values()) == pytest.approx(1)


def test_bfloat16_learns_too(prose):
    assert train(prose, steps=60, **SMALL | {"precision": "bfloat16"}).heldout_loss < 1.2


def test_training_leaves_the_callers_state_alone(prose):
    state, threads = torch.random.get_rng_state(), torch.get_num_threads()
    with torch.no_grad():
        train(prose, steps=3, **SMALL)
    assert torch.get_num_threads() == threads
    assert torch.equal(state, torch.random.get_rng_state()) and np.float32(1e-40) * np.float32(1) > 0


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("cell", ["lstm", "gru", "rnn"])
def test_cuda_trains_resumes_and_agrees_with_the_cpu_sampler(prose, cell):
    learned = resume(stopped_run(prose, 37, steps=250, cell=cell, device="cuda", precision="auto"))
    assert learned.record.plan.device == "cuda" and learned.heldout_loss < 0.6
    assert learned.surprises("The")[-1][1] == pytest.approx(-math.log(learned.predict("Th")["e"]), abs=1e-2)
