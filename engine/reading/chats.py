"""Chats and captions: what was said, with its speaker, and without what a program put around it.

A stamp, in any locale, is a line's opening that holds a time of day and whose shape repeats down the file.
It is taken for a program's only if speakers follow it, so a diary keeps its dates and scripture its numbers.
"""

import html
import re
from collections import Counter
from itertools import pairwise

import regex

from charrnn.engine.reading.account import Account

TIMECODE = r"(?:\d+:)?\d+:\d+[,.]\d+ *--> *\d"
_STAMP = (
    # Closed by a bracket or a dash, or else ending with the time.
    r"[^\n<:]{0,32}?(?:\d(?:[:.]| h )\d\d(?:[:.,]\d+)*[^\n:\]<]{0,24}?(?:\]|\s[-–])"
    r"|\d:\d\d(?:[:.,]\d+)*(?:\s?[AaPp]\.?\s?[Mm]\.?|Z|[+-][\d:]+)?[,:]?)[^\S\n]+"
)
_SPEAKER = (
    r"<[ @+]?(?P<nick>[^\s<>]+)>\s|(?P<name>[^\n:<*]{1,40}?) ?:(?: |$)|"
    r"(?<=\] )(?P<above>\S+|.+#\d{4})\n(?=[^\[\n])"  # on a line of its own, above the message
)
_LINE = regex.compile(rf"^(?P<stamp>{_STAMP})(?:{_SPEAKER})?", regex.MULTILINE)
_SPEAKER_FIRST = r"(?m)^\[?([^\n\[\]:]{1,40})[\],] (\[[^\n\]]{0,20}\d:\d\d[^\n\]]{0,8}\])\s"
_FILE = r"\.(?i:jpe?g|png|gif|webp|mp[34]|opus|ogg|m4a|aac|pdf|vcf|docx?|xlsx?|zip)"
_PLACEHOLDERS = (
    rf"\A\u200e?(?:<(?![a-z]+>)[^\W\d][^<>\n]*>|.*{_FILE} (?:\([^)\n]+\)|• .*)|"
    r"(?:image|video|audio|sticker|GIF) omitted|"
    r"(?:This message was deleted|You deleted this message)\.?)$\n?| \u200e?<This message was edited>|"
    r"^\{(?:Attachments|Reactions|Embed|Stickers)\}(?:\n.+)*|^={62}(?:\n.+){1,4}\n={62}$"
)
_EVENT = r"(?:===|\*\*\*|-!-|-->|<--|---) "  # as IRC clients mark joins


def stamp_shapes(start: str) -> set[str]:
    """The shapes of a chat's stamps. Any other text has none."""
    if not re.search(r"\d(?:[:.]| h )\d\d", start):
        return set()
    start = _stamps_first(start)
    found = list(_LINE.finditer(start))
    shapes = Counter(_shape(line["stamp"]) for line in found if _speaker(line))
    common = {shape for shape, count in shapes.items() if count >= max(2, shapes.total() / 10)}
    lines = [line for line in found if _shape(line["stamp"]) in common]
    speakers = Counter(filter(None, map(_speaker, lines)))
    events = sum(
        _is_event(start[line.end() : line.end() + 200], speakers) for line in lines if not _speaker(line)
    )
    # Without a date, a bracket or seconds, "9:00 Breakfast: eggs" is as likely a person's.
    is_plain = any(
        line["nick"] or "]" in line["stamp"] or _shape(line["stamp"]).count("0") > 2 for line in lines
    )
    is_talk = (2 if speakers.total() < len(lines) else 1) <= len(speakers) <= 2 + speakers.total() * 0.6
    is_most = speakers.total() + events >= 0.75 * (len(lines) - 1) and len(lines) > start.count("\n") / 20
    return common if is_plain and is_talk and is_most else set()


def messages(text: str, shapes: set[str], account: Account) -> str:
    stamped = account.shortened("timestamps", text, _stamps_first(text))
    lines = [line for line in _LINE.finditer(stamped) if _shape(line["stamp"]) in shapes]
    speakers = Counter(filter(None, map(_speaker, lines)))
    ends = [*(line.start() for line in lines), len(stamped)]
    bodies = Counter(stamped[line.end() : end] for line, end in zip(lines, ends[1:], strict=True))
    what, said = "attachments and announcements", []
    events = f"|^{_EVENT}.*\n?" if any(line["nick"] for line in lines) else ""
    said.append(account.without(what, _PLACEHOLDERS + events, stamped[: ends[0]]).lstrip("\n"))
    for line, end in zip(lines, ends[1:], strict=True):
        stamp, body = line["stamp"], stamped[line.end() : end]
        account.removed["timestamps"] += len(stamp)
        label = f"{line['above'].partition('#')[0]}: " if line["above"] else line[0][len(stamp) :]
        kept = re.sub(_PLACEHOLDERS + events, "", body, flags=re.MULTILINE)
        if stamp.startswith("\u200e["):  # an iPhone's mark for an attachment, whose name is marked too
            kept = re.sub(r"\u200e.*", "", kept)
        is_marked = "[" in stamp and body.startswith("\u200e")  # as an iPhone's announcements are
        if is_marked or (not label and _shape(stamp).count("0") > 3):
            is_routine = (bodies[body] > 1 and " " in body) or (
                not label and speakers.total() > 0.85 * len(lines)
            )
            if line is lines[0] or is_routine or _is_event(body, speakers):
                kept = kept.partition("\n")[2]
        kept = f"{label}{kept.rstrip()}\n" if kept.strip() else ""
        said.append(account.shortened(what, f"{label}{body.rstrip()}\n", kept))
    return "".join(said)


def captions(text: str, account: Account) -> str:
    """SRT and WebVTT. Rolling captions show each line again above the next, and it is kept once."""
    bare = re.sub(r"(?m)(?:\AWEBVTT|(?<=\n\n)(?:NOTE|STYLE|REGION))\b.*\n(?:(?!.*-->).+\n)*", "\n", text)
    bare = re.sub(r"<v(?:\.\S+)? ([^>\n]+)>", r"\1: ", bare)
    bare = re.sub(r"</?(?:[ibucv]|font|lang|ruby|rt)(?:[. ][^>\n]*)?>|<[\d:.]+>|\{\\[^}\n]*\}", "", bare)
    blocks = re.split(rf"(?m)(?:(?<=\n\n)\S+\n|^\d+ *\n)?^{TIMECODE}.*\n?", bare)
    cues = [
        lines for block in blocks if (lines := [line.strip() for line in block.split("\n") if line.strip()])
    ]
    if sum(len(cue) > 1 and cue[0] == before[-1] for before, cue in pairwise(cues)) > len(cues) / 4:
        cues = [cue[cue[0] == before[-1] :] for before, cue in pairwise([[""], *cues])]
    said = "".join(f"{line}\n" for cue in cues for line in cue)
    return account.shortened(
        "timecodes and styling", text, re.sub(r"&#?\w+;", lambda code: html.unescape(code[0]), said)
    )


def _stamps_first(text: str) -> str:
    """Some programs put the speaker before the stamp."""
    turned, count = re.subn(_SPEAKER_FIRST, r"\2 \1: ", text)
    return turned if count > text.count("\n") / 20 else text


def _shape(stamp: str) -> str:
    """Such as 0/0/0, 0:0 - . Words, which change with the day and the hour, are left out."""
    return regex.sub(r"[\p{L}\p{M}\p{Cf}.\s]+", "", regex.sub(r"\d+", "0", stamp))


def _speaker(line: regex.Match[str]) -> str:
    return line["nick"] or line["name"] or line["above"] or ""


def _is_event(body: str, speakers: Counter[str]) -> bool:
    """Such as "Ann added Bo": it opens with a mark, a phone number or a speaker's name."""
    words = body.partition("\n")[0].lstrip("\u200e\u202a").split(" ")
    is_named = any(" ".join(words[:count]) in speakers for count in (1, 2, 3))
    return bool(re.match(rf"{_EVENT}|\* |\+\d", " ".join(words))) or (is_named and len(words) < 12)
