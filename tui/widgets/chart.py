"""The loss chart, for one run or several."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.style import Style

from charrnn.engine.protocol.events import TrainingUpdated
from charrnn.engine.values.axes import loss_range, ticks
from charrnn.engine.values.history import Point
from charrnn.tui.widgets.painted import Line, Palette
from charrnn.tui.widgets.plot import Curve, plot

if TYPE_CHECKING:
    from charrnn.engine.values.record import Record


def loss_chart(
    styles: Palette,
    width: int,
    height: int,
    curves: Sequence[tuple[Sequence[Point], Style]],
    span: float,
    levels: Mapping[str, float] | None = None,
    marker: float | None = None,
    letters: str = "",
) -> Iterator[Line]:
    """`span` is the seconds that it is wide, and `marker` a time to draw a line at."""
    span = max(span, 0.01)
    low, high = loss_range((curve for curve, _ in curves), (levels or {}).values())
    size, unit = (60, "min") if span > 180 else (1, "s")
    times = ticks(0, span / size, max(3, min(6, width // 12)))
    return plot(
        styles,
        width,
        height,
        [
            Curve([(point.seconds / span, point.loss) for point in curve], style, letters[n : n + 1])
            for n, (curve, style) in enumerate(curves)
        ],
        low,
        high,
        {time * size / span: f" {time:g} {unit} " for time in times if time},
        ("{:.1f}" if high - low > 0.5 else "{:.2f}" if high - low > 0.05 else "{:.3f}").format,
        levels,
        None if marker is None else marker / span,
    )


def shows_train_curve(record: "Record") -> bool:
    """With look-ups it leaps whenever rare rows are forgotten, which says nothing of how the run is going."""
    return not (record.shape.has_lookups and record.plan.holdout)


def run_chart(
    status: TrainingUpdated | None, styles: Palette, width: int, height: int, marker: float | None = None
) -> Iterator[Line]:
    """One run, with the losses that it has to beat."""
    if status is None:
        return
    record = status.record
    curves = [(record.train_curve, styles.primary)] if shows_train_curve(record) else []
    curves.append((record.shown_curve, styles.accent))
    counting = "to beat: counting letters" if width > 50 else "loss to beat"
    named = {counting: record.counting_loss, "before your text": record.parent_loss}
    levels = {name: loss for name, loss in named.items() if loss is not None}
    span = record.progress.seconds + (status.seconds_left or 0)
    yield from loss_chart(styles, width, height, curves, span, levels, marker)
