"""Keeping the libraries' threads from holding each other up.

They spin while they wait, so on a machine with no core to spare, two can be a hundred times slower than one.
"""

import os
import sys
from contextlib import AbstractContextManager
from functools import cache

import numpy  # noqa: F401  (its BLAS must be loaded before the controller looks for it)
from threadpoolctl import ThreadpoolController

_MOST_THREADS = 8  # steps this small stop gaining from more
_controller = cache(ThreadpoolController)


@cache
def usable_threads() -> int:
    import psutil

    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else _MOST_THREADS
    return min(allowed, psutil.cpu_count(logical=False) or allowed, _MOST_THREADS)


def one_blas_thread() -> AbstractContextManager[object]:
    """numpy's products here are small, and gain little from more."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit


def sleep_when_waiting_if_busy(threads: int) -> None:
    """For a run whose thread count is fixed. It changes no result, and works only before PyTorch is imported."""
    import psutil

    if "torch" in sys.modules or "OMP_WAIT_POLICY" in os.environ:
        return
    idle_cores = sum(1 - busy / 100 for busy in psutil.cpu_percent(0.05, percpu=True))
    if idle_cores > min(threads, psutil.cpu_count() or 1) - 0.6:
        return
    os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
    try:
        import torch  # noqa: F401
    finally:
        del os.environ["OMP_WAIT_POLICY"]
