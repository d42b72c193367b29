"""Every state and gate of a network, as it reads a text."""

import math
from itertools import product

import numpy as np

from charrnn.engine.common.arrays import Floats
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.slices import Sliced
from charrnn.engine.hardware.memory import require_memory
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.reading.normalising import normalise, original_places
from charrnn.engine.values.results import Saturation
from charrnn.engine.values.settings import STATES

_SHUT, _OPEN = 0.1, 0.9
_MOST_MEASURED = 5000  # characters
_BYTES_PER_VALUE = 4


def activations(stepper: Stepper, text: str) -> Sliced[dict[str, Floats]]:
    """By name, each (characters, layers, units). Row t is just after reading `text[t]`.

    A character that the model lacks is not read, so its row repeats the one before.
    """
    shape, kinds = stepper.shape, stepper.shape.unit_kinds()
    size = (len(text), shape.layers, shape.hidden)
    needed = _BYTES_PER_VALUE * math.prod(size) * len(kinds)
    require_memory(needed, f"Keeping {len(text):,} characters' states", "Give a shorter text")
    result: dict[str, Floats] = {kind: np.empty(size, np.float32) for kind in kinds}
    # A line end or an accent may be two characters here and one to the model.
    symbols: dict[int, list[int]] = {}
    ids = stepper.alphabet.lookup(normalise(text)).tolist()
    for place, symbol in zip(original_places(text), ids, strict=False):
        symbols.setdefault(place, []).extend([symbol] if symbol >= 0 else [])
    state = stepper.start()
    for place in range(len(text)):
        for symbol in symbols.get(place, ()):
            state = stepper.read(state, symbol)
        for number, layer in enumerate(state.layers):
            for kind in kinds:
                result[kind][place, number] = layer[kind]
        if place % 32 == 0:
            yield
    return result


def gate_saturation(stepper: Stepper, text: str) -> Sliced[tuple[Saturation, ...]]:
    """A gate that stays open or shut is acting as a switch. A forget gate that stays open keeps its memory."""
    gates = [kind for kind in stepper.shape.unit_kinds() if kind not in (*STATES, "candidate")]
    if not text:
        raise CharRNNError("There is no text to read")
    if not gates:
        raise CharRNNError("A plain RNN has no gates. Train an LSTM or a GRU")
    values = yield from activations(stepper, text[:_MOST_MEASURED])
    found = []
    for gate, layer in product(gates, range(stepper.shape.layers)):
        shut, wide = (
            (values[gate][:, layer] < _SHUT).mean(axis=0),
            (values[gate][:, layer] > _OPEN).mean(axis=0),
        )
        found.append(Saturation(layer, gate, tuple(shut.tolist()), tuple(wide.tolist())))
    return tuple(found)
