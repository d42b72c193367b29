"""What the recipes know of each language: how it is typed, which words are names, and what must be left out."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from charrnn.corpora.words import banned

RULES = tomllib.loads(Path(__file__).with_name("rules.toml").read_text("utf-8"))
PATTERNS = {name: re.compile(pattern) for name, pattern in RULES["patterns"].items()}
WORD = re.compile(r"[^\W\d_]+")
MID_SENTENCE_CAPITAL = re.compile(r" (?<=[\w,;] )([A-ZÀ-ÝĆŁŚŹŻА-Я][a-zß-żа-яё]+)\b")


@dataclass
class Language:
    name: str
    letters: str
    quotes: list[Sequence[str]]  # pairs, each opening and closing
    dashes: list[str]
    ending: str  # of a name: its gender and case, which a swap keeps
    kept: str  # capitalised words that are never swapped
    suffixes: str  # that make surnames and the names of places
    dash: str = r"[-–—]{2,}|[–—]|(?<!\w)-|-(?!\w)"
    oblique: str = "(?!)"  # case endings that come off a name before it goes in a list
    never_listed: str = "(?!)"  # and those that cannot simply come off
    before_noun: str = "(?!)"  # where nouns have capitals, this tells them from names
    least_per_work: int = 1  # and so does this: a work that has a name repeats it
    respellings: Iterable[list[str]] = ()

    def is_fit(self, paragraph: str) -> bool:
        foreign = re.search(rf"[^{self.letters} !\"%'(-;?«»„“”‘’–—…\n]", paragraph)
        return not (foreign or PATTERNS["personal"].search(paragraph) or self.offends(paragraph))

    def offends(self, paragraph: str) -> bool:
        return any(_is_banned(self.name, token) for token in set(paragraph.lower().split()))

    def may_swap(self, words: Iterable[str]) -> set[str]:
        kept = re.compile("|".join(self.kept.split()))
        return {word for word in words if len(word) > 2 and not kept.fullmatch(word)}

    def words_and_names(self, works: Iterable[str]) -> tuple[Counter[str], set[str]]:
        """How often each word is seen as an ordinary one, and which are names. All are in lower case."""
        plain, capitalised, in_works = Counter[str](), Counter[str](), Counter[str]()
        for work in works:
            plain.update(filter(str.islower, WORD.findall(work)))
            plain.update(map(str.lower, re.findall(rf"{self.before_noun}([A-ZÄÖÜ]\w+)", work)))
            seen = [word.lower() for word in MID_SENTENCE_CAPITAL.findall(work)]
            capitalised.update(seen)
            in_works.update(set(seen))
        least = {word: max(4 * plain[word] + 1, self.least_per_work * in_works[word]) for word in capitalised}
        return plain, self.may_swap(word for word, count in capitalised.items() if count >= least[word])


@cache
def _is_banned(language: str, token: str) -> bool:
    return bool(banned(language, "topics").search(token))


LANGUAGES = {name: Language(**entry) for name, entry in RULES["languages"].items()}
