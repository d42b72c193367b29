"""Lists (one item a line): telling them from prose, verse and code, and finding their distinct items."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.errors import CharRNNError, Report, quiet
from charrnn.engine.common.modes import END, LONGEST_ITEM, Mode
from charrnn.engine.reading.normalising import PIECE
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.batches import Spans

_LONGEST_USUAL_ITEM = 120
_PERSONAL = re.compile(r"\b(I|you|me|my|we|your|oh)\b", re.IGNORECASE)
_FEWEST_LINES = 5
_ONE_TOKEN = re.compile(r"[!-~]+(?<![,;])")
_LABEL = re.compile(r"\w[\w ]{0,20}:(?!//|\d\d)")
_NAME = re.compile(r"[^\W\d][^|:#=+*]{0,40}")
# How lines of prose, verse and code end, and what only they hold. "Jr." and "Inc." end no sentence.
_PUNCTUATED = re.compile(
    r"[,;:{}\[>\\—]$|(?<![A-Z])(?<![A-Z].)(?<![A-Z]..)[.!?][\"'”’]?$|[，。；、।=\t\x1b]|\w\("
)


class ModeGuess(NamedTuple):
    mode: Mode
    sure: bool = True


def guess_mode(sample: str) -> ModeGuess:
    """A list is a text whose lines stand alone. Lines of several words could often be either."""
    every_line = sample.strip("\n").split("\n")
    lines = [line.rstrip() for line in every_line if line.strip()]
    if len(lines) < _FEWEST_LINES:
        return ModeGuess("text")
    lengths = sorted(map(len, lines))
    long = lengths[len(lengths) * 95 // 100]

    def share(test: Callable[[str], object]) -> float:
        return sum(bool(test(line)) for line in lines) / len(lines)

    in_order = sum(a.casefold() <= b.casefold() for a, b in pairwise(lines)) > 0.85 * len(lines)
    if lengths[-1] > LONGEST_ITEM or (not in_order and _are_records(sample, lines)):
        return ModeGuess("text")
    if share(_ONE_TOKEN.fullmatch) > 0.95:
        return ModeGuess("list")  # names, molecules or passwords, whatever marks they hold
    wrapped = long >= 30 and share(lambda line: 0.8 * long <= len(line) <= long) > 0.6
    indented = 0.15 < share(lambda line: line[0].isspace()) < 0.98
    in_stanzas = 0.05 < 1 - len(lines) / len(every_line) < 0.45
    if long > _LONGEST_USUAL_ITEM or wrapped or indented or share(_PUNCTUATED.search) > 0.2:
        # Sentences, one to a line, may be jokes or sayings.
        return ModeGuess("text", sure=in_stanzas or long > 300 or share(lambda line: line[-1] in ".!?") < 0.8)
    # What is left may be unpunctuated verse. That is never in order, and has stanzas, a chorus or a speaker.
    if in_order or median(len(line.split()) for line in lines) <= 3:
        return ModeGuess("list")
    is_verse = in_stanzas or len(set(lines)) < 0.85 * len(lines) or share(_PERSONAL.search) > 0.4
    return ModeGuess("text" if is_verse else "list", sure=False)


def _are_records(sample: str, lines: list[str]) -> bool:
    """Whether lines belong together, as in cards and tunes with their labels, or the rows of a level."""
    labels = Counter(label[0] for line in lines if (label := _LABEL.match(line)))
    recurring = [count for count in labels.values() if count >= max(2, len(lines) / 100)]
    if len(recurring) > 1 and sum(recurring) > 0.15 * len(lines):
        return True
    names = [line for line in lines if _NAME.fullmatch(line) and len(set(line)) > min(4, len(line) / 3)]
    heights = [block.count("\n") + 1 for block in re.split(r"\n\s*\n", sample.strip())]
    if len(heights) >= 3 and median(heights) > 1:  # names may be in groups, but not all of one size
        return len(names) < 0.7 * len(lines) or heights.count(median(heights)) > 0.8 * len(heights)
    drawn = sum(len(set(row)) <= len(row) / 4 or sum(map(str.isalnum, row)) < len(row) / 2 for row in lines)
    return drawn > len(lines) / 2 and sum(len(a) == len(b) for a, b in pairwise(lines)) > 0.8 * len(lines)


def distinct_items(ids: Ids, alphabet: Alphabet, report: Report = quiet) -> Spans:
    starts, lengths, hashes = array("I"), array("H"), array("q")
    for start, item in items_in(ids, alphabet, report):
        starts.append(start)
        lengths.append(len(item))
        hashes.append(hash(item))  # 8 bytes an item, where a set of strings takes 100
    return Spans(np.asarray(starts), np.asarray(lengths)).take(_first_places(np.asarray(hashes)))


def _first_places(values: Ids) -> Ids:
    """Where each distinct value first comes, in order. Sorts `values`; takes half of np.unique's memory."""
    order = values.argsort().astype(np.uint32)
    values.sort()
    groups = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
    return np.sort(np.minimum.reduceat(order, groups))


def items_in(ids: Ids, alphabet: Alphabet, report: Report = quiet) -> Iterator[tuple[int, str]]:
    """Each item and where it starts, repeats included."""
    position = 0
    while position < len(ids):
        report("Finding items", position / len(ids))
        lines = alphabet.decode(ids[position : position + PIECE]).split(END)
        if position + PIECE < len(ids) and len(lines) > 1:
            lines.pop()  # cut short; the next piece starts with it
        for line in lines:
            item = line.strip()
            if len(item) > LONGEST_ITEM:
                raise CharRNNError(f"An item has at most {LONGEST_ITEM:,} characters. Use --mode text")
            if item:
                yield position + line.index(item), item
            position += len(line) + 1
