"""What makes a whole item, line, sentence or record: which characters may come next in one, and where it ends."""

import re
from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import NamedTuple

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import END
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.text.records import records_in
from charrnn.engine.values.form import Form, OwnText, Part, Whole, fingerprint

# Not after an initial or a title such as Dr.
SENTENCE_END = re.compile(r"""(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!Mrs)[.!?]["'”’»)]?\s|[。！？]""")


class Next(NamedTuple):
    """One of `only` or, where that is None, any character but those of `barred`."""

    only: str | None = None
    barred: str = ""


ANY = Next()
Places = frozenset[tuple[int, int]]  # each: a part of a record, and how many of its lines have been written


class Frame:
    """A line, or a list's item."""

    stops = END  # the characters that bring it to an end
    is_record = False  # if so it may be long, and it starts cold
    is_held = False  # to a form
    old_titles = frozenset[int]()  # fingerprints of first lines that it must not have
    weighs_all = False  # whether the characters that it draws freely count in its weight too

    def next(self, text: str) -> Next:
        return ANY if text else Next(barred=" \t" + self.stops + END)

    def is_whole(self, text: str) -> bool:
        return text.endswith(END)

    def may_end(self, text: str) -> bool:
        """Whether this line can be the last."""
        return True

    def closed(self, ending: str) -> str:
        """What to write, for one to end in `ending`."""
        return ending + END

    def tidy(self, text: str) -> str:
        """A whole one as it is handed over; or "" if it is no good."""
        return text.strip()

    def split(self, text: str) -> Iterable[str]:
        """Those that stand in a corpus."""
        return text.split(END)


class Sentence(Frame):
    stops = ".!?。！？"

    def is_whole(self, text: str) -> bool:
        return any(end.end() == len(text) for end in SENTENCE_END.finditer(text, max(0, len(text) - 3)))

    def closed(self, ending: str) -> str:
        return (
            ending + " " * (not self.is_whole(ending))
            if set(ending[-2:]) & set(self.stops)
            else ending + ". "
        )

    def tidy(self, text: str) -> str:
        """It may be wrapped, but not run on from a heading, or from a line that lacks its full stop."""
        runs_on = any(
            end[1] == END or end[1].isupper() for end in re.finditer(r"(?<![,;—])\n *(.|\n)", text.strip())
        )
        return "" if runs_on else " ".join(text.split())

    def split(self, text: str) -> Iterable[str]:
        return SENTENCE_END.sub("\\g<0>\0", text).split("\0")


class Record(Frame):
    """Follows a record through its form's parts. The lines of the gap are the last parts."""

    stops = ""

    def __init__(self, form: Form, own: OwnText | None) -> None:
        self._gap, self._gap_part = form.gap, len(form.parts)
        self.is_record, self.is_held = form.gap != END, bool(form.parts)
        self.old_titles = frozenset(own.seen if own and own.has_new_titles else ())
        closing = (Part(line + END, (1, 1), (0, 0)) for line in form.gap.split(END)[1:-1])
        self._parts = (*form.parts, *closing)
        self._labels = tuple(
            re.sub(r"\n|(?<=:) ", "", part.label) for part in self._parts if part.label.strip()
        )
        self._open_after = lru_cache(4096)(self._work_out_open)

    def next(self, text: str) -> Next:
        if not self.is_held:
            return ANY if text else Next(barred=END)
        written = text[: text.rfind(END) + 1]
        line, parts = text[len(written) :], {self._parts[number] for number, _ in self._open_after(written)}
        options = [self._next_in(part, line, written) for part in parts] or [
            ANY
        ]  # a prime may leave the form
        only = {char for option in options for char in option.only or ""}
        if free := [set(option.barred) for option in options if option.only is None]:
            return Next(barred="".join(set.intersection(*free) - only))
        return Next(only="".join(only)) if only else ANY

    def is_whole(self, text: str) -> bool:
        return text.endswith(self._gap)

    def may_end(self, text: str) -> bool:
        return not (self.is_held and self.is_record) or (self._gap_part, 0) in self._open_after(text + END)

    def closed(self, ending: str) -> str:
        return ending + self._gap

    def tidy(self, text: str) -> str:
        return text.removesuffix(self._gap).strip(END)

    def split(self, text: str) -> Iterable[str]:
        return records_in(text, self._gap)

    def _next_in(self, part: Part, line: str, written: str) -> Next:
        if not line.startswith(part.label):
            return Next(only=part.label[len(line)] if part.label.startswith(line) else "")
        if not part.label and line.startswith(self._labels):
            return Next(only="")
        is_old_title = not written and part.width[0] < part.width[1] and fingerprint(line) in self.old_titles
        if len(line) >= part.width[1] and not is_old_title:
            return Next(only=END)
        barred = "".join(label[-1] for label in self._labels if label[:-1] == line)  # each has its own place
        is_second_blank = not line and written.endswith(END + END)
        return Next(barred=barred + END * (len(line) < part.width[0] or is_second_blank or is_old_title))

    def _work_out_open(self, written: str) -> Places:
        """Where the line after these could belong."""
        return reduce(self._after, written.split(END)[:-1], self._onward(0, 0))

    def _after(self, places: Places, line: str) -> Places:
        def fits(part: Part) -> bool:
            if part.label:
                return (line + END).startswith(part.label)
            return not line.startswith(self._labels) and (bool(line) or not part.width[0])

        return frozenset().union(*(self._onward(n, count + 1) for n, count in places if fits(self._parts[n])))

    def _onward(self, number: int, count: int) -> Places:
        """This part, if it has room for another line; and those that follow, if it has enough."""
        if number == len(self._parts):
            return frozenset()
        fewest, most = self._parts[number].lines
        here = frozenset([(number, count)] if count < most else ())
        return here | self._onward(number + 1, 0) if count >= fewest else here


def frame_for(stepper: Stepper, whole: Whole | None) -> Frame:
    """By default, what the model's corpus is made of."""
    form = stepper.form
    if stepper.item_end and whole not in (None, "line"):
        raise CharRNNError("This model writes a list's items. Leave out --whole")
    if (whole := whole or form.whole) == "record":
        if not form.gap:
            raise CharRNNError("No records were found in this model's corpus. Use --whole line or sentence")
        return Record(form, stepper.own)
    frame = Sentence() if whole == "sentence" else Frame()
    if not set(frame.stops) & stepper.alphabet.index.keys():
        raise CharRNNError(f"This model's corpus has nothing that ends a {whole}. Use --length or --stop")
    row = form.parts[-1] if form.parts else None
    if whole == "line" and row and row.is_strict and not row.label:  # a row of a level, say
        return Record(Form("line", "", END, (Part("", (1, 1), row.width),)), None)
    return frame
