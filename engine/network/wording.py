"""What is added to the network's scores, before the temperature, so that it writes the words that the user wants."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate

import numpy as np

from charrnn.engine.common.arrays import Floats, Ids
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.text.batches import Batch
from charrnn.engine.text.words import LONGEST_WORD, Vocabulary, is_letter
from charrnn.engine.values.form import OwnText

TAIL = 200  # characters of the text so far that are kept for this
_CACHED_SCORES = 1 << 22


class Lean:
    """Lowers the score of each character that would spell a word that the training text lacks."""

    def __init__(self, symbols: str, own: OwnText) -> None:
        self._vocabulary, self._own = Vocabulary(symbols, own.words.split()), own
        self._letters = np.append(
            np.where(self._vocabulary.ends_word, "", [*symbols]), ""
        )  # and the start symbol
        self._in_word = lru_cache(_CACHED_SCORES // len(symbols))(self._work_out)

    def __call__(self, tail: str) -> Floats:
        word = self._vocabulary.last_word(tail)
        return self._in_word(word, word[:1].isupper())

    def numbers(self, batch: Batch) -> Ids:
        """For scoring in bulk: the word so far before each target, as a number, odd for a name. (time, batch)."""
        time, numbers = len(batch.scored), {start: number for number, start in enumerate(self._starts)}

        @cache
        def number(word: str) -> int:
            return 2 * numbers.get(self._vocabulary.lower(word), -1) + word[:1].isupper()

        texts = self._letters[batch.tokens[-time - LONGEST_WORD - 1 : -1]].T.tolist()
        starts = (accumulate(text, lambda word, add: add and word[-LONGEST_WORD:] + add) for text in texts)
        return np.array([[*map(number, each)] for each in starts])[:, -time:].T

    def by_number(self, numbers: Ids) -> Floats:
        return np.array([self._in_word(self._starts[each // 2], each % 2 == 1) for each in numbers.tolist()])

    @cached_property
    def _starts(self) -> list[str]:
        """Of all the words; and last, one that no word has."""
        return [*{word[:end] for word in self._vocabulary.words for end in range(len(word) + 1)}, " "]

    def _work_out(self, start: str, is_name: bool) -> Floats:
        return self._vocabulary.leaving(start) * -np.float32(self._own.lean + is_name * self._own.name_lean)


lean_to = lru_cache(4)(Lean)  # a run makes a new stepper whenever its weights move


class Limits:
    """Rules out each word that is not one of `only`, if those are given, and each word or phrase of `never`.

    Stopping a barred word at its very end would give "becauses". So each of its letters is also lowered, by the
    chance that it leads to that word. `chances` gives the network's probabilities before and after each letter.
    """

    def __init__(
        self, symbols: str, only: Iterable[str], never: Sequence[str], chances: Callable[[str], Floats]
    ) -> None:
        self.vocabulary, self._symbols, self._chances = Vocabulary(symbols, only), symbols, chances
        self._never = [*map(_parsed, never)]
        self._in_word = lru_cache(_CACHED_SCORES // len(symbols))(self._work_out)
        self._approach = lru_cache(None)(self._work_out_approach)

    def __call__(self, tail: str) -> Floats:
        word = self.vocabulary.last_word(tail)
        before = tail.removesuffix(word)
        barred = (
            last
            for lead, last in self._never
            if not lead.pattern or lead.search(before if is_letter(last[0]) else tail)
        )
        return self._in_word(word, frozenset(barred))

    def may_end(self, tail: str) -> bool:
        return bool(np.isfinite(self(tail)[self.vocabulary.ends_word]).any())

    def _work_out(self, start: str, barred: frozenset[str]) -> Floats:
        vocabulary, lower = self.vocabulary, self.vocabulary.lower(start)
        out = vocabulary.leaving(start, barred) | np.isin(
            list(self._symbols), list(barred.difference(vocabulary.letters))
        )
        if lower in barred:
            out |= vocabulary.ends_word
        bias = np.where(out & ~out.all(), -np.inf, 0).astype(np.float32)
        for word in (word for word in barred if word.startswith(lower)):
            for written in {word, word.capitalize(), word.upper()}:
                if start in (approach := self._approach(written)):
                    symbol, lowered = approach[start]
                    bias[symbol] += lowered
        return bias

    def _work_out_approach(self, word: str) -> dict[str, tuple[int, float]]:
        """For each start of `word`: its next letter, and the log of the chance of another word after that."""
        if not set(word) <= set(self.vocabulary.letters):
            return {}
        chances, approach = self._chances(word), {}  # (letters + 1, symbols)
        finishing = chances[-1, self.vocabulary.ends_word].sum()
        # In a text the network is surer of a long word than it is of it alone. A short one starts many others.
        surer = 2 if len(word) > 4 else 1
        for place in reversed(range(len(word))):
            symbol = self._symbols.index(word[place])
            approach[word[:place]] = symbol, surer * math.log(max(1e-9, 1 - finishing))
            finishing *= chances[place, symbol]
        return approach


def _parsed(phrase: str) -> tuple[re.Pattern[str], str]:
    """A pattern for all that leads up to a phrase's last word or mark; and that."""
    words = " ".join(normalise(phrase).split())
    if not 0 < len(words) <= TAIL // 2:
        raise CharRNNError(
            f"--never takes a word or a phrase of 1 to {TAIL // 2} characters, not {phrase[:20]!r}"
        )
    lead = words.rstrip("".join(filter(is_letter, words))) if is_letter(words[-1]) else words[:-1]
    pattern = re.sub("['’]", "['’]", re.escape(lead).replace(r"\ ", r"\s+"))
    edge = r"(?<![^\W\d_])" if is_letter(words[0]) else ""
    last = "".join(char.lower()[0] for char in words[len(lead) :])
    return re.compile(lead and rf"{edge}{pattern}\Z", re.IGNORECASE), last
