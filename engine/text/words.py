"""Words, which are runs of letters in either case; and which characters would lead away from a set of them."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from charrnn.engine.common.arrays import Flags

LONGEST_WORD = 40
_UNSPACED = (
    "CJK",
    "HIRAGANA",
    "KATAKANA",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
)  # no words can be seen in these


def is_letter(char: str) -> bool:
    return unicodedata.category(char)[0] in "LM" and not unicodedata.name(char, "").startswith(_UNSPACED)


def words_in(text: str) -> list[str]:
    """In lower case."""
    spaced = text.translate({ord(char): char.lower()[0] if is_letter(char) else " " for char in set(text)})
    return [word for word in spaced.split() if len(word) <= LONGEST_WORD]


def distinct_words(pieces: Iterable[str]) -> set[str]:
    """Of a text of any length, given a piece at a time."""
    spaced, rest = set[str](), ""
    for piece in pieces:
        *whole, rest = re.split(r"\s", rest + piece)
        spaced.update(whole)
    return set(words_in(" ".join([*spaced, rest])))


class Vocabulary:
    """Owns some words, sorted, so that those with the same start stand together."""

    def __init__(self, symbols: str, words: Iterable[str]) -> None:
        self.words = sorted(words)
        self.letters = "".join(filter(is_letter, symbols))
        self._lower = {ord(char): char.lower()[0] for char in self.letters}
        self.adds = np.array([self._lower.get(ord(char), "") for char in symbols])  # to a word, by symbol
        self.ends_word: Flags = self.adds == ""

    def last_word(self, text: str) -> str:
        """The letters that `text` ends in, as they stand."""
        return text[len(text.rstrip(self.letters)) :]

    def lower(self, text: str) -> str:
        return text.translate(self._lower)

    def leaving(self, start: str, but: frozenset[str] = frozenset()) -> Flags:
        """By symbol: whether after `start` it rules out all of the words. None does if they are ruled out already."""
        start = self.lower(start)
        begun = self.words[bisect_left(self.words, start) : bisect_left(self.words, start + "\U0010ffff")]
        following = {word[len(start) : len(start) + 1] for word in begun if word not in but}
        if following and not start:
            following.add("")
        leaves: Flags = ~np.isin(self.adds, list(following)) & bool(following)
        return leaves
