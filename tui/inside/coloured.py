"""Text in the colours of units: of one, with a cursor, or of several together."""

from collections.abc import Iterator

from rich.segment import Segment
from rich.style import Style

from charrnn.engine.common.display import unit_level
from charrnn.engine.protocol.events import UnitsTraced
from charrnn.tui.widgets.painted import Line, Painted
from charrnn.tui.widgets.text_view import TextView
from charrnn.tui.widgets.wrapping import Wrapped, shown


class UnitText(TextView, can_focus=False):
    def colours(self, span: range) -> list[Style]:
        values = self.state.activations[span.start : span.stop] or [0.0] * len(span)
        return [self.palette.unit[unit_level(value)] for value in values]


class Traces(Painted):
    """Each line of the passage once for each unit, in that unit's colours."""

    traced: UnitsTraced | None = None

    def paint(self, width: int, height: int) -> Iterator[Line]:
        if self.traced is None:
            return
        styles, text, units = self.palette, self.traced.text, self.traced.activations
        label = max(len(str(unit)) for unit, _ in units) + 1
        wrapped = Wrapped(width - label - 1, text)
        spans = [
            span
            for span in map(wrapped.span, range(len(wrapped.starts)))
            if text[span.start : span.stop].strip()
        ]
        for span in spans[:height]:
            for unit, values in units:
                cells = (Segment(shown(text[at])[0], styles.unit[unit_level(values[at])]) for at in span)
                yield [Segment(str(unit).ljust(label), styles.muted), *cells]
            yield []
