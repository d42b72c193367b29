"""What was met and done in reading some files, for the user to read."""

import re
from collections import Counter

from charrnn.engine.common.display import plural
from charrnn.engine.common.modes import Mode
from charrnn.engine.values.tables import TableChoices


class Account:
    def __init__(self) -> None:
        self.files: list[tuple[str, int]] = []  # each file's name, and the lines before it
        self.encodings: dict[str, None] = {}  # in order, as are the steps
        self.steps: dict[str, None] = {}  # such as "column lyrics"
        self.removed: Counter[str] = Counter()  # characters, by what they were
        self.modes: set[Mode | None] = set()  # what each file implies
        self.table = TableChoices()  # what else could have been chosen
        self.has_code = False
        self.skipped: list[str] = []
        self.notices: list[str] = []

    def without(self, what: str, pattern: str, text: str, replacement: str = "") -> str:
        return self.shortened(what, text, re.sub(pattern, replacement, text, flags=re.MULTILINE))

    def shortened(self, what: str, before: str, after: str) -> str:
        self.removed[what] += len(before) - len(after)
        return after

    def mode(self) -> Mode | None:
        """Text that is mixed with a list stays as it is."""
        return "text" if "text" in self.modes else "list" if self.modes == {"list"} else None

    def summary(self) -> tuple[str, ...]:
        gone = (f"without {plural(size, 'character')} of {what}" for what, size in (+self.removed).items())
        return (*list(self.steps)[:5], *gone)

    def warnings(self) -> list[str]:
        lines = _first_five(self.notices)
        if len(self.modes) > 1 and (self.has_code or self.table.columns):
            lines.append("This mixture of files is learned as one. To learn one kind, name only those files.")
        return [*lines, f"Skipped {', '.join(_first_five(self.skipped))}."] if self.skipped else lines


def _first_five(things: list[str]) -> list[str]:
    return things[:5] + [f"and {len(things) - 5} more"] * (len(things) > 5)
