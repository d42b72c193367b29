"""Why this character: change one thing at a time, read the text again, and see what it loses."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.display import glyph
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.sampler import surprise
from charrnn.engine.network.stepper import State, Stepper, side_by_side
from charrnn.engine.network.switches import switches_of
from charrnn.engine.network.transcript import Transcript
from charrnn.engine.reading.normalising import normalise, original_places
from charrnn.engine.text.contexts import recall
from charrnn.engine.values.order import SWITCHES
from charrnn.engine.values.why import TELLING, Why, percent

_MOST_SWAPPED = 128  # characters, and fewer for a large network
_READ_AGAIN = 400  # characters, in a transcript
_SURPRISING = 0.01
_WORK = 2e9  # characters read × the layers' weights, for all the swaps


def explain(stepper: Stepper, text: str, notify: Notify) -> Sliced[Why]:
    """The last character of a text as it was typed. Those that the model lacks are not read, and have no influence."""
    typed = normalise(text)
    read_as = {char: stepper.alphabet.fit(char, lambda _: None) for char in set(typed)}
    places = [place for place, char in zip(original_places(text), typed, strict=False) for _ in read_as[char]]
    if typed and not read_as[typed[-1]]:
        raise CharRNNError(f"This model can never write {typed[-1]!r}. End the text in another character")
    if len(places) < 2:
        raise CharRNNError("The text is too short. Give the character to explain, with some text before it")
    why = yield from _explain(stepper, stepper.alphabet.fit(typed, notify), 0, Stepper.start)
    by_place = dict(zip(places, why.influence, strict=False))
    return replace(
        why,
        text=text[: places[-1]] + why.char,
        influence=tuple(by_place.get(place, 0.0) for place in range(places[-1])),
        recalled_from=None if why.recalled_from is None else places[why.recalled_from],
    )


def explain_at(transcript: Transcript, position: int) -> Sliced[Why]:
    """`transcript.text[position]`. To be quick, only the text just before it is read again."""
    begun = max(0, position - _READ_AGAIN)
    state, is_start = transcript.states[begun], not (begun or transcript.dropped)

    def begin(reader: Stepper) -> State:
        return reader.read_text(transcript.opening) if is_start else state

    return _explain(transcript.stepper, transcript.text[: position + 1], begun, begin)


def _explain(stepper: Stepper, text: str, begun: int, begin: Callable[[Stepper], State]) -> Sliced[Why]:
    """`begin` gives a stepper's state after `text[:begun]`."""
    ids, target = stepper.alphabet.encode(text[begun:-1]), stepper.alphabet.index[text[-1]]
    states = yield from _read(stepper, begin(stepper), ids)
    scores, last = stepper.scores(states[-1]), len(text) - 1
    probability = math.exp(-surprise(scores, target))

    without: dict[str, float | None] = dict.fromkeys(SWITCHES)
    already_off = [each for each in switches_of(stepper.shape) if not getattr(stepper.switches, each)]
    for source in switches_of(stepper.shape):
        reader = stepper.without([source, *already_off])
        needs_all = source != "memory" or not len(ids)  # with no memory, only the last step counts
        read = _read(reader, begin(reader), ids) if needs_all else _read(reader, states[-2], ids[-1:])
        without[source] = math.exp(-surprise(reader.scores((yield from read)[-1]), target))

    in_item = last - 1 - text.rfind(stepper.item_end, 0, last) if stepper.item_end else last
    tried = min(len(states) - 1, in_item, int(math.sqrt(2 * _WORK / stepper.shape.layer_weights)))
    swaps, lost = yield from _swap_each(stepper, states[-tried - 1 :], ids[len(ids) - tried :], target)

    trail, recalled_back = states[-1].trail, 0
    if stepper.shape.has_recall and stepper.switches.recall and trail.recalled == target:
        recalled_back = len(trail.recent) - recall(trail.recent)[1]

    rank, unrecalled = 1 + int((scores > scores[target]).sum()), without["recall"] or 0.0
    sentence = "It" if rank == 1 else f"It expected {_named(stepper.alphabet.symbols[scores.argmax()])}, but"
    sentence += f" gave {_named(text[-1])} a chance of {percent(probability)}"
    if probability < _SURPRISING:
        sentence += ": a surprise."
    elif recalled_back and unrecalled < 0.8 * probability:
        sentence += f", because recall found it {_back(recalled_back)}, after the same text"
        sentence += f": without recall, {percent(unrecalled)}."
    elif max(lost, default=0) > TELLING:
        most = int(np.argmax(lost))
        sentence += f", mainly because of {_named(text[last - tried + most])} {_back(tried - most)}"
        sentence += f": with {_named(swaps[most])} there, {percent(probability * math.exp(-lost[most]))}."
    else:
        sentence += ", and no one earlier character did much to raise that."
    recalled_from = last - recalled_back if 0 < recalled_back <= last else None
    return Why(text, probability, rank, without, (*[0.0] * (last - tried), *lost), recalled_from, sentence)


def _read(stepper: Stepper, state: State, ids: Ids) -> Sliced[list[State]]:
    """The last states, of those before each character and after them all."""
    states = deque([state], _MOST_SWAPPED + 1)
    for count, symbol in enumerate(ids.tolist(), 1):
        states.append(stepper.read(states[-1], symbol))
        if count % 64 == 0:
            yield
    return list(states)


def _swap_each(
    stepper: Stepper, states: Sequence[State], ids: Ids, target: int
) -> Sliced[tuple[str, list[float]]]:
    """For each character, the likeliest other one, and the nats that the target loses with that in its place.

    All are read as one batch. Its first text is the true one, and at each character a copy of that branches off.
    """
    batch, trails, swaps = side_by_side(states[:1]), [states[0].trail], ""
    symbols = stepper.alphabet.symbols
    for state, symbol in zip(states, ids.tolist(), strict=False):
        likeliest = (-stepper.scores(state)).argsort(kind="stable")[:3].tolist()
        # An item cannot hold its own end.
        other = next((n for n in likeliest if n != symbol and symbols[n] != stepper.item_end), symbol)
        swaps += symbols[other]
        read = [stepper.contexts.read(trail, symbol) for trail in trails]
        read.append(stepper.contexts.read(trails[0], other))
        batch = batch.take(np.append(np.arange(len(trails)), 0))
        batch = stepper.read_rows(batch, np.array([rows for _, rows in read]))
        trails = [trail for trail, _ in read]
        if len(swaps) % 8 == 0:
            yield
    text = stepper.alphabet.decode(ids)
    texts = [text, *(text[:place] + swap + text[place + 1 :] for place, swap in enumerate(swaps))]
    tails = [states[0].tail + each for each in texts]
    scores = stepper.scores(batch, np.array([trail.recalled for trail in trails]), tails)
    true, *swapped = (min(100.0, surprise(each, target)) for each in scores)  # a barred one's is infinite
    return swaps, [each - true for each in swapped]


def _named(char: str) -> str:
    return {" ": "a space", "\n": "a line end", '"': "a quote mark"}.get(char, f"“{glyph(char)}”")


def _back(distance: int) -> str:
    return "just before it" if distance == 1 else f"{distance:,} characters back"
