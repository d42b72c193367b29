"""The app: it lays out the panes and routes the worker's events to them."""

import gc
from collections.abc import Sequence
from pathlib import Path

from textual.app import ComposeResult
from textual.filter import ANSIToTruecolor, LineFilter

from charrnn.engine.common.display import visible
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import ColumnsFound, CorpusMissed, Kept, Noticed
from charrnn.tui.app import themes
from charrnn.tui.app.file_actions import FileActions
from charrnn.tui.app.text_actions import TextActions
from charrnn.tui.dialogs.prompts import Edit
from charrnn.tui.pages.help import HelpPage
from charrnn.tui.pages.history import HistoryPage
from charrnn.tui.pages.items import ItemsPage
from charrnn.tui.pages.lesson import LessonPage
from charrnn.tui.pages.page import Page
from charrnn.tui.pages.palette import CommandPalette
from charrnn.tui.pages.temperatures import ComparePage
from charrnn.tui.panes import keys
from charrnn.tui.widgets.painted import VisibleControls

FRAME = 1 / 15  # seconds. Each frame takes some milliseconds out of training; keys do not wait for one
_REPLY = 0.01  # seconds between looks for the answer to a command


class CharRNNApp(FileActions, TextActions):
    ENABLE_COMMAND_PALETTE = False  # palette.py has ours
    ALLOW_SELECT = False  # Textual's text selection crashes on a click on a notice that is just going
    TITLE = "charrnn"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    BINDINGS = [*keys.MAIN, *keys.PICKS, *keys.ALWAYS]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]

    def compose(self) -> ComposeResult:
        return self.panes.compose()

    def on_ready(self) -> None:
        self.set_interval(FRAME, self.route)
        gc.freeze()
        gc.set_threshold(2000)  # from here on, short pauses matter more than few
        self.send(self.first)
        self.engine.start()  # only now, because its imports would hold up the first frame

    def send(self, command: do.Command) -> None:
        """Looks for the answer without waiting for the next frame."""
        self.engine.send(command)
        for look in range(1, 6):
            self.set_timer(look * _REPLY, self.route)

    def route(self) -> None:
        if self.engine.ended:
            self.exit()
        if not self.is_running or not (events := self.engine.drain()):
            return
        self.panes.show(events)
        for screen in self.screen_stack:
            if isinstance(screen, Page) and screen.is_mounted:
                screen.show(events)
        for event in events:
            match event:
                case Noticed(text, severity):
                    seconds = 10 if severity == "error" else 5
                    self.notify(visible(text), severity=severity, markup=False, timeout=seconds)
                case ColumnsFound():
                    self.choose_column(event)
                case CorpusMissed(path):
                    self.find_corpus(path)
                case Kept():
                    self.kept = event

    def get_line_filters(self) -> Sequence[LineFilter]:
        """The panes make their own text safe. Dialogs hold library widgets that show file names and pasted text."""
        filters = super().get_line_filters()
        if len(self.screen_stack) > 1:
            return [*filters, VisibleControls()]
        # Nor do they use ANSI colours, and looking for some in every cell is a tenth of a frame's cost.
        return [each for each in filters if not isinstance(each, ANSIToTruecolor)]

    def keep_unfinished_text(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, Edit):
                self.engine.send(do.Keep(screen.area.text))

    async def action_quit(self) -> None:
        self.keep_unfinished_text()
        self.exit()

    def action_toggle_dark(self) -> None:
        themes.toggle(self)

    def action_maximise(self) -> None:
        if self.screen.maximized:
            self.screen.minimize()
        elif panes := self.screen.query("Pane:focus-within"):
            self.screen.maximize(panes.first(), container=False)

    def action_palette(self) -> None:
        async def chosen(action: str | None) -> None:
            if action:
                await self.run_action(action)

        self.push_screen(CommandPalette(), chosen)

    def action_help(self) -> None:
        self.push_screen(HelpPage())

    def action_lesson(self) -> None:
        self.push_screen(LessonPage(self.send, self.panes.generator.knob))

    def action_items(self) -> None:
        if self.is_list:
            self.push_screen(ItemsPage(self.send, self.kept))
        else:
            self.notify("This needs a list: open a file with one item a line, or symbol-names.")

    def action_compare(self) -> None:
        self.push_screen(ComparePage(self.send))

    def action_history(self, seconds: float = 0) -> None:
        if opened := self.panes.title.opened:
            others = (run for run in self.panes.corpus.listed.runs if run.name != opened.name)
            runs = [run.name for run in others if run.corpus == opened.corpus]
            self.push_screen(HistoryPage(self.send, self.panes.training.chart, runs, seconds))
