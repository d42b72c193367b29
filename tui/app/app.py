"""The app: it joins the tabs to the worker, and has the actions that work on all of them."""

import gc
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.filter import ANSIToTruecolor, LineFilter
from textual.notifications import SeverityLevel

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import ColumnsFound, ConfirmationNeeded, Noticed, RunsListed
from charrnn.engine.session.worker import Worker
from charrnn.engine.values.order import Switch
from charrnn.tui.app import themes
from charrnn.tui.app.key_queue import KeyQueue
from charrnn.tui.app.tab import Tab
from charrnn.tui.app.tabs import TABS, views_of
from charrnn.tui.dialogs.opening import Opener
from charrnn.tui.dialogs.prompts import ask
from charrnn.tui.dialogs.search import Search
from charrnn.tui.dialogs.settings import words_form
from charrnn.tui.state import HOTTEST, TEMPERATURE_STEP, AppState
from charrnn.tui.widgets.painted import VisibleControls

FRAME = 1 / 15  # seconds. Each frame takes some milliseconds out of training; keys do not wait for one
_REPLY = 0.01  # seconds between looks for the answer to a command


class CharRNNApp(App[None]):
    """Owns the state. Commands go out through `send`; events come in through `route`."""

    ENABLE_COMMAND_PALETTE = False  # palette.py has ours
    ALLOW_SELECT = False  # Textual's text selection crashes on a click on a widget that is just going
    TITLE = "charrnn"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    DEFAULT_MODE = "Watch"
    BINDINGS = [  # these work even while typing in a dialog
        Binding("ctrl+c", "quit", priority=True),
        Binding("shift+up", "turn(1)", priority=True),
        Binding("shift+down", "turn(-1)", priority=True),
    ]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]

    def __init__(self, worker: Worker, first: do.Open) -> None:
        super().__init__()
        themes.install(self)
        self._styled_for = self.theme
        self._worker, self._first = worker, first
        self.state = AppState(first.options)
        self.opener = Opener(self, self.state, self.send)
        self.tabs: dict[str, Tab] = {}  # each is made when it is first visited
        self._keys = KeyQueue(self, self.state)
        for name in TABS:
            self.add_mode(name, partial(self._make_tab, name))

    def _make_tab(self, name: str) -> Tab:
        self.tabs[name] = Tab(name, views_of(name), self.state, self.send)
        return self.tabs[name]

    @property
    def tab(self) -> Tab:
        return self.tabs[self.current_mode]

    async def on_event(self, event: events.Event) -> None:
        is_too_late = isinstance(event, events.Key) and not self.is_running
        if not (is_too_late or self._keys.hold(event)):
            await super().on_event(event)

    def on_ready(self) -> None:
        self.set_interval(FRAME, self.route)
        gc.freeze()
        gc.set_threshold(2000)  # from here on, short pauses matter more than few
        self.send(self._first)
        self.run_worker(self._keys.deliver())
        # Each tab is imported in the seconds after the first text, so that it opens at once.
        for wait, name in enumerate(TABS, 2):
            self.set_timer(wait, partial(views_of, name))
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
                self.notify(event.text, severity=event.severity)
            elif isinstance(event, ColumnsFound):
                self.opener.choose_columns(event.request, event.table)
            elif isinstance(event, ConfirmationNeeded):
                self.opener.confirm(event)
            elif isinstance(event, RunsListed) and isinstance(self.screen, Search):
                self.screen.list_again()
        for tab in self.tabs.values():
            tab.show(news)

    def notify(self, message: str, *, severity: SeverityLevel = "information", **_: Any) -> None:
        """On a strip above the key bar. Textual's own notices pile up until they cover the stream."""
        self.tab.notices.add(message, severity)

    def refresh_css(self, animate: bool = True) -> None:
        """Only for another theme. Textual also asks for it, twice, for each new tab, which doubles the wait."""
        if self.theme != self._styled_for:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """The tabs make their own text safe. Dialogs hold library widgets that show file names and pasted text."""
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

    async def action_go(self, name: str, view: int | None = None) -> None:
        """To a tab, and to one of its views. Without a `view`, the tab that is in sight moves on to its next."""
        if len(self.screen_stack) > 1:  # a dialog has opened since the click
            return
        is_here = name == self.current_mode
        if not is_here:
            self.tab.leave()
            self.send(self.state.adjust(held=name != "Watch"))
            await self.switch_mode(name)
        await self.tab.enter(self.tab.place + 1 if is_here and view is None else view)

    def action_turn(self, steps: float) -> None:
        notch = round(self.state.temperature / TEMPERATURE_STEP + steps)
        self.send(self.state.adjust(temperature=round(max(0, min(HOTTEST, notch * TEMPERATURE_STEP)), 2)))
        self.tab.temperature_changed()

    def action_switch(self, source: Switch) -> None:
        self.send(do.SwitchSource(source))

    def action_words(self) -> None:
        def limited(controls: do.Controls) -> None:
            self.send(self.state.adjust(own_words=controls.own_words, never=controls.never))
            self.tab.temperature_changed()  # whatever it wrote is out of date in the same way

        ask(self, words_form(self.state.controls), limited)

    def action_opener(self, method: str) -> None:
        getattr(self.opener, method)()

    def action_toggle_dark(self) -> None:
        themes.toggle(self)

    def action_palette(self) -> None:
        from charrnn.tui.app.palette import Action, CommandPalette

        async def chosen(action: Action | None) -> None:
            if action and action.tab:
                await self.action_go(action.tab, action.view)
            if action:
                await self.run_action(action.binding.action, self.tab.view if action.tab else self.tab)

        self.push_screen(CommandPalette(self.current_mode, self.tab.place), chosen)
