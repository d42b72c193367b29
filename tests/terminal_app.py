"""The installed app on a pseudo-terminal, for the benchmarks and the stress test."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import psutil

COMMAND = str(Path(sys.executable).with_name("charrnn-tui"))
_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>]*[a-zA-Z]")


def until(done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class TerminalApp:
    def __init__(self, *arguments, size=(120, 36), command=None):
        self._terminal, self._child = pty.openpty()
        self._set_size(*size)
        self.modes_before = self.modes()
        self.tail = b""
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [command or COMMAND, *map(str, arguments)],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self._child),
            env={**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor"},
        )
        self.usage = psutil.Process(self.process.pid)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self._terminal)
        os.close(self._child)

    def hang_up(self):
        """As when a connection drops and no signal comes."""
        os.dup2(self._child, self._terminal)

    def modes(self):
        return termios.tcgetattr(self._child)

    def resize(self, columns, rows):
        self._set_size(columns, rows)
        self.process.send_signal(28)  # SIGWINCH

    def type(self, keys):
        os.write(self._terminal, keys.encode())

    def output(self, seconds):
        """Each piece of output within `seconds`, without its escapes, and when it came."""
        until = time.perf_counter() + seconds
        while (left := until - time.perf_counter()) > 0:
            if select.select([self._terminal], [], [], min(left, 0.5))[0]:
                raw = os.read(self._terminal, 1 << 16)
                self.tail = (self.tail + raw)[-20_000:]
                yield time.perf_counter(), _ESCAPES.sub(b"", raw)
            elif self.process.poll() is not None:
                return

    def idle(self, seconds):
        for _ in self.output(seconds):
            pass

    def wait_for(self, text, seconds=60):
        """When `text` was drawn."""
        seen = b""
        for when, piece in self.output(seconds):
            if text.encode() in (seen := seen[-200:] + piece):
                return when
        raise TimeoutError(
            f"{text!r} never appeared: {_ESCAPES.sub(b'', self.tail)[-3000:].decode(errors='replace')}"
        )

    def quit(self):
        self.type("\x03")
        for _ in range(600):
            self.idle(0.05)
            if self.process.poll() is not None:
                break
        return self.process.poll()

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._terminal, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
