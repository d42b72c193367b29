"""The Units pane, which takes the Corpus pane's place when looking inside: search, watch and clamp."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from rich.segment import Segment
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Noticed
from charrnn.engine.values.results import Ranking, UnitMatch
from charrnn.engine.values.settings import Feature
from charrnn.tui.dialogs.prompts import Ask, Choices
from charrnn.tui.panes.main_pane import MainPane
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.painted import Line, Painted
from charrnn.tui.widgets.wrapping import Wrapped


class Advice(Painted):
    text = "Few units mean much. Choose what to look for."

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles = self.palette
        ramp = (Segment("  " if width > 24 else " ", style) for style in styles.unit)
        yield [Segment("−1 ", styles.muted), *ramp, Segment(" +1", styles.muted)]
        yield from ([Segment(line, styles.text)] for line in Wrapped(width, self.text).lines())


class UnitsPane(MainPane):
    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.choices, self.advice = Choices(markup=False, compact=True), Advice()
        self._listed: Ranking | None = None
        self._searching = False

    def compose(self) -> ComposeResult:
        self.caption("Units", "n next · z clamp")
        yield self.choices
        yield self.advice

    def on_mount(self) -> None:
        self._fill(None)

    def show(self, news: list[Event]) -> None:
        ranking = self.state.ranking
        failed = any(isinstance(event, Noticed) and event.severity == "error" for event in news)
        if ranking is not self._listed or (self._searching and failed):
            self._fill(ranking)
            if ranking and self.display:
                self._watch(ranking.matches[0])

    def action_unit(self, by: int) -> None:
        self.send(do.NextUnit(by))

    def action_clamp(self) -> None:
        self.send(do.CycleClamp())

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if (match := self._match(event.option_id)) and self.choices.has_focus:
            self._watch(match)

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        state, chosen = self.state, event.option_id
        if chosen == "regex":
            ask = Ask("Find units that track a pattern", "A regular expression, such as [A-Z]\\w+")
            self.app.push_screen(
                ask, lambda regex: self._search(do.SearchUnits(regex=regex)) if regex else None
            )
        elif chosen in ("together", "gates"):
            await self.app.run_action(f"app.{chosen}")
        elif chosen == "search gates":
            state.search_gates = not state.search_gates
            self._fill(self._listed, keep_place=True)
        elif match := self._match(chosen):
            others = tuple(unit for unit in state.pinned_units if unit != match.unit)
            state.pinned_units = others if match.unit in state.pinned_units else (*others, match.unit)
            self._fill(self._listed, keep_place=True)
        for feature in get_args(Feature):
            if feature == chosen:
                self._search(do.SearchUnits(feature))

    def _match(self, option_id: str | None) -> UnitMatch | None:
        matches = self._listed.matches if self._listed else ()
        return next((match for match in matches if str(match.unit) == option_id), None)

    def _watch(self, match: UnitMatch) -> None:
        self.send(do.WatchUnit(match.unit, match.passage, match.sign))

    def _search(self, command: do.SearchUnits) -> None:
        self.send(replace(command, gates=self.state.search_gates))
        self._searching = True
        self._advise("Searching…")

    def _advise(self, text: str) -> None:
        self.advice.text = text
        self.advice.repaint()

    def _fill(self, ranking: Ranking | None, keep_place: bool = False) -> None:
        self._listed, self._searching = ranking, False
        options = [Option(Content.styled("Find units that track", "bold"), disabled=True)]
        options += [Option(f"  {feature.replace('-', ' ')}", feature) for feature in get_args(Feature)]
        options += [
            Option("  a pattern…", "regex"),
            Option(f"  {'☑' if self.state.search_gates else '☐'} among gates too", "search gates"),
        ]
        options += [Option("Show units together…", "together"), Option("Show the gates…", "gates")]
        if ranking:
            options.append(Option(Content.styled("Unit (enter pins) fit", "bold"), disabled=True))
            for each in ranking.matches:
                pin = "●" if each.unit in self.state.pinned_units else " "
                options.append(
                    Option(f"{pin} {each.unit!s:15}{each.sign * each.correlation:+.2f}", str(each.unit))
                )
        place = (
            self.choices.highlighted if keep_place else len(options) - len(ranking.matches) if ranking else 1
        )
        self.choices.set_options(options)
        with self.choices.prevent(OptionList.OptionHighlighted):
            self.choices.highlighted = place
        self._advise(ranking.verdict if ranking else Advice.text)
