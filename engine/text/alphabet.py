"""The symbols a model knows, and the way between text and their numbers."""

import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from charrnn.engine.common.errors import CharRNNError

Ids = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]

CODE_POINTS = 0x110000
END = "\n"  # ends each item of a list


def normalise(text: str) -> str:
    """Text as every corpus is read: no byte order mark, LF line ends, NFC."""
    lines = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", lines)


def code_points(text: str) -> Ids:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def name_some(chars: Iterable[str], most: int = 12) -> str:
    """Distinct characters, quoted, for a message."""
    distinct = list(dict.fromkeys(chars))
    more = f" and {len(distinct) - most} more" if len(distinct) > most else ""
    return ", ".join(map(repr, distinct[:most])) + more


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

    def fit(self, prime: str, as_prefix: bool = False) -> tuple[str, str]:
        """A prime as this alphabet can write it, and a notice of what had to change (or "").

        The prefix of a list's items is refused rather than shortened: the items would not start with it.
        """
        prime = normalise(prime)
        unknown = self.unknown(prime)
        recased = {char: char.swapcase() for char in unknown if char.swapcase() in self.index}
        skipped = [char for char in unknown if char not in recased]
        if as_prefix and (skipped or END in prime):
            raise CharRNNError(f"No item can hold {name_some(skipped or END)}. Choose another prime")
        changes = []
        if skipped:
            changes.append(f"skipped {name_some(skipped)}")
        if recased:
            changes.append(f"read {name_some(recased)} as {name_some(recased.values())}")
        notice = f"Not in the model's alphabet: {'; '.join(changes)}." if changes else ""
        return prime.translate({ord(char): recased.get(char) for char in unknown}), notice
