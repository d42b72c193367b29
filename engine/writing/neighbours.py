"""New items beside the list that they were learned from: how near they come, and whether they are shaped alike."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice, pairwise

import numpy as np

from charrnn.engine.common.results import Neighbour
from charrnn.engine.common.slices import Sliced
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.lists import items_in

_BLOCK = 20_000  # items compared at once
_SHAPES_FROM = 5000  # items
_USUAL = 0.005  # the share of items that must have a joint for it to be well formed


class Neighbours:
    """Owns a list's items, in lower case for comparing."""

    def __init__(self) -> None:
        self._items: list[str] = []
        self._folded: list[str] = []
        self._known: set[str] = set()
        self._usual_joints: set[str] = set()

    def learn(self, corpus: Corpus) -> Sliced[None]:
        items = items_in(corpus.ids, corpus.alphabet)
        while block := [item for _, item in islice(items, _BLOCK)]:
            folded = [item.casefold() for item in block]
            self._items += block
            self._folded += folded
            self._known.update(folded)
            yield
        sample = self._items[:: 1 + len(self._items) // _SHAPES_FROM]
        counts = Counter(joint for item in sample for joint in _joints(item))
        self._usual_joints = {joint for joint, count in counts.items() if count >= _USUAL * len(sample)}

    def __contains__(self, item: object) -> bool:
        return str(item).strip().casefold() in self._known

    def is_well_formed(self, item: str, asked_for: Iterable[str] = ()) -> bool:
        """Not `AxlfNater`, if in the list capitals only begin words. What the user `asked_for` is always allowed."""
        return _joints(item) <= self._usual_joints.union(*map(_joints, filter(None, asked_for)))

    def nearest(self, items: list[str]) -> Sliced[list[Neighbour]]:
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        distances, places = np.full(len(items), 255), np.zeros(len(items), int)
        folded = [item.casefold() for item in items]
        for start in range(0, len(self._folded) if items else 0, _BLOCK):
            table = cdist(
                folded, self._folded[start : start + _BLOCK], scorer=Levenshtein.distance, dtype=np.int16
            )
            closer = table.min(axis=1) < distances
            distances[closer], places[closer] = (
                table.min(axis=1)[closer],
                start + table.argmin(axis=1)[closer],
            )
            yield
        return [
            Neighbour(self._items[place], distance)
            for place, distance in zip(places.tolist(), distances.tolist(), strict=True)
        ]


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
    joints = {first + second for first, second in pairwise(f"\n{kinds}\n")}
    if re.search(r"([^\W\d])\1\1", item.casefold()):
        joints.add("a letter thrice")
    if item.count("(") != item.count(")") or item.count("[") != item.count("]"):
        joints.add("an unmatched bracket")
    return joints
