"""Which words are ordinary ones, and which are unfit for a classroom, in the starters' eight languages."""

import codecs
import lzma
import re
import tomllib
from bisect import bisect
from functools import cache
from pathlib import Path

ORDINARY_WORDS = Path(__file__).with_name("data") / "ordinary-words.xz"
_BANNED = tomllib.loads(ORDINARY_WORDS.with_name("banned.toml").read_text("utf-8"))


def is_ordinary(word: str) -> bool:
    """Whether this is a word such as `celery` or `Fenster`, in either case, and not mainly a name."""
    words = _ordinary()
    return words[bisect(words, word.lower()) - 1] == word.lower()


def is_obscene(item: str) -> bool:
    """Whether this is, or plainly holds, an obscenity or a slur in any of the languages."""
    return bool(banned(*(name for name in _BANNED if name != "topics")).search(item.lower()))


@cache
def banned(*lists: str) -> re.Pattern[str]:
    """Finds the words of these lists of banned.toml in lower-case text."""
    words = codecs.decode(" ".join(_BANNED[name] for name in lists), "rot13").split()
    return re.compile(r"(?<![^\W\d_])(?:{})(?![^\W\d_])".format("|".join(words).replace("*", r"\w*")))


@cache
def _ordinary() -> list[str]:
    return lzma.decompress(ORDINARY_WORDS.read_bytes()).decode().split()  # stored in order
