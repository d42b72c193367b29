"""The questions on the way to a run: what to open, how to read it, and with which settings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from textual.app import App

from charrnn.engine.common.modes import Mode
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import ConfirmationNeeded
from charrnn.engine.values.options import Options
from charrnn.engine.values.tables import TableChoices
from charrnn.tui.dialogs.library import Library
from charrnn.tui.dialogs.prompts import Confirm, ask
from charrnn.tui.dialogs.settings import SettingsDialog
from charrnn.tui.state import AppState, Send


class Opener:
    def __init__(self, app: App[Any], state: AppState, send: Send) -> None:
        self._app, self._state, self._send = app, state, send

    def confirm(self, needed: ConfirmationNeeded) -> None:
        ask(self._app, Confirm(needed.question, needed.detail), lambda _: self._send(needed.command))

    def choose(self, parent: str | None = None) -> None:
        def chosen(request: do.Open) -> None:
            # What was set for reading the last corpus does not carry over to another.
            self._state.options = replace(self._state.options.reading_like(Options()), scratch=False)
            self._open(replace(request, options=self._state.options, parent=parent))

        self._send(do.ListRuns())
        heading = f"Fine-tune {Path(parent).stem} on" if parent else "Open"
        ask(self._app, Library(heading, self._state, with_models=not parent), chosen)

    def fine_tune(self) -> None:
        if self._state.model:
            self.choose(str(self._state.model.path))

    def switch_mode(self) -> None:
        if request := self._retraining():
            other: Mode = "text" if self._state.is_list else "list"
            self._open(replace(request, options=replace(request.options, mode=other)))

    def columns(self) -> None:
        corpus = self._state.model and self._state.model.corpus
        if not (corpus and corpus.table):
            self._app.notify("The open corpus is not a table.")
        elif request := self._retraining():
            self.choose_columns(request, corpus.table, corpus.steps)

    def settings(self) -> None:
        state, request = self._state, self._state.retraining()

        def retrain(options: Options) -> None:
            state.options = options
            if again := self._retraining():
                self._open(replace(again, options=options))

        ask(self._app, SettingsDialog(request.options if request else state.options, state.model), retrain)

    def _open(self, request: do.Open) -> None:
        self._send(request)
        self._app.call_next(self._app.run_action, "go('Watch')")

    def _retraining(self) -> do.Open | None:
        request = self._state.retraining()
        if request is None:
            self._app.notify("This model does not say where its corpus is. Press o to open one.")
        return request

    def choose_columns(self, request: do.Open, table: TableChoices, steps: tuple[str, ...] = ()) -> None:
        from charrnn.tui.dialogs.columns import ColumnPicker  # the first frame does not wait for it

        picker = ColumnPicker(table, request.options, steps)
        ask(self._app, picker, lambda options: self._open(replace(request, options=options)))
