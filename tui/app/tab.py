"""One tab: the row of tabs, one of its views, and the keys that work on every tab."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Loading, ModelOpened, TrainingUpdated
from charrnn.tui.app.bars import KeyBar, Notices, TabBar, ViewBar
from charrnn.tui.app.tabs import TABS
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.view import View, unbound

HELP = Binding(
    "question_mark,ctrl+p", "app.palette", "help", tooltip="List every key, and find any action by name"
)
QUIT = Binding("q", "app.quit", "quit", tooltip="Save and quit")
EVERYWHERE = [
    *(
        Binding(
            str(number), f"app.go({name!r})", name, tooltip=f"Go to {name}; F{number} works even while typing"
        )
        for number, name in enumerate(TABS, 1)
    ),
    Binding("plus,equals_sign", "app.turn(1)", "hotter", tooltip="Raise the temperature: wilder text"),
    Binding("minus", "app.turn(-1)", "cooler", tooltip="Lower the temperature: safer text"),
    Binding(
        "o", "app.opener('choose')", "open", tooltip="Open your own file, a built-in corpus or a saved run"
    ),
    Binding("s", "save", "save", tooltip="Save what is on show, or the model to share"),
    Binding("escape", "back", "back", tooltip="Cancel, or go back to Watch"),
    HELP,
    QUIT,
]
PALETTE = [
    unbound("app.words", "words", "Keep to the corpus's own words, or never write some"),
    unbound("app.opener('settings')", "settings", "Start a new run with another time or network"),
    unbound("app.opener('fine_tune')", "fine-tune", "Train the open model on another text"),
    unbound("app.opener('switch_mode')", "list or text", "Learn this corpus again, as a list or as text"),
    unbound("app.toggle_dark", "light or dark", "Switch between the light and dark themes"),
]
_F_KEYS = [Binding(f"f{number}", f"app.go({name!r})", priority=True) for number, name in enumerate(TABS, 1)]


class Tab(Screen[None]):
    """Owns its views. A screen keeps its own focus and is not drawn while another is in front."""

    AUTO_FOCUS = ""
    BINDINGS = [*EVERYWHERE, *_F_KEYS, Binding("tab", "next(1)"), Binding("shift+tab", "next(-1)")]

    def __init__(self, title: str, kinds: Sequence[type[View]], state: AppState, send: Send) -> None:
        super().__init__()
        self._kinds, self._state, self._send = kinds, state, send
        self._views: dict[int, View] = {}  # by place, once shown
        self._placed_for = ""  # the id of the model for which `place` was chosen
        self.place = self._suitable_place() or 0
        self._tab_bar = TabBar(state, title)
        self._view_bar = ViewBar(title, kinds)
        self._key_bar = KeyBar()
        self.notices = Notices()
        self._title = title

    @property
    def view(self) -> View:
        return self._views[self.place]

    def compose(self) -> ComposeResult:
        self._views[self.place] = self._kinds[self.place](self._state, self._send)
        self._view_bar.display = len(self._kinds) > 1
        yield from (self._tab_bar, self._view_bar, self.view, self.notices, self._key_bar)

    async def on_mount(self) -> None:
        await self.enter(self.place)

    async def enter(self, place: int | None) -> None:
        """Show the view at `place`. With None, the one last shown, or the first that suits another model."""
        suitable = self._suitable_place()
        place = next(each for each in (place, suitable, self.place) if each is not None) % len(self._kinds)
        if place != self.place:
            self.leave()
            self.view.display = False
            self.place = place
            if place not in self._views:
                self._views[place] = self._kinds[place](self._state, self._send)
                await self.mount(self.view, before=self.notices)
            self.view.display = True
        if not self.view.in_sight:
            self.view.in_sight = True
            self.set_focus(self.view.focus_target, scroll_visible=False)
            self.view.enter()
            self._tab_bar.typing = self.view.TAKES_TYPING
            self._tab_bar.repaint()
            self._view_bar.show(place)
            self._key_bar.show(self.view, () if self.view.TAKES_TYPING else (HELP, QUIT))

    def leave(self) -> None:
        self.notices.clear()
        self.view.in_sight = False
        self.view.leave()

    def show(self, news: list[Event]) -> None:
        if any_of(news, Loading, ModelOpened, TrainingUpdated):
            self._tab_bar.repaint()
        for view in self._views.values():
            if view.is_mounted:
                view.show(news)

    def temperature_changed(self) -> None:
        self._tab_bar.repaint()
        self.view.temperature_changed()

    async def action_next(self, by: int) -> None:
        await self.enter(self.place + by)

    async def action_back(self) -> None:
        if self.view.go_back():
            return
        if self._title != "Watch":
            await self.app.run_action("go('Watch')")
        else:
            self.notices.clear()
            self._send(do.CancelLoading())

    def action_save(self) -> None:
        from charrnn.tui.dialogs.save import ask_and_save

        self.notices.clear()  # or a picture would show them
        ask_and_save(self.view)

    def _suitable_place(self) -> int | None:
        """None unless the model is new to this tab."""
        if self._state.model_id == self._placed_for:
            return None
        self._placed_for = self._state.model_id
        return next((place for place, kind in enumerate(self._kinds) if kind.comes_first(self._state)), None)
