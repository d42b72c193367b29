"""Using several cores: one plain thread on each, with the libraries' own threads switched off.

The libraries' threads meet after every small operation, and spin while they wait. On a busy machine that can
make two of them a hundred times slower than one. Ours meet twice in a step, and sleep.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import torch

T = TypeVar("T")
_MOST_THREADS = 8  # steps this small stop gaining from more


@cache
def usable_threads() -> int:
    """PyTorch's default allows for OMP_NUM_THREADS and Apple's efficiency cores, and loky for a container's quota."""
    import loky

    return int(min(torch.get_num_threads(), loky.cpu_count(), _MOST_THREADS))


@contextmanager
def single_threaded() -> Iterator[None]:
    """Put this thread in the state that `in_parallel` needs, and afterwards leave it as the caller had it."""
    before = torch.get_num_threads()
    stay_single_threaded()
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        if before != 1:
            torch.set_num_threads(before)


def in_parallel(jobs: Sequence[Callable[[], T]], threads: int = _MOST_THREADS) -> list[T]:
    """The jobs' results, in order. This thread and some others each take the next job that none has begun."""
    waiting, results = enumerate(jobs), {}

    def work() -> None:
        for number, job in waiting:
            results[number] = job()

    helpers = [_pool().submit(work) for _ in range(min(threads, len(jobs)) - 1)]
    try:
        work()
    finally:
        wait(begun := [each for each in helpers if not each.cancel()])
    for each in begun:
        each.result()  # raises what its job raised
    return [results[number] for number in range(len(jobs))]


def shares(size: int, count: int) -> list[slice]:
    """`range(size)` in at most `count` nearly equal parts."""
    count = min(count, size)
    return [slice(size * number // count, size * (number + 1) // count) for number in range(count)]


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(1, usable_threads() - 1), "share", stay_single_threaded)


def stay_single_threaded() -> None:
    """For a thread of our own, which need never be put back."""
    usable_threads()  # it must see the count before it is changed
    if torch.get_num_threads() != 1:  # setting it throws away compiled kernels
        torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # such tiny numbers are slow on some processors
