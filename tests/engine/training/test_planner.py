import pytest

from charrnn.engine import CharRNNError
from charrnn.engine.hardware.machine import Machine, measure_machine
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.design import design_run
from charrnn.engine.training.planner import describe, make_plan
from charrnn.engine.training.start_or_resume import start_run
from charrnn.engine.values.options import Options, parse_time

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
    assert make_plan(large, Options(), LAPTOP)[1].holdout == pytest.approx(100_000, abs=64)
    assert make_plan(load_corpus(prose), Options(), LAPTOP)[1].holdout == pytest.approx(
        len(prose.read_text()) / 10, abs=64
    )


def test_flags_override_the_planner(large):
    options = Options(cell="gru", layers=3, hidden=50, batch=7, window=9, rate=0.5, dropout=0.4, ngrams=0)
    shape, plan, _ = make_plan(large, options, LAPTOP)
    assert str(shape) == "plain GRU 3×50" and (plan.batch, plan.window, plan.rate, plan.dropout) == (
        7,
        9,
        0.5,
        0.4,
    )


def test_classic_is_char_rnn(large):
    shape, plan, _ = make_plan(large, Options(preset="classic"), LAPTOP)
    assert str(shape) == "plain LSTM 2×128"
    assert (plan.batch, plan.window, plan.rate, plan.classic, plan.weight_decay) == (50, 50, 2e-3, True, 0)
    assert not (plan.whitening or plan.averaged or plan.cold_streams)


def test_built_in_corpora_get_the_plain_network_and_a_users_text_gets_look_ups(large, prose):
    assert not make_plan(large, Options(), LAPTOP)[0].has_lookups
    assert make_plan(large, Options(ngrams=4), LAPTOP)[0].has_lookups
    assert make_plan(load_corpus(prose), Options(), LAPTOP)[0].has_recall


def test_the_first_launch_is_small_enough_to_share_on_any_machine():
    fast = Machine("cpu", "bfloat16", 8, 1e13)
    assert make_plan(load_corpus("python-prose"), Options(), fast)[0].weights < 365_000


def test_a_plan_in_steps_uses_no_timings():
    assert (
        measure_machine(Options(steps=5), print)
        == measure_machine(Options(steps=5), print)
        != measure_machine(Options(time="5s"), print)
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


def test_a_gpu_plans_no_larger_steps_for_a_small_text(prose):
    gpu, cpu = (
        make_plan(load_corpus(prose), Options(), machine)[1]
        for machine in (Machine("cuda", "bfloat16", 1, 1e14, 8e10), LAPTOP)
    )
    assert (gpu.batch, gpu.window, gpu.steps) == (cpu.batch, cpu.window, cpu.steps)


def test_a_default_run_on_a_megabyte_fits_in_25_mb_at_every_save(shared):
    run = start_run(design_run(load_corpus(shared / "corpora/shakespeare.txt"), Options(), print), print)
    sizes = [run.path.stat().st_size]
    while run.record.progress.steps < 3:
        run.tick()
    run.close()
    assert max(*sizes, run.path.stat().st_size) <= 25e6
