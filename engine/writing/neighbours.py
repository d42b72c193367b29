"""New items beside the list that they were learned from: how near they come, and whether they are shaped alike."""

import re
import unicodedata
from collections import Counter
from itertools import islice, pairwise

import numpy as np

from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.modes import END, LONGEST_ITEM
from charrnn.engine.common.slices import Sliced
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.lists import items_in
from charrnn.engine.values.order import Order
from charrnn.engine.values.results import Neighbour

_BLOCK = 20_000  # items compared at once
_SHAPES_FROM = 40_000  # characters
_USUAL = 0.005  # the share of items that must have a joint for it to be well formed


class Neighbours:
    """Owns a list's items, packed so that millions fit: as blocks of text, and as sorted hashes."""

    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._hashes: Ids = np.zeros(0, np.int64)
        self._usual_joints: set[str] = set()

    def learn(self, corpus: Corpus) -> Sliced[None]:
        items, hashes, sample = items_in(corpus.ids, corpus.alphabet), [], []
        while block := [item for _, item in islice(items, _BLOCK)]:
            self._blocks.append(END.join(block))
            hashes.append(np.array([hash(item.casefold()) for item in block]))
            sample += block[:: 1 + len(corpus.ids) // _SHAPES_FROM]
            yield
        self._hashes = np.sort(np.concatenate(hashes))
        counts = Counter(joint for item in sample for joint in _joints(END + item + END))
        self._usual_joints = {joint for joint, count in counts.items() if count >= _USUAL * len(sample)}

    def __contains__(self, item: object) -> bool:
        """In either case."""
        wanted = hash(str(item).strip().casefold())
        return bool(len(self._hashes)) and bool(
            self._hashes.take(self._hashes.searchsorted(wanted), mode="clip") == wanted
        )

    def is_well_formed(self, item: str, order: Order) -> bool:
        """Not `AxlfNater`, if in the list capitals only begin words. What the order asks for is always allowed."""
        asked_for = (END + order.prefix, order.contains, order.ending + END)
        return _joints(END + item + END) <= self._usual_joints.union(*map(_joints, asked_for))

    def nearest(self, items: list[str], within: int | None = None) -> Sliced[list[Neighbour]]:
        """It is much quicker `within` a few letters. Any that are further off then count as one letter more."""
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        nearest, folded = [Neighbour("", LONGEST_ITEM + 1)] * len(items), [item.casefold() for item in items]
        for block in self._blocks if items else ():
            table = cdist(
                folded,
                block.casefold().split(END),
                scorer=Levenshtein.distance,
                dtype=np.int16,
                score_cutoff=within,
            )
            listed = block.split(END)
            found = map(
                Neighbour, (listed[place] for place in table.argmin(axis=1)), table.min(axis=1).tolist()
            )
            nearest = [
                new if new.distance < old.distance else old for old, new in zip(nearest, found, strict=True)
            ]
            yield
        return nearest


def _joints(item: str) -> set[str]:
    """Which kinds of character follow which, such as "aA" for a capital after a small letter; and two other flaws."""
    kinds = "".join(
        "A"
        if char.isupper()
        else "a"
        if unicodedata.category(char)[0] in "LM"
        else "0"
        if char.isdigit()
        else char
        for char in item
    )
    joints = {first + second for first, second in pairwise(kinds)}
    if re.search(r"([^\W\d])\1\1", item.casefold()):
        joints.add("a letter thrice")
    if item.count("(") != item.count(")") or item.count("[") != item.count("]"):
        joints.add("an unmatched bracket")
    return joints
