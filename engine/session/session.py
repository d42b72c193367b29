"""The app's logic, with no thread and no screen: `handle` a command, `tick`, and events come out."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from charrnn.engine.analysis import export
from charrnn.engine.common.errors import CharRNNError, reason
from charrnn.engine.common.settings import Sampling
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import CorpusMissed, Emit, Loading, Noticed, Overlaid
from charrnn.engine.session.generator import Writing
from charrnn.engine.session.opening import continue_training, open_workspace
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.storage import model_file
from charrnn.engine.storage import paths as store
from charrnn.engine.storage.saved_runs import listing
from charrnn.engine.text.corpus import CorpusGoneError

if TYPE_CHECKING:
    from charrnn.engine.network.lesson import Lesson

_STATUS_EVERY = 0.5  # seconds
_CHORE_TIME = 0.005  # seconds in each tick


class CancelledError(Exception):
    """The user has moved on from what was loading."""


class Session:
    def __init__(self, emit: Emit, poll: Callable[[], do.Command | None] = lambda: None) -> None:
        """`poll` gives the next waiting command, so that they are heard in the middle of a long load."""
        self._emit, self._poll = emit, poll
        self.deferred: deque[do.Command] = deque()  # heard during a load, for the caller to hand in after it
        self.workspace: Workspace | None = None
        self.writing = Writing(emit)
        self._lesson: Lesson | None = None
        self._status_at = self._weights_at = self._loading_at = 0.0

    def wait(self) -> float | None:
        """Seconds until `tick` has work; None for not before a command."""
        if self.workspace is None:
            return None
        return 0 if self.workspace.running or self.workspace.chores else self.writing.wait()

    def tick(self) -> None:
        """At most one training step or slice of a check, a slice of one chore, and the characters now due."""
        if (workspace := self.workspace) is None:
            return
        if workspace.running:
            with self._reporting():
                self._train(workspace)
        if workspace.chores:
            with self._reporting():
                self._do_chore(workspace)
        self.writing.tick(sparingly=workspace.running)

    def handle(self, command: do.Command) -> None:
        with self._reporting():
            match command:
                case do.Open():
                    self._open(command)
                case do.Rename() | do.Delete():
                    self._manage(command)
                case do.Overlay(name):
                    curve = model_file.read_record(store.find_model(name)).heldout_curve if name else []
                    self._emit(Overlaid(name or "", tuple(curve)))
                case do.StartLesson() | do.UpdateLesson() | do.DrawLesson():
                    self._teach(command)
                case do.SetTemperature(temperature):
                    self.writing.sampling = Sampling(temperature)
                case do.SetSpeed(speed):
                    self.writing.speed = speed
                case do.Resize(columns, rows):
                    self.writing.view.columns, self.writing.view.rows = max(1, columns), rows
                case do.ToggleTraining() if self.workspace:
                    self._toggle_training(self.workspace, command)
                case do.Export() if self.workspace:
                    self._export(self.workspace, command)
                case _ if self.workspace:
                    self.writing.handle(command)
        if self.workspace:
            self.writing.tick()

    def close(self) -> None:
        """Save everything. Raises if the run could not be saved in its place."""
        if self.workspace:
            try:
                self.writing.stream.keep_steered()
            finally:
                if self.workspace.training:
                    self.workspace.training.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (CharRNNError, OSError, MemoryError) as error:
            self._emit(Noticed(reason(error), "error"))

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """The present run stands still meanwhile, and is not charged for the time."""
        try:
            yield
        except CancelledError:
            pass
        finally:
            if self.workspace and self.workspace.training:
                self.workspace.training.pause()
            self._emit(Loading(""))
            self._emit(listing())

    def _meanwhile(self, doing: str, fraction: float) -> None:
        """A load's `Report`. It keeps the stream going and the keys working."""
        if not fraction or time.monotonic() > self._loading_at:
            self._loading_at = time.monotonic() + 0.1
            self._emit(Loading(doing, fraction))
        while command := self._poll():
            if isinstance(command, do.Open | do.CancelLoading | do.Quit):
                self.deferred.append(command)
                raise CancelledError
            if self.workspace is None or isinstance(command, do.ToggleTraining | do.Rename | do.Delete):
                self.deferred.append(command)
            else:
                self.handle(command)
        if self.workspace:
            self.writing.tick()

    def _open(self, command: do.Open) -> None:
        old = self.workspace
        with self._loading():
            if old and old.training:
                old.training.flush()  # before anything can replace it, and since it may be the parent
            if (new := open_workspace(command, old, self._emit, self._meanwhile)) is None:
                return
            with self._reporting():
                self.close()
            self.workspace = new
            new.change_notes(None)
            self.writing.attach(new)
            self._announce(new)
            if new.split is None:
                try:
                    new.find_corpus(self._meanwhile)
                except CorpusGoneError as gone:
                    self._emit(Noticed(f"The corpus {gone.path} is gone. Press t to find it.", "warning"))
                except CharRNNError as error:
                    self._emit(Noticed(f"{error}. The model itself is whole.", "warning"))
                self._announce(new)

    def _announce(self, workspace: Workspace) -> None:
        self._emit(workspace.card())
        self._emit(workspace.status())

    def _toggle_training(self, workspace: Workspace, command: do.ToggleTraining) -> None:
        if workspace.running and workspace.training:
            workspace.running = False
            workspace.training.pause()
            self._take_weights(workspace)
            workspace.training.flush()
            self._emit(listing())
            return
        with self._loading():
            try:
                continue_training(workspace, command, self._meanwhile)
            except CorpusGoneError as gone:
                self._emit(CorpusMissed(gone.path))
        self._announce(workspace)

    def _train(self, workspace: Workspace) -> None:
        if (training := workspace.training) is None:
            return
        workspace.running = False  # and so it stays, if the step fails
        try:
            training.tick()
            workspace.running = not training.record.progress.finished
        finally:
            for notice in training.take_notices():
                self._emit(Noticed(notice))
            if not workspace.running:
                training.pause()
                self._take_weights(workspace)
        now = time.monotonic()
        if not workspace.running:
            workspace.release()
            self._emit(listing())
        elif now > self._weights_at:  # often at first, when every step shows
            self._weights_at = now + min(3.0, max(0.2, training.record.progress.seconds / 2))
            self._take_weights(workspace)
        elif now > self._status_at:
            self._status_at = now + _STATUS_EVERY
            self._emit(workspace.status())

    def _take_weights(self, workspace: Workspace) -> None:
        workspace.refresh_weights()
        self.writing.take_weights(settled=not workspace.running)
        self._status_at = time.monotonic() + _STATUS_EVERY
        self._emit(workspace.status())

    def _do_chore(self, workspace: Workspace) -> None:
        name, chore = workspace.chores.popitem()  # the newest, which is what the user is waiting for
        until = time.monotonic() + _CHORE_TIME
        for _ in chore:
            if time.monotonic() > until:
                workspace.chores[name] = chore
                return
        if name == "corpus":
            self.writing.mark_again()
            self._emit(workspace.status())

    def _manage(self, command: do.Rename | do.Delete) -> None:
        is_open = self.workspace and self.workspace.path == store.run_path(command.name)
        workspace = self.workspace if is_open else None
        was_running = bool(workspace and workspace.running)
        if workspace:
            workspace.release()
        try:
            if isinstance(command, do.Delete):
                store.delete_run(command.name)
                was_running = False
            else:
                path = store.rename_run(command.name, command.new_name)
                if workspace:
                    workspace.path = path
        finally:
            self._emit(listing())
            if workspace and was_running:
                self._toggle_training(workspace, do.ToggleTraining())
            elif workspace:
                self._take_weights(workspace)
                self._announce(workspace)

    def _export(self, workspace: Workspace, command: do.Export) -> None:
        path, writing = store.user_path(command.path), self.writing
        best = workspace.training.run.best if workspace.training else workspace.weights

        def text() -> str:
            if path.suffix.lower() == ".html":
                return export.page(writing.shown, writing.sampling, writing.view.unit)
            return command.text or writing.shown.text

        export.write(path, command.force, workspace.path, workspace.record, best, text)
        self._emit(Noticed(f"Saved {path}"))

    def _teach(self, command: do.StartLesson | do.UpdateLesson | do.DrawLesson) -> None:
        from charrnn.engine.network.lesson import Lesson  # imports PyTorch

        if isinstance(command, do.StartLesson):
            self._lesson = Lesson(command.word, command.memory)
        self._lesson = self._lesson or Lesson()
        if isinstance(command, do.UpdateLesson):
            self._lesson.update(command.times)
        elif isinstance(command, do.DrawLesson):
            self._lesson.draw(command.temperature)
        self._emit(self._lesson.snapshot())
