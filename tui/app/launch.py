"""Running the app in a terminal, and saving however that ends."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from charrnn.engine.common.places import user_path
from charrnn.engine.common.signals import on_stop_signal
from charrnn.engine.protocol.commands import Open
from charrnn.engine.session.worker import Worker
from charrnn.engine.values.options import Options
from charrnn.tui.app.app import CharRNNApp


def launch(
    sources: Sequence[str], options: Options, parent: str | None, output: str | None, force: bool
) -> Path | None:
    """Returns the open run's file if it is unfinished. Raises if the last save fails."""
    first = Open(
        sources[0] if sources else None,
        options,
        parent,
        user_path(output) if output else None,
        force,
        more_sources=tuple(sources[1:]),
    )
    terminal = sys.stdout.fileno()
    with Worker() as worker, _drawing_on_the_terminal():
        app = CharRNNApp(worker, first)
        # Textual handles no signals, and does not notice a terminal that has gone. Either ends the worker,
        # and the app ends when its worker has.
        app.call_later(app.set_interval, 1, lambda: None if os.isatty(terminal) else app.finish())
        with on_stop_signal(lambda _: app.finish()):
            app.run()
            app.finish()
            worker.stop()
    if app.return_code:
        raise SystemExit(app.return_code)
    model, run = app.state.model, app.state.training
    is_unfinished = model and run and run.state != "finished" and model.path.exists()
    return model.path if model and is_unfinished else None


class _Terminal(io.FileIO):
    """Drops what cannot be written. After a failed write Textual would block for good, with the run unsaved."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def _drawing_on_the_terminal() -> Iterator[None]:
    """Textual draws on `sys.__stderr__`, which the user may have sent to a file."""
    if sys.platform == "win32":  # there it draws on standard output
        yield
        return
    terminal = io.TextIOWrapper(
        io.BufferedWriter(_Terminal(sys.stdout.fileno(), "w", closefd=False)), "utf-8", "replace"
    )
    original = sys.__stderr__
    vars(sys)["__stderr__"] = terminal
    try:
        yield
    finally:
        vars(sys)["__stderr__"] = original
