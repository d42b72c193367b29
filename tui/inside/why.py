"""Why this character: select one, and the earlier ones are tinted by how much each mattered."""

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
from charrnn.tui.widgets.painted import TINTS
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.text_view import SOURCES, TextView
from charrnn.tui.widgets.view import SAVE, Inquiry
from charrnn.tui.widgets.why_panel import WhyPanel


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
