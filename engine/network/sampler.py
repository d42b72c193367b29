"""Writing text, a character at a time: score every symbol, draw one, read it, and go round again."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from charrnn.engine.common.arrays import Floats, Ids
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.values.settings import Sampling

_WAITS_AT_ONCE = 1 << 14
COLDEST, _HOTTEST = 1e-30, 1e30  # a temperature below the one counts as 0, and above the other would overflow


def write(stepper: Stepper, prime: str, length: int, sampling: Sampling, seed: int) -> Iterator[str]:
    """The characters that follow `prime`. Each is the one that `draw` would pick from the `probabilities`."""
    symbols = stepper.alphabet.symbols
    state = stepper.read_text(prime or stepper.opening)  # 1. Read.
    for position in range(len(prime), len(prime) + length):
        scores = stepper.scores(state)  # 2. Score every symbol.
        block, place = divmod(position, _positions_in_block(len(symbols)))
        if not place or position == len(prime):
            noise = _noise(_waiting_times(seed, block, len(symbols)), sampling)
        symbol = int((shortlisted(scores, sampling) + noise[place]).argmax())  # 3. Draw, at the temperature.
        yield symbols[symbol]
        state = stepper.read(state, symbol)  # Read what was drawn, and go round again.


def probabilities(scores: Floats, sampling: Sampling) -> Floats:
    """softmax(scores / temperature). At temperature 0, the top score takes all."""
    if sampling.temperature < COLDEST:
        return np.asarray(np.arange(len(scores)) == scores.argmax(), float)
    scaled = shortlisted(scores, sampling).astype(float) / sampling.temperature
    odds: Floats = np.exp(scaled - scaled.max())  # subtracting the top one only keeps exp from overflowing
    return odds / float(odds.sum())


def draw(chances: Floats, seed: int, position: int) -> int:
    """Pick a symbol, each with its probability.

    It is a race: every symbol gets a random waiting time, divided by its probability, and the first to arrive
    wins. The times depend only on the seed and the place in the text, so any stretch can be replayed.
    """
    block, place = divmod(position, _positions_in_block(len(chances)))
    return int((chances / _waiting_times(seed, block, len(chances))[place]).argmax())


def draw_each(scores: Floats, sampling: Sampling, rng: np.random.Generator) -> Ids:
    """One symbol for each row of `scores`."""
    symbols: Ids = (
        shortlisted(scores, sampling) + _noise(_random_waits(rng, scores.shape), sampling)
    ).argmax(-1)
    return symbols


def surprise(scores: Floats, symbol: int) -> float:
    """The loss on one character, in nats. The temperature plays no part."""
    shifted = scores - scores.max()
    return float(np.log(np.exp(shifted).sum()) - shifted[symbol])


def shortlisted(scores: Floats, sampling: Sampling) -> Floats:
    """Minus infinity for the symbols that top-k and top-p rule out."""
    if (sampling.top_k is None and sampling.top_p is None) or sampling.temperature < COLDEST:
        return scores
    order = (-scores).argsort(axis=-1, kind="stable")
    ranked = np.take_along_axis(scores, order, axis=-1).astype(float)
    ranked[..., sampling.top_k or scores.shape[-1] :] = -np.inf
    if sampling.top_p is not None:  # the fewest symbols that together reach top_p
        reached = np.exp((ranked - ranked[..., :1]) / sampling.temperature).cumsum(axis=-1)
        ranked[..., 1:][reached[..., :-1] >= sampling.top_p * reached[..., -1:]] = -np.inf
    result = np.empty_like(scores)
    np.put_along_axis(result, order, ranked, axis=-1)
    return result


def _noise(waits: Floats, sampling: Sampling) -> Floats:
    """A speed trick: drawing without working out the softmax.

    `draw` takes the largest probability / waiting time. In logs, and times the temperature, that is the largest
    score − temperature × log(waiting time). The second term, Gumbel noise, can be made ahead in bulk.
    """
    noise: Floats = np.log(waits) * -min(sampling.temperature, _HOTTEST)
    return noise


def _positions_in_block(symbols: int) -> int:
    return _WAITS_AT_ONCE // symbols + 1


@lru_cache(4)
def _waiting_times(seed: int, block: int, symbols: int) -> Floats:
    """(positions, symbols), for one block of positions."""
    return _random_waits(np.random.default_rng([seed, block]), (_positions_in_block(symbols), symbols))


def _random_waits(rng: np.random.Generator, size: tuple[int, ...]) -> Floats:
    return rng.standard_exponential(size).astype(np.float32).clip(min=1e-30)
