"""A speed trick: drawing without working out the softmax.

`sampler.draw` takes the largest probability / waiting time. In logs, and times the temperature, that is the
largest score − temperature × log(waiting time). The second term, Gumbel noise, can be made ahead in bulk.
"""

from collections.abc import Iterator
from itertools import chain, count, islice

import numpy as np

from charrnn.engine.common.arrays import Floats, Ids
from charrnn.engine.network.in_place import scores_in_place
from charrnn.engine.network.sampler import positions_in_block, random_waits, shortlisted, waiting_times
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.values.settings import Sampling

_HOTTEST = 1e30  # any hotter is the same, and would overflow


def write_quickly(stepper: Stepper, prime: str, length: int, sampling: Sampling, seed: int) -> Iterator[str]:
    """The very characters that `sampler.write` gives."""
    symbols, state = stepper.alphabet.symbols, stepper.read_text(prime or stepper.opening)
    block, skipped = divmod(len(prime), positions_in_block(len(symbols)))
    blocks = (_noise(waiting_times(seed, each, len(symbols)), sampling) for each in count(block))
    network = scores_in_place(stepper, state)
    scores = next(network)
    for noise in islice(chain.from_iterable(blocks), skipped, skipped + length):
        symbol = int((shortlisted(scores, sampling) + noise).argmax())
        yield symbols[symbol]
        scores = network.send(symbol)


def draw_each(scores: Floats, sampling: Sampling, rng: np.random.Generator) -> Ids:
    """One symbol for each row of `scores`."""
    noise = _noise(random_waits(rng, scores.shape), sampling)
    symbols: Ids = (shortlisted(scores, sampling) + noise).argmax(axis=-1)
    return symbols


def _noise(waits: Floats, sampling: Sampling) -> Floats:
    noise: Floats = np.log(waits) * -min(sampling.temperature, _HOTTEST)
    return noise
