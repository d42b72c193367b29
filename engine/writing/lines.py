"""Writing that ends where a reader would end it: at a given text, a record's end, or a line's or sentence's."""

import re
from collections.abc import Iterator

import numpy as np

from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.gumbel import draw_each, write_quickly
from charrnn.engine.network.stepper import State, Stepper
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.text.contexts import REACH
from charrnn.engine.values.settings import Sampling

RECORD_END = END + END
_READ_BACK = 300  # characters that the network reads before it suggests; recall sees further
_SHORTEST_SENTENCE, _LONGEST_SUGGESTION = 25, 200
_SENTENCE_END = re.compile(r"""(?<![A-Z])(?<![A-Z][a-z])(?<!Mrs)[.!?]["'”’]? $|[。！？]$""")


def until(characters: Iterator[str], stop: str) -> Iterator[str]:
    """Up to and with the first `stop`."""
    ending = ""
    for char in characters:
        yield char
        if (ending := (ending + char)[-len(stop) :]) == stop:
            return


def write_records(
    stepper: Stepper, prime: str, count: int, longest: int, sampling: Sampling, seed: int
) -> list[str]:
    """Whole records, each from a fresh start. One that has not ended by `longest` characters is dropped."""
    records: list[str] = []
    for number, own_seed in enumerate(
        np.random.default_rng(seed).integers(2**62, size=2 * count + 10).tolist()
    ):
        if len(records) == count or number > 2 * len(records) + 10:
            break
        text = prime + "".join(
            until(write_quickly(stepper, stepper.opening + prime, longest, sampling, own_seed), RECORD_END)
        )
        if text.endswith(RECORD_END) and text.strip():
            records.append(text.strip(END))
    return records


def state_after(stepper: Stepper, text: str) -> State:
    """It depends only on the text, so undoing the text undoes the state. Unknown characters are skipped."""
    text = stepper.opening + normalise(text)
    return stepper.read_text(text[-_READ_BACK:], skimmed=text[-_READ_BACK - REACH : -_READ_BACK])


def suggest(stepper: Stepper, state: State, count: int, sampling: Sampling, seed: int) -> Sliced[list[str]]:
    """Up to `count` different ways to finish the line or the sentence, written side by side."""
    rng, symbols = np.random.default_rng(seed), stepper.alphabet.symbols
    texts = [""] * (count + 2)  # some will be the same, or never end
    state, trails, going = state.repeated(len(texts)), [state.trail] * len(texts), list(range(len(texts)))
    for _ in range(_LONGEST_SUGGESTION):
        scores = stepper.scores(state, np.array([trail.recalled for trail in trails]))
        drawn = draw_each(scores, sampling, rng).tolist()
        for number, symbol in zip(going, drawn, strict=True):
            texts[number] += symbols[symbol]
        places = [place for place, number in enumerate(going) if not _is_whole(texts[number])]
        if not places:
            break
        read = [stepper.contexts.read(trails[place], drawn[place]) for place in places]
        going, trails = [going[place] for place in places], [trail for trail, _ in read]
        state = stepper.read_rows(state.take(np.array(places)), np.array([rows for _, rows in read]))
        yield
    cut_at_a_word = [text[: text.rfind(" ") + 1] or text for text in texts]
    return list(dict.fromkeys(list(filter(_is_whole, texts)) or cut_at_a_word))[:count]


def _is_whole(text: str) -> bool:
    if text.endswith(END):
        return any(map(str.isalnum, text))
    return len(text) >= _SHORTEST_SENTENCE and bool(_SENTENCE_END.search(text[-6:]))
