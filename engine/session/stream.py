"""The endless text: drawn at a steady speed, and open to steering."""

import time

from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import Sliced, finish
from charrnn.engine.network.sampler import draw, probabilities
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.network.transcript import MOST_KEPT, Transcript
from charrnn.engine.values.settings import Sampling, choose_seed

_FORGOTTEN_AT_ONCE = 2000
_MOST_AT_ONCE = 300  # characters; a stream that falls behind goes on from now, and does not rush to catch up
_SHORTEST_WAIT = 1 / 60


class Stream:
    """Owns the generated transcript, its seed and its clock."""

    def __init__(self, stepper: Stepper, prime: str, seed: int | None) -> None:
        self.prime, self.seed = prime, choose_seed(seed)
        self.transcript = Transcript(stepper, "" if prime else stepper.opening)
        finish(self.transcript.extend(prime))
        self._clock: float | None = None

    def wait(self, speed: int) -> float:
        """Seconds until there is something to write."""
        if self._clock is None:
            return 0.0
        return max(0.0, self._clock + max(1 / speed, _SHORTEST_WAIT) - time.monotonic())

    def advance(self, sampling: Sampling, speed: int) -> None:
        """Write the characters now due."""
        now = time.monotonic()
        clock = now - 1.01 / speed if self._clock is None else max(self._clock, now - max(0.25, 1.01 / speed))
        due = int((now - clock) * speed)
        self._clock = clock + due / speed
        for _ in range(min(due, _MOST_AT_ONCE)):
            self.step(sampling)

    def rest(self) -> None:
        self._clock = None

    def step(self, sampling: Sampling) -> None:
        text = self.transcript
        if text.stepper.item_end and self.prime and text.text[-1:] in ("", END):
            finish(text.extend(self.prime))  # every item starts with the prime
            return
        symbol = draw(probabilities(text.scores(len(text)), sampling), self.seed, text.dropped + len(text))
        text.append(text.stepper.alphabet.symbols[symbol])
        if len(text) >= MOST_KEPT + _FORGOTTEN_AT_ONCE:
            text.forget(_FORGOTTEN_AT_ONCE)

    def go_back(self, position: int, written: str = "") -> None:
        """Drop what follows `position`, and go on with `written`."""
        self.transcript.truncate(position)
        finish(self.transcript.extend(written))

    def read_again(self) -> Sliced[None]:
        """Read the text so far with the present weights, so that the heatmap and a rewind go by them."""
        old = self.transcript
        new = Transcript(old.stepper, old.opening)
        new.dropped = old.dropped
        while old.stepper is new.stepper and old.dropped == new.dropped and old.text.startswith(new.text):
            if len(new) == len(old):
                self.transcript = new
                return
            yield from new.extend(old.text[len(new) :])
