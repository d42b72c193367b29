"""What surrounds a text without being part of it, as a table of rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from charrnn.engine.common.modes import Mode
from charrnn.engine.reading.normalising import PIECE

_JUNK_FILE = re.compile(r".*(~|\.bak|\.orig|\.sw[op])|#.*#|~\$.*|Thumbs\.db|desktop\.ini", re.IGNORECASE)
_BOOK_START = re.compile(
    r"^\*{3} ?START OF TH\w+ PROJECT GUTENBERG[^*]*\*{3}.*\n+(Produced by (.+\n)+\n+)?", re.MULTILINE
)
_BOOK_END = re.compile(
    r"^(\*{3} ?END OF TH\w+|End of (the|this)?) ?(PROJECT GUTENBERG|Project Gutenberg)", re.MULTILINE
)
_HEADER_START = re.compile(r"^.*Project Gutenberg", re.MULTILINE)
_LICENCE_END = re.compile(r"hear\s+about\s+new\s+eBooks\.")
_LONGEST_LICENCE = 25_000  # characters
_EVIDENCE = 1 << 15  # characters that decide which rules apply

_TIMECODE = r"(?:\d+:)?\d+:\d+[,.]\d+ *--> *\d"
_CLOCK = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
_DATE = r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4},?\s+"
_DATED_STAMP = rf"^\u200e?(?:{_DATE}{_CLOCK}\s[-–]\s|\[{_DATE}{_CLOCK}\]\s)"
_STAMP = rf"(?:{_DATED_STAMP}|^\[{_CLOCK}\]\s)"
_SPEAKER = r"(?:[^:\n]{1,60}:[ \xa0]|<[^>\n]+> )"
_PLACEHOLDER = r"(?:\u200e.*|<[^>\n]+>|This message was deleted\.?|You deleted this message\.?)"
_OPENER = r"<\|start_?of_?text\|>"
_MARKER = r"<\|end_?of_?text\|>"


@dataclass(frozen=True)
class Rule:
    name: str
    sign: str  # a pattern that shows that the rule applies…
    least_share: float  # …if it is found this often for each line, and at least twice
    edits: tuple[tuple[str, str], ...]  # patterns, and what replaces each
    mode: Mode | None = None  # what the rest then is, if that is plain
    unless: str = ""  # an opening that shows that the signs are part of the text


RULES = (
    Rule(
        "subtitle timecodes", f"^{_TIMECODE}", 0.1,
        (
            (rf"\AWEBVTT.*\n(?:.+\n)*|^(?:\d+ *\n)?{_TIMECODE}.*\n", ""),
            (r"</?(?:[ibucv]|font)\b[^>\n]*>|<[\d:.]+>|\{\\an\d\}", ""),  # styling
            (r"^\n+", ""),
        ),
        "text",
    ),
    Rule(
        "chat timestamps", _STAMP + _SPEAKER, 0.3,
        (
            (rf"{_DATED_STAMP}(?!{_SPEAKER}).*\n?", ""),  # the app's own announcements
            (rf"{_STAMP}{_SPEAKER}{_PLACEHOLDER}$\n?", ""),
            (rf"{_STAMP}| \u200e?<This message was edited>", ""),
        ),
        "text",
    ),
    Rule("end-of-text markers", f"{_MARKER}$", 0.9, ((f"{_OPENER}|{_MARKER}$", ""), (_MARKER, "\n")), "list"),
    Rule("end-of-text markers", _MARKER, 0, ((f"{_OPENER}\n?", ""), (rf"\s*{_MARKER}\s*", "\n\n"))),
    Rule(
        "list numbering", r"^ *\d+[.)][ \t]+\S", 0.8, ((r"^ *\d+[.)][ \t]+", ""),),
        unless=r"\s*(?:\d{4}\.|1\. .* 2\. )",  # years, or the moves of a game
    ),
    Rule("list bullets", r"^ *[-*•][ \t]+\S", 0.8, ((r"^ *[-*•][ \t]+", ""),)),
    # Lines made only of short names with commas between them, at least five to a line, and no chant.
    Rule(
        "commas between items",
        r"^(?!([^,\n]+), ?\1,)(?:(?:[^\W\d][\w'’.-]* ?){1,3}+[,;] ?){4,}(?:[\w'’-]+ ?){0,3}+\.?$", 0.85,
        ((r"[ \t]*[,;]\s*|\.$", "\n"),),
        "list",
    ),
)  # fmt: skip


def is_junk_file(name: str) -> bool:
    """Editors' backups, and what file managers leave behind."""
    return bool(_JUNK_FILE.fullmatch(name))


def unwrap(pieces: Iterable[str], mode: Mode | None) -> tuple[Iterator[str], list[str], Mode | None]:
    """The text without its wrappers, their names, and the mode that they imply."""
    pieces = _whole_paragraphs(pieces)
    start = next(pieces, "")
    pieces, removed = chain([start], pieces), []
    if book := _BOOK_START.search(start, 0, _EVIDENCE):
        pieces, start, removed = _books(pieces), start[book.end() :], ["Project Gutenberg's notices"]
    if rule := rule_for(start, mode):
        return (_edited(piece, rule) for piece in pieces), [*removed, rule.name], rule.mode
    return pieces, removed, None


def rule_for(start: str, mode: Mode | None = None) -> Rule | None:
    start = start[:_EVIDENCE]
    lines = sum(bool(line.strip()) for line in start.split("\n"))
    for rule in RULES:
        if (mode, rule.mode) == ("text", "list"):  # the user has said that these are not items
            continue
        if rule.unless and re.match(rule.unless, start):
            continue
        if len(re.findall(rule.sign, start, re.MULTILINE)) >= max(min(2, lines), rule.least_share * lines, 1):
            return rule
    return None


def _edited(text: str, rule: Rule) -> str:
    for pattern, replacement in rule.edits:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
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


def _books(pieces: Iterable[str]) -> Iterator[str]:
    """What lies between each start line and its end line, and any other text that was joined to the books."""
    inside, outside, follows_book = False, "", False
    for piece in pieces:
        while edge := (_BOOK_END if inside else _BOOK_START).search(piece):
            if inside:
                yield piece[: edge.start()].rstrip("\n") + "\n"
            else:
                outside += piece[: edge.start()]
                yield _before_header(_after_licence(outside) if follows_book else outside)
            piece, inside, outside, follows_book = piece[edge.end() :], not inside, "", True
        if inside:
            yield piece
        else:
            outside += piece
    yield _after_licence(outside)


def _after_licence(text: str) -> str:
    """`text` begins within a book's end line."""
    if end := _LICENCE_END.search(text, 0, _LONGEST_LICENCE):
        return text[end.end() :].lstrip()
    return text.partition("\n")[2].lstrip() if len(text) > _LONGEST_LICENCE else ""


def _before_header(text: str) -> str:
    header = _HEADER_START.search(text)
    return text[: header.start()].lstrip() if header else ""
