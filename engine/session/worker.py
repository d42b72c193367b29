"""The one thread that runs the session, and so owns every tensor."""

from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from types import TracebackType
from typing import Self

from charrnn.engine.protocol.commands import Command, Quit
from charrnn.engine.protocol.events import Event


class Worker:
    """Owns the thread and its two queues.

    It is not a daemon: leaving while a thread is inside PyTorch aborts the process, and would lose the last save.
    """

    def __init__(self) -> None:
        self._commands: SimpleQueue[Command] = SimpleQueue()
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._thread = Thread(target=self._serve, name="engine")
        self._failure: Exception | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Raises whatever stopped the thread."""
        self.stop()
        if self._failure and error is None:
            raise self._failure

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Returns once the run is saved."""
        self.send(Quit())
        if self._thread.ident:
            self._thread.join()

    @property
    def ended(self) -> bool:
        return self._thread.ident is not None and not self._thread.is_alive()

    def send(self, command: Command) -> None:
        self._commands.put(command)

    def drain(self) -> list[Event]:
        return [self._events.get() for _ in range(self._events.qsize())]

    def _next(self, wait: float | None = 0) -> Command | None:
        with suppress(Empty):
            return self._commands.get(timeout=wait)
        return None

    def _serve(self) -> None:
        command = None
        try:
            from charrnn.engine.hardware.blas import one_blas_thread
            from charrnn.engine.session.session import LOOK_AROUND_EVERY, Session

            with one_blas_thread(), closing(Session(self._events.put, self._next)) as session:
                while not isinstance(command, Quit):
                    if command:
                        session.handle(command)
                    else:
                        session.tick()
                    wait = session.wait()
                    command = session.next_deferred() or self._next(
                        LOOK_AROUND_EVERY if wait is None else wait
                    )
        except Exception as failure:
            self._failure = failure
