"""Refusing work that would not fit in memory, before it starts."""

from charrnn.engine.common.errors import CharRNNError


def require_memory(needed: float, what: str, remedy: str, free: float | None = None) -> None:
    import psutil

    free = psutil.virtual_memory().available if free is None else free
    if needed > free:
        raise CharRNNError(
            f"{what} needs about {needed / 2**30:,.1f} GB of memory, and {free / 2**30:,.1f} GB is free. {remedy}"
        )
