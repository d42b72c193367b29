"""Running text that ends where it is asked to, and suggestions for how to go on from a text."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from charrnn.engine.common.errors import Notify
from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.stepper import State, Stepper
from charrnn.engine.network.wording import TAIL, Limits
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.text.contexts import REACH
from charrnn.engine.values.form import fingerprint
from charrnn.engine.values.order import Order
from charrnn.engine.values.settings import Sampling
from charrnn.engine.writing.frames import ANY, Next, Sentence
from charrnn.engine.writing.steering import Draft, Steerer

_READ_BACK = 300  # characters that the network reads before it suggests; recall sees further
_SHORTEST_SENTENCE, _LONGEST_SUGGESTION = 25, 200
_ECHO = 18  # characters of the text so far that a suggestion may say again, before it must go another way
_ALIKE = 12  # suggestions that start with so many of the same characters count as one
_WARMER = (0, 0.3, 0.6, 0.9)  # added to the temperature in each round, until there are enough


def until(characters: Iterator[str], stop: str, notify: Notify) -> Iterator[str]:
    """Up to and with the first `stop`."""
    ending = ""
    for char in characters:
        yield char
        if (ending := (ending + char)[-len(stop) :]) == stop:
            return
    notify(f"It reached the limit without writing {stop!r}. Raise --length, or choose another --stop.")


def within_limits(characters: Iterator[str], prime: str, limits: Limits) -> Iterator[str]:
    """Without the last word, if the length cuts that down to one that is ruled out."""
    tail, word = prime, ""
    for char in characters:
        tail, word = tail[-TAIL:] + char, word + char
        if char not in limits.vocabulary.letters:
            yield from word
            word = ""
    yield from word if limits.may_end(tail) else ""


def state_after(stepper: Stepper, text: str) -> State:
    """It depends only on the text, so undoing the text undoes the state. Unknown characters are skipped."""
    text = stepper.opening + normalise(text[-2 * REACH :])
    return stepper.read_text(text[-_READ_BACK:], skimmed=text[-_READ_BACK - REACH : -_READ_BACK])


def suggest(
    stepper: Stepper,
    text: str,
    count: int,
    sampling: Sampling,
    seed: int,
    offered: Collection[str] = (),
) -> Sliced[list[str]]:
    """Up to `count` ways to finish the line or the sentence that `text` ends in, unlike each other and the `offered`.

    Those that make a line of the text, or of the corpus, are given only for want of others.
    """
    rng, state, frame = np.random.default_rng(seed), state_after(stepper, text), _Suggestion(text)
    begun = text[text.rfind(END) + 1 :]
    old = {*map(fingerprint, text[-50 * REACH :].split(END)), *(stepper.own.seen if stepper.own else ())}
    old |= {fingerprint(begun + line) for line in offered}
    new: dict[str, str] = {}  # by how each starts
    spare: list[str] = []
    for warmer in _WARMER:
        steerer = Steerer(
            stepper, frame, Order(), replace(sampling, temperature=sampling.temperature + warmer), rng
        )
        drafts = yield from steerer.draw([state] * (2 * count + 4))
        for draft in sorted(drafts, key=_awkwardness):
            line = frame.tidy(draft.text)
            if fingerprint(begun + line) not in old:
                new.setdefault(line.strip().casefold()[:_ALIKE], line)
            spare.append(line)
        if len(new) >= count:
            break
    return list(dict.fromkeys([*new.values(), *spare]))[:count]


def _awkwardness(draft: Draft) -> tuple[bool, float]:
    """Whether it breaks off at a word, and its loss for each character."""
    return draft.text.rstrip()[-1:].isalnum(), -draft.weight / len(draft.text)


class _Suggestion(Sentence):
    """The rest of a line or a sentence. It does not echo the text before it, as recall would have it do."""

    weighs_all = True

    def __init__(self, before: str) -> None:
        self._before = before[-REACH:]

    def next(self, text: str) -> Next:
        if text == END:  # one blank line before it is enough
            return Next(barred=END)
        last = (self._before[-_ECHO:] + text)[-_ECHO:]
        if len(last) < _ECHO or not last.endswith(" ") or last not in self._before[:-1]:
            return ANY
        return Next(barred="".join(filter(str.isalpha, re.findall(f"(?<={re.escape(last)}).", self._before))))

    def has_ended(self, text: str) -> bool:
        if text.endswith(END):
            return any(map(str.isalnum, text)) or len(text.strip()) > 2
        return len(text) >= _SHORTEST_SENTENCE and super().is_whole(text)

    def is_whole(self, text: str) -> bool:
        return self.has_ended(text) or len(text) >= _LONGEST_SUGGESTION

    def tidy(self, text: str) -> str:
        return text if self.has_ended(text) else text[: text.rfind(" ") + 1] or text
