"""Long jobs, done a slice at a time so that training and the stream go on beside them."""

import time

from charrnn.engine.common.slices import Sliced

_TIME_SLICE = 0.005  # seconds


class Chores:
    """Owns a few named jobs. A new job replaces an older one of its name."""

    def __init__(self) -> None:
        self._jobs: dict[str, Sliced[None]] = {}

    def __bool__(self) -> bool:
        return bool(self._jobs)

    def __contains__(self, name: str) -> bool:
        return name in self._jobs

    def start(self, name: str, job: Sliced[None]) -> None:
        self.cancel(name)
        self._jobs[name] = job

    def cancel(self, name: str) -> None:
        self._jobs.pop(name, None)

    def work(self) -> None:
        """Give one slice of time to the newest job, which is what the user is waiting for."""
        if not self._jobs:
            return
        name, job = self._jobs.popitem()  # so that a job that raises is gone
        until = time.monotonic() + _TIME_SLICE
        for _ in job:
            if time.monotonic() > until:
                self._jobs[name] = job
                return
