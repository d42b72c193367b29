"""The Next character pane: a column of guesses under each character read, and bars for the present one."""

from collections.abc import Callable, Iterator
from itertools import zip_longest

from rich.segment import Segment
from textual import events

from charrnn.engine.common.display import glyph, heat_level
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Column, Guess, Predicted
from charrnn.tui.widgets.painted import Line, Painted, Palette, bar, cell

_LABELS = 5  # columns
_MOST_ROWS = 200  # of the alphabet view; a larger alphabet shows those likeliest in view


def _usual_first(symbol: str) -> tuple[bool, bool, bool, str]:
    """In code order, the few rows on show would be punctuation that hardly ever comes."""
    return symbol != " ", not symbol.islower(), not symbol.isalpha(), symbol


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.0995 or share == 0 else f"{share:.1%}" if share >= 0.0005 else "<.1%"


class Heatmap(Painted, can_focus=True):
    def __init__(self, send: Callable[[do.Command], None]) -> None:
        super().__init__()
        self._send = send
        self.predicted: Predicted | None = None
        self.alphabet = ""
        self.by_symbol = False  # the second view: a row for each symbol, in place of each rank
        self._scrolled = 0
        self._drawn: dict[Column, Line] = {}
        self._drawn_with: tuple[Palette, int] | None = None

    def show(self, predicted: Predicted) -> None:
        self.predicted = predicted
        self.repaint()

    def switch_view(self) -> None:
        self.by_symbol, self._scrolled = not self.by_symbol, 0
        self.on_resize()

    def scroll_symbols(self, rows: int) -> None:
        self._scrolled = max(0, self._scrolled + rows)
        self.repaint()

    def on_resize(self) -> None:
        self._invalidate()
        if self.size.width:
            self._send(do.Resize(self._columns, _MOST_ROWS if self.by_symbol else self.size.height))

    def on_click(self, event: events.Click) -> None:
        column = (event.x - _LABELS) // 2
        if self.predicted and column >= self._columns:
            self._send(do.Steer(rank=event.y))
        elif self.predicted and column >= 0:
            self._send(do.MoveCursor(by=column - self.predicted.focus))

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
        if self.predicted is None:
            yield from self.foretell("Its guesses at each next character show here, brighter when likelier.")
            return
        pens, columns, focus = self.palette, self.predicted.columns[: self._columns], self.predicted.focus
        read = [
            Segment(cell(each.read), pens.cursor if n == focus else pens.strong)
            for n, each in enumerate(columns)
        ]
        rows = (
            self._symbol_rows(columns, height - 1) if self.by_symbol else self._rank_rows(columns, height - 1)
        )
        grid = [[Segment("read ", pens.muted), *read], *rows]
        shown = self.predicted.columns[focus]
        for y, (row, guess) in enumerate(zip_longest(grid, shown.with_came(height))):
            gap = " " * (width - self._bars_width - (_LABELS + 2 * len(columns) if row else 0) + 1)
            yield [*(row or []), Segment(gap, pens.text), *self._bar(y, guess, shown)]

    def _rank_rows(self, columns: tuple[Column, ...], rows: int) -> list[Line]:
        pens, rows = self.palette, min(rows, len(columns[0].guesses))
        known = self._drawn if self._drawn_with == (pens, rows) else {}
        self._drawn_with = pens, rows
        self._drawn = {
            each: known.get(each) or [self._cell(g, each) for g in each.with_came(rows)] for each in columns
        }
        ranks = (
            f"{n}{'th' if 10 < n % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"
            for n in range(1, rows + 1)
        )
        labels = [Segment(rank.ljust(_LABELS), pens.muted) for rank in ranks]
        return [list(row) for row in zip(labels, *(self._drawn[each] for each in columns), strict=False)]

    def _symbol_rows(self, columns: tuple[Column, ...], rows: int) -> Iterator[Line]:
        shares = [dict(each.with_came(_MOST_ROWS)) for each in columns]
        in_view = (guess.char for each in columns for guess in each.with_came(5))
        symbols = sorted(self.alphabet if len(self.alphabet) <= _MOST_ROWS else {*in_view}, key=_usual_first)
        self._scrolled = min(self._scrolled, max(0, len(symbols) - rows))
        for symbol in symbols[self._scrolled :][:rows]:
            cells = (
                self._cell(Guess(symbol, share.get(symbol, 0)), each, 0.05)
                for each, share in zip(columns, shares, strict=True)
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
        pens = self.palette
        key = str(rank + 1) if rank < 9 and guess == column.guesses[rank] else " "
        return [
            Segment(f"{key} ", pens.faint),
            Segment(cell(guess.char), pens.cursor if guess == column.came else pens.strong),
            Segment(
                bar(guess.probability, self._bars_width - 10),
                pens.bars[round(guess.probability * (len(pens.bars) - 1))],
            ),
            Segment(percent(guess.probability).rjust(5), pens.text),
        ]


def reading(predicted: Predicted) -> str:
    """The exact figures at the cursor."""
    column = predicted.columns[predicted.focus]
    if column.came is None or column.surprise is None:
        return "underlined: what came next"
    return (
        f"{glyph(column.came.char)} came: {column.came.probability:.2%} · surprise {column.surprise:.3f} nats"
    )
