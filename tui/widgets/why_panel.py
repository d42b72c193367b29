"""Why this character: one sentence, its probability with each source off, and the characters that mattered most."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style

from charrnn.engine.values.why import Why
from charrnn.tui.widgets.painted import Line, Painted, bar, fit
from charrnn.tui.widgets.wrapping import Wrapped

_LABELS = 21  # columns, for a bar's name and figure
_STACKED = 16  # rows from which the two sets of bars stand one above the other


class WhyPanel(Painted):
    _why: Why | None = None

    def show(self, why: Why | None) -> None:
        self._why = why
        self.repaint()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        why, styles = self._why, self.palette
        if why is None:
            yield from self.placeholder("Choose a character, to see why it came.")
            return
        sentence = [[Segment(line, styles.strong)] for line in Wrapped(width - 1, why.sentence).lines()]
        sentence += [[]] * (height > len(sentence) + 5)
        yield from sentence
        is_stacked, rows = height >= _STACKED, height - len(sentence) - 1
        room = width if is_stacked else width // 2 - 1
        tables = why.tables(min(12, rows - 6 * is_stacked))

        def table(heading: str, style: Style) -> Iterator[Line]:
            yield [Segment(fit(heading, room), styles.muted)]
            for name, figure, length in tables[heading]:
                label = Segment(f"{fit(name, 13)}{figure:>7} ", styles.text)
                yield [label, Segment(bar(length, room - _LABELS), style)]

        sources, swaps = map(table, tables, (styles.primary, styles.accent))
        if is_stacked:
            yield from (*sources, [], *swaps)
        else:
            for left, right in zip_longest(sources, swaps, fillvalue=[Segment(" " * room, styles.text)]):
                yield [*left, Segment("  ", styles.text), *right]
