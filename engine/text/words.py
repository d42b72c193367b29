"""Words, which are runs of letters in either case; and which characters would lead away from a set of them."""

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


class Vocabulary:
    """Owns some words, sorted, so that those with the same start stand together."""

    def __init__(self, symbols: str, words: Iterable[str]) -> None:
        self._words = sorted(words)
        self.letters = "".join(filter(is_letter, symbols))
        self._lower = {ord(char): char.lower()[0] for char in self.letters}
        self._adds = np.array([self._lower.get(ord(char), "") for char in symbols])  # to a word, by symbol
        self.ends_word: Flags = self._adds == ""

    def last_word(self, text: str) -> str:
        """The letters that `text` ends in, as they stand."""
        return text[len(text.rstrip(self.letters)) :]

    def lower(self, text: str) -> str:
        return text.translate(self._lower)

    def leaving(self, start: str, but: frozenset[str] = frozenset()) -> Flags:
        """By symbol: whether after `start` it rules out all of the words. None does if they are ruled out already."""
        start = self.lower(start)
        begun = self._words[bisect_left(self._words, start) : bisect_left(self._words, start + "\U0010ffff")]
        following = {word[len(start) : len(start) + 1] for word in begun if word not in but}
        if not start:
            following.add("")
        leaves: Flags = ~np.isin(self._adds, list(following)) & bool(following)
        return leaves
