"""What is asked of new items: a list's, or a text's lines, sentences or records."""

import re
from dataclasses import dataclass
from typing import Literal

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.patterns import find_pattern
from charrnn.engine.values.form import Whole
from charrnn.engine.values.settings import require

Switch = Literal["memory", "lookups", "recall"]  # a source of predictions that can be switched off
SWITCHES: tuple[Switch, ...] = ("memory", "lookups", "recall")
ANY_LENGTH = 100_000  # characters; as a max_length, it stands for none
_LITERAL = re.compile(r"([\w '-]+)(\$?)")
_PATIENCE = 0.2  # seconds for a pattern to match one item


@dataclass(frozen=True, kw_only=True)
class Order:
    whole: Whole | None = None  # by default, what the corpus is made of
    prefix: str = ""
    ends_with: str = ""
    match: str = ""  # a regular expression, found anywhere in the item
    min_length: int = 1
    max_length: int = ANY_LENGTH
    # Letters to change, add or remove to reach any item of the corpus; 0 allows those too.
    min_distance: int = 0
    like: str = ""  # an item that the new ones should resemble

    def __post_init__(self) -> None:
        require("--min-length", self.min_length, 1, ANY_LENGTH)
        require("--max-length", self.max_length, self.min_length, ANY_LENGTH)
        require("--min-distance", self.min_distance, 0, 20)
        if max(len(self.prefix), len(self.ends_with)) > self.max_length:
            raise CharRNNError(
                f"No item of {self.max_length} characters can start and end so. Raise --max-length"
            )
        self._matches("")  # refuses a pattern that is not one

    @property
    def contains(self) -> str:
        """The pattern, if it is only plain text that may stand anywhere."""
        literal = _LITERAL.fullmatch(self.match)
        return literal[1] if literal and not literal[2] else ""

    @property
    def ending(self) -> str:
        """`ends_with`, or a pattern that says the same."""
        literal = _LITERAL.fullmatch(self.match)
        return self.ends_with or (literal[1] if literal and literal[2] else "")

    def accepts(self, item: str) -> bool:
        """All but the distances, which need the list."""
        fits = self.min_length <= len(item) <= self.max_length
        return fits and item.startswith(self.prefix) and item.endswith(self.ends_with) and self._matches(item)

    def _matches(self, item: str) -> bool:
        return not self.match or bool(find_pattern(self.match, item, _PATIENCE))
