"""Figures for slides, as SVG that needs no other file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from charrnn.engine.common.display import one_line
from charrnn.engine.values.axes import SERIES_COLOURS, loss_range, ticks
from charrnn.engine.values.history import Point
from charrnn.engine.values.memory import Memory, charts
from charrnn.engine.values.results import Saturation

_DASHES = ("none", "9 4", "2 4", "12 4 2 4", "6 6", "16 4")  # so that a line can be told without its colour
_INK, _GRID = "#222", "#e3e3e3"
_Labels = dict[float, str]


@dataclass(frozen=True)
class _Axes:
    """A rectangle of the figure, and the values at its edges."""

    left: float
    top: float
    width: float
    height: float
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    def place(self, x: float, y: float) -> tuple[float, float]:
        (x0, x1), (y0, y1) = self.x_range, self.y_range
        across, down = (x - x0) / (x1 - x0), (y1 - y) / (y1 - y0)
        return round(self.left + across * self.width, 1), round(self.top + down * self.height, 1)

    def draw(self, x_title: str, y_title: str, x_labels: _Labels, y_labels: _Labels) -> Iterator[str]:
        bottom, right = self.top + self.height, self.left + self.width
        for value, label in y_labels.items():
            y = self.place(0, value)[1]
            yield f'<path d="M{self.left} {y}H{right}" stroke="{_GRID}"/>'
            yield _text(self.left - 8, y + 5, label, "end")
        for value, label in x_labels.items():
            x = self.place(value, 0)[0]
            yield f'<path d="M{x} {bottom}v6" stroke="{_INK}"/>'
            yield _text(x, bottom + 24, label)
        yield f'<path d="M{self.left} {self.top}V{bottom}H{right}" stroke="{_INK}" fill="none"/>'
        yield _text(self.left + self.width / 2, bottom + 50, x_title)
        middle = self.top + self.height / 2
        yield f'<g transform="translate({self.left - 54} {middle}) rotate(-90)">{_text(0, 0, y_title)}</g>'

    def lines(self, curves: Iterable[Iterable[tuple[float, float]]]) -> Iterator[str]:
        """What leaves the rectangle is cut off."""
        box = f'x="{self.left}" y="{self.top - 2}" width="{self.width + 4}" height="{self.height + 4}"'
        yield f'<clipPath id="at{self.left}"><rect {box}/></clipPath>'
        for number, curve in enumerate(curves):
            points = " ".join("{},{}".format(*self.place(x, y)) for x, y in curve)
            yield f'<polyline points="{points}" {_stroke(number)} clip-path="url(#at{self.left})"/>'


def loss_figure(title: str, curves: Sequence[tuple[str, Sequence[Point]]]) -> str:
    """Each curve has its name in the legend."""
    longest = max((curve[-1].seconds for _, curve in curves if curve), default=0) or 1
    axes = _Axes(90, 60, 830, 400, (0, longest), loss_range(curve for _, curve in curves))
    y_title = "loss (nats per character; lower is better)"
    parts = [
        _text(90, 36, title, "start", size=22),
        *axes.draw("seconds of training", y_title, _numbers(*axes.x_range, 8), _numbers(*axes.y_range, 8)),
        *axes.lines([(point.seconds, point.loss) for point in curve] for _, curve in curves),
    ]
    left = 844 - 9 * max(len(name) for name, _ in curves)
    parts += [_key(number, name, left, 84 + 26 * number) for number, (name, _) in enumerate(curves)]
    return _svg(960, 540, parts)


def memory_figure(memories: Sequence[Memory]) -> str:
    """The charts side by side, under a legend."""
    shown, parts = charts(memories), [_text(30, 44, "How far back it remembers", "start", size=28)]
    for number, chart in enumerate(shown):
        width = 1170 // len(shown)
        axes = _Axes(90 + width * number, 185, width - 90, 410, (0, 1), chart.y_range)
        y_labels = {y: chart.y_label(y) for y in ticks(*chart.y_range, 7) if chart.y_label(y)}
        parts.append(_text(axes.left + axes.width / 2, 165, chart.title, size=20))
        parts += [*axes.draw(chart.x_title, "", chart.x_labels, y_labels), *axes.lines(chart.curves)]
    left, top = 30, 84
    for number, each in enumerate(memories):
        width = 90 + 9 * len(each.label)
        if number and left + width > 1200:
            left, top = 30, top + 24
        parts.append(_key(number, each.label, left, top))
        left += width
    return _svg(1200, 675, parts)


def gate_figure(gates: Sequence[Saturation]) -> str:
    """A plot for each gate, with a circle for each unit, coloured by layer."""
    names = list(dict.fromkeys(each.gate for each in gates))
    parts, shares = [], _numbers(0, 1, 6)
    for number, name in enumerate(names):
        axes = _Axes(80 + 370 * number, 70, 280, 280, (0, 1), (0, 1))
        parts.append(_text(axes.left + 140, 50, f"{name} gate", size=20))
        parts += axes.draw("share of the time nearly open", "nearly shut", shares, shares)
        for each in (each for each in gates if each.gate == name):
            colour = SERIES_COLOURS[each.layer % len(SERIES_COLOURS)]
            centres = map(axes.place, each.open, each.shut)
            circles = (f'<circle cx="{x}" cy="{y}" r="5"/>' for x, y in centres)
            key = f'<circle cx="{axes.left + 205}" cy="{85 + 22 * each.layer}" r="5"/>'
            parts.append(f'<g fill="{colour}" fill-opacity="0.6">{"".join(circles)}{key}</g>')
            parts.append(_text(axes.left + 216, 90 + 22 * each.layer, f"layer {each.layer}", "start"))
    return _svg(20 + 370 * len(names), 420, parts)


def _numbers(low: float, high: float, most: int) -> _Labels:
    return {value: f"{value:g}" for value in ticks(low, high, most)}


def _stroke(number: int) -> str:
    line = f'stroke="{SERIES_COLOURS[number]}" stroke-dasharray="{_DASHES[number]}"'
    return f'{line} stroke-width="3.5" stroke-linejoin="round" fill="none"'


def _key(number: int, name: str, x: float, y: float) -> str:
    return f'<path d="M{x} {y}h46" {_stroke(number)}/>{_text(x + 56, y + 5, name, "start")}'


def _text(x: float, y: float, text: str, anchor: str = "middle", size: int = 16) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="{size}">{escape(one_line(text))}</text>'


def _svg(width: int, height: int, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'font-family="Helvetica, Arial, sans-serif" fill="{_INK}">\n'
        + "\n".join([f'<rect width="{width}" height="{height}" fill="#fff"/>', *parts, "</svg>\n"])
    )
