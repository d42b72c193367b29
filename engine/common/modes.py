"""The two modes of a corpus: running text, and a list of items that stand alone.

What differs between them is in this table, in the two splits in `text/` and in `workspace/marks.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Mode = Literal["text", "list"]
END = "\n"
LONGEST_ITEM = 1000  # characters


@dataclass(frozen=True)
class ModeRules:
    item_end: str  # follows each item, and the network starts afresh after it; "" in running text
    prime_hint: str
    unoriginal: str  # what to call writing that also stands in the corpus
    paused_hint: str
    streaming_hint: str
    extra_keys: tuple[str, ...]  # for the key bar, by name


MODES: dict[Mode, ModeRules] = {
    "text": ModeRules(
        item_end="",
        prime_hint="The text to go on from.",
        unoriginal="copied from the corpus",
        paused_hint="←→ move · enter rewind · 1-9 pick · w write · . step",
        streaming_hint="",
        extra_keys=("write",),
    ),
    "list": ModeRules(
        item_end=END,
        prime_hint="How every item starts.",
        unoriginal="in the list",
        paused_hint="←→ move · enter rewind · 1-9 pick · w write · * star",
        streaming_hint="u 100 new · p how they start · ← move · * star",
        extra_keys=("100 new",),
    ),
}


def whole_lines(text: str) -> str:
    """Without the line that the stream was in the middle of, unless that is all there is."""
    return text[: text.rfind(END) + 1] or text


def ended(text: str) -> str:
    """With its last line ended. Nothing that the user wrote is left out."""
    return text.rstrip(" ").removesuffix(END) + END


def listed(items: Sequence[str]) -> str:
    """One to a line or, if some have several lines, with a blank line between them."""
    gap = END if any(END in item for item in items) else ""
    return gap.join(item + END for item in items)
