"""The base of every live widget, and the styles they draw with.

Drawing time comes out of training time, so these widgets make their own segments from prebuilt
styles, and repaint only the lines that changed. Text never passes through markup.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.filter import LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from charrnn.engine.common.display import HEAT, UNIT, glyph, ink, one_line, visible
from charrnn.engine.values.axes import SERIES_COLOURS
from charrnn.tui.state import AppState
from charrnn.tui.widgets.wrapping import Wrapped, spacing_marks

Line = list[Segment]
TINTS = 6
_UNIT_ENDS = ("#2f7bea", "#ee3b2b")
_EIGHTHS = " ▏▎▍▌▋▊▉"


class Palette:
    def __init__(self, base: Style, colours: tuple[str, ...]) -> None:
        front, primary, accent, good, warning, bad = (Color.parse(colour) for colour in colours)
        back = Color.from_rich_color(base.bgcolor)

        def style(colour: Color, bold: bool = False) -> Style:
            return base + Style(color=colour.rich_color, bold=bold)

        self.text, self.strong = style(front), style(front, bold=True)
        self.muted, self.faint = style(back.blend(front, 0.62)), style(back.blend(front, 0.28))
        self.primary, self.accent, self.good = style(primary), style(accent), style(good)
        self.warning, self.heading = style(warning), style(accent, bold=True)
        self.cursor = self.strong + Style(reverse=True)
        self.recalled = style(primary, bold=True) + Style(reverse=True)
        self.off = self.muted + Style(strike=True)
        self.chosen = self.heading + Style(reverse=True)
        heat = list(HEAT)
        if back.brightness > 0.5:  # on a light ground, the likelier is the darker
            heat = [back.blend(Color.parse(each), min(1, n / 4)).hex for n, each in enumerate(reversed(HEAT))]
        self.heat = [Style(color=ink(colour), bgcolor=colour) for colour in heat]
        self.came = [style + Style(bold=True, underline=True) for style in self.heat]
        self.bars = [style(Color.parse(colour)) for colour in HEAT[6:13]]
        # From the background at 0 to full colour at ±1. Bold and italic tell the two ends apart without colour.
        self.unit = []
        for level in range(len(UNIT)):
            value = 2 * level / (len(UNIT) - 1) - 1
            tint = back.blend(Color.parse(_UNIT_ENDS[value > 0]), abs(value))
            letters = ink(tint.hex) if abs(value) > 0.6 else front.hex
            self.unit.append(
                base + Style(color=letters, bgcolor=tint.rich_color, bold=value > 0.6, italic=value < -0.6)
            )
        self.series = [style(Color.parse(colour)) for colour in SERIES_COLOURS]
        self.surprise, self.influence = (
            [
                self.text + Style(bgcolor=back.blend(colour, 0.7 * n / (TINTS - 1)).rich_color, bold=n > 3)
                for n in range(TINTS)
            ]
            for colour in (bad, accent)
        )


_palette = lru_cache(16)(Palette)


class VisibleControls(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            each if each.text.isprintable() else Segment(visible(each.text), each.style) for each in segments
        ]


class Painted(Widget):
    """Subclasses write `paint`, and call `repaint` when what it depends on changes."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: list[Line] = []
        self._strips: list[Strip] | None = None
        self._palette: Palette | None = None

    def paint(self, width: int, height: int) -> Iterable[Line]:
        raise NotImplementedError

    @property
    def palette(self) -> Palette:
        if self._palette is None:
            names = ("foreground", "text-primary", "text-accent", "text-success", "text-warning", "error")
            self._palette = _palette(self.rich_style, tuple(self.app.theme_variables[name] for name in names))
        return self._palette

    def placeholder(self, text: str) -> list[Line]:
        """What to draw until there is something to show."""
        lines = Wrapped(self.size.width - 2, text).lines()
        above: list[Line] = [[]] * ((self.size.height - len(lines)) // 2)
        return above + [[Segment(line.strip().center(self.size.width), self.palette.muted)] for line in lines]

    def paragraph(self, text: str, style: Style) -> list[Line]:
        return [[Segment(line, style)] for line in Wrapped(self.size.width - 1, text).lines()]

    def repaint(self) -> None:
        if self._strips is None or not self.screen.is_active:
            self.redraw()
            return
        before, (width, _) = self._strips, self.size
        self._strips = self._paint_strips(before)
        changed = [
            y for y, (old, new) in enumerate(zip(before, self._strips, strict=False)) if old is not new
        ]
        if changed:
            self.refresh(Region(0, changed[0], width, changed[-1] - changed[0] + 1))

    def render_line(self, y: int) -> Strip:
        if self._strips is None:
            self._strips = self._paint_strips([])
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width, self.palette.text)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._palette = None
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._strips = None
        self.refresh()

    def _paint_strips(self, before: list[Strip]) -> list[Strip]:
        width, height = self.size
        lines = list(self.paint(width, height))[:height] if width and height else []
        lines += [[]] * (height - len(lines))
        strips = [
            before[y]
            if y < len(before) and line == self._lines[y]
            else _strip(line, width, self.palette.text)
            for y, line in enumerate(lines)
        ]
        self._lines = lines
        return strips


def _strip(line: Line, width: int, style: Style) -> Strip:
    """Padded to what the terminal will count as `width`."""
    uncounted = sum(spacing_marks(segment.text) for segment in line)
    return Strip(Segment.adjust_line_length(line, max(0, width - uncounted), style), width)


@lru_cache(1 << 16)
def cell(char: str) -> str:
    """A character in exactly two columns, as wide ones need."""
    return set_cell_size(glyph(char), 2 - spacing_marks(char))


def fit(text: str, width: int) -> str:
    """Any text on one line of exactly `width` columns."""
    text = one_line(text)
    return (
        set_cell_size(text, max(0, width))
        if cell_len(text) <= width or width < 1
        else set_cell_size(text, width - 1) + "…"
    )


def bar(fraction: float, width: int) -> str:
    whole, part = divmod(round(fraction * width * 8), 8)
    return ("█" * whole + _EIGHTHS[part]).ljust(width)[:width]


def spread(left: Line, right: Line, width: int, style: Style) -> Line:
    """One part at each end of a line. The left gives way."""
    room = max(0, width - Segment.get_line_length(right))
    return [*Segment.adjust_line_length(left, room, style), *right]


class StateView(Painted):
    """A painted widget that draws from the app's state."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state


class Buttons(Painted):
    """One row of things to click."""

    _actions: Sequence[str] = ()  # for each column

    def buttons(self, width: int) -> Iterable[tuple[Line, str]]:
        """From the left, each with its action."""
        raise NotImplementedError

    def rest(self, width: int) -> Line:
        """For the right of the room that is left."""
        return []

    def paint(self, width: int, height: int) -> Iterator[Line]:
        buttons = list(self.buttons(width))
        self._actions = [action for line, action in buttons for _ in range(Segment.get_line_length(line))]
        left = [segment for line, _ in buttons for segment in line]
        room = width - len(self._actions)
        right = self.rest(room)
        yield spread(left, right if Segment.get_line_length(right) <= room else [], width, self.palette.text)

    def on_click(self, event: events.Click) -> None:
        if event.x < len(self._actions) and (action := self._actions[event.x]):
            self.app.call_later(self.app.run_action, action)


class Specimen(Painted):
    """A fixed piece of text, wrapped."""

    text = ""

    def show(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        return self.paragraph(self.text, self.palette.text)
