"""What was done to the files, for the user to read."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from charrnn.engine.common.display import plural
from charrnn.engine.values.tables import TableChoices

Replacement = str | Callable[[re.Match[str]], str]


@dataclass
class Account:
    steps: dict[str, None] = field(default_factory=dict)  # in order, such as "column lyrics"
    removed: Counter[str] = field(default_factory=Counter)  # characters, by what they were
    notices: list[str] = field(default_factory=list)
    table: TableChoices = field(default_factory=TableChoices)  # what else could have been chosen

    def without(self, what: str, pattern: str, text: str, replacement: Replacement = "") -> str:
        return self.shortened(what, text, re.sub(pattern, replacement, text, flags=re.MULTILINE))

    def shortened(self, what: str, before: str, after: str) -> str:
        self.removed[what] += len(before) - len(after)
        return after

    def summary(self) -> tuple[str, ...]:
        removals = (
            f"without {plural(size, 'character')} of {what}" for what, size in (+self.removed).items()
        )
        return (*list(self.steps)[:5], *removals)
