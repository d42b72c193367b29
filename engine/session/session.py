"""The app's logic, with no thread and no screen: `handle` a command, `tick`, and events come out."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from charrnn.engine.common.errors import CharRNNError, quiet, reason
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Emit, Loading, Noticed, OpenFailed, RunsListed
from charrnn.engine.protocol.lesson import LessonCommand
from charrnn.engine.session.generator import Generator
from charrnn.engine.session.opening import import_pytorch, notifier, open_workspace
from charrnn.engine.session.overlay import Overlay
from charrnn.engine.session.pieces import Pieces
from charrnn.engine.session.questions import Questions
from charrnn.engine.session.saver import save
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.storage import paths, saved_runs

if TYPE_CHECKING:
    from charrnn.engine.session.teacher import Teacher

LOOK_AROUND_EVERY = 2.0  # seconds


class CancelledError(BaseException):
    """The user has moved on from what was loading. Like asyncio's, it passes through handlers of failures."""


class Session:
    """Owns the open workspace and all that works with it, and hands each command to one of them."""

    def __init__(self, emit: Emit, poll: Callable[[], do.Command | None] = lambda: None) -> None:
        """`poll` gives the next waiting command, so that they are heard in the middle of a long load."""
        self._emit, self._poll = emit, poll
        self._deferred: deque[do.Command] = deque()
        self._controls = do.Controls()
        self.workspace: Workspace | None = None
        self.generator: Generator | None = None
        self._questions = Questions(emit)
        self._pieces = Pieces(emit)
        self._overlay = Overlay(emit)
        self._teacher: Teacher | None = None
        self._progress_due = self._look_around_due = 0.0

    def next_deferred(self) -> do.Command | None:
        """A command that was heard during a load and had to wait for its end."""
        return self._deferred.popleft() if self._deferred else None

    def wait(self) -> float | None:
        """Seconds until `tick` has work; None for not before a command."""
        if self.workspace is None or self.generator is None:
            return None
        if self.workspace.running or self.workspace.studying or self._overlay.training or self._questions:
            return 0
        return min(
            (wait for wait in (self.generator.wait(), self._pieces.wait()) if wait is not None), default=None
        )

    def tick(self) -> None:
        """At most one training step or slice of a check, a slice of each long job, and the characters now due."""
        self._pieces.store_if_due()
        workspace, generator = self.workspace, self.generator
        if workspace is None or generator is None:
            return
        with self._reporting():
            self._train(workspace)
        with self._reporting():
            self._questions.work()
            workspace.study()
            generator.work()
            if time.monotonic() > self._look_around_due:
                self._look_around_due = time.monotonic() + LOOK_AROUND_EVERY
                workspace.follow()
        generator.publish(sparingly=workspace.running)

    def handle(self, command: do.Command) -> None:
        workspace, generator = self.workspace, self.generator
        if isinstance(command, do.Controls):
            self._controls = command
        with self._reporting():
            match command:
                case do.Open():
                    self._open(command)
                case do.ListRuns():
                    self._emit(RunsListed(saved_runs.summaries(), paths.downloaded()))
                case do.Compare():
                    self._compare(command)
                case do.Export() if workspace and generator:
                    save(command, workspace, generator, self._overlay.runs, self._emit)
                case do.Question() if workspace and generator:
                    self._questions.ask(command, workspace, generator)
                case do.KeepPiece(piece):
                    self._pieces.keep(piece)
                case LessonCommand():
                    self._teach(command)
                case do.ToggleTraining() if workspace:
                    self._toggle_training(workspace, command)
                case _ if generator:
                    generator.handle(command)
        if self.generator:
            self.generator.publish()

    def close(self) -> None:
        """Save everything. Raises if something could not be saved in its place."""
        with ExitStack() as closing:
            if self.workspace:
                closing.callback(self.workspace.close)
            closing.callback(self._overlay.close)
            closing.callback(self._pieces.close)

    def _train(self, workspace: Workspace) -> None:
        """The open run comes before a comparison's, and an answer that the user is waiting for before both."""
        if self._questions or workspace.running:
            self._overlay.stop_clock()
        if self._questions:
            workspace.stop_clock()
        elif workspace.running:
            workspace.train()
        elif self._overlay.training:
            self._overlay.train()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (CharRNNError, OSError, MemoryError) as error:
            self._emit(Noticed(reason(error), "error"))

    @contextmanager
    def _loading(self, source: str) -> Iterator[None]:
        """The present run stands still meanwhile, and is not charged for the time."""
        try:
            yield
        except CancelledError:
            pass
        except (CharRNNError, OSError, MemoryError):
            raise
        except Exception as error:  # files are read by many libraries, and no file may end the app
            raise CharRNNError(f"Could not read {Path(source).name}: {reason(error)}") from error
        finally:
            if self.workspace:
                self.workspace.stop_clock()
            self._overlay.stop_clock()
            self._emit(Loading(""))

    def _meanwhile(self, doing: str, fraction: float) -> None:
        """A load's `Report`. It keeps the stream going and the keys working."""
        if not fraction or time.monotonic() > self._progress_due:
            self._progress_due = time.monotonic() + 0.1
            self._emit(Loading(doing, fraction))
        while command := self._poll():
            if isinstance(command, do.Open | do.Compare | do.CancelLoading | do.Quit):
                self._deferred.append(command)
                raise CancelledError
            is_early = not (self.workspace or isinstance(command, do.KeepPiece | do.ListRuns))
            if is_early or isinstance(command, do.ToggleTraining):
                self._deferred.append(command)
            else:
                self.handle(command)
        self._pieces.store_if_due()
        self._questions.work()
        if self.generator:
            self.generator.publish()

    def _open(self, command: do.Open) -> None:
        with self._loading(command.source or "the last run"):
            if self.workspace:
                self.workspace.save()  # before anything can replace it, and since it may be the parent
            try:
                workspace = open_workspace(command, self.workspace, self._emit, self._meanwhile)
            except CharRNNError:
                self._emit(OpenFailed(command))
                raise
            if workspace is None:
                return
            self._switch_to(workspace)
            try:
                workspace.find_corpus(self._meanwhile)
            except CharRNNError as error:
                self._emit(Noticed(f"{error}. The model itself is whole.", "warning"))
            workspace.announce()

    def _switch_to(self, workspace: Workspace) -> None:
        for each in (self._overlay, self.workspace):
            with self._reporting():
                if each:
                    each.close()
        self.workspace = workspace
        self._questions = Questions(self._emit)
        workspace.follow()
        workspace.announce()
        workspace.notebook.read()
        self._pieces.keep_with(workspace.notebook)
        self.generator = Generator(workspace, self._controls, self._emit)

    def _compare(self, command: do.Compare) -> None:
        request, variation = command.request, command.variation
        sources = [request.source or "", *request.more_sources]
        with self._loading(sources[0]):
            import_pytorch(self._meanwhile)
            from charrnn.engine.training.variants import design_comparison

            if paths.needs_download(sources[0]):
                raise CharRNNError(f"This needs {sources[0]}. To download it, first open it with o")
            designs = design_comparison(
                sources, request.options, variation, notifier(self._emit), None, self._meanwhile
            )
            if self.workspace and self.workspace.running:
                self.workspace.pause()
            self._overlay.begin(designs, variation)

    def _toggle_training(self, workspace: Workspace, command: do.ToggleTraining) -> None:
        if workspace.running:
            return workspace.pause()
        with self._loading(workspace.record.source.path):
            import_pytorch(self._meanwhile)
            alphabet = workspace.alphabet
            workspace.resume(command.options, self._meanwhile)
            if workspace.alphabet is not alphabet:
                self.generator = Generator(workspace, self._controls, self._emit)
        workspace.announce()

    def _teach(self, command: LessonCommand) -> None:
        import_pytorch(quiet)
        from charrnn.engine.session.teacher import Teacher

        self._teacher = self._teacher or Teacher(self._emit)
        self._teacher.handle(command)
