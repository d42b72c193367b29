"""The generator's text: wrapped, coloured by surprise or by a unit, with marks and a cursor."""

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding

from charrnn.engine.common.display import unit_level
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Mark, Written
from charrnn.tui.widgets.painted import SURPRISE_LEVELS, Line, Painted
from charrnn.tui.widgets.wrapping import Wrapped, shown

_UNDERLINED, _ITALIC = Style(underline=True), Style(italic=True)
_TAGS = {"listed": "  in the list", "starred": " ★"}


class TextView(Painted, can_focus=True):
    BINDINGS = [
        Binding("up", "lines(-1)", "Line up", show=False, tooltip="Move the cursor up a line"),
        Binding("down", "lines(1)", "Line down", show=False, tooltip="Move the cursor down a line"),
        Binding("enter", "app.rewind", "Rewind", show=False, tooltip="Write on from the cursor"),
    ]

    def __init__(self, send: Callable[[do.Command], None]) -> None:
        super().__init__()
        self._send = send
        self.wrapped = Wrapped()
        self.surprises: list[float] = []
        self.activations: list[float] = []
        self.marks: tuple[Mark, ...] = ()
        self.cursor: int | None = None
        self.by_surprise = False
        self._top, self._begun = 0, False
        self._drawn: dict[range, Line] = {}  # lines by their span, until something about them changes

    def write(self, written: Written) -> None:
        self._begun = True
        self.wrapped.replace_from(written.start, written.text)
        self.surprises[written.start :] = written.surprises
        self.activations[written.start :] = written.activations
        self._redraw_from(written.start)

    def mark(self, marks: tuple[Mark, ...]) -> None:
        first = min((mark.start for mark in set(marks) ^ set(self.marks)), default=len(self.wrapped.text))
        self.marks = marks
        self._redraw_from(first)

    def put_cursor(self, cursor: int | None) -> None:
        if cursor != self.cursor:
            self.cursor, self._drawn = cursor, {}

    def colour_by_surprise(self, on: bool) -> None:
        self.by_surprise = on
        self._invalidate()

    def action_lines(self, count: int) -> None:
        at = len(self.wrapped.text) if self.cursor is None else self.cursor
        line, column = self.wrapped.line_of(at) + count, self.wrapped.column_of(at)
        self._send(do.MoveCursor(to=self.wrapped.position_at(line, column)))

    def on_click(self, event: events.Click) -> None:
        self._send(do.MoveCursor(to=self.wrapped.position_at(self._top + event.y, event.x)))

    def on_mouse_scroll_up(self) -> None:
        self.action_lines(-1)

    def on_mouse_scroll_down(self) -> None:
        if self.cursor is not None:
            self.action_lines(1)

    def _redraw_from(self, position: int) -> None:
        self._drawn = {span: line for span, line in self._drawn.items() if span.stop < position}

    def _invalidate(self) -> None:
        self._drawn = {}
        super()._invalidate()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        if self.wrapped.width != max(4, width - 1):  # one column is kept for the cursor
            self.wrapped = Wrapped(width - 1, self.wrapped.text)
        wrapped = self.wrapped
        if not self._begun:
            yield from self.foretell("What it writes streams here: noise at first, then words.")
            return
        line = wrapped.line_of(len(wrapped.text) if self.cursor is None else self.cursor)
        self._top = max(0, min(max(self._top, line - height + 1), line, len(wrapped.starts) - height))
        spans = [
            wrapped.span(each) for each in range(self._top, min(len(wrapped.starts), self._top + height))
        ]
        self._drawn = {span: self._drawn.get(span) or self._line(span) for span in spans}
        yield from self._drawn.values()

    def _line(self, span: range) -> Line:
        pens, text = self.palette, self.wrapped.text
        if self.activations:
            styles = [pens.unit[unit_level(value)] for value in self.activations[span.start : span.stop]]
        elif self.by_surprise:
            styles = [
                pens.surprise[min(SURPRISE_LEVELS - 1, int(each))]
                for each in self.surprises[span.start : span.stop]
            ]
        else:
            styles = [pens.text] * len(span)
        tags = []
        looks = {
            "copied": pens.warning + _UNDERLINED,
            "loop": pens.accent + _ITALIC,
            "listed": pens.muted,
            "starred": pens.heading,
        }
        for mark in self.marks:
            if mark.start < span.stop and mark.end > span.start:
                for at in range(max(0, mark.start - span.start), min(len(span), mark.end - span.start)):
                    styles[at] = looks[mark.kind] if styles[at] is pens.text else styles[at] + _UNDERLINED
                if mark.kind in _TAGS and mark.end <= span.stop:
                    tags.append(
                        Segment(_TAGS[mark.kind], pens.faint if mark.kind == "listed" else pens.heading)
                    )
        glyphs = [shown(char)[0] for char in text[span.start : span.stop]]
        if self.cursor is not None and self.cursor in span:
            glyphs[self.cursor - span.start] = glyphs[self.cursor - span.start] or "↵"
            styles[self.cursor - span.start] = pens.cursor
        runs = groupby(zip(styles, glyphs, strict=False), key=itemgetter(0))
        line = [Segment("".join(glyph for _, glyph in run), style) for style, run in runs]
        if span.start == self.wrapped.starts[-1] and self.cursor in (None, len(text)):
            line.append(Segment("▌", pens.accent))
        return line + tags
