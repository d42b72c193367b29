import pytest

from charrnn.engine import CharRNNError
from charrnn.engine.common.options import Options, parse_time
from charrnn.engine.hardware.governor import Governor
from charrnn.engine.hardware.machine import Machine, measure_machine
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.planner import describe, make_plan

LAPTOP = Machine("cpu", "float32", 2, 1e11)


@pytest.fixture(scope="module")
def large():
    return load_corpus("python-source")


def test_more_time_or_a_gpu_buys_a_wider_network(large):
    widths = [make_plan(large, Options(time=time), LAPTOP)[0].hidden for time in ("5s", "1m", "10m")]
    shape, plan, _ = make_plan(large, Options(time="1m"), Machine("cuda", "bfloat16", 8, 1e14, 8e10))
    assert widths[0] < widths[1] < widths[2] < shape.hidden and plan.batch > 64


def test_a_small_corpus_is_regularised_and_finishes_early(large, prose):
    options = Options(time="10m")
    small = make_plan(load_corpus(prose), options, LAPTOP)[1]
    assert small.steps and small.dropout > make_plan(large, Options(time="10s"), LAPTOP)[1].dropout
    assert "ends after" in describe(small, options)[0]


def test_the_default_holds_out_a_tenth_up_to_a_limit(large, prose):
    assert make_plan(large, Options(), LAPTOP)[1].holdout == 100_000
    assert make_plan(load_corpus(prose), Options(), LAPTOP)[1].holdout == len(prose.read_text()) // 10


def test_flags_override_the_planner(large):
    options = Options(cell="gru", layers=3, hidden=50, batch=7, window=9, rate=0.5, dropout=0.4, ngrams=0)
    shape, plan, _ = make_plan(large, options, LAPTOP)
    assert str(shape) == "GRU 3×50 one-hot" and (plan.batch, plan.window, plan.rate, plan.dropout) == (
        7,
        9,
        0.5,
        0.4,
    )


def test_classic_is_char_rnn(large):
    shape, plan, _ = make_plan(large, Options(preset="classic"), LAPTOP)
    assert str(shape) == "LSTM 2×128 one-hot"
    assert (plan.batch, plan.window, plan.rate, plan.classic, plan.weight_decay) == (50, 50, 2e-3, True, 0)


def test_a_plan_in_steps_uses_no_timings():
    assert (
        measure_machine(Options(steps=5))
        == measure_machine(Options(steps=5))
        != measure_machine(Options(time="5s"))
    )


@pytest.mark.parametrize("flags", [("--hidden", 900_000), ("--batch", 10**8), ("--window", 10**9)])
def test_settings_too_large_are_refused_with_the_estimate(cli, prose, home, flags):
    assert cli("train", prose, *flags).refused("GB of memory", "is free")
    assert not list(home.rglob("*.safetensors"))


def test_times_are_read_as_people_write_them():
    assert [parse_time(each) for each in ("90", "1.5s", "2m", "2 min", "1h30m", "7s")] == [
        90,
        1.5,
        120,
        120,
        5400,
        7,
    ]
    for bad in ("", "soon", "0s", "-5", "nan"):
        with pytest.raises(CharRNNError):
            parse_time(bad)


def test_the_governor_leaves_a_thrashing_thread_count_after_two_steps(monkeypatch):
    monkeypatch.setattr("psutil.cpu_percent", lambda: 100)
    governor, used = Governor(2), []
    for _ in range(50):
        used.append(governor.threads)
        governor.observe({1: 0.01, 2: 0.4}[governor.threads])
    assert used == [2, 2] + [1] * 48


def test_the_governor_follows_the_quicker_thread_count(monkeypatch):
    monkeypatch.setattr("psutil.cpu_percent", lambda: 0)
    governor = Governor(2)
    for step_seconds, quicker in (
        ({1: 0.01, 2: 0.006}, 2),
        ({1: 0.01, 2: 0.03}, 1),
        ({1: 0.01, 2: 0.006}, 2),
    ):
        used = []
        for _ in range(4000):
            used.append(governor.threads)
            governor.observe(step_seconds[governor.threads])
        assert used[2000:].count(quicker) > 1900
