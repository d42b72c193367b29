"""A speed trick: `Stepper` for long samples from the usual network, one gated LSTM layer.

It does the same sums in the same order, but keeps no past states. So every array is made once and written over.
"""

from collections.abc import Generator

import numpy as np

from charrnn.engine.common.arrays import Floats
from charrnn.engine.network.stepper import State, Stepper
from charrnn.engine.network.wording import TAIL
from charrnn.engine.text.contexts import NOTHING


def scores_in_place(stepper: Stepper, state: State) -> Generator[Floats, int, None]:
    """Yields the scores after `state`. Send it each symbol drawn, and it yields the next scores."""
    lstm, head, shape = stepper.plain_lstm, stepper.head, stepper.shape
    if lstm is None or not shape.gated:
        while True:
            state = stepper.read(state, (yield stepper.scores(state)))

    inputs = np.concatenate([state.embedded, state.layers[0]["hidden"], [1]], dtype=np.float32)
    x, h, c = inputs[: shape.embedding], inputs[shape.embedding : -1], state.layers[0]["cell"].copy()
    gates, outputs = np.empty(4 * shape.hidden, np.float32), np.empty(head.weights.shape[1], np.float32)
    i, f, g, o = np.split(gates, 4)
    direct, trust = outputs[: shape.symbols], outputs[shape.symbols : -1]
    read_contexts, ones, wording = stepper.contexts.read, stepper.switches.row_weights, stepper.wording
    trail, tail = state.trail, state.tail
    while True:
        inputs.dot(head.weights, outputs)
        np.tanh(trust, trust)
        trust *= x
        scores = trust.dot(head.short_cut)
        scores += direct
        if trail.recalled != NOTHING:
            scores[trail.recalled] += outputs[-1]
        for bias in wording:
            scores += bias(tail)

        symbol = yield scores
        trail, rows = read_contexts(trail, symbol)
        if wording:
            tail = tail[-TAIL:] + stepper.alphabet.symbols[symbol]
        ones.dot(stepper.table.take(rows, 0), x)
        inputs.dot(lstm.weights, gates)
        np.tanh(gates, gates)
        gates *= lstm.scale
        gates += lstm.shift
        c *= f
        i *= g
        c += i
        np.tanh(c, h)
        h *= o
