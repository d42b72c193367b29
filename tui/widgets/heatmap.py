"""The Next character pane: a column of guesses under each character read, and bars for the present one."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.segment import Segment
from textual import events

from charrnn.engine.common.display import glyph, heat_level, ordinal
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Predicted
from charrnn.engine.values.results import Column, Guess
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.painted import Line, Palette, StateView, bar, cell
from charrnn.tui.widgets.pane import Pane

_LABELS = 5  # columns
_MOST_ROWS = 200  # of the alphabet view; a larger alphabet shows those likeliest in view


def _usual_first(symbol: str) -> tuple[bool, bool, bool, str]:
    """In code order, the few rows on show would be punctuation that hardly ever comes."""
    return symbol != " ", not symbol.islower(), not symbol.isalpha(), symbol


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.0995 or share == 0 else f"{share:.1%}" if share >= 0.0005 else "<.1%"


class Heatmap(StateView):
    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state)
        self._send = send
        self.by_symbol = False  # a row for each symbol, in place of each rank
        self._scrolled = 0
        self._drawn: dict[Column, Line] = {}
        self._drawn_with: tuple[Palette, int] | None = None

    def switch_view(self) -> None:
        self.by_symbol = not self.by_symbol
        self._scrolled = 0
        self.on_resize()

    def scroll_symbols(self, rows: int) -> None:
        self._scrolled = max(0, self._scrolled + rows)
        self.repaint()

    def on_resize(self) -> None:
        self.redraw()
        self.ask_for_room()

    def ask_for_room(self) -> None:
        if self.size.width and self.screen.is_current:
            rows = _MOST_ROWS if self.by_symbol else self.size.height
            self._send(self.state.adjust(columns=self._columns, rows=rows))

    def on_click(self, event: events.Click) -> None:
        column = (event.x - _LABELS) // 2
        if self.state.predicted and column >= self._columns:
            bars = self.state.predicted.columns[self.state.predicted.focus].with_came(self.size.height)
            if event.y < len(bars):
                self._send(do.Pick(bars[event.y].char))
        elif self.state.predicted and column >= 0:
            self._send(do.MoveCursor(by=column - self.state.predicted.focus))

    def on_mouse_scroll_down(self) -> None:
        self.scroll_symbols(2)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_symbols(-2)

    @property
    def _bars_width(self) -> int:
        return min(34, max(15, self.size.width // 4))

    @property
    def _columns(self) -> int:
        return max(1, (self.size.width - _LABELS - self._bars_width) // 2)

    def paint(self, width: int, height: int) -> Iterator[Line]:
        if self.state.predicted is None:
            yield from self.placeholder(
                "Its guesses at each next character show here, brighter when likelier."
            )
            return
        styles, columns, focus = (
            self.palette,
            self.state.predicted.columns[: self._columns],
            self.state.predicted.focus,
        )
        read = [
            Segment(cell(each.read), styles.cursor if n == focus else styles.strong)
            for n, each in enumerate(columns)
        ]
        rows = (
            self._symbol_rows(columns, height - 1) if self.by_symbol else self._rank_rows(columns, height - 1)
        )
        grid = [[Segment("read ", styles.muted), *read], *rows]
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

    def _symbol_rows(self, columns: tuple[Column, ...], rows: int) -> Iterator[Line]:
        chances = [dict(each.with_came(_MOST_ROWS)) for each in columns]
        in_view = (guess.char for each in columns for guess in each.with_came(5))
        alphabet = self.state.model.record.alphabet if self.state.model else ""
        symbols = sorted(alphabet if len(alphabet) <= _MOST_ROWS else {*in_view}, key=_usual_first)
        self._scrolled = min(self._scrolled, max(0, len(symbols) - rows))
        for symbol in symbols[self._scrolled :][:rows]:
            cells = (
                self._cell(Guess(symbol, share.get(symbol, 0)), each, 0.05)
                for each, share in zip(columns, chances, strict=True)
            )
            yield [Segment(f" {cell(symbol)}  ", self.palette.muted), *cells]

    def _cell(self, guess: Guess, column: Column, named_from: float = 0) -> Segment:
        came = guess == column.came
        text = cell(guess.char) if came or guess.probability >= named_from else "  "
        return Segment(
            text, (self.palette.came if came else self.palette.heat)[heat_level(guess.probability)]
        )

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
                bar(guess.probability, self._bars_width - 8 - len(label)),
                styles.bars[round(guess.probability * (len(styles.bars) - 1))],
            ),
            Segment(percent(guess.probability).rjust(5), styles.text),
        ]


class HeatmapPane(Pane):
    """Its border names the temperature, and gives the exact figures at the cursor."""

    def __init__(self, state: AppState, send: Send) -> None:
        self.heatmap = Heatmap(state, send)
        super().__init__(self.heatmap)
        self.caption("Next character")

    def show(self, news: list[Event]) -> None:
        if any_of(news, Predicted) and (latest := self.heatmap.state.predicted):
            self.heatmap.repaint()
            self.caption(f"Next character · at temperature {latest.temperature:.2f}", _reading(latest))


def _reading(predicted: Predicted) -> str:
    column = predicted.columns[predicted.focus]
    if column.came is None or column.surprise is None:
        return "underlined: what came next"
    rank = f"{ordinal(column.rank)}, " if column.rank else ""
    return (
        f"{glyph(column.came.char)} came: {rank}{column.came.probability:.2%}, surprise {column.surprise:.2f}"
    )
