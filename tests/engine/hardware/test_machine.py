import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from charrnn.engine import resume, train
from charrnn.engine.hardware import memory
from charrnn.engine.hardware.threads import in_parallel, single_threaded
from charrnn.engine.storage import model_file
from charrnn.engine.training.checker import Checker
from charrnn.engine.values.history import Point, read_curves
from tests.conftest import SMALL


@pytest.fixture(params=["too old", "full"])
def unusable_gpu(request, monkeypatch):
    def memory_info():
        if request.param == "too old":
            raise RuntimeError("CUDA error: no kernel image is available")
        return 1 << 20, 1 << 33

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "mem_get_info", memory_info)


def test_an_unusable_gpu_gives_way_to_the_cpu(cli, prose, unusable_gpu):
    for command in (("train", prose, "--steps", 2, "--hidden", 8), ("score", "prose-1", prose)):
        result = cli(*command)
        assert result.code == 0 and "Using the CPU" in result.err
    assert "GPU" not in cli("score", "prose-1", prose, "--device", "cpu").err
    assert cli("train", prose, "--device", "cuda").refused("--device cpu")


def test_a_run_from_another_machine_is_fitted_to_this_one(prose, monkeypatch):
    path = train(prose, steps=2, hidden=32).path
    record, best, state = model_file.read(path, resume=True)
    record.plan = replace(
        record.plan, device="cuda", precision="bfloat16", batch=512, machine="cuda, 8 cores"
    )
    model_file.write(path, record, best, state)
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    notices = []
    plan = resume(path, steps=2, notify=notices.append).record.plan
    assert (plan.device, plan.precision) == ("cpu", "float32") and plan.batch <= 64 and "Fitted" in notices[0]
    assert "device" not in plan.pinned  # so a GPU is used again wherever there is one


def test_a_containers_memory_limit_counts(monkeypatch):
    Path("memory.max").write_text(f"{2**20}\n")
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [Path("memory.max")])
    assert memory.free_memory() < 2**20
    Path("memory.max").write_text("max\n")
    assert memory.free_memory() > 2**20


@pytest.mark.parametrize("limit", ["OMP_NUM_THREADS", "LOKY_MAX_CPU_COUNT"])
def test_a_limit_on_cores_counts(monkeypatch, limit):
    monkeypatch.setenv(limit, "1")
    code = "from charrnn.engine.hardware.threads import usable_threads; print(usable_threads())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1\n"


def test_jobs_that_no_thread_is_free_for_are_done_by_the_caller():
    with single_threaded():
        done = in_parallel([lambda n=n: (n, threading.get_ident()) for n in range(50)])
    assert [n for n, _ in done] == list(range(50)) and done[0][1] == threading.get_ident()


def test_slow_checks_wait_their_turn(prose, monkeypatch):
    """On a clock where a step takes 10 ms and a check takes 200."""
    now, checks = [0.0], []
    monkeypatch.setattr(time, "perf_counter", lambda: now[0] + 1)
    monkeypatch.setattr("charrnn.engine.hardware.machine._time_passes", lambda *_: 500)
    moment = Checker.moment

    def slow_moment(*arguments):
        now[0] += 0.2
        checks.append(now[0])
        return moment(*arguments)

    def step(record):
        now[0] += 0.01

    monkeypatch.setattr(Checker, "moment", slow_moment)
    record = train("sums", time=8, watch=step, **SMALL).record
    assert 1 <= len(checks) - 2 <= 4 and record.progress.steps > 700


def test_there_is_no_verdict_without_evidence():
    flat = [Point(1, seconds, 3.0) for seconds in range(6)]
    assert read_curves(flat, flat).trend == "early"
