"""Swaps the names in a piece of text for others, so that the only way to know a name is to have just read it."""

import re
from collections import defaultdict
from collections.abc import Set
from random import Random

from charrnn.corpora.recipes.languages import MID_SENTENCE_CAPITAL, WORD, Language
from charrnn.corpora.words import is_obscene, is_ordinary

_CAST = 6  # new names with one ending in a piece. Further ones reuse these, as a short text has few people.


class Renamer:
    def __init__(self, language: Language, names: Set[str], also_words: Set[str] = frozenset()) -> None:
        """All in lower case. `also_words`, such as `rose`, are names only where a piece writes them as names."""
        self._names = names
        self._also_words = also_words
        self._ending = re.compile(rf"(?<=...)(?:{language.ending})$|$")
        self._stems = defaultdict(list)
        for name in sorted(filter(language.is_fit, names)):
            ending = self._ending.findall(name)[0]
            self._stems[ending].append(name.removesuffix(ending))

    def rename(self, piece: str, rng: Random) -> str:
        only_capitalised = set(map(str.lower, MID_SENTENCE_CAPITAL.findall(piece))) - set(WORD.findall(piece))
        names_here = only_capitalised & self._also_words
        new_stems: dict[str, str] = {}
        casts = defaultdict[str, list[str]](list)

        def swap(match: re.Match[str]) -> str:
            word = match[0].lower()
            if word not in self._names and word not in names_here:
                return match[0]
            ending: str = self._ending.findall(word)[0]
            stem = word.removesuffix(ending)
            if stem not in new_stems:
                cast = casts[ending]
                cast.append(self.draw(rng, ending) if len(cast) < _CAST else cast[-_CAST])
                new_stems[stem] = cast[-1]
            new = new_stems[stem] + ending
            return new if match[0].islower() else new.upper() if match[0].isupper() else new.title()

        return WORD.sub(swap, piece)

    def draw(self, rng: Random, ending: str = "") -> str:
        """A stem that takes this ending: a real one, or one made of two."""
        stems = self._stems[ending] if len(self._stems[ending]) > 50 else self._stems[""]
        stem = spliced(*rng.choices(stems, k=2)) if rng.random() < 0.4 else rng.choice(stems)
        is_unfit = len(stem) > 9 or is_ordinary(stem + ending) or is_obscene(stem + ending)
        return self.draw(rng, ending) if is_unfit else stem


def spliced(first: str, second: str) -> str:
    """The first syllable of one word, and the rest of another."""
    syllable = re.compile(r".*?[aeiouyаеиоуыэюя]+|")
    return str(syllable.findall(first)[0]) + second.removeprefix(syllable.findall(second)[0])
