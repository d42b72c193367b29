"""The Units pane, which takes the Corpus pane's place when looking inside: search, watch and clamp."""

from collections.abc import Iterator
from typing import get_args

from rich.segment import Segment
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from charrnn.engine.common.results import Ranking
from charrnn.engine.common.settings import Feature, Unit
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Noticed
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
                self.send(do.WatchUnit(ranking.matches[0].unit))

    def action_unit(self, by: int) -> None:
        self.send(do.NextUnit(by))

    def action_clamp(self) -> None:
        self.send(do.CycleClamp())

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if ":" in (event.option_id or "") and self.choices.has_focus:
            self.send(do.WatchUnit(Unit.parse(event.option_id or "")))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if event.option_id == "regex":
            ask = Ask("Find units that track a pattern", "A regular expression, such as [A-Z]\\w+")
            self.app.push_screen(
                ask, lambda regex: self._search(do.SearchUnits(regex=regex)) if regex else None
            )
        for feature in get_args(Feature):
            if feature == event.option_id:
                self._search(do.SearchUnits(feature))

    def _search(self, command: do.SearchUnits) -> None:
        self.send(command)
        self._searching = True
        self._advise("Searching…")

    def _advise(self, text: str) -> None:
        self.advice.text = text
        self.advice.repaint()

    def _fill(self, ranking: Ranking | None) -> None:
        self._listed, self._searching = ranking, False
        options = [Option(Content.styled("Find units that track", "bold"), disabled=True)]
        options += [Option(f"  {feature.replace('-', ' ')}", feature) for feature in get_args(Feature)]
        options += [Option("  a pattern…", "regex")]
        if ranking:
            options.append(Option(Content.styled("Unit           corr.", "bold"), disabled=True))
            options += [
                Option(f"  {each.unit!s:13}{each.sign * each.correlation:+.2f}", str(each.unit))
                for each in ranking.matches
            ]
        self.choices.set_options(options)
        self.choices.highlighted = len(options) - len(ranking.matches) if ranking else 1
        self._advise(ranking.verdict if ranking else Advice.text)
