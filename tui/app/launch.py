"""Running the app in a terminal, and saving however that ends."""

import asyncio
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from charrnn.engine.common.signals import on_stop_signal
from charrnn.engine.protocol.commands import Open
from charrnn.engine.session.worker import Worker
from charrnn.tui.app.app import CharRNNApp
from charrnn.tui.cli.output import how_to_resume, notify

_PATIENCE = 2  # seconds


def launch(first: Open) -> None:
    loop, terminal = asyncio.new_event_loop(), sys.stdout.fileno()
    signalled = Event()

    def guard() -> None:
        """Textual handles no signals. On a terminal that has gone it blocks, or leaves a thread spinning."""
        while not signalled.wait(1) and os.isatty(terminal):
            pass
        with suppress(RuntimeError):  # the loop has already closed
            loop.call_soon_threadsafe(app.call_later, app.action_quit)
        time.sleep(_PATIENCE)
        app.keep_unfinished_text()
        worker.stop()
        time.sleep(_PATIENCE / 2)  # to report a save that failed
        os._exit(0)

    with on_stop_signal(lambda _: signalled.set()), Worker() as worker:
        app = CharRNNApp(worker, first)
        Thread(target=guard, name="guard", daemon=True).start()
        app.run(loop=loop)
    if app.return_code:
        raise SystemExit(app.return_code)
    opened, status = app.panes.title.opened, app.panes.training.chart.status
    if opened and status and status.state != "finished" and Path(opened.path).exists():
        notify(f"The run is saved. {how_to_resume(Path(opened.path))}")
