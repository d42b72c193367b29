"""Runs side by side: train several that differ in one setting."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from charrnn.engine.common.display import one_line
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Overlaid, TrainingUpdated
from charrnn.engine.values.options import Variation, parse_time
from charrnn.engine.values.runs import comparison_table
from charrnn.tui.dialogs.prompts import Ask, Choices, ask
from charrnn.tui.state import any_of
from charrnn.tui.widgets.chart import loss_chart, run_chart
from charrnn.tui.widgets.memory_view import MemoryView
from charrnn.tui.widgets.painted import Line, StateView
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.plot import LETTERS
from charrnn.tui.widgets.view import SAVE, View
from charrnn.tui.widgets.wrapping import Wrapped

_USUAL_TIME = "15s"  # for each run of a comparison
_MENU = {
    "cell=lstm,rnn": ("Two cells", "LSTM or plain RNN: which remembers further?"),
    "cell=lstm,gru,rnn": ("Three cells", "An LSTM, a GRU and a plain RNN"),
    "hidden=16,64,256": ("Width", "16, 64 and 256 units"),
    "layers=1,2,3": ("Depth", "One, two and three layers"),
    "ngrams=0,6": ("Look-ups", "The plain network, and the one with look-ups"),
    "other": ("Another setting…", "Any of them, with values of your choice"),
}


class Curves(StateView):
    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, runs = self.palette, self.state.overlay.runs
        if not runs:
            return run_chart(self.state.training, styles, width, height)
        curves = [(run.curve, style) for run, style in zip(runs, styles.series, strict=False)]
        return loss_chart(styles, width, height, curves, max(run.seconds for run in runs), letters=LETTERS)


class Table(StateView):
    """The legend, a row of figures for each run, and what each wrote."""

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, runs = self.palette, self.state.overlay.runs
        if not runs:
            yield from self.placeholder("Starting…")
            return
        heading, *rows = comparison_table(runs)
        while len(heading) + 2 > width and "loss  " in heading:  # a column goes whole, from the right
            end = len(heading.rpartition("  ")[0].rstrip())
            heading, *rows = (row[:end] for row in (heading, *rows))
        yield [Segment(f"  {heading}", styles.muted)]
        for row, style, letter in zip(rows, styles.series, LETTERS, strict=False):
            yield [Segment(f"{letter} {one_line(row)}", style)]
        each = (height - 1 - len(runs)) // len(runs)
        for run, style, letter in zip(runs, styles.series, LETTERS, strict=False):
            lines = Wrapped(width - 3, " ".join(run.sample.split())).lines()[:each]
            yield from ([Segment(f"{letter}▍", style), Segment(line, styles.text)] for line in lines)


class RunsView(View):
    TITLE = "Runs"
    SAVES = ("comparison", "losses", "picture")
    BINDINGS = [
        Binding("v", "menu", "vary", tooltip="Choose a comparison to train"),
        Binding("t", "time", "time", tooltip="Say how long each run may train"),
        SAVE,
    ]

    _was_training = False
    _time = ""  # for each run, once the user has set it here

    def compose(self) -> ComposeResult:
        options = (Option(f" {name:18}{about}", key) for key, (name, about) in _MENU.items())
        self._menu, self._curves, self._table = (
            Choices(*options, compact=True),
            Curves(self.state),
            Table(self.state),
        )
        self._choice, self._above = Pane(self._menu, id="menu"), Pane(self._curves)
        self._below = Pane(self._table, id="table")
        yield from (self._choice, self._above, self._below)

    @property
    def focus_target(self) -> Widget:
        return self if self.has_class("-compared") else self._menu

    def enter(self) -> None:
        self._draw()

    def go_back(self) -> bool:
        if is_choosing := not self.has_class("-compared") and bool(self.state.overlay.runs):
            self._show_menu(False)
        return is_choosing

    def show(self, news: list[Event]) -> None:
        for event in news:
            if isinstance(event, Overlaid):
                has_ended, self._was_training = self._was_training and not event.planned, bool(event.planned)
                if not event.fraction:  # it has just begun, or been emptied
                    self._show_menu(not event.planned)
                if has_ended and self.in_sight and event.runs and event.runs[0].label.startswith("cell="):
                    self.app.call_later(self.app.run_action, "go('Compare', 1)")
        if any_of(news, Overlaid, TrainingUpdated):
            self._draw()

    def action_menu(self) -> None:
        if self.has_class("-compared"):
            return self._show_menu(True)
        self._menu.action_last()  # another setting
        self._menu.action_select()

    def action_time(self) -> None:
        def chosen(time: str) -> None:
            try:
                parse_time(time)
            except CharRNNError as error:
                return self.app.notify(f"{error}.", severity="error")
            self._time = time
            self._draw()

        ask(self.app, Ask("Time for each run", "Such as 5s or 2m."), chosen)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_id == "other":
            hint = "One setting and its values, such as dropout=0,0.3. The runs differ in that alone."
            ask(self.app, Ask("Vary a setting", hint), self._compare)
        else:
            self._compare(event.option_id or "")

    def _compare(self, text: str) -> None:
        if (request := self.state.retraining()) is None:
            return self.app.notify("This model does not say where its corpus is. Press o to open one.")
        try:
            variation, options = Variation.parse(text), request.options
            variation.applied_to(options)
        except CharRNNError as error:
            return self.app.notify(f"{error}.", severity="error")
        if variation.name not in ("time", "steps") and (self._time or not options.steps):
            options = replace(options, time=self._time or options.time or _USUAL_TIME, steps=None)
        self.send(do.Compare(replace(request, options=options), variation))

    def _show_menu(self, shown: bool) -> None:
        self.set_class(not shown, "-compared")
        if self.in_sight:
            self.screen.set_focus(self.focus_target)

    def _draw(self) -> None:
        state, overlay = self.state, self.state.overlay
        corpus = Path(state.model.record.source.path).name if state.model else ""
        steps = state.options.steps and f"{state.options.steps:,} steps"
        length = f"up to {self._time or steps or state.options.time or _USUAL_TIME} · t changes that"
        self._choice.caption(f"What to compare on {corpus or 'a corpus'}", f"enter trains each for {length}")
        self._above.caption("Held-out loss: lower is better" if overlay.runs else "The open run's loss")
        progress = f"training {len(overlay.runs)} of {overlay.planned} · {overlay.fraction:.0%}"
        early = "a run ends early when more reading would only memorise the text" * overlay.ended_early
        self._below.caption("The runs, and what each writes", progress if overlay.planned else early)
        self._curves.repaint()
        self._table.repaint()


class ComparedMemoryView(MemoryView):
    """Of the runs on the chart once they are trained, and until then of the open one."""

    TITLE = "How far they remember"

    @property
    def models(self) -> tuple[str, ...]:
        overlay = self.state.overlay
        return () if overlay.planned else tuple(run.model for run in overlay.runs)

    def is_stale(self) -> bool:
        is_same = isinstance(self.asked, do.MeasureMemory) and self.asked.models == self.models
        return not is_same or (not self.models and super().is_stale())
