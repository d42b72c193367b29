"""Finding how a text is laid out: what sets its records apart, and which labels and widths they share.

Only the training text is read. Where held-out text was taken from it there is a hole, and a record or a line with
a hole in it is weaker evidence than a whole one.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from charrnn.corpora.words import is_ordinary
from charrnn.engine.common.modes import END
from charrnn.engine.text.split import Split
from charrnn.engine.text.words import words_in
from charrnn.engine.values.form import LONGEST_RECORD, Form, OwnText, Part, Whole, fingerprint
from charrnn.engine.values.settings import Shape

_HOLE = "\udfff"  # half a character, which no corpus holds
_MOST_READ = 500_000  # characters
_SMALL_TEXT = 250_000  # characters; a network that has read more knows few words but its corpus's
# The lean costs about 0.01 in held-out loss. It is lighter where new words are commoner than in English prose.
_LEAN, _ENGLISH_SAID_ONCE = 1.6, 0.25
_FEWEST_RECORDS, _ENOUGH_RECORDS = 3, 8
_MOST_CAPITALS = 0.25  # of words
_CUE_WORDS = 20
_USUAL_RECORD = 2000  # characters; longer ones, such as conversations, are written only when asked for
_LONGEST_LINE = 150  # on average, in a text that is made of lines and not of paragraphs
_RULE = re.compile(r"\n+(?:%+|[-=*_~]{3,5}|\* \* \*)\n+")  # a line that only sets records apart
_LABEL = re.compile(r"[^:：\n]{1,40}[:：][*_]*\s?|.{1,40}\n")  # up to a colon, or all of a short line
_FIRST_WORD = re.compile(r"\S{1,20}\s")


def study(split: Split, shape: Shape) -> tuple[Form | None, OwnText | None]:
    """What a model keeps of its training text. A plain network gets no words, so all that it writes is its own."""
    if split.corpus.items:
        return None, None
    text = training_text(split)
    form = find_form(text)
    if not shape.has_lookups or split.train_size > _SMALL_TEXT:
        return form, None
    words = words_in(re.sub(rf"\S{{0,40}}{_HOLE}\S{{0,40}}", " ", text))  # a word at a hole may be cut
    records = records_in(text, form.gap) if form.gap else []
    seen = {*map(fingerprint, text.split(END) + records)}
    # Where a few words make all the titles, as with playing cards, a new record may well have an old one.
    in_titles = words_in(" ".join(record.partition(END)[0] for record in records))
    has_new_titles = bool(form.labels) and _share_said_once(in_titles) > 0.25
    lean = round(_LEAN * _ENGLISH_SAID_ONCE / max(_ENGLISH_SAID_ONCE, _share_said_once(words)), 2)
    # A stranger's name stands out more than a stranger's word. But many capitals no longer mark names.
    spaced = text.split()
    name_lean = lean if sum(word[0].isupper() for word in spaced) < _MOST_CAPITALS * len(spaced) else 0
    return form, OwnText(" ".join(sorted(set(words))), lean, tuple(sorted(seen)), has_new_titles, name_lean)


def with_language_cue(form: Form, split: Split) -> Form:
    """From a blank start, a model of several languages may take up any of them. The commonest words say which."""
    words = Counter(word for word in training_text(split).split() if word.isalpha() and word.islower())
    cue = [word for word, count in words.most_common(_CUE_WORDS) if count > 2 and is_ordinary(word)]
    return replace(form, opening=" ".join(cue) + form.opening)


def find_form(text: str) -> Form:
    """Of the gaps that might set records apart, the one that leaves them most alike; or if none does, the widest."""
    blanks = len(re.findall(_gap_pattern(END * 2), text))
    layouts, likeness = {}, {}
    for gap in (*(rule for rule, _ in Counter(_RULE.findall(text)).most_common(1)), END * 3, END * 2):
        records = records_in(text, gap)
        if len(records) >= max(_FEWEST_RECORDS, blanks / 20) and median(map(len, records)) < LONGEST_RECORD:
            layouts[gap] = _parts(records)
            strict = sum(part.is_strict for part in layouts[gap])
            likeness[gap] = strict, strict and len(records)
    gap = max(likeness, key=likeness.__getitem__, default="")
    records, lines = records_in(text, gap or END), records_in(text, END)
    parts = layouts[gap] if gap else (_part("", [[line + END] for line in lines]),)
    if len(lines) < _ENOUGH_RECORDS or not any(part.is_strict for part in parts):
        parts = ()  # paragraphs or verses, which the network shapes by itself
    widths = np.array([*map(len, lines)] or [0])
    is_wrapped = np.median(widths) > 0.85 * np.quantile(widths, 0.95)
    is_prose = is_wrapped or widths.mean() > _LONGEST_LINE
    whole: Whole = "sentence" if is_prose and not parts else "line"
    if gap and (parts or median(map(len, records)) < _USUAL_RECORD):
        whole = "record"
    ends = Counter(
        each[-1] for each in records if each[-1] != _HOLE and not (is_prose and each[-1].isalnum())
    )
    gaps = Counter(re.findall(_gap_pattern(gap or END), text))  # with as many blank lines as is usual
    opening = "".join(each for counts in (ends, gaps) for each, _ in counts.most_common(1)) if gaps else ""
    return Form(whole, opening, gap, parts)


def records_in(text: str, gap: str) -> list[str]:
    return [record.strip(END) for record in re.split(_gap_pattern(gap), text) if record.strip()]


def _share_said_once(words: list[str]) -> float:
    """This is also about how often the next word is a new one (Good and Turing's estimate)."""
    return sum(count == 1 for count in Counter(words).values()) / max(1, len(words))


def _gap_pattern(gap: str) -> str:
    """More blank lines than usual make the same gap."""
    return f"\n*{re.escape(gap)}\n*"


def training_text(split: Split) -> str:
    """Its stretches, cut short if they come to too much."""
    ids, spans = split.corpus.ids, split.train_spans
    ends = spans.starts + (spans.lengths * min(1, _MOST_READ / split.train_size)).astype(int)
    return "".join(
        _HOLE * int(start > 0) + split.corpus.alphabet.decode(ids[start:end]) + _HOLE * int(end < len(ids))
        for start, end in zip(spans.starts, ends, strict=True)
    )


def _parts(records: list[str]) -> tuple[Part, ...]:
    """The first line, then each shared label's line, with the runs of other lines between them."""
    whole = [record for record in records if _HOLE not in record]
    judged, share = (whole, 0.9) if len(whole) >= _ENOUGH_RECORDS else (records, 0.7)
    split = [[line + END for line in record.split(END)] for record in judged]
    once = Counter(
        label
        for lines in split
        for label, count in Counter(label for line in lines for label in set(_openings(line))).items()
        if count == 1
    )
    shared = {label for label, count in once.items() if count >= max(_FEWEST_RECORDS, share * len(judged))}
    labelled = [
        [(next(filter(shared.__contains__, _openings(line)), ""), line) for line in lines] for lines in split
    ]
    orders = [tuple(label for label, _ in lines if label) for lines in labelled]
    labels, agreeing = Counter(orders).most_common(1)[0]
    if agreeing < len(judged) / 2:  # they come in no one order
        labels, labelled, orders = (), [[("", line) for line in lines] for lines in split], [()] * len(split)

    # For each record, its lines by part: a title, other lines, a label's line, other lines, and so on.
    table: list[list[list[str]]] = []
    for lines in (lines for lines, order in zip(labelled, orders, strict=True) if order == labels):
        runs: list[list[str]] = [[], []]
        for number, (label, line) in enumerate(lines):
            if label:
                runs += [[line], []]
            else:
                runs[-1 if number else 0].append(line)
        table.append(runs)
    names = ["", "", *(name for label in labels for name in (label, ""))]
    parts = (_part(name, runs) for name, runs in zip(names, zip(*table, strict=True), strict=True))
    return tuple(part for part in parts if part.lines[1])


def _openings(line: str) -> list[str]:
    """What could be a line's label, the better first. A row of a level has none."""
    found = [match[0] for pattern in (_LABEL, _FIRST_WORD) if (match := pattern.match(line))]
    return [each for each in found if re.search(r"[^\W\d]{2}|[:：]|\S ", each)]


def _part(label: str, runs: Sequence[list[str]]) -> Part:
    """A few odd records do not spoil a fixed number of lines, or a fixed width. A range gets some room."""

    def span(values: list[int]) -> tuple[int, int]:
        usual, count = Counter(values or [0]).most_common(1)[0]
        if count >= 0.95 * len(values):
            return usual, usual
        return min(values), max(values) + (max(values) - min(values)) // 4

    widths = [len(line) - 1 for run in runs for line in run if _HOLE not in line]
    fewest, most = span([len(run) for run in runs])
    return Part(label, (fewest if fewest == most else min(1, fewest), most), span(widths))
