"""Searching for the units that track something in a text."""

from collections.abc import Callable, Iterable
from itertools import accumulate

import numpy as np

from charrnn.engine.analysis.pairs import CLOSING_BRACKETS, OPENING_BRACKETS, QUOTED
from charrnn.engine.common.arrays import Floats, Ids
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import END
from charrnn.engine.common.patterns import find_pattern
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.text.batches import Spans, cut
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.text.contexts import ContextReader
from charrnn.engine.values.results import Ranking, UnitMatch
from charrnn.engine.values.settings import STATES, Feature

MOST_READ = 100_000
_FEWEST_READ = 200
_STREAM_LENGTH = 1000
_SETTLING = 30  # characters at a stream's start that are not measured
_SHORTLIST = 10
_PATIENCE = 2.0  # seconds for a pattern to match


def _spans(text: str, spans: Iterable[tuple[int, int]]) -> Floats:
    inside = np.zeros(len(text))
    for start, end in spans:
        inside[start:end] = 1
    return inside


def _quotes(text: str) -> Floats:
    found = QUOTED.finditer(text)
    return _spans(text, ((each.start(), each.end() - bool(each.lastgroup)) for each in found))


def _brackets(text: str) -> Floats:
    def deepen(depth: int, place: int) -> int:
        char = text[place]
        depth += (char in OPENING_BRACKETS) - (char in CLOSING_BRACKETS)
        return 0 if text.startswith("\n\n", place) else max(0, depth)

    return np.fromiter(accumulate(range(len(text)), deepen, initial=0), float)[1:]


def _line_position(text: str) -> Floats:
    places = accumulate(text, lambda at, char: 0 if char == "\n" else at + 1, initial=0)
    return np.fromiter(places, float)[1:]


def _indent(text: str) -> Floats:
    lines = text.split("\n")
    indents = [len(line) - len(line.lstrip(" \t")) for line in lines]
    return np.repeat(np.array(indents, float), [len(line) + 1 for line in lines])[:-1]


_FEATURES: dict[Feature, Callable[[str], Floats]] = {
    "quotes": _quotes,
    "brackets": _brackets,
    "line-position": _line_position,
    "indent": _indent,
}


def feature_values(text: str, like: Feature | None, regex: str | None) -> Floats:
    """The feature's value just after each character is read."""
    if (like is None) == (regex is None) or like not in (None, *_FEATURES):
        raise CharRNNError(f"Give either --regex or --like, which takes {', '.join(_FEATURES)}")
    return _FEATURES[like](text) if like else _spans(text, find_pattern(regex or "", text, _PATIENCE))


def rank_units(
    stepper: Stepper, text: str, like: Feature | None, regex: str | None, gates: bool = False
) -> Sliced[Ranking]:
    """Choose units on one half of the text and measure them on the other. Yields between slices of work."""
    text = text[:MOST_READ]
    ids = stepper.alphabet.lookup(text)
    ids, values = ids[ids >= 0], feature_values(text, like, regex)[ids >= 0]
    if len(ids) < _FEWEST_READ:
        raise CharRNNError(f"A search needs {_FEWEST_READ} characters the model knows. Give a longer text")
    streams = 2 * max(1, len(ids) // (2 * _STREAM_LENGTH))
    places = np.arange(len(ids) // streams * streams).reshape(streams, -1).T  # (time, streams)
    rows, values = _rows(stepper, ids)[places], values[places]
    halves = [np.s_[0::2], np.s_[1::2]]  # alternate streams, so that both halves come from all over the text
    if any(values[_SETTLING:, half].std() == 0 for half in halves):
        raise CharRNNError(f"This text shows too little of {like or repr(regex)} to search by")
    units, sums = stepper.shape.units(gates), (yield from _sums(stepper, rows, values, gates))
    choosing, measuring = (
        _correlation(sums[:, half].sum(axis=1), values[_SETTLING:, half]) for half in halves
    )
    shortlist = sorted(np.abs(choosing).argsort()[::-1][:_SHORTLIST], key=lambda each: -abs(measuring[each]))
    # In each stream, how far each unit moves with the feature.
    moved = sums[2] - sums[0] * values[_SETTLING:].mean(axis=0)[:, None]
    matches = []
    for each in shortlist:
        sign = 1 if measuring[each] >= 0 else -1
        passage = stepper.alphabet.decode(ids[places[:, (sign * moved[:, each]).argmax()]])
        whole_lines = passage[passage.find(END, 0, 100) + 1 :]
        matches.append(UnitMatch(units[each], abs(float(measuring[each])), sign, whole_lines))
    return Ranking(like or f"/{regex}/", tuple(matches))


def _rows(stepper: Stepper, ids: Ids) -> Ids:
    """The table rows that each character is read as: (characters, 1 + contexts). An item's end is read as a start."""
    alphabet = stepper.alphabet
    if not stepper.item_end:
        whole = cut(np.append(ids, 0), Spans(np.array([0]), np.array([len(ids) + 1])), alphabet)
        return examples_of(whole, alphabet, stepper.shape).rows[1:, 0]
    reader, rows = ContextReader(alphabet, stepper.shape), []
    trail = reader.blank
    for symbol in ids.tolist():
        is_end = alphabet.symbols[symbol] == stepper.item_end
        trail, row = reader.read(reader.blank, alphabet.start) if is_end else reader.read(trail, symbol)
        rows.append(row)
    return np.array(rows)


def _sums(stepper: Stepper, rows: Ids, values: Floats, gates: bool) -> Sliced[Floats]:
    """Each unit's sums of a, a² and a × value over time: (3, streams, units)."""
    shape, kinds = stepper.shape, stepper.shape.unit_kinds(gates)
    sums = np.zeros((3, rows.shape[1], len(shape.units(gates))))
    state, start_row = stepper.blank(rows.shape[1]), stepper.shape.rows + stepper.alphabet.start
    for time, (row, value) in enumerate(zip(rows, values, strict=True)):
        for layer in state.layers:
            for name in layer.keys() & STATES:
                layer[name][row[:, 0] == start_row] = 0
        state = stepper.read_rows(state, row)
        if time >= _SETTLING:
            shown = [state.shown(layer, kind) for kind in kinds for layer in range(shape.layers)]
            seen = np.hstack(shown, dtype=float)
            sums[0] += seen
            sums[1] += seen * seen
            sums[2] += seen * value[:, None]
        if time % 8 == 0:
            yield
    return sums


def _correlation(sums: Floats, values: Floats) -> Floats:
    mean, mean_square, mean_product = sums / values.size
    spread = np.sqrt((mean_square - mean**2).clip(min=1e-10))
    correlation: Floats = (mean_product - mean * values.mean()) / (spread * values.std())
    return correlation.clip(-1, 1)
