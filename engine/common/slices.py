"""Long work is written as a generator that yields every few milliseconds, so that one thread can share it out."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")
Sliced = Generator[None, None, T]


def finish(work: Sliced[T]) -> T:
    """Run sliced work to its end."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            result: T = done.value
            return result
