"""Word wrap for a text that changes only at its end, with any characters in it."""

import unicodedata
from bisect import bisect_right
from functools import lru_cache

from rich.cells import cell_len

from charrnn.engine.common.display import SKIN_TONES, visible


@lru_cache(1 << 16)
def shown(char: str) -> tuple[str, int]:
    """A character as running text shows it, and its width."""
    # Joiners, variation selectors and skin tones change their neighbours' widths, differently in each terminal.
    text = (
        "" if char in ("\n", "\u200d", "\ufe0f", *SKIN_TONES) else "    " if char == "\t" else visible(char)
    )
    return text, cell_len(text) + spacing_marks(text)


def spacing_marks(text: str) -> int:
    """Vowel signs such as Hindi's ा take a column in a terminal, but Rich counts them as none."""
    if text.isascii():
        return 0
    return sum(unicodedata.category(char) == "Mc" and not cell_len(char) for char in text)


class Wrapped:
    def __init__(self, width: int = 80, text: str = "") -> None:
        self.text, self.width, self.starts = "", max(4, width), [0]
        self.replace_from(0, text)

    def replace_from(self, start: int, text: str) -> None:
        del self.starts[max(1, self.line_of(start)) :]  # a shorter word may now fit on the line before
        self.text = self.text[:start] + text
        used, word, word_used = 0, 0, 0
        for at in range(self.starts[-1], len(self.text)):
            char = self.text[at]
            size = shown(char)[1]
            if used + size > self.width and not (char == " " and used == self.width):
                breaks_at_word = word > self.starts[-1]
                self.starts.append(word if breaks_at_word else at)
                used = used - word_used if breaks_at_word else 0
            used += size
            if char == "\n":
                self.starts.append(at + 1)
                used = 0
            elif char == " " or size > 1:
                word, word_used = at + 1, used

    def line_of(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def span(self, line: int) -> range:
        return range(
            self.starts[line], self.starts[line + 1] if line + 1 < len(self.starts) else len(self.text)
        )

    def column_of(self, position: int) -> int:
        return sum(shown(char)[1] for char in self.text[self.starts[self.line_of(position)] : position])

    def position_at(self, line: int, column: int) -> int:
        line = max(0, min(line, len(self.starts) - 1))
        for at in self.span(line):
            column -= shown(self.text[at])[1]
            if column < 0:
                return at
        return self.span(line).stop - (line + 1 < len(self.starts))

    def lines(self) -> list[str]:
        return [
            "".join(shown(self.text[at])[0] for at in self.span(line)) for line in range(len(self.starts))
        ]
