"""Figures for slides, as SVG that needs no other file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from charrnn.engine.common.display import one_line
from charrnn.engine.values.axes import SERIES_COLOURS, loss_range, ticks
from charrnn.engine.values.history import Point
from charrnn.engine.values.results import Saturation

_DASHES = ("none", "9 4", "2 4", "12 4 2 4", "6 6", "16 4")  # so that a line can be told without its colour
_INK, _GRID = "#222", "#e3e3e3"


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
        return round(self.left + (x - x0) / (x1 - x0) * self.width, 1), round(
            self.top + (y1 - y) / (y1 - y0) * self.height, 1
        )

    def draw(self, x_label: str, y_label: str, most_ticks: int = 8) -> Iterator[str]:
        bottom, right = self.top + self.height, self.left + self.width
        for value in ticks(*self.y_range, most_ticks):
            y = self.place(0, value)[1]
            yield f'<path d="M{self.left} {y}H{right}" stroke="{_GRID}"/>'
            yield _text(self.left - 8, y + 5, f"{value:g}", "end")
        for value in ticks(*self.x_range, most_ticks):
            x = self.place(value, 0)[0]
            yield f'<path d="M{x} {bottom}v6" stroke="{_INK}"/>'
            yield _text(x, bottom + 24, f"{value:g}")
        yield f'<path d="M{self.left} {self.top}V{bottom}H{right}" stroke="{_INK}" fill="none"/>'
        yield _text(self.left + self.width / 2, bottom + 50, x_label)
        middle = self.top + self.height / 2
        yield f'<g transform="translate({self.left - 54} {middle}) rotate(-90)">{_text(0, 0, y_label)}</g>'


def loss_figure(title: str, curves: Sequence[tuple[str, Sequence[Point]]]) -> str:
    """Each curve has its name in the legend."""
    longest = max((curve[-1].seconds for _, curve in curves if curve), default=0) or 1
    axes = _Axes(90, 60, 830, 400, (0, longest), loss_range(curve for _, curve in curves))
    parts = [
        _text(90, 36, title, "start", size=22),
        *axes.draw("seconds of training", "loss (nats per character; lower is better)"),
    ]
    parts.append('<clipPath id="plot"><rect x="90" y="60" width="834" height="400"/></clipPath>')
    legend = 900 - 9 * max(len(name) for name, _ in curves)
    for number, (name, curve) in enumerate(curves):
        style = f'fill="none" stroke="{SERIES_COLOURS[number]}" stroke-width="3" stroke-dasharray="{_DASHES[number]}"'
        points = " ".join("{},{}".format(*axes.place(point.seconds, point.loss)) for point in curve)
        y = 84 + 26 * number
        parts.append(f'<polyline points="{points}" {style} stroke-linejoin="round" clip-path="url(#plot)"/>')
        parts += [f'<path d="M{legend - 56} {y}h46" {style}/>', _text(legend, y + 5, name, "start")]
    return _svg(960, 540, parts)


def gate_figure(gates: Sequence[Saturation]) -> str:
    """A plot for each gate, with a circle for each unit, coloured by layer."""
    names = list(dict.fromkeys(each.gate for each in gates))
    parts = []
    for number, name in enumerate(names):
        axes = _Axes(80 + 370 * number, 70, 280, 280, (0, 1), (0, 1))
        parts += [
            _text(axes.left + 140, 50, f"{name} gate", size=20),
            *axes.draw("share of the time nearly open", "nearly shut", 6),
        ]
        for each in (each for each in gates if each.gate == name):
            colour = SERIES_COLOURS[each.layer % len(SERIES_COLOURS)]
            circles = (
                '<circle cx="{}" cy="{}" r="5"/>'.format(*axes.place(x, y))
                for x, y in zip(each.open, each.shut, strict=True)
            )
            key = f'<circle cx="{axes.left + 205}" cy="{85 + 22 * each.layer}" r="5"/>'
            parts.append(f'<g fill="{colour}" fill-opacity="0.6">{"".join(circles)}{key}</g>')
            parts.append(_text(axes.left + 216, 90 + 22 * each.layer, f"layer {each.layer}", "start"))
    return _svg(20 + 370 * len(names), 420, parts)


def _text(x: float, y: float, text: str, anchor: str = "middle", size: int = 16) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="{size}">{escape(one_line(text))}</text>'


def _svg(width: int, height: int, parts: list[str]) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
            f'font-family="Helvetica, Arial, sans-serif" fill="{_INK}">',
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
