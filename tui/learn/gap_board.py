"""The last chapter's board: one network reading the same letters after ( and after [."""

import math
from collections.abc import Iterable, Iterator

from rich.segment import Segment

from charrnn.engine.common.display import unit_level
from charrnn.engine.values.lesson_view import Learner
from charrnn.tui.widgets.painted import Line, Painted

_LABELS, _ANSWERS = 15, 9  # columns
_HEIGHTS = " ▁▂▃▄▅▆▇█"


class GapBoard(Painted):
    learner: Learner | None = None
    letters = ""
    lit = ""  # the part being explained

    def paint(self, width: int, height: int) -> Iterator[Line]:
        learner, styles = self.learner, self.palette
        if learner is None:
            return
        each = max(1, min(12, (width - _LABELS - _ANSWERS) // (1 + len(self.letters))))

        def row(part: str, label: str, cells: Iterable[Segment]) -> Line:
            style = styles.heading if part == self.lit else styles.muted
            return [Segment(label.ljust(_LABELS), style), *cells]

        yield row("", "reads", (Segment(char.center(each), styles.text) for char in "?" + self.letters))
        for opening, closing, values, chance in zip("([", ")]", learner.memory, learner.chances, strict=True):
            texts = [opening, *(f"{value:+.1f}" * (each > 4) for value in values[1:])]
            tints = (styles.unit[unit_level(value)] for value in values)
            cells = map(Segment, (text.center(each) for text in texts), tints)
            answer = Segment(f" → {closing} {chance:.0%}", styles.good if chance > 0.8 else styles.text)
            yield [*row("memory", f"memory after {opening}", cells), answer]
        powers = [1 + math.log10(max(1e-6, size)) / 6 for size in learner.gradient]  # a millionth is no bar
        graphs = [("fading", "difference", learner.difference), ("fading", "gradient (log)", powers)]
        graphs += [("gates", f"{name} gate", values) for name, values in learner.gates.items()]
        rows = max(1, (height - 3) // len(graphs))
        tallest = 8 * rows - (8 if rows > 2 else 2)  # in eighths of a row, leaving a gap above
        for part, label, values in graphs:
            style = styles.accent if part == self.lit else styles.primary
            eighths = [math.ceil(value * tallest - 0.1) for value in values]
            for level in reversed(range(rows)):
                bars = (_HEIGHTS[max(0, min(8, tall - 8 * level))] * max(1, each - 1) for tall in eighths)
                line = "".join(bar.ljust(each) for bar in bars)
                yield row(part, "" if level else label, [Segment(line, style)])
