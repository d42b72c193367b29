"""Units that track something: search for them, watch them, pin them side by side, and clamp them."""

from typing import get_args

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Answer, Event, UnitsRanked, UnitsTraced
from charrnn.engine.values.results import Ranking, UnitMatch
from charrnn.engine.values.settings import Feature, Unit
from charrnn.tui.dialogs.prompts import Ask, Choices, ask
from charrnn.tui.inside.coloured import Traces, UnitText
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen
from charrnn.tui.widgets.text_view import SOURCES
from charrnn.tui.widgets.view import Inquiry, unbound

_USUALLY_TOGETHER, _MOST_TOGETHER = 3, 6


class UnitsView(Inquiry):
    TITLE = "Units"
    SAVES = ("units", "states", "picture")
    BINDINGS = [
        Binding("enter", "", "search or pin", key_display="enter"),
        Binding("n", "unit(1)", "next unit", tooltip="Colour the text by the next unit"),
        Binding(
            "z",
            "clamp",
            "clamp",
            tooltip="Hold the unit high, then low, then free it. Watch shows the effect",
        ),
        Binding("s", "screen.save", "save"),
        Binding("left", "move(-1)", show=False, priority=True),
        Binding("right", "move(1)", "read", key_display="←→", priority=True),
    ]
    PALETTE = [unbound("unit(-1)", "previous unit", "Colour the text by the previous unit")]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.choices, self._advice = Choices(markup=False, compact=True), Specimen()
        self._text, self._traces = UnitText(state, send), Traces()
        self._pane, self._together = Pane(self._text), Pane(self._traces, id="together")
        self._search = do.SearchUnits("quotes")
        self._ranking: Ranking | None = None
        self._watched: UnitMatch | None = None
        self.pinned: list[Unit] = []

    def compose(self) -> ComposeResult:
        side = Pane(self.choices, self._advice, id="units")
        side.caption("Units")
        self._fill(1)
        yield from (side, Vertical(self._pane, self._together))

    @property
    def focus_target(self) -> Widget:
        return self.choices

    def question(self) -> do.Question:
        self.say("Searching…")
        return self._search

    def say(self, words: str) -> None:
        self._advice.show(words)

    def answer(self, event: Answer) -> None:
        if isinstance(event, UnitsRanked):
            self._ranking = event.ranking
            self.say(event.ranking.verdict)
            self._fill(-len(event.ranking.matches))
            self._watch(event.ranking.matches[0])
            self._trace()

    def enter(self) -> None:
        super().enter()
        if self._watched:
            self._watch(self._watched)

    def leave(self) -> None:
        self.send(do.WatchUnit(None))

    def model_changed(self) -> None:
        self._ranking = self._watched = self._traces.traced = None
        self.pinned = []
        self._fill(1)

    def show(self, news: list[Event]) -> None:
        super().show(news)
        self._text.show(news)
        for event in news:
            if isinstance(event, UnitsTraced):
                self._traces.traced = event
                self._traces.repaint()
        if stream := self.state.stream:
            cursor, values = self.state.cursor, self.state.activations
            value = (
                f"{values[cursor]:+.2f} at the cursor · "
                if cursor is not None and cursor < len(values)
                else ""
            )
            title = [SOURCES[stream.source], *([f"unit {stream.unit}"] if stream.unit else [])]
            clamps = (f"clamped {clamp}" for clamp in stream.clamps)
            self._pane.caption(" · ".join(title), " · ".join(clamps) or f"{value}blue is −1, red is +1")

    def action_unit(self, by: int) -> None:
        self.send(do.NextUnit(by))

    def action_clamp(self) -> None:
        self.send(do.CycleClamp())

    def action_move(self, by: int) -> None:
        self.send(do.MoveCursor(by))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if match := self._match(event.option_id):
            self._watch(match)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        chosen, search = event.option_id, self._search
        if chosen == "regex":
            question = Ask("Find units that track a pattern", "A regular expression, such as [A-Z]\\w+")
            ask(
                self.app, question, lambda regex: self._look_for(None, regex, search.gates) if regex else None
            )
        elif chosen == "gates":
            self._look_for(search.like, search.regex, not search.gates)
        elif match := self._match(chosen):
            others = [unit for unit in self.pinned if unit != match.unit]
            self.pinned = others if match.unit in self.pinned else [*others, match.unit]
            self._fill(event.option_index)
            self._trace()
        for feature in get_args(Feature):
            if feature == chosen:
                self._look_for(feature, None, search.gates)

    def _look_for(self, like: Feature | None, regex: str | None, gates: bool) -> None:
        self._search = do.SearchUnits(like, regex, gates)
        self.ask()

    def _match(self, option_id: str | None) -> UnitMatch | None:
        matches = self._ranking.matches if self._ranking else ()
        return next((match for match in matches if str(match.unit) == option_id), None)

    def _watch(self, match: UnitMatch) -> None:
        self._watched = match
        if self.in_sight:
            self.send(do.WatchUnit(match.unit, match.passage, match.sign))

    def _trace(self) -> None:
        best = [match.unit for match in self._ranking.matches] if self._ranking else []
        self.send(do.TraceUnits(tuple(self.pinned[-_MOST_TOGETHER:] or best[:_USUALLY_TOGETHER])))
        self._together.caption("Pinned units together" if self.pinned else "The best units together")

    def _fill(self, highlighted: int) -> None:
        options = [Option(Content.styled("Find units that track", "bold"), disabled=True)]
        options += [Option(f"  {feature.replace('-', ' ')}", feature) for feature in get_args(Feature)]
        options.append(Option("  a pattern…", "regex"))
        options.append(Option(f"  {'☑' if self._search.gates else '☐'} among gates too", "gates"))
        if self._ranking:
            options.append(Option(Content.styled(f"{'Unit':19}fit", "bold"), disabled=True))
            for each in self._ranking.matches:
                pin = "●" if each.unit in self.pinned else " "
                options.append(
                    Option(f"{pin} {each.unit!s:15}{each.sign * each.correlation:+.2f}", str(each.unit))
                )
        self.choices.set_options(options)
        with self.choices.prevent(OptionList.OptionHighlighted):
            self.choices.highlighted = highlighted % len(options)
