"""The Next character pane: a column of guesses under each character read, and bars for the present one."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.segment import Segment
from textual import events

from charrnn.engine.common.display import glyph, heat_level, ordinal
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Predicted
from charrnn.engine.values.results import Column, Guess
from charrnn.engine.values.why import percent
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.painted import Line, Palette, StateView, bar, cell
from charrnn.tui.widgets.pane import Pane

_LABELS = 5  # columns


class Heatmap(StateView):
    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state)
        self._send = send
        self._drawn: dict[Column, Line] = {}
        self._drawn_with: tuple[Palette, int] | None = None

    def on_resize(self) -> None:
        self.redraw()
        self.ask_for_room()

    def ask_for_room(self) -> None:
        if self.size.width and self.screen.is_current:
            self._send(self.state.adjust(columns=self._columns, rows=self.size.height))

    def on_click(self, event: events.Click) -> None:
        column = (event.x - _LABELS) // 2
        if self.state.predicted and column >= self._columns:
            bars = self.state.predicted.columns[self.state.predicted.focus].with_came(self.size.height)
            if event.y < len(bars):
                self._send(do.Pick(bars[event.y].char))
        elif self.state.predicted and column >= 0:
            self._send(do.MoveCursor(by=column - self.state.predicted.focus))

    @property
    def _bars_width(self) -> int:
        return min(34, max(17, self.size.width // 4))

    @property
    def _columns(self) -> int:
        return max(1, (self.size.width - _LABELS - self._bars_width) // 2)

    def paint(self, width: int, height: int) -> Iterator[Line]:
        if self.state.predicted is None:
            yield from self.placeholder("Its guesses at each next character show here.")
            return
        styles, focus = self.palette, self.state.predicted.focus
        columns = self.state.predicted.columns[: self._columns]
        read = [
            Segment(cell(each.read), styles.cursor if n == focus else styles.strong)
            for n, each in enumerate(columns)
        ]
        grid = [[Segment("read ", styles.muted), *read], *self._rank_rows(columns, height - 1)]
        shown = self.state.predicted.columns[focus]
        for y, (row, guess) in enumerate(zip_longest(grid, shown.with_came(height))):
            gap = " " * (width - self._bars_width - (_LABELS + 2 * len(columns) if row else 0) + 1)
            yield [*(row or []), Segment(gap, styles.text), *self._bar(y, guess, shown)]

    def _rank_rows(self, columns: tuple[Column, ...], rows: int) -> list[Line]:
        """Every guess stands at its true rank. The last row is for what came if it ranked lower than all those."""
        styles, ranks = self.palette, min(rows - 1, len(columns[0].guesses))
        known = self._drawn if self._drawn_with == (styles, ranks) else {}
        self._drawn_with = styles, ranks
        self._drawn = {each: known.get(each) or self._ranked(each, ranks) for each in columns}
        names = [*map(ordinal, range(1, ranks + 1)), "rest"]
        labels = [Segment(name.ljust(_LABELS), styles.muted) for name in names]
        return [list(row) for row in zip(labels, *(self._drawn[each] for each in columns), strict=False)]

    def _ranked(self, column: Column, ranks: int) -> Line:
        guesses, came = column.guesses[:ranks], column.came
        lower = self._cell(came, column) if came and came not in guesses else Segment("  ", self.palette.text)
        return [*(self._cell(guess, column) for guess in guesses), lower]

    def _cell(self, guess: Guess, column: Column) -> Segment:
        styles = self.palette.came if guess == column.came else self.palette.heat
        return Segment(cell(guess.char), styles[heat_level(guess.probability)])

    def _bar(self, row: int, guess: Guess | None, column: Column) -> Line:
        if guess is None:
            return []
        styles = self.palette
        rank = column.rank if guess == column.came and column.rank else row + 1
        label = f"{rank:2} "
        return [
            Segment(label, styles.faint if rank == row + 1 else styles.strong),
            Segment(cell(guess.char), styles.cursor if guess == column.came else styles.strong),
            Segment(
                bar(guess.probability, self._bars_width - 9 - len(label)),
                styles.bars[round(guess.probability * (len(styles.bars) - 1))],
            ),
            Segment(percent(guess.probability).rjust(6), styles.text),
        ]


class HeatmapPane(Pane):
    """Its border names the temperature, and gives the exact figures at the cursor."""

    def __init__(self, state: AppState, send: Send) -> None:
        self.heatmap = Heatmap(state, send)
        super().__init__(self.heatmap, title="Next character")

    def show(self, news: list[Event]) -> None:
        if any_of(news, Predicted) and (latest := self.heatmap.state.predicted):
            self.heatmap.repaint()
            self.caption(f"Next character · at temperature {latest.temperature:.2f}", _reading(latest))


def _reading(predicted: Predicted) -> str:
    _, _, came, surprise, rank = predicted.columns[predicted.focus]
    if came is None or rank is None:
        return "underlined: what came next"
    return f"{glyph(came.char)} came: {ordinal(rank)}, {came.probability:.2%}, surprise {surprise:.2f}"
