"""The Next character pane: a column of guesses under each character read, and bars for the present one."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.segment import Segment
from textual import events

from charrnn.engine.common.display import glyph, heat_level
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Predicted
from charrnn.engine.values.results import Column, Guess
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.painted import Line, Palette, StateView, bar, cell

_LABELS = 5  # columns
_MOST_ROWS = 200  # of the alphabet view; a larger alphabet shows those likeliest in view


def _usual_first(symbol: str) -> tuple[bool, bool, bool, str]:
    """In code order, the few rows on show would be punctuation that hardly ever comes."""
    return symbol != " ", not symbol.islower(), not symbol.isalpha(), symbol


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.0995 or share == 0 else f"{share:.1%}" if share >= 0.0005 else "<.1%"


class Heatmap(StateView, can_focus=True):
    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state)
        self._send = send
        self._scrolled = 0
        self._drawn: dict[Column, Line] = {}
        self._drawn_with: tuple[Palette, int] | None = None

    def switch_view(self) -> None:
        self.state.by_symbol, self._scrolled = not self.state.by_symbol, 0
        self.on_resize()

    def scroll_symbols(self, rows: int) -> None:
        self._scrolled = max(0, self._scrolled + rows)
        self.repaint()

    def on_resize(self) -> None:
        self._invalidate()
        if self.size.width:
            self._send(do.Resize(self._columns, _MOST_ROWS if self.state.by_symbol else self.size.height))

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
        return min(34, max(17, self.size.width // 4))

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
            self._symbol_rows(columns, height - 1)
            if self.state.by_symbol
            else self._rank_rows(columns, height - 1)
        )
        grid = [[Segment("read ", styles.muted), *read], *rows]
        shown = self.state.predicted.columns[focus]
        for y, (row, guess) in enumerate(zip_longest(grid, shown.with_came(height))):
            gap = " " * (width - self._bars_width - (_LABELS + 2 * len(columns) if row else 0) + 1)
            yield [*(row or []), Segment(gap, styles.text), *self._bar(y, guess, shown)]

    def _rank_rows(self, columns: tuple[Column, ...], rows: int) -> list[Line]:
        styles, rows = self.palette, min(rows, len(columns[0].guesses))
        known = self._drawn if self._drawn_with == (styles, rows) else {}
        self._drawn_with = styles, rows
        self._drawn = {
            each: known.get(each) or [self._cell(g, each) for g in each.with_came(rows)] for each in columns
        }
        ranks = (
            f"{n}{'th' if 10 < n % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"
            for n in range(1, rows + 1)
        )
        labels = [Segment(rank.ljust(_LABELS), styles.muted) for rank in ranks]
        return [list(row) for row in zip(labels, *(self._drawn[each] for each in columns), strict=False)]

    def _symbol_rows(self, columns: tuple[Column, ...], rows: int) -> Iterator[Line]:
        chances = [dict(each.with_came(_MOST_ROWS)) for each in columns]
        in_view = (guess.char for each in columns for guess in each.with_came(5))
        alphabet = self.state.model.alphabet if self.state.model else ""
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

    def _bar(self, rank: int, guess: Guess | None, column: Column) -> Line:
        if guess is None:
            return []
        styles = self.palette
        key = str(rank + 1) if rank < 9 and guess == column.guesses[rank] else " "
        return [
            Segment(f"{key} ", styles.faint),
            Segment(cell(guess.char), styles.cursor if guess == column.came else styles.strong),
            Segment(
                bar(guess.probability, self._bars_width - 10),
                styles.bars[round(guess.probability * (len(styles.bars) - 1))],
            ),
            Segment(percent(guess.probability).rjust(5), styles.text),
        ]


def reading(predicted: Predicted) -> str:
    """The exact figures at the cursor."""
    column = predicted.columns[predicted.focus]
    if column.came is None or column.surprise is None:
        return "underlined: what came next"
    return f"{glyph(column.came.char)} came: {column.came.probability:.2%} · surprise {column.surprise:.3f}"
