"""The symbols a model knows, and the way between text and their numbers."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.reading.normalising import normalise

CODE_POINTS = 0x110000
_IDEOGRAPHS = "\u2e80"  # the scripts from here on are not read as words


def code_points(text: str) -> Ids:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def name_some(chars: Iterable[str], most: int = 12) -> str:
    """Distinct characters, quoted, for a message."""
    distinct = list(dict.fromkeys(chars))
    more = f" and {len(distinct) - most} more" if len(distinct) > most else ""
    return ", ".join(map(repr, distinct[:most])) + more


def name_skipped(unknown: Sequence[str], notify: Notify) -> None:
    if unknown:
        notify(f"Not in the model's alphabet: skipped {name_some(unknown)}.")


class Alphabet:
    """Sorted symbols, numbered from 0. One more number, `start`, is read before any text and never written."""

    def __init__(self, symbols: str) -> None:
        self.symbols = symbols
        self.start = len(symbols)
        self.codes = np.array([*map(ord, symbols), CODE_POINTS], np.int64)  # by id, `start` included

    def __len__(self) -> int:
        return len(self.symbols)

    @cached_property
    def index(self) -> dict[str, int]:
        return {char: number for number, char in enumerate(self.symbols)}

    @cached_property
    def letters(self) -> Ids:
        """By id: the code of its lower case if it can be part of a spaced word, and else 0."""
        is_letter = (unicodedata.category(char)[0] in "LMN" and char < _IDEOGRAPHS for char in self.symbols)
        codes = (ord(char.lower()[0]) * letter for char, letter in zip(self.symbols, is_letter, strict=True))
        return np.array([*codes, 0], np.int64)

    def lookup(self, text: str) -> Ids:
        """One id per character, with -1 for those outside the alphabet."""
        codes = code_points(text)
        ids = self.codes.searchsorted(codes)
        return np.where(self.codes[ids] == codes, ids, -1)

    def encode(self, text: str) -> Ids:
        """The ids of the characters that are in the alphabet."""
        ids = self.lookup(text)
        return ids[ids >= 0]

    def decode(self, ids: Ids) -> str:
        return self.codes[ids].astype("<u4").tobytes().decode("utf-32-le")

    def unknown(self, text: str) -> str:
        """The distinct characters of `text` that are outside the alphabet."""
        return "".join(sorted(set(text) - self.index.keys()))

    def fit(self, text: str, notify: Notify, item_end: str = "") -> str:
        """`text` as this alphabet can write it. What had to change goes to `notify`.

        With an `item_end`, the text is how items start. That is refused rather than shortened, since the
        items would not start with what was asked for.
        """
        text = normalise(text)
        unknown = self.unknown(text)
        recased = {char: char.swapcase() for char in unknown if char.swapcase() in self.index}
        skipped = [char for char in unknown if char not in recased]
        if item_end and (skipped or item_end in text):
            raise CharRNNError(f"No item can hold {name_some(skipped or item_end)}. Choose another prime")
        changes = []
        if skipped:
            changes.append(f"skipped {name_some(skipped)}")
        if recased:
            changes.append(f"read {name_some(recased)} as {name_some(recased.values())}")
        if changes:
            notify(f"Not in the model's alphabet: {'; '.join(changes)}.")
        return text.translate({ord(char): recased.get(char) for char in unknown})
