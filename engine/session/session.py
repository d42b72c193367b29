"""The app's logic, with no thread and no screen: `handle` a command, `tick`, and events come out."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from charrnn.engine.common.errors import CharRNNError, reason
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import (
    CorpusMissing,
    Emit,
    LessonUpdated,
    Loading,
    Noticed,
    OpenFailed,
    Overlaid,
    RunsListed,
)
from charrnn.engine.session.controls import Controls
from charrnn.engine.session.generator import Generator
from charrnn.engine.session.opening import import_pytorch, open_workspace
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.storage import model_file, paths, saved_runs
from charrnn.engine.text.corpus import CorpusGoneError

if TYPE_CHECKING:
    from charrnn.engine.network.lesson import Lesson


class CancelledError(Exception):
    """The user has moved on from what was loading."""


class Session:
    """Owns the open workspace, the generator that writes with it, and the lesson. It hands each command to one."""

    def __init__(self, emit: Emit, poll: Callable[[], do.Command | None] = lambda: None) -> None:
        """`poll` gives the next waiting command, so that they are heard in the middle of a long load."""
        self._emit, self._poll = emit, poll
        self._deferred: deque[do.Command] = deque()
        self._controls = Controls()
        self.workspace: Workspace | None = None
        self.generator: Generator | None = None
        self._lesson: Lesson | None = None
        self._progress_due = 0.0

    def next_deferred(self) -> do.Command | None:
        """A command that was heard during a load and had to wait for its end."""
        return self._deferred.popleft() if self._deferred else None

    def wait(self) -> float | None:
        """Seconds until `tick` has work; None for not before a command."""
        if self.workspace is None or self.generator is None:
            return None
        return 0 if self.workspace.running or self.workspace.studying else self.generator.wait()

    def tick(self) -> None:
        """At most one training step or slice of a check, a slice of each long job, and the characters now due."""
        workspace, generator = self.workspace, self.generator
        if workspace is None or generator is None:
            return
        if generator.is_awaited:
            workspace.stop_clock()
        elif workspace.running:
            with self._reporting():
                workspace.train()
            if not workspace.running:
                self._list_runs()
        with self._reporting():
            workspace.study()
            generator.work()
        generator.publish(sparingly=workspace.running)

    def handle(self, command: do.Command) -> None:
        with self._reporting():
            match command:
                case do.Open():
                    self._open(command)
                case do.Rename() | do.Delete():
                    self._manage(command)
                case do.Overlay(name):
                    curve = model_file.read_record(paths.find_model(name)).heldout_curve if name else []
                    self._emit(Overlaid(name or "", tuple(curve)))
                case do.StartLesson() | do.UpdateLesson() | do.DrawLesson():
                    self._teach(command)
                case do.SetTemperature() | do.ChangeSpeed() | do.Resize():
                    self._controls.handle(command)
                case do.ToggleTraining() if self.workspace:
                    self._toggle_training(self.workspace, command)
                case _ if self.generator:
                    self.generator.handle(command)
        if self.generator:
            self.generator.publish()

    def close(self) -> None:
        """Save everything. Raises if the run could not be saved in its place."""
        with ExitStack() as closing:
            for each in (self.workspace, self.generator):
                if each:
                    closing.callback(each.close)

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
            if self.workspace:
                self.workspace.stop_clock()
            self._emit(Loading(""))
            self._list_runs()

    def _meanwhile(self, doing: str, fraction: float) -> None:
        """A load's `Report`. It keeps the stream going and the keys working."""
        if not fraction or time.monotonic() > self._progress_due:
            self._progress_due = time.monotonic() + 0.1
            self._emit(Loading(doing, fraction))
        while command := self._poll():
            if isinstance(command, do.Open | do.CancelLoading | do.Quit):
                self._deferred.append(command)
                raise CancelledError
            if self.workspace is None or isinstance(command, do.ToggleTraining | do.Rename | do.Delete):
                self._deferred.append(command)
            else:
                self.handle(command)
        if self.generator:
            self.generator.publish()

    def _list_runs(self) -> None:
        self._emit(RunsListed(saved_runs.summaries(), paths.downloaded()))

    def _open(self, command: do.Open) -> None:
        with self._loading():
            if self.workspace:
                self.workspace.save()  # before anything can replace it, and since it may be the parent
            try:
                workspace = open_workspace(command, self.workspace, self._emit, self._meanwhile)
            except CharRNNError:
                self._emit(OpenFailed(command))
                raise
            if workspace is None:
                return
            with self._reporting():
                self.close()
            self.workspace = workspace
            workspace.announce()
            workspace.notebook.read()
            self.generator = Generator(workspace, self._controls, self._emit)
            try:
                workspace.find_corpus(self._meanwhile)
            except CorpusGoneError as gone:
                self._emit(
                    Noticed(
                        f"The corpus {gone.path} is gone, or is now another text. Press t to find it.",
                        "warning",
                    )
                )
            except CharRNNError as error:
                self._emit(Noticed(f"{error}. The model itself is whole.", "warning"))
            workspace.announce()

    def _toggle_training(self, workspace: Workspace, command: do.ToggleTraining) -> None:
        if workspace.running:
            workspace.pause()
            self._list_runs()
            return
        with self._loading():
            import_pytorch(self._meanwhile)
            alphabet = workspace.alphabet
            try:
                workspace.resume(command.options, command.corpus, self._meanwhile)
                if self.generator and workspace.alphabet is not alphabet:
                    self.generator.close()
                    self.generator = Generator(workspace, self._controls, self._emit)
            except CorpusGoneError as gone:
                self._emit(CorpusMissing(gone.path))
        workspace.announce()

    def _manage(self, command: do.Rename | do.Delete) -> None:
        is_open = self.workspace and self.workspace.is_stored_at(paths.run_path(command.name))
        workspace = self.workspace if is_open else None
        goes_on = workspace and workspace.running and isinstance(command, do.Rename)
        if workspace:
            workspace.release()
        try:
            if isinstance(command, do.Delete):
                saved_runs.delete_run(command.name)
            else:
                path = saved_runs.rename_run(command.name, command.new_name)
                if workspace:
                    workspace.moved_to(path)
        finally:
            self._list_runs()
            if workspace and goes_on:
                self._toggle_training(workspace, do.ToggleTraining())

    def _teach(self, command: do.StartLesson | do.UpdateLesson | do.DrawLesson) -> None:
        from charrnn.engine.network.lesson import Lesson  # imports PyTorch

        if isinstance(command, do.StartLesson):
            self._lesson = Lesson(command.word, command.memory)
        self._lesson = self._lesson or Lesson()
        if isinstance(command, do.UpdateLesson):
            self._lesson.update(command.times)
        elif isinstance(command, do.DrawLesson):
            self._lesson.draw(command.temperature)
        self._emit(LessonUpdated(self._lesson.snapshot()))
