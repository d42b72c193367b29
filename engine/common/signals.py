"""Turning Ctrl-C, kill and a closed terminal into a request to stop, so that work is saved first."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # the last is Ctrl-Break on Windows
_CTRL_CLOSE_EVENT = 2


@contextmanager
def on_stop_signal(handle: Callable[[int], None]) -> Iterator[None]:
    """Only the main thread can catch signals, and one that is ignored (as under nohup) stays so."""
    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    on_main = threading.current_thread() is threading.main_thread()
    caught = [n for n in numbers if on_main and (n == signal.SIGINT or signal.getsignal(n) != signal.SIG_IGN)]
    before = {number: signal.signal(number, lambda number, _: handle(number)) for number in caught}
    try:
        with _on_closed_window(handle):
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _on_closed_window(handle: Callable[[int], None]) -> Iterator[None]:
    """Windows sends no signal. It calls a handler on a new thread, and ends the process once that returns."""
    if sys.platform != "win32":
        yield
        return
    import ctypes

    saved = threading.Event()

    def closing(event: int) -> bool:
        if event < _CTRL_CLOSE_EVENT:  # Ctrl-C and Ctrl-Break, which come as signals
            return False
        handle(signal.SIGTERM)
        return saved.wait()

    handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(closing)
    ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    try:
        yield
    finally:
        saved.set()
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
