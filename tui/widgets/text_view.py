"""The generator's text: wrapped, with marks and a cursor."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding

from charrnn.engine.common.display import glyph
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Mark, TextWritten
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.painted import TINTS, Line, StateView
from charrnn.tui.widgets.wrapping import Wrapped, shown

_UNDERLINED, _ITALIC = Style(underline=True), Style(italic=True)


SOURCES = {
    "generated": "Generator",
    "held-out": "Held-out text",
    "typed": "Your text",
    "passage": "Where the unit acts",
}


class TextView(StateView, can_focus=True):
    BINDINGS = [
        Binding("left", "move(-1)"),
        Binding("right", "move(1)"),
        Binding("up", "lines(-1)"),
        Binding("down", "lines(1)"),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state)
        self._send = send
        self.wrapped = Wrapped(text=self._text_from(0))
        self._top = 0
        self._drawn: dict[range, Line] = {}  # lines by their span, until something about them changes
        self._drawn_marks: tuple[Mark, ...] = ()
        self._drawn_cursor: int | None = None

    def colours(self, span: range) -> list[Style] | None:
        """A style for each character, if a subclass colours the text in its own way. It then has no marks."""
        return None

    def show(self, news: list[Event]) -> None:
        if starts := [event.start for event in news if isinstance(event, TextWritten)]:
            self.wrapped.replace_from(min(starts), self._text_from(min(starts)))
            self._redraw_from(min(starts))
        self.repaint()

    def action_move(self, by: int) -> None:
        self._send(do.MoveCursor(by))

    def action_lines(self, count: int) -> None:
        at = len(self.wrapped.text) if self.state.cursor is None else self.state.cursor
        line, column = self.wrapped.line_of(at) + count, self.wrapped.column_of(at)
        self._send(do.MoveCursor(to=self.wrapped.position_at(line, column)))

    def on_click(self, event: events.Click) -> None:
        self._send(do.MoveCursor(to=self.wrapped.position_at(self._top + event.y, event.x)))

    def on_mouse_scroll_up(self) -> None:
        self.action_lines(-1)

    def on_mouse_scroll_down(self) -> None:
        if self.state.cursor is not None:
            self.action_lines(1)

    def _text_from(self, start: int) -> str:
        """A list's items follow one another along the line, or they would leave most of the pane empty."""
        return self.state.text[start:].replace("\n", "\t" if self.state.is_list else "\n")

    def _redraw_from(self, position: int) -> None:
        self._drawn = {span: line for span, line in self._drawn.items() if span.stop < position}

    def _forget_stale_lines(self) -> None:
        state = self.state
        if state.cursor != self._drawn_cursor:
            self._drawn, self._drawn_cursor = {}, state.cursor
        if state.marked.marks is not self._drawn_marks:
            changed = set(state.marked.marks) ^ set(self._drawn_marks)
            self._redraw_from(min((mark.start for mark in changed), default=len(state.text)))
            self._drawn_marks = state.marked.marks

    def redraw(self) -> None:
        self._drawn = {}
        super().redraw()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        if self.wrapped.width != max(4, width - 1):  # one column is kept for the cursor
            self.wrapped = Wrapped(width - 1, self.wrapped.text)
        wrapped = self.wrapped
        if self.state.stream is None:
            yield from self.placeholder("What it writes streams here: noise at first, then words.")
            return
        self._forget_stale_lines()
        line = wrapped.line_of(len(wrapped.text) if self.state.cursor is None else self.state.cursor)
        self._top = max(0, min(max(self._top, line - height + 1), line, len(wrapped.starts) - height))
        spans = [
            wrapped.span(each) for each in range(self._top, min(len(wrapped.starts), self._top + height))
        ]
        self._drawn = {span: self._drawn.get(span) or self._line(span) for span in spans}
        yield from self._drawn.values()

    def _line(self, span: range) -> Line:
        styles, text = self.palette, self.wrapped.text
        coloured = self.colours(span)
        if coloured is not None:
            looks = coloured
        elif self.state.by_surprise:
            surprises = self.state.surprises[span.start : span.stop]
            looks = [styles.surprise[min(TINTS - 1, int(each))] for each in surprises]
        else:
            looks = [styles.text] * len(span)
        marked = {
            "copied": styles.warning + _UNDERLINED,
            "loop": styles.accent + _ITALIC,
            "listed": styles.muted,
        }
        glyphs = [shown(char)[0] for char in text[span.start : span.stop]]
        for mark in self.state.marked.marks if coloured is None else ():
            for at in range(max(mark.start, span.start) - span.start, min(mark.end, span.stop) - span.start):
                looks[at] = marked[mark.kind] if looks[at] is styles.text else looks[at] + _UNDERLINED
                if mark.kind == "loop" and text[mark.start : mark.end].isspace():
                    glyphs[at] = glyph(text[span.start + at])  # or a loop of blanks could not be seen
        if self.state.cursor is not None and self.state.cursor in span:
            glyphs[self.state.cursor - span.start] = glyphs[self.state.cursor - span.start] or "↵"
            looks[self.state.cursor - span.start] = styles.cursor
        runs = groupby(zip(looks, glyphs, strict=False), key=itemgetter(0))
        line = [Segment("".join(glyph for _, glyph in run), style) for style, run in runs]
        if span.start == self.wrapped.starts[-1] and self.state.cursor in (None, len(text)):
            line.append(Segment("▌", styles.accent))
        return line
