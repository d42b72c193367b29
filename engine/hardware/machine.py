"""Fitting the work to the machine: device, precision, allocator and measured speed."""

import ctypes
import platform
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from statistics import median_low
from typing import Literal

import torch

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.options import Options
from charrnn.engine.common.settings import Device
from charrnn.engine.hardware.threads import usable_threads

_LONGEST_MEASUREMENT = 0.1  # seconds for each setting
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


@dataclass(frozen=True)
class Machine:
    device: Literal["cpu", "cuda", "mps"]
    precision: Literal["float32", "bfloat16"]
    threads: int
    flops: float  # per second, through an LSTM's forward and backward pass
    free_memory: float | None = None  # of a GPU
    busy: bool = False  # one thread was far quicker than several, as it is with busy neighbours


@cache
def prepare() -> None:
    """Process-wide settings that make small steps quick."""
    # Threads take on the arithmetic mode of their maker, and denormal numbers are slow on some processors.
    with restoring_threads():
        torch.set_num_threads(usable_threads())
        torch.set_flush_denormal(True)
        torch.ones(1 << 20).sum()
        torch.set_flush_denormal(False)
    if platform.libc_ver()[0] == "glibc":  # or every step maps, faults in and unmaps its large tensors
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 128 << 20)


@contextmanager
def restoring_threads() -> Iterator[None]:
    """Leave PyTorch's thread count as the caller had it."""
    threads = torch.get_num_threads()
    try:
        yield
    finally:
        use_threads(threads)


def use_threads(count: int) -> None:
    if torch.get_num_threads() != count:  # setting it throws away compiled kernels
        torch.set_num_threads(count)


def choose_device(device: Device) -> Literal["cpu", "cuda", "mps"]:
    if device == "auto":  # never MPS, which has returned wrong LSTM gradients in several releases
        return "cuda" if torch.cuda.is_available() else "cpu"
    if not has_device(device):
        raise CharRNNError(f"This PyTorch sees no {device} device. Use --device cpu")
    return device


def has_device(device: str) -> bool:
    return device == "cpu" or (torch.cuda if device == "cuda" else torch.backends.mps).is_available()


def mixed_precision(device: str, precision: str) -> AbstractContextManager[object]:
    return torch.autocast(device, torch.bfloat16, enabled=precision == "bfloat16")


def compute_type(device: torch.device) -> torch.dtype:
    """bfloat16 inside `mixed_precision`, where that asks for it."""
    return torch.get_autocast_dtype(device.type) if torch.is_autocast_enabled(device.type) else torch.float32


def measure_machine(options: Options) -> Machine:
    """A run counted in steps is planned without timings, so that it can be repeated."""
    prepare()
    device = choose_device(options.device)
    threads = options.threads or usable_threads()
    precisions: list[Literal["float32", "bfloat16"]] = ["float32"]
    if options.precision != "auto":
        precisions = [options.precision]
    elif _has_bfloat16(device) and not options.preset:
        precisions.append("bfloat16")
    free = torch.cuda.mem_get_info()[0] if device == "cuda" else None
    if options.steps:
        return Machine(device, precisions[-1], threads, 1e11, free)
    counts = {threads} if options.threads or device != "cpu" else {1, threads}
    speeds = {(each, count): _measure(device, each, count) for each in precisions for count in counts}
    (precision, _), flops = max(speeds.items(), key=itemgetter(1))
    return Machine(device, precision, threads, flops, free, flops > 1.5 * speeds[precision, threads])


def _has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    abilities = torch.cpu.get_capabilities()
    return device == "cpu" and bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))


@restoring_threads()
def _measure(device: str, precision: str, threads: int) -> float:
    torch.set_num_threads(threads)
    hidden, batch, window = (128, 32, 16) if device == "cpu" else (1024, 256, 64)
    with torch.random.fork_rng(devices=[]):
        lstm = torch.nn.LSTM(32, hidden).to(device)
    inputs = torch.ones(window, batch, 32, device=device, dtype=getattr(torch, precision))
    times = []
    for _ in range(6):
        started = time.perf_counter()
        with torch.enable_grad(), mixed_precision(device, precision):
            total = lstm(inputs)[0].sum()
            total.backward()
        total.item()  # waits for a GPU
        times.append(time.perf_counter() - started)
        if sum(times[1:]) > _LONGEST_MEASUREMENT:  # as happens when threads wait for a shared core
            break
    return 6 * 4 * hidden * (hidden + 32) * batch * window / median_low(times)
