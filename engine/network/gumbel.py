"""From scores to a character: divide by the temperature, take the softmax, and draw.

Adding Gumbel noise to scores and taking the top one picks each with exactly its softmax probability.
The draws below do that, since the noise can be made ahead and no softmax need be worked out.
"""

from functools import lru_cache

import numpy as np

from charrnn.engine.common.settings import Sampling
from charrnn.engine.text.alphabet import Floats, Ids

_NOISE_AT_ONCE = 1 << 14
_HOTTEST = 1e30  # any hotter is the same, and would overflow


def probabilities(scores: Floats, sampling: Sampling) -> Floats:
    if sampling.temperature < 1e-30:
        return np.asarray(np.arange(len(scores)) == scores.argmax(), float)
    scaled = _shortlisted(scores, sampling).astype(float) / sampling.temperature
    odds: Floats = np.exp(scaled - scaled.max())
    return odds / float(odds.sum())


def surprise(scores: Floats, symbol: int) -> float:
    """The loss on one character, in nats. The temperature plays no part."""
    shifted = scores - scores.max()
    return float(np.log(np.exp(shifted).sum()) - shifted[symbol])


def draw_at(scores: Floats, sampling: Sampling, seed: int, position: int) -> int:
    """The noise is fixed by the seed and the place in the text, so that a rewind replays the same."""
    block, place = divmod(position, _NOISE_AT_ONCE // len(scores) + 1)
    noise = _noise_block(seed, block, len(scores), sampling.temperature)[place]
    return int((_shortlisted(scores, sampling) + noise).argmax())


def draw_each(scores: Floats, sampling: Sampling, chance: np.random.Generator) -> Ids:
    """One symbol for each row of `scores`."""
    noise = _noise(chance, scores.shape, sampling.temperature)
    symbols: Ids = (_shortlisted(scores, sampling) + noise).argmax(axis=-1)
    return symbols


@lru_cache(4)
def _noise_block(seed: int, block: int, symbols: int, temperature: float) -> Floats:
    return _noise(np.random.default_rng([seed, block]), (_NOISE_AT_ONCE // symbols + 1, symbols), temperature)


def _noise(chance: np.random.Generator, size: tuple[int, ...], temperature: float) -> Floats:
    """Scaling the noise up picks the same as dividing the scores, and works at temperature 0."""
    waits = chance.standard_exponential(size).astype(np.float32).clip(min=1e-30)
    noise: Floats = np.log(waits) * -min(temperature, _HOTTEST)
    return noise


def _shortlisted(scores: Floats, sampling: Sampling) -> Floats:
    """Minus infinity for the symbols that top-k and top-p rule out."""
    if (sampling.top_k is None and sampling.top_p is None) or sampling.temperature < 1e-30:
        return scores
    order = (-scores).argsort(axis=-1, kind="stable")
    ranked = np.take_along_axis(scores, order, axis=-1).astype(float)
    ranked[..., sampling.top_k or scores.shape[-1] :] = -np.inf
    if sampling.top_p is not None:  # the fewest symbols that together reach top_p
        reached = np.exp((ranked - ranked[..., :1]) / sampling.temperature).cumsum(axis=-1)
        ranked[..., 1:][reached[..., :-1] >= sampling.top_p * reached[..., -1:]] = -np.inf
    shortlisted = np.empty_like(scores)
    np.put_along_axis(shortlisted, order, ranked, axis=-1)
    return shortlisted
