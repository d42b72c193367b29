"""Fitting the work to the machine: its device, its precision and its measured speed."""

import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Literal

import torch
from torch import Tensor

from charrnn.engine.common.errors import CharRNNError, Notify, reason
from charrnn.engine.hardware.threads import in_parallel, single_threaded, usable_threads
from charrnn.engine.values.options import Options
from charrnn.engine.values.settings import GATES, Device

_MEASURING_TIME = 0.04  # seconds for each precision
_LEAST_GPU_MEMORY = 1 << 29  # bytes
_USUAL_FLOPS = 1e11
_CPU_SPEEDS = {"lstm": 1.0, "gru": 0.6, "rnn": 0.55}  # beside the LSTM, which is the one that is timed
_CLEARLY_QUICKER = 1.25  # so short a timing is rough, and it understates what bfloat16 gains in a wide layer


@dataclass(frozen=True)
class Machine:
    device: Literal["cpu", "cuda"]
    precision: Literal["float32", "bfloat16"]
    threads: int
    flops: float  # per second, through the recurrent layer's forward and backward pass, on all the threads
    free_memory: float | None = None  # of a GPU


def measure_machine(options: Options, notify: Notify) -> Machine:
    """A run counted in steps is planned without timings, so that it can be repeated."""
    device, cell = choose_device(options.device, notify), options.cell or "lstm"
    threads = (options.threads or usable_threads()) if device == "cpu" else 1
    precisions: list[Literal["float32", "bfloat16"]] = ["float32"]
    if options.precision != "auto":
        precisions = [options.precision]
    elif has_bfloat16(device) and not options.preset:
        precisions.append("bfloat16")
    free = torch.cuda.mem_get_info()[0] if device == "cuda" else None
    share = _CPU_SPEEDS[cell] if device == "cpu" else 1
    if options.steps:
        return Machine(device, precisions[-1], threads, _USUAL_FLOPS * share, free)
    speeds = [_measure(device, each, min(threads, usable_threads())) for each in precisions]
    chosen = 0 if speeds[0] > _CLEARLY_QUICKER * speeds[-1] else -1
    return Machine(device, precisions[chosen], threads, speeds[chosen] * share, free)


def choose_device(wanted: Device, notify: Notify) -> Literal["cpu", "cuda"]:
    """There is no MPS, which has returned wrong LSTM gradients in several PyTorch releases."""
    if wanted == "cpu" or (wanted == "auto" and not torch.cuda.is_available()):
        return "cpu"
    if (problem := _gpu_problem()) is None:
        return "cuda"
    if wanted == "cuda":
        raise CharRNNError(f"The GPU cannot be used: {problem}. Use --device cpu")
    notify(f"The GPU cannot be used: {problem}. Using the CPU.")
    return "cpu"


def machine_kind(device: str) -> str:
    """What a plan depends on. A run that is resumed on another kind of machine is fitted to it."""
    return f"{device}, {usable_threads()} cores{', bfloat16' if has_bfloat16(device) else ''}"


def has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    abilities = torch.cpu.get_capabilities()
    has_kernels = torch.backends.mkldnn.is_available() and torch.backends.mkldnn.enabled  # type: ignore[no-untyped-call]
    return bool(has_kernels and (abilities.get("avx512_bf16") or abilities.get("amx_bf16")))


def mixed_precision(device: str, precision: str) -> AbstractContextManager[object]:
    """With no cache of converted weights: threads would share it, and a run could not be repeated."""
    return torch.autocast(device, torch.bfloat16, enabled=precision == "bfloat16", cache_enabled=False)


def compute_type(device: torch.device) -> torch.dtype:
    """bfloat16 inside `mixed_precision`, where that asks for it."""
    return torch.get_autocast_dtype(device.type) if torch.is_autocast_enabled(device.type) else torch.float32


def _gpu_problem() -> str | None:
    if not torch.cuda.is_available():
        return "this PyTorch sees no cuda device"
    try:
        if (free := torch.cuda.mem_get_info()[0]) < _LEAST_GPU_MEMORY:
            return f"only {free >> 20} MB of its memory is free"
        _time_passes(_layer(8, "cuda"), torch.ones(2, 2, 32, device="cuda"), "float32", seconds=0)
    except (RuntimeError, AssertionError) as error:  # one that is too old fails at its first kernel
        return reason(error)[:100]
    return None


def _measure(device: str, precision: str, threads: int) -> float:
    """On every thread at once, so that busy neighbours and a missing fused kernel both show."""
    hidden, batch, window = (192, 32, 16) if device == "cpu" else (1024, 256, 32)
    layer = _layer(hidden, device)
    inputs = torch.ones(window, batch, 32, device=device, dtype=getattr(torch, precision))
    with single_threaded():
        passes_a_second = sum(
            in_parallel([partial(_time_passes, layer, inputs, precision, _MEASURING_TIME)] * threads)
        )
    return 6 * GATES["lstm"] * hidden * (hidden + 32) * batch * window * passes_a_second


def _layer(hidden: int, device: str) -> torch.nn.Module:
    with torch.random.fork_rng(devices=[]):
        return torch.nn.LSTM(32, hidden).to(device)


def _time_passes(layer: torch.nn.Module, inputs: Tensor, precision: str, seconds: float) -> float:
    """Forward and backward passes a second. The first, which compiles kernels, is not counted."""
    ends: list[float] = []
    while len(ends) < 2 or ends[-1] - ends[0] < seconds:
        with torch.enable_grad(), mixed_precision(inputs.device.type, precision):
            gradients = torch.autograd.grad(layer(inputs)[0].sum(), list(layer.parameters()))
        gradients[0].sum().item()  # waits for a GPU
        ends.append(time.perf_counter())
    return (len(ends) - 1) / (ends[-1] - ends[0])
