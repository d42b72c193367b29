"""Users' regular expressions."""

import unicodedata

from charrnn.engine.common.errors import CharRNNError


def find_pattern(pattern: str, text: str, seconds: float) -> list[tuple[int, int]]:
    """The span of each match."""
    import regex  # `re` cannot be interrupted, so one careless pattern would freeze the app for good

    try:
        composed = unicodedata.normalize("NFC", pattern)
        return [
            each.span()
            for each in regex.finditer(composed, text, regex.MULTILINE, concurrent=True, timeout=seconds)
        ]
    except regex.error as error:
        raise CharRNNError(f"{pattern!r} is not a regular expression: {error}") from error
    except TimeoutError:
        raise CharRNNError(f"{pattern!r} takes too long to match. Try it without nested repeats") from None
