"""What the app's actions share: the line to the worker, the panes, and the user's settings."""

from textual.app import App

from charrnn.engine.protocol.commands import Command, Open
from charrnn.engine.protocol.events import Kept
from charrnn.engine.session.worker import Worker
from charrnn.tui.app import themes
from charrnn.tui.pages.items import ItemsPage
from charrnn.tui.panes.main_screen import Panes


class Base(App[None]):
    def __init__(self, worker: Worker, first: Open) -> None:
        super().__init__()
        themes.install(self)
        self.engine, self.first, self.options = worker, first, first.options
        self.panes = Panes(self.send)
        self.kept = Kept("", (), ())

    @property
    def is_list(self) -> bool:
        return self.panes.title.opened is not None and self.panes.title.opened.mode == "list"

    def chosen_items(self) -> tuple[str, ...]:
        """What copying or saving takes from a list model: the starred items, or else a page of new ones."""
        on_page = self.screen.items.found if isinstance(self.screen, ItemsPage) else ()
        return (self.kept.starred or on_page) if self.is_list else ()

    def send(self, command: Command) -> None:
        self.engine.send(command)
