"""What surrounds a text without being part of it. A rule applies only where its sign is all over the file's start."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from charrnn.engine.common.modes import Mode
from charrnn.engine.reading import chats
from charrnn.engine.reading.account import Account, Replacement
from charrnn.engine.reading.normalising import PIECE

Rule = tuple[Callable[[str], str], Mode | None]  # an edit, and what the rest then is, if that is plain
_EVIDENCE = 1 << 15  # characters that decide which rule applies

_BOOK_START = r"^\*{3} ?START OF TH\w+ PROJECT GUTENBERG"
_BOOK_NOTICES = (
    r"(?:^(?:The )?Project Gutenberg(?:['’]s| (?i:e-?book|etext))(?s:.{0,3000}?))?"
    rf"{_BOOK_START}[^*]{{0,300}}\*{{3}}.*\n+(?:Produced by (?:.+\n){{1,6}}\n+)?|"
    r"(?:^\n){0,9}(?:^End of (?:the |this )?Project Gutenberg(?:.+\n){1,3}\n*)?"
    r"^\*{3} ?END OF TH\w+ PROJECT GUTENBERG.*\n?"
    # The licence, up to its last words or for as long as its paragraphs speak of it.
    rf"(?:(?s:(?!{_BOOK_START}).){{0,25000}}?hear\s+about\s+new\s+eBooks\.\s*|"
    r"(?:\n+(?=(?:.+\n){0,20}.*(?:Gutenberg(?! e[Bb]ook)|electronic work))(?:.+\n?){1,30})*\n*)"
)
_MARKER = r"<\|end_?of_?text\|>"
_MARKERS = rf"<\|start_?of_?text\|>\n?|\s*{_MARKER}\s*"
_TIMES = r"^(?:\[(?:\d\d|\d:\d\d):\d\d[\d:.,> -]*\])+ *"  # of lyrics and transcripts, unlike a verse's [3:16]
_NUMBER = r"^ *\d+[.)][ \t]+"
_SHORT_ITEM = r"(?:[^\s.]+ ){0,4}\S*[^\s.,;:!?。] *$"
# A line made only of short names with commas between them, at least five, and no chant.
_NAMES = (
    r"""^(?!([^,\n]+), ?\1,)(?:"?(?:[^\W\d][\w'’.-]* ?){1,3}+"?[,;] ?){4,}"?(?:[\w'’-]+ ?){0,3}+"?\.? *$"""
)


def unwrap(
    name: str, pieces: Iterable[str], mode: Mode | None, account: Account
) -> tuple[Iterator[str], Mode | None]:
    """The text without its wrappers, and the mode that they imply."""
    pieces = _whole_paragraphs(pieces)
    start = next(pieces)
    if start.startswith("---"):
        start = account.shortened("front matter", start, _after_front_matter(name, start))
    if " PROJECT GUTENBERG " in start:
        book = account.without("Project Gutenberg's notices", _BOOK_NOTICES, "".join([start, *pieces]))
        return iter([book]), None
    edit, implied = _rule_for(start, mode, account)
    return map(edit, chain([start], pieces)), implied


def _rule_for(start: str, mode: Mode | None, account: Account) -> Rule:
    start = start[:_EVIDENCE]
    lines = sum(bool(line.strip()) for line in start.split("\n"))

    def shows(sign: str, share: float) -> bool:
        return len(re.findall(sign, start, re.MULTILINE)) >= max(min(2, lines), share * lines, 1)

    def removing(what: str, pattern: str, replacement: Replacement = "") -> Callable[[str], str]:
        return partial(account.without, what, pattern, replacement=replacement)

    if shows(f"^{chats.TIMECODE}", 0.1) or start.startswith("WEBVTT\n"):
        return partial(chats.captions, account=account), "text"
    if shapes := chats.stamp_shapes(start):
        return partial(chats.messages, shapes=shapes, account=account), "text"
    if shows(_TIMES, 0.5) and not re.search(r"(?m)^\[\d+:(\d|[6-9]\d)\]", start):  # no time is [18:1]
        return removing("timestamps", rf"{_TIMES}|^\[[a-z]{{2,6}}:.*\]\n|<\d\d:[\d.]+> ?"), "text"
    if mode != "text" and shows(f"{_MARKER}$", 0.9):
        return removing("end-of-text markers", _MARKERS, lambda marker: "\n" * ("end" in marker[0])), "list"
    if shows(_MARKER, 0):
        return removing("end-of-text markers", _MARKERS, lambda marker: "\n\n" * ("end" in marker[0])), None
    if shows(_NUMBER, 0.8):  # numbered sentences are verses or steps, and years are the author's too
        are_items = shows(_NUMBER + _SHORT_ITEM, 0.7) and not re.match(r"\s*\d{4}", start)
        if mode == "list" or (mode is None and are_items):
            return removing("list numbering", _NUMBER), "list"
        return str, "text"
    if shows(r"^ *[-*•][ \t]+\S", 0.8):
        return removing("list bullets", r"^ *[-*•][ \t]+"), None
    if mode != "text" and shows(_NAMES, 0.85):
        account.steps["split at its commas"] = None
        return removing("quotation marks and spaces", r'"?[ \t]*[,;]\s*"?|^"|"?\. *$|" *$', "\n"), "list"
    return str, None


def _after_front_matter(name: str, text: str) -> str:
    import frontmatter
    import yaml

    with suppress(yaml.YAMLError, ValueError):  # then the lines are the author's own
        fields, body = frontmatter.parse(text)
        if fields.keys() & {"title", "date", "tags"} or (
            fields and name.lower().endswith((".md", ".markdown"))
        ):
            return body + text[len(text.rstrip()) :]
    return text


def _whole_paragraphs(pieces: Iterable[str]) -> Iterator[str]:
    """The same text, cut at blank lines where it has them, and else at line ends, so that no rule is cut in two."""
    held = ""
    for piece in pieces:
        if len(held) >= PIECE // 2:
            end = held.rfind("\n\n") + 2 if "\n\n" in held else held.rfind("\n") + 1 or len(held)
            yield held[:end]
            held = held[end:]
        held += piece
    yield held
