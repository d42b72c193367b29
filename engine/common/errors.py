"""Expected failures, and how long work reports on itself."""

from collections.abc import Callable

# Called with what is being done and the fraction done. It cancels the work by raising.
Report = Callable[[str, float], None]
Notify = Callable[[str], None]  # takes a line that the user should read


class CharRNNError(Exception):
    """An expected failure. Its message is one line that names the cause and the remedy."""


class RecitesError(CharRNNError):
    """The model gives its corpus back, so the user must agree before it is shared."""


def quiet(doing: str, fraction: float) -> None:
    """The `Report` for callers who are not watching."""


def reason(error: BaseException) -> str:
    """An exception as one line."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).split()) or type(error).__name__
