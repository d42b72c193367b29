"""What surrounds a text without being part of it. A rule applies only where its sign is all over the file's start."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from charrnn.engine.common.modes import Mode
from charrnn.engine.reading import chats
from charrnn.engine.reading.account import Account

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
_OPENER = r"<\|start_?of_?text\|>\n?"
_LYRICS_TAGS = r"^\[[a-z]{2,6}:.*\] *\n|<\d\d:[\d.]+> ?"
_TIMES = r"^(?:\[(?:\d\d|\d:\d\d):\d\d[\d:.,> -]*\])+ *"  # of lyrics and transcripts, unlike a verse's [3:16]
_NUMBER = r"^ *\d+[.)][ \t]+"
_SHORT_ITEM = r"(?:[^\s.]+ ){0,4}\S*[^\s.,;:!?。] *$"
# A line made only of short names with commas between them, at least five, and no chant.
_NAMES = (
    r"""^(?!([^,\n]+), ?\1,)(?:"?(?:[^\W\d][\w'’.-]* ?){1,3}+"?[,;] ?){4,}"?(?:[\w'’-]+ ?){0,3}+"?\.? *$"""
)
_BETWEEN_NAMES = r'"?[ \t]*[,;]\s*"?|^"|"?\. *$|" *$'


def unwrap(name: str, pieces: Iterator[str], mode: Mode | None, account: Account) -> Iterable[str]:
    """The text without its wrappers. It is held whole only if a rule applies."""
    first = next(pieces)
    if first.startswith("---"):
        first = account.shortened("front matter", first, _after_front_matter(name, first))
    start = first[:_EVIDENCE]
    lines = sum(bool(line.strip()) for line in start.split("\n"))

    def shows(sign: str, share: float) -> bool:
        return len(re.findall(sign, start, re.MULTILINE)) >= max(min(2, lines), share * lines, 1)

    def whole(implied: Mode | None) -> str:
        account.modes.add(implied)
        return "".join([first, *pieces])

    if " PROJECT GUTENBERG " in first:
        return [account.without("Project Gutenberg's notices", _BOOK_NOTICES, whole(None))]
    if shows(f"^{chats.TIMECODE}", 0.1) or start.startswith("WEBVTT\n"):
        return [chats.captions(whole("text"), account)]
    if shapes := chats.stamp_shapes(start):
        return [chats.messages(whole("text"), shapes, account)]
    if shows(_TIMES, 0.5) and not re.search(r"(?m)^\[\d+:(\d|[6-9]\d)\]", start):  # no time is [18:1]
        return [account.without("timestamps", rf"{_TIMES}|{_LYRICS_TAGS}", whole("text"))]
    if shows(_MARKER, 0):
        is_list = mode != "text" and shows(f"{_MARKER}$", 0.9)
        text = account.without("end-of-text markers", _OPENER, whole("list" if is_list else None))
        return [
            account.without("end-of-text markers", rf"\s*{_MARKER}\s*", text, "\n" if is_list else "\n\n")
        ]
    is_numbered = shows(_NUMBER, 0.8)
    # Numbered sentences are verses or steps, and years are the author's too.
    are_items = is_numbered and shows(_NUMBER + _SHORT_ITEM, 0.7) and not re.match(r"\s*\d{4}", start)
    if is_numbered and (mode == "list" or (mode is None and are_items)):
        return [account.without("list numbering", _NUMBER, whole("list"))]
    if shows(r"^ *[-*•][ \t]+\S", 0.8):
        return [account.without("list bullets", r"^ *[-*•][ \t]+", whole(None))]
    if mode != "text" and shows(_NAMES, 0.85):
        account.steps["split at its commas"] = None
        return [account.without("quotation marks and spaces", _BETWEEN_NAMES, whole("list"), "\n")]
    account.modes.add("text" if is_numbered else None)
    return chain([first], pieces)


def _after_front_matter(name: str, text: str) -> str:
    import frontmatter
    import yaml

    with suppress(yaml.YAMLError, ValueError):  # then the lines are the author's own
        fields, body = frontmatter.parse(text)
        is_markdown = name.lower().endswith((".md", ".mdx", ".markdown"))
        if (fields and is_markdown) or fields.keys() & {"title", "date", "tags"}:
            return body + text[len(text.rstrip()) :]
    return text
