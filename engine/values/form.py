"""What a model keeps of its training text beside the weights: the form of its records, and its words."""

import zlib
from dataclasses import dataclass
from typing import Literal

Whole = Literal["sentence", "line", "record"]
LONGEST_RECORD = 5000  # characters, unless more are asked for


@dataclass(frozen=True)
class Part:
    """A run of like lines in a record: a title, one labelled line, or the rows of a level."""

    label: str  # how each line opens, if there is one way; it ends in a newline if it is all of the line
    lines: tuple[int, int]  # the fewest and the most
    width: tuple[int, int]  # the fewest and the most characters in one

    @property
    def is_strict(self) -> bool:
        return bool(self.label) or self.width[0] == self.width[1]


@dataclass(frozen=True)
class Form:
    """How a text is laid out. Its labels are all that it holds of the text, so an export keeps it."""

    whole: Whole  # what the text is made of
    opening: str  # read before unprimed writing, as if a record, or else a line, had just ended
    gap: str = ""  # stands between records
    parts: tuple[
        Part, ...
    ] = ()  # of each record in order, or with no gap of each line; none if they are free

    @property
    def labels(self) -> list[str]:
        return [part.label for part in self.parts if part.label]


@dataclass(frozen=True)
class OwnText:
    """Taken from a small training text, so that writing needs no corpus. It is private: no export keeps it."""

    words: str  # in lower case, sorted, with spaces between
    lean: float  # nats taken from the score of a character that would spell any other word
    seen: tuple[int, ...] = ()  # the `fingerprint` of each of its lines and records
    has_new_titles: bool = False  # whether each record has a name of its own, as recipes do and cards do not
    name_lean: float = 0.0  # more, in a word that starts with a capital


def fingerprint(text: str) -> int:
    """The same whatever the case and the spacing."""
    return zlib.crc32(" ".join(text.casefold().split()).encode(errors="replace"))
