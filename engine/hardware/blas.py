"""numpy's own threads."""

from contextlib import AbstractContextManager
from functools import cache

import numpy  # noqa: F401  (its BLAS must be loaded before the controller looks for it)
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[object]:
    """numpy's products here are small. They gain little from more threads, and on a busy machine lose much."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit
