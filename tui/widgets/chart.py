"""The loss chart.

Plotting widgets spend three rows on a frame, of the six there are at 80x24, and ten times as long on a redraw.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from rich.segment import Segment
from rich.style import Style

from charrnn.engine.protocol.events import TrainingUpdated
from charrnn.engine.values.axes import loss_range, ticks
from charrnn.engine.values.history import Point
from charrnn.tui.widgets.braille import Canvas
from charrnn.tui.widgets.painted import Line, StateView

_MARGIN = 4  # columns for the losses


class Chart(StateView, can_focus=True):
    """The open run's two curves or, with runs overlaid, the held-out curve of each."""

    marker: float | None = None  # seconds

    @property
    def span(self) -> float:
        """The seconds that the chart is wide."""
        status = self.state.training
        planned = status.seconds + (status.seconds_left or 0) if status else 0
        return max(planned, 0.01, *(run.seconds for run in self.state.overlay.runs))

    def seconds_at(self, screen_x: int) -> float:
        return (screen_x - self.region.x - _MARGIN - 1) / max(1, self.size.width - _MARGIN - 2) * self.span

    def paint(self, width: int, height: int) -> Iterator[Line]:
        status, styles = self.state.training, self.palette
        if status is None:
            yield from self.placeholder("The loss is its surprise at the text. Watch it fall here.")
        if status is None or width < _MARGIN + 5 or height < 3:
            return
        canvas, curves = Canvas(width - _MARGIN - 1, height - 1, styles.text), self._curves(status)
        named = {
            "starter": status.parent_loss,
            "counting": status.counting_loss,
            "guessing": status.guessing_loss,
        }
        levels = {name: level for name, level in named.items() if level is not None}
        low, high = loss_range((curve for curve, _ in curves), levels.values())

        def dot_row(loss: float) -> int:
            return round((high - loss) / (high - low) * (4 * canvas.height - 1))

        rows = {name: dot_row(level) // 4 for name, level in levels.items()}
        for row in rows.values():
            if 0 <= row < canvas.height:
                canvas.cells[row] = [(styles.faint, "┄")] * canvas.width
        if self.marker is not None:
            for cells in canvas.cells:
                cells[min(canvas.width - 1, int(self.marker / self.span * canvas.width))] = (
                    styles.strong,
                    "│",
                )
        for curve, style in curves:
            losses = _resample(curve, self.span, 2 * canvas.width)
            canvas.line((None if loss is None else dot_row(loss) for loss in losses), style)
        for name, row in rows.items():  # one that is off the scale is named at the edge, with an arrow
            arrow = "↑" if row < 0 else "↓" if row >= canvas.height else ""
            label = f"\xa0{arrow}{name} {levels[name]:.2f}"  # a hard space, so that no other label takes it
            canvas.label(max(0, min(canvas.height - 1, row)), label, styles.muted)

        ticked = {dot_row(loss) // 4: loss for loss in ticks(low, high, max(3, (canvas.height + 1) // 2 + 1))}
        for row, line in enumerate(canvas.lines()):
            label = f"{ticked[row]:4.2f}"[:_MARGIN] if row in ticked else " " * _MARGIN
            yield [Segment(label, styles.muted), Segment("┤" if row in ticked else "│", styles.faint), *line]
        yield self._time_axis(canvas.width)

    def _curves(self, status: TrainingUpdated) -> list[tuple[Sequence[Point], Style]]:
        styles, overlay = self.palette, self.state.overlay
        if overlay.own is None:
            return [(status.train_curve, styles.primary), (status.heldout_curve, styles.accent)]
        curves = [*(run.curve for run in overlay.runs), status.heldout_curve or status.train_curve]
        return list(zip(curves, styles.series, strict=False))

    def _time_axis(self, width: int) -> Line:
        size, unit = (60, "m") if self.span > 180 else (1, "s")
        line, used = [Segment(" " * _MARGIN + "└", self.palette.faint)], 0
        for time in ticks(0, self.span / size, max(2, width // 5)):
            label = f"{time:g}{unit}"
            start = min(width - len(label), round(time * size / self.span * (width - 1)))
            if time and start > used:
                line += [
                    Segment("─" * (start - used), self.palette.faint),
                    Segment(label, self.palette.muted),
                ]
                used = start + len(label)
        return [*line, Segment("─" * (width - used), self.palette.faint)]


def _resample(curve: Sequence[Point], span: float, count: int) -> Iterator[float | None]:
    """The loss at `count` evenly spaced times; None beyond the curve's ends."""
    times = [point.seconds / span * (count - 1) for point in curve]
    for x in range(count):
        after = bisect_left(times, x)
        if not curve or not times[0] - 1 < x < times[-1] + 1:
            yield None
        elif after in (0, len(curve)):
            yield curve[min(after, len(curve) - 1)].loss
        else:
            part = (x - times[after - 1]) / (times[after] - times[after - 1])
            yield curve[after - 1].loss * (1 - part) + curve[after].loss * part
