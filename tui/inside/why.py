"""Why this character: select one, and the earlier ones are tinted by how much each mattered."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, TextWritten
from charrnn.engine.values.why import Why
from charrnn.tui.dialogs.prompts import ask
from charrnn.tui.state import any_of
from charrnn.tui.widgets.heatmap import HeatmapPane
from charrnn.tui.widgets.painted import TINTS, Line, Painted, bar, fit
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.text_view import SOURCES, TextView
from charrnn.tui.widgets.view import SAVE, Inquiry
from charrnn.tui.widgets.wrapping import Wrapped

_LABELS = 21  # columns, for a bar's name and figure
_STACKED = 16  # rows from which the two sets of bars stand one above the other


class WhyPanel(Painted):
    """One sentence, its probability with each source off, and the characters that mattered most."""

    _why: Why | None = None

    def show(self, why: Why | None) -> None:
        self._why = why
        self.repaint()

    def paint(self, width: int, height: int) -> Iterator[Line]:
        why, styles = self._why, self.palette
        if why is None:
            yield from self.placeholder("Choose a character, to see why it came.")
            return
        sentence = [[Segment(line, styles.strong)] for line in Wrapped(width - 1, why.sentence).lines()]
        sentence += [[]] * (height > len(sentence) + 5)
        yield from sentence
        is_stacked, rows = height >= _STACKED, height - len(sentence) - 1
        room = width if is_stacked else width // 2 - 1
        tables = why.tables(min(12, rows - 6 * is_stacked))

        def table(heading: str, style: Style) -> Iterator[Line]:
            yield [Segment(fit(heading, room), styles.muted)]
            for name, figure, length in tables[heading]:
                label = Segment(f"{fit(name, 13)}{figure:>7} ", styles.text)
                yield [label, Segment(bar(length, room - _LABELS), style)]

        sources, swaps = map(table, tables, (styles.primary, styles.accent))
        if is_stacked:
            yield from (*sources, [], *swaps)
        else:
            for left, right in zip_longest(sources, swaps, fillvalue=[Segment(" " * room, styles.text)]):
                yield [*left, Segment("  ", styles.text), *right]


class TintedText(TextView):
    tints: list[float] = []
    recalled_from: int | None = None

    def colours(self, span: range) -> list[Style]:
        styles, tints = self.palette, self.tints
        looks = [
            styles.influence[round(tints[at] * (TINTS - 1))] if at < len(tints) else styles.muted
            for at in span
        ]
        if self.recalled_from is not None and self.recalled_from in span:
            looks[self.recalled_from - span.start] = styles.recalled
        return looks


class WhyView(Inquiry):
    TITLE = "Why this character"
    SAVES = ("heatmap", "picture")
    BINDINGS = [
        Binding("right", "", "select", key_display="←→↑↓"),
        Binding(
            "e", "own_text", "your text", tooltip="Type a text of your own, and see why each character came"
        ),
        Binding(
            "h", "send('ToggleHeldout')", "held-out text", tooltip="Show held-out text, or the stream again"
        ),
        Binding("m", "app.switch('memory')", "memory"),
        SAVE,
    ]

    _typed = ""
    _selected: int | None = None

    def compose(self) -> ComposeResult:
        self.text, self._heatmap = TintedText(self.state, self.send), HeatmapPane(self.state, self.send)
        self._pane, self._panel = Pane(self.text), WhyPanel()
        yield from (
            self._pane,
            Pane(self._panel, title="Why it came, at temperature 1", id="why"),
            self._heatmap,
        )

    @property
    def focus_target(self) -> Widget:
        return self.text

    def question(self) -> do.Question:
        self._selected = self.state.cursor
        return do.Explain()

    def enter(self) -> None:
        self._heatmap.heatmap.ask_for_room()
        self.ask()

    def answer(self, why: Why) -> None:
        self.text.tints, self.text.recalled_from = why.tints, why.recalled_from
        self.text.redraw()
        self._panel.show(why)

    def say(self, words: str) -> None:
        self._panel.show(None)
        self.app.notify(words)

    def show(self, news: list[Event]) -> None:
        super().show(news)
        self.text.show(news)
        self._heatmap.show(news)
        if self.in_sight and (self.state.cursor != self._selected or any_of(news, TextWritten)):
            self.ask()
        if stream := self.state.stream:
            off = (
                f"{name} off".replace("lookups", "look-ups") for name, is_on in stream.switches if not is_on
            )
            title = "What it wrote" if stream.source == "generated" else SOURCES[stream.source]
            recalled = "" if self.text.recalled_from is None else " · blue: where recall found it"
            self._pane.caption(" · ".join([title, *off]), f"more orange: mattered more{recalled}")

    def action_own_text(self) -> None:
        from charrnn.tui.dialogs.text_box import Edit

        def typed(text: str) -> None:
            if text:
                self._typed = text
                self.send(do.ShowOwnText(text))

        hint = "Type or paste a text. It explains the last character, and the arrows select any other."
        ask(self.app, Edit(self, "Your text", hint, self._typed), typed)
