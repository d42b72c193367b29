"""Scoring text of any length, a piece or a line at a time."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice, tee

from charrnn.engine.common.arrays import Floats, Weights
from charrnn.engine.common.errors import Notify
from charrnn.engine.hardware.machine import choose_device
from charrnn.engine.hardware.memory import keep_freed_memory
from charrnn.engine.hardware.threads import usable_threads
from charrnn.engine.network.model import Network
from charrnn.engine.network.scorer import Scorer
from charrnn.engine.reading.normalising import split_lines
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import Device

_LINES_AT_ONCE = 4096


def scoring_network(record: Record, weights: Weights, device: Device, notify: Notify) -> Network:
    keep_freed_memory()
    return Network(record.shape, weights).to(choose_device(device, notify))


def scored_parts(
    network: Network, record: Record, pieces: Iterable[str], per_line: bool, without: Collection[str]
) -> Iterator[tuple[str, Floats]]:
    """Each line, or each piece of a text read in order, with its characters' losses."""
    alphabet = Alphabet(record.alphabet)
    scorer = Scorer(network, alphabet, usable_threads(), without, record.own)
    if not (per_line or record.is_list):
        texts, again = tee(pieces)
        yield from zip(texts, scorer.in_order(map(alphabet.encode, again)), strict=True)
        return
    lines = filter(None, map(str.strip, split_lines(pieces))) if record.is_list else split_lines(pieces)
    while some := list(islice(lines, _LINES_AT_ONCE)):
        yield from zip(some, scorer.each_afresh([*map(alphabet.encode, some)], record.item_end), strict=True)
