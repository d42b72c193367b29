"""The app: it joins the screens to the worker, and opens the pages.

Each page is imported when it is first opened, so that the first frame does not wait for them all.
"""

import gc
from collections.abc import Sequence
from pathlib import Path

from textual import events
from textual.app import App
from textual.filter import ANSIToTruecolor, LineFilter

from charrnn.engine.common.display import visible
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Noticed
from charrnn.engine.session.worker import Worker
from charrnn.tui.app import themes
from charrnn.tui.app.key_queue import KeyQueue
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.panes.main_screen import MainScreen
from charrnn.tui.state import AppState
from charrnn.tui.widgets.painted import VisibleControls

FRAME = 1 / 15  # seconds. Each frame takes some milliseconds out of training; keys do not wait for one
_REPLY = 0.01  # seconds between looks for the answer to a command


class CharRNNApp(App[None]):
    """Owns the state. Commands go out through `send`; events come in through `route`."""

    ENABLE_COMMAND_PALETTE = False  # palette.py has ours
    ALLOW_SELECT = False  # Textual's text selection crashes on a click on a notice that is just going
    TITLE = "charrnn"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    BINDINGS = [*keys.ALWAYS]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]

    def __init__(self, worker: Worker, first: do.Open) -> None:
        super().__init__()
        themes.install(self)
        self._worker, self._first = worker, first
        self.state = AppState(first.options)
        self._keys = KeyQueue(self)

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self.state, self.send)
        return self.main

    async def on_event(self, event: events.Event) -> None:
        if not self._keys.hold(event):
            await super().on_event(event)

    def on_ready(self) -> None:
        self.set_interval(FRAME, self.route)
        gc.freeze()
        gc.set_threshold(2000)  # from here on, short pauses matter more than few
        self.send(self._first)
        self.run_worker(self._keys.deliver())
        self._worker.start()  # only now, because its imports would hold up the first frame

    def send(self, command: do.Command) -> None:
        """Looks for the answer without waiting for the next frame."""
        self._worker.send(command)
        for look in range(1, 6):
            self.set_timer(look * _REPLY, self.route)

    def route(self) -> None:
        if self._worker.ended:
            self.exit()
        if not self.is_running or not (news := self._worker.drain()):
            return
        for event in news:
            self.state.apply(event)
            if isinstance(event, Noticed):
                seconds = 10 if event.severity == "error" else 5
                self.notify(visible(event.text), severity=event.severity, markup=False, timeout=seconds)
        for screen in self.screen_stack:
            if isinstance(screen, MainScreen | Page) and screen.is_mounted:
                screen.show(news)

    def on_knob_turned(self) -> None:
        self.send(do.SetTemperature(self.state.temperature))
        if isinstance(self.screen, Page):
            self.screen.temperature_changed()

    def get_line_filters(self) -> Sequence[LineFilter]:
        """The panes make their own text safe. Dialogs hold library widgets that show file names and pasted text."""
        filters = super().get_line_filters()
        if len(self.screen_stack) > 1:
            return [*filters, VisibleControls()]
        # Nor do they use ANSI colours, and looking for some in every cell is a tenth of a frame's cost.
        return [each for each in filters if not isinstance(each, ANSIToTruecolor)]

    def finish(self) -> None:
        """Have the worker save and end. It touches no widget, so it is safe in a signal handler."""
        if self.state.being_typed:
            self._worker.send(do.Keep(self.state.being_typed))
        self._worker.send(do.Quit())

    async def action_quit(self) -> None:
        self.finish()
        self.exit()

    async def action_pane(self, name: str, action: str) -> None:
        await self.run_action(action, self.main.panes[name])

    def action_toggle_dark(self) -> None:
        themes.toggle(self)

    def action_palette(self) -> None:
        from charrnn.tui.pages.palette import CommandPalette

        async def chosen(action: str | None) -> None:
            if action:
                await self.run_action(action, self.main)

        self.push_screen(CommandPalette(), chosen)

    def action_help(self) -> None:
        from charrnn.tui.pages.help import HelpPage

        self.push_screen(HelpPage(self.state, self.send))

    def action_lesson(self) -> None:
        from charrnn.tui.pages.lesson import LessonPage

        self.push_screen(LessonPage(self.state, self.send))

    def action_items(self) -> None:
        from charrnn.tui.pages.items import ItemsPage

        if self.state.rules.item_end:
            self.push_screen(ItemsPage(self.state, self.send))
        else:
            self.notify("This needs a list: open a file with one item a line, or symbol-names.")

    def action_write(self) -> None:
        from charrnn.tui.pages.write import WritePage

        if self.state.model:
            self.push_screen(WritePage(self.state, self.send))

    def action_together(self) -> None:
        from charrnn.tui.pages.inside import TogetherPage

        if self.state.pinned_units or self.state.ranking:
            self.push_screen(TogetherPage(self.state, self.send))
        else:
            self.notify("First search for units, with one of the choices above.")

    def action_gates(self) -> None:
        from charrnn.tui.pages.inside import GatesPage

        self.push_screen(GatesPage(self.state, self.send))

    def action_compare(self) -> None:
        from charrnn.tui.pages.temperatures import TemperaturesPage

        self.push_screen(TemperaturesPage(self.state, self.send))

    def action_history(self, seconds: float = 0) -> None:
        from charrnn.tui.pages.history import HistoryPage

        if self.state.model:
            self.push_screen(HistoryPage(self.state, self.send, seconds))
