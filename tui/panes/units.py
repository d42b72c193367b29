"""The Units pane, which takes the Corpus pane's place when looking inside: search, watch and clamp."""

from collections.abc import Callable, Iterator
from typing import get_args

from rich.segment import Segment
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from charrnn.engine.common.results import Ranking
from charrnn.engine.common.settings import Clamp, Feature, Unit
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Flowed, Noticed, Opened, Ranked
from charrnn.tui.dialogs.prompts import Ask, Choices
from charrnn.tui.widgets.painted import Line, Painted
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.wrapping import Wrapped

_SEARCHING = "Searching…"
_CLAMP_SIZE = {"hidden": 1.0, "cell": 3.0}  # as far as each state goes, or as far as tanh can tell


class Advice(Painted):
    text = "Few units mean much. Choose what to look for."

    def paint(self, width: int, height: int) -> Iterator[Line]:
        pens = self.palette
        ramp = (Segment("  " if width > 24 else " ", style) for style in pens.unit)
        yield [Segment("−1 ", pens.muted), *ramp, Segment(" +1", pens.muted)]
        yield from ([Segment(line, pens.text)] for line in Wrapped(width, self.text).lines())


class UnitsPane(Pane):
    def __init__(self, send: Callable[[do.Command], None]) -> None:
        super().__init__()
        self._send = send
        self.choices, self.advice = Choices(markup=False, compact=True), Advice()
        self._opened: Opened | None = None
        self._flow: Flowed | None = None

    def compose(self) -> ComposeResult:
        self.caption("Units", "n next · z clamp")
        yield self.choices
        yield self.advice

    def on_mount(self) -> None:
        self._fill(None)

    def show(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Flowed):
                self._flow = event
            elif isinstance(event, Ranked):
                self._fill(event.ranking)
                if self.display:
                    self._send(do.WatchUnit(event.ranking.matches[0].unit))
            elif isinstance(event, Noticed) and event.severity == "error" and self.advice.text == _SEARCHING:
                self._advise(Advice.text)
            elif isinstance(event, Opened):
                if self._opened and self._opened.name != event.name:
                    self._fill(None)
                self._opened = event

    def flip(self, by: int) -> None:
        if self._opened and self._flow:
            units = self._opened.shape.units()
            at = units.index(self._flow.unit) + by if self._flow.unit in units else min(0, by)
            self._send(do.WatchUnit(units[at % len(units)]))

    def cycle_clamp(self) -> None:
        """High, then low, then free."""
        if self._flow is None or (unit := self._flow.unit) is None:
            self._send(do.SetClamps(()))
            self.notify("To clamp a unit, first choose it: i searches, and n flips through them.")
            return
        others = tuple(clamp for clamp in self._flow.clamps if clamp.unit != unit)
        now = next((clamp.value for clamp in self._flow.clamps if clamp.unit == unit), None)
        value = _CLAMP_SIZE[unit.state] if now is None else -now
        self._send(do.SetClamps(others if now is not None and now < 0 else (*others, Clamp(unit, value))))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if ":" in (event.option_id or "") and self.choices.has_focus:
            self._send(do.WatchUnit(Unit.parse(event.option_id or "")))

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
        self._send(command)
        self._advise(_SEARCHING)

    def _advise(self, text: str) -> None:
        self.advice.text = text
        self.advice.repaint()

    def _fill(self, ranking: Ranking | None) -> None:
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
