"""New items beside the corpus that they were learned from: how near they come, and whether they are shaped alike."""

import re
import sys
import unicodedata
from collections import Counter
from itertools import islice, pairwise

import numpy as np

from charrnn.corpora.words import is_obscene, is_ordinary
from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import Sliced
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.lists import items_in
from charrnn.engine.values.order import Order
from charrnn.engine.values.results import Neighbour
from charrnn.engine.writing.frames import Frame

_BLOCK = 20_000  # items compared at once
_SHAPES_FROM = 40_000  # characters
_USUAL = 0.005  # the share of items that must have a joint for it to be well formed
_OF_WORDS, _RUDE = 0.5, 0.02  # the shares of ordinary words, and of obscene ones, that make a list of those


class Neighbours:
    """Owns a list's items, or a text's lines or records, packed so that millions fit: in blocks, and as hashes."""

    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._hashes: Ids = np.zeros(0, np.int64)
        self._usual_joints: set[str] | None = None  # of a list
        self._is_of_words = self.is_rude = False

    def learn(self, corpus: Corpus, frame: Frame | None = None) -> Sliced[None]:
        """A text is cut up as `frame` says, by default into lines."""
        items = (item for _, item in items_in(corpus.ids, corpus.alphabet))
        if not corpus.items:
            items = (
                each for piece in corpus.pieces() for each in (frame or Frame()).split(piece) if each.strip()
            )
        hashes, sample = [], []
        while block := [*map(_spaced, islice(items, _BLOCK))]:
            self._blocks.append(END.join(block))
            hashes.append(np.array([hash(item.casefold()) for item in block]))
            sample += block[:: 1 + len(corpus.ids) // _SHAPES_FROM]
            yield
        self._hashes = np.sort(np.concatenate(hashes))
        if corpus.items:
            counts = Counter(joint for item in sample for joint in _joints(END + item + END))
            self._usual_joints = {joint for joint, count in counts.items() if count >= _USUAL * len(sample)}
            self._is_of_words = sum(map(is_ordinary, sample)) > _OF_WORDS * len(sample)
            self.is_rude = sum(map(is_obscene, sample)) > _RUDE * len(sample)

    def __contains__(self, item: object) -> bool:
        """In either case."""
        wanted = hash(_spaced(str(item)).casefold())
        place = self._hashes.searchsorted(wanted)
        return wanted in self._hashes[place : place + 1]

    def is_well_formed(self, item: str, order: Order) -> bool:
        """Not `AxlfNater`, if in the list capitals only begin words; nor `Celery`, if it is a list of names.

        Any joint that the order asks for is allowed.
        """
        if self._usual_joints is None:
            return True
        if not self._is_of_words and is_ordinary(item):
            return False
        asked_for = (END + order.prefix, order.contains, order.ending + END)
        return _joints(END + item + END) <= self._usual_joints.union(*map(_joints, asked_for))

    def nearest(self, items: list[str], within: int | None = None) -> Sliced[list[Neighbour]]:
        """It is much quicker `within` a few letters. Any that are further off then count as one letter more."""
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        nearest = [Neighbour("", sys.maxsize)] * len(items)
        folded = [_spaced(item).casefold() for item in items]
        for block in self._blocks if items else ():
            listed, lower = block.split(END), block.casefold().split(END)
            table = cdist(folded, lower, scorer=Levenshtein.distance, dtype=np.int16, score_cutoff=within)
            for number, place in enumerate(table.argmin(axis=1).tolist()):
                if (distance := int(table[number, place])) < nearest[number].distance:
                    nearest[number] = Neighbour(listed[place], distance)
            yield
        return nearest


def _spaced(item: str) -> str:
    """On one line."""
    return " ".join(item.split())


def _kind(char: str) -> str:
    if unicodedata.category(char)[0] in "LM":
        return "A" if char.isupper() else "a"
    return "0" if char.isdigit() else char


def _joints(item: str) -> set[str]:
    """Which kinds of character follow which, such as "aA" for a capital after a small letter; and two other flaws."""
    kinds = "".join(map(_kind, item))
    joints = {first + second for first, second in pairwise(kinds)}
    if re.search(r"([^\W\d])\1\1", item.casefold()):
        joints.add("a letter thrice")
    if item.count("(") != item.count(")") or item.count("[") != item.count("]"):
        joints.add("an unmatched bracket")
    return joints
