"""A text as the network read it, with the state at every position, so that any point can be shown or returned to."""

import numpy as np

from charrnn.engine.common.arrays import Floats
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.sampler import probabilities, surprise
from charrnn.engine.network.stepper import State, Stepper
from charrnn.engine.values.results import Column, Guess
from charrnn.engine.values.settings import Sampling

MOST_KEPT = 10_000
_BARRED = 99.0  # nats, in place of infinity, for a character that the user typed and the model may not write


def within_limit(text: str) -> str:
    if len(text) > MOST_KEPT:
        raise CharRNNError(
            f"A heatmap shows at most {MOST_KEPT:,} characters. `charrnn-tui score` reads any length"
        )
    return text


class Transcript:
    """Position p lies just after p characters: `states[p]` has read them, and predicts `text[p]`."""

    def __init__(self, stepper: Stepper, opening: str = "") -> None:
        """`opening` is read first, and is not part of the text."""
        self.stepper, self.opening = stepper, opening
        self.text = ""
        self.dropped = 0  # characters forgotten from the start; positions here do not count them
        self.states: list[State] = [stepper.read_text(opening)]
        self.surprises: list[float] = []
        # Live weights move on, so a position's scores are kept from when it was read. Only the
        # latest are, since with a large alphabet they outweigh everything else.
        self._scores: dict[int, Floats] = {}
        self._most_scores = max(400, 4_000_000 // len(stepper.alphabet))

    def __len__(self) -> int:
        return len(self.text)

    def scores(self, position: int) -> Floats:
        key = self.dropped + position
        if key not in self._scores:
            if len(self._scores) >= self._most_scores:
                del self._scores[next(iter(self._scores))]
            self._scores[key] = self.stepper.scores(self.states[position])
        return self._scores[key]

    def append(self, char: str) -> None:
        symbol = self.stepper.alphabet.index[char]
        self.surprises.append(min(surprise(self.scores(len(self)), symbol), _BARRED))
        self.states.append(self.stepper.read(self.states[-1], symbol))
        self.text += char

    def extend(self, text: str) -> Sliced[None]:
        for count, char in enumerate(text, 1):
            self.append(char)
            if count % 64 == 0:
                yield

    def truncate(self, position: int) -> None:
        for key in range(self.dropped + position + 1, self.dropped + len(self) + 1):
            self._scores.pop(key, None)
        self.text = self.text[:position]
        del self.states[position + 1 :], self.surprises[position:]

    def forget(self, count: int) -> None:
        """Drop the first `count` characters."""
        self._scores = {key: value for key, value in self._scores.items() if key >= self.dropped + count}
        self.text, self.dropped = self.text[count:], self.dropped + count
        del self.states[:count], self.surprises[:count]

    def column(self, position: int, sampling: Sampling, rows: int) -> Column:
        scores, symbols = self.scores(position), self.stepper.alphabet.symbols
        chances = probabilities(scores, sampling)
        likeliest = (
            np.argpartition(-scores, rows)[:rows] if rows * 20 < len(scores) else np.arange(len(scores))
        )
        likeliest = likeliest[(-scores[likeliest]).argsort(kind="stable")[:rows]]
        guesses = tuple(Guess(symbols[each], float(chances[each])) for each in likeliest.tolist())
        read, char = self.text[position - 1] if position else "", self.text[position : position + 1]
        if not char:
            return Column(read, guesses)
        symbol = self.stepper.alphabet.index[char]
        rank = 1 + int((scores > scores[symbol]).sum())
        return Column(read, guesses, Guess(char, float(chances[symbol])), self.surprises[position], rank)
