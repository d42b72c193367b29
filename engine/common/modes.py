"""The two modes of a corpus: running text, and a list of items that stand alone."""

from typing import Literal

Mode = Literal["text", "list"]
END = "\n"
LONGEST_ITEM = 1000  # characters
