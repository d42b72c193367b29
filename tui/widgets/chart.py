"""The loss chart, for one run or several."""

from collections.abc import Iterator, Mapping, Sequence

from rich.style import Style

from charrnn.engine.values.axes import loss_range, ticks
from charrnn.engine.values.history import Point
from charrnn.tui.state import AppState
from charrnn.tui.widgets.painted import Line, Palette
from charrnn.tui.widgets.plot import Curve, plot


def loss_chart(
    styles: Palette,
    width: int,
    height: int,
    curves: Sequence[tuple[Sequence[Point], Style]],
    span: float,
    levels: Mapping[str, float] | None = None,
    marker: float | None = None,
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
        [Curve([(point.seconds / span, point.loss) for point in curve], style) for curve, style in curves],
        low,
        high,
        {time * size / span: f" {time:g} {unit} " for time in times if time},
        ("{:.1f}" if high - low > 0.5 else "{:.2f}" if high - low > 0.05 else "{:.3f}").format,
        levels,
        None if marker is None else marker / span,
    )


def shows_train_curve(state: AppState) -> bool:
    """With look-ups it leaps whenever rare rows are forgotten, which says nothing of how the run is going."""
    return not (state.model and state.model.shape.has_lookups and state.model.plan.holdout)


def run_span(state: AppState) -> float:
    return state.training.seconds + (state.training.seconds_left or 0) if state.training else 0


def run_chart(
    state: AppState, styles: Palette, width: int, height: int, marker: float | None = None
) -> Iterator[Line]:
    """The open run, with the losses that it has to beat."""
    if (status := state.training) is None:
        return
    curves = [(status.train_curve, styles.primary)] if shows_train_curve(state) else []
    named = {
        "guessing blindly": status.guessing_loss,
        "counting letters": status.counting_loss,
        "before your text": status.parent_loss,
    }
    levels = {name: loss for name, loss in named.items() if loss is not None}
    yield from loss_chart(
        styles,
        width,
        height,
        [*curves, (status.heldout_curve, styles.accent)],
        run_span(state),
        levels,
        marker,
    )
