"""Units that track something: search for them, watch them, and clamp them."""

from collections.abc import Sequence
from typing import get_args

from rich.style import Style
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from charrnn.engine.common.display import unit_level
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event
from charrnn.engine.values.results import Ranking, UnitMatch
from charrnn.engine.values.settings import Feature
from charrnn.tui.dialogs.prompts import Ask, Choices, ask
from charrnn.tui.widgets.painted import Specimen
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.text_view import SOURCES, TextView
from charrnn.tui.widgets.view import SAVE, Inquiry


class UnitText(TextView, can_focus=False):
    def colours(self, span: range) -> list[Style]:
        values = self.state.activations[span.start : span.stop] or [0.0] * len(span)
        return [self.palette.unit[unit_level(value)] for value in values]


class UnitsView(Inquiry):
    TITLE = "Units"
    SAVES = ("unit", "picture")
    BINDINGS = [
        Binding("down", "", "choose", key_display="↑↓"),
        Binding("enter", "", "search", key_display="enter"),
        Binding("z", "send('CycleClamp')", "clamp", tooltip="Hold the unit high, then low, then free it"),
        SAVE,
        Binding("left", "move(-1)", show=False, priority=True),
        Binding("right", "move(1)", "read", key_display="←→", priority=True),
    ]
    _search = do.SearchUnits("quotes")
    _matches: Sequence[UnitMatch] = ()

    def compose(self) -> ComposeResult:
        self.choices, self._verdict = Choices(markup=False, compact=True), Specimen()
        self._text = UnitText(self.state, self.send)
        self._pane = Pane(self._text)
        self._fill()
        yield from (Pane(self.choices, self._verdict, title="Find units that track", id="units"), self._pane)

    @property
    def focus_target(self) -> Widget:
        return self.choices

    def model_changed(self) -> None:
        has_quotes = any(mark in self.state.text for mark in '"“”')
        self._search = do.SearchUnits("quotes" if has_quotes else "line-position")

    def question(self) -> do.Question:
        self.say("Searching…")
        self._matches = ()
        return self._search

    def say(self, words: str) -> None:
        self._verdict.show(words)

    def answer(self, ranking: Ranking) -> None:
        self._matches = ranking.matches
        self.say(ranking.verdict)
        self._fill()

    def enter(self) -> None:
        super().enter()
        self.on_option_list_option_highlighted()

    def leave(self) -> None:
        self.send(do.WatchUnit(None))

    def show(self, news: list[Event]) -> None:
        super().show(news)
        self._text.show(news)
        if stream := self.state.stream:
            cursor, values = self.state.cursor, self.state.activations
            value = f"{values[cursor]:+.2f} here · " if cursor is not None and cursor < len(values) else ""
            title = SOURCES[stream.source] + (f" · unit {stream.unit}" if stream.unit else "")
            clamps = " · ".join(f"clamped {clamp}" for clamp in stream.clamps)
            self._pane.caption(
                title, f"{clamps} · 1 shows the effect" if clamps else f"{value}blue is −1, red is +1"
            )

    def action_move(self, by: int) -> None:
        self.send(do.MoveCursor(by))

    def on_option_list_option_highlighted(self) -> None:
        option = self.choices.highlighted_option
        for match in self._matches:
            if self.in_sight and option and option.id == str(match.unit):
                self.send(do.WatchUnit(match.unit, match.passage, match.sign))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        def search(wanted: do.SearchUnits) -> None:
            self._search = wanted
            self.ask()

        if event.option_id == "regex":
            question = Ask("Find units that track a pattern", "A regular expression, such as [A-Z]\\w+")
            ask(self.app, question, lambda regex: search(do.SearchUnits(regex=regex)) if regex else None)
        elif event.option_index < len(features := get_args(Feature)):
            search(do.SearchUnits(features[event.option_index]))

    def _fill(self) -> None:
        options = [Option(f" {feature.replace('-', ' ')}") for feature in get_args(Feature)]
        options += [Option(" a pattern…", "regex"), Option(f"\n {'Unit':18}fit", disabled=True)]
        found = (
            Option(f" {each.unit!s:16}{each.sign * each.correlation:+.2f}", str(each.unit))
            for each in self._matches
        )
        self.choices.set_options([*options, *found])
        self.choices.highlighted = len(options) if self._matches else 0
