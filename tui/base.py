"""What the app's actions share: the line to the worker, the panes, and the user's settings."""

from textual.app import App

from charrnn.engine.commands import Command, Open
from charrnn.engine.events import Kept
from charrnn.engine.worker import Worker
from charrnn.tui.panes import Panes


class Base(App[None]):
    def __init__(self, worker: Worker, first: Open) -> None:
        super().__init__()
        self.engine, self.first, self.options = worker, first, first.options
        self.panes = Panes(self.send)
        self.kept = Kept("", (), ())

    def send(self, command: Command) -> None:
        self.engine.send(command)
