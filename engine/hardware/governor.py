"""The thread count, chosen as the work goes."""

import psutil


class Governor:
    """Finds the quickest thread count as the work goes, by now and then trying half or twice the present one.

    Threads wait for each other, so one that shares its core with another program slows them all.
    """

    _TRIAL = 0.08  # seconds

    def __init__(self, most: int, first: int | None = None) -> None:
        self._most = most
        self.threads = self._settled = first or most
        self._wait = 0.2  # seconds until the next trial; it grows while trials change nothing
        self._cost = 0.0  # seconds for a unit of work, before the last trial
        self._upward = False
        self._seconds, self._work, self._steps = 0.0, 0, -1

    def observe(self, seconds: float, work: int = 1) -> None:
        """Take one step's time, and set `threads` for the next."""
        self._steps += 1
        if self._steps:  # the first after a change compiles kernels
            self._seconds, self._work = self._seconds + seconds, self._work + work
        if self._most == 1 or (self._steps < 3 and self._seconds < 2 * self._TRIAL):
            return
        cost = self._seconds / self._work
        if self.threads != self._settled:
            if self._seconds < self._TRIAL:
                return
            if cost < 0.9 * self._cost:
                self._settled, self._wait = self.threads, 0.5
            else:
                self.threads, self._wait = self._settled, min(8.0, 4 * self._wait)
        elif self._seconds > self._wait or (self._seconds > 0.3 and cost > 1.5 * self._cost):
            self._cost = cost
            self._upward = self.threads == 1 or (self.threads < self._most and not self._upward)
            idle_cores = (1 - psutil.cpu_percent() / 100) * (psutil.cpu_count() or 1)  # since the last call
            if not self._upward:
                self.threads = (self.threads + 1) // 2
            elif idle_cores > 0.5:
                self.threads = min(self._most, 2 * self.threads)
        else:
            return
        self._seconds, self._work, self._steps = 0.0, 0, -1
