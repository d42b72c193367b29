"""How much memory is free, so that work that would not fit is refused before it starts."""

import ctypes
import platform
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from charrnn.engine.common.errors import CharRNNError

_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def require_memory(needed: float, what: str, remedy: str, free: float | None = None) -> None:
    free = free_memory() if free is None else free
    if needed > free:
        raise CharRNNError(
            f"{what} needs about {needed / 2**30:,.1f} GB of memory, and {free / 2**30:,.1f} GB is free. {remedy}"
        )


def free_memory() -> float:
    """In bytes. Inside a container, psutil reports the host's."""
    import psutil

    free = float(psutil.virtual_memory().available)
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            free = min(free, int(limit.read_text()) - psutil.Process().memory_info().rss)
    return free


@cache
def keep_freed_memory() -> None:
    """Or with glibc every step maps, faults in and unmaps its large tensors."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 128 << 20)
