"""Users' regular expressions."""

import math
import re
import unicodedata

from charrnn.engine.common.errors import CharRNNError

_MOST_REPEATS = 100_000  # compiling a pattern writes its least repeats out in full
_COUNT = re.compile(r"(\)?)\{(\d+)(?:,\d*)?\}")
_VERBOSE, _IGNORED = re.compile(r"\(\?\w*x"), re.compile(r"\s|(?<=[\d{,\s])#.*\n")  # under the flag (?x)


def find_pattern(pattern: str, text: str, seconds: float) -> list[tuple[int, int]]:
    """The span of each match."""
    import regex  # `re` cannot be interrupted, so one careless pattern would freeze the app for good

    counts = _COUNT.findall(_IGNORED.sub("", pattern) if _VERBOSE.search(pattern) else pattern)
    of_groups = math.prod(max(1, float(count)) for closing, count in counts if closing)  # these may multiply
    if of_groups * max((float(count) for closing, count in counts if not closing), default=1) > _MOST_REPEATS:
        raise CharRNNError(f"{pattern[:40]!r} asks for over {_MOST_REPEATS:,} repeats. Use smaller counts")
    try:
        composed = unicodedata.normalize("NFC", pattern)
        return [
            each.span()
            for each in regex.finditer(composed, text, regex.MULTILINE, concurrent=True, timeout=seconds)
        ]
    except (regex.error, ValueError, KeyError, RecursionError) as error:
        raise CharRNNError(f"{pattern[:80]!r} is not a regular expression: {error}") from error
    except TimeoutError:
        raise CharRNNError(f"{pattern!r} takes too long to match. Try it without nested repeats") from None
