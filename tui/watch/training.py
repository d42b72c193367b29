"""The Training pane: the loss chart, and under it the figures and how the run is going."""

from collections.abc import Iterator

from rich.segment import Segment

from charrnn.engine.common.display import clock
from charrnn.engine.protocol.events import TrainingUpdated
from charrnn.tui.widgets.chart import run_chart, shows_train_curve
from charrnn.tui.widgets.painted import Line, StateView, spread

_EXPLAINED = (
    "Loss is its surprise at each character. Held-out text is never trained on, so it is the fair test."
)
_ROOMY = 14  # rows


class Training(StateView):
    def paint(self, width: int, height: int) -> Iterator[Line]:
        status, styles = self.state.training, self.palette
        if status is None:
            yield from self.placeholder("The loss is its surprise at the text. Watch it fall here.")
            return
        below = [self._losses(status), *self._progress(status, width, height)]
        if height >= _ROOMY:
            below += self.paragraph(_EXPLAINED, styles.muted)
        yield from run_chart(status, styles, width, height - len(below))
        yield from below

    def _losses(self, status: TrainingUpdated) -> Line:
        styles, line = self.palette, []
        train = ("━ train", styles.primary) if shows_train_curve(status.record) else ("train", styles.muted)
        for (name, style), loss in (
            (("━ held-out", styles.accent), status.record.heldout_loss),
            (train, status.record.progress.train_loss),
        ):
            if loss is not None:
                line += [Segment(name, style), Segment(f" {loss:.3f}  ", styles.strong)]
        return line

    def _progress(self, status: TrainingUpdated, width: int, height: int) -> list[Line]:
        styles = self.palette
        style = styles.warning if status.record.verdict.trend == "overfitting" else styles.good
        if status.state == "finished":
            outcome = status.record.outcome  # how it went; what would help
            brief = f"{status.record.verdict} {outcome.partition('; ')[2].capitalize()}"
            return self.paragraph(outcome if height >= _ROOMY else brief, style)
        left = f" {clock(status.seconds_left)} left" if status.seconds_left else ""
        verdict = f"{status.record.verdict} "
        track = max(0, width - len(left) - len(verdict))
        done = round(status.record.fraction * track)
        bar = [
            Segment(verdict, style),
            Segment("━" * done, styles.good),
            Segment("─" * (track - done), styles.faint),
        ]
        return [spread(bar, [Segment(left, styles.text)], width, styles.text)]
