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
    r"[^\n<:]{0,32}?(?:\d(?:[:.]| h )\d\d(?:[:.,]\d+)*[^\n:\]<!*]{0,24}?(?:\]|\s[-–])"
    r"|\d:\d\d(?:[:.,]\d+)*(?:\s?[AaPp]\.?\s?[Mm]\.?|Z|[+-][\d:]+)?[,:]?)[^\S\n]+"
)
_SPEAKER = (
    r"<[ @+]?(?P<nick>[^\s<>]+)>\s|(?P<name>[^\n\t:<*-][^\n\t:<]{0,39}?)(?: ?:(?:[ \xa0]|$)|\t)|"
    r"(?<=\] )(?P<above>\S+|.+#\d{4})\n(?=[^\[\n])"  # on a line of its own, above the message
)
_LINE = regex.compile(rf"^(?P<stamp>{_STAMP})(?:{_SPEAKER})?", regex.MULTILINE)
_SPEAKER_FIRST = r"(?m)^\[?([^\n\[\]:]{1,40})[\],] (\[[^\n\]]{0,20}\d:\d\d[^\n\]]{0,8}\])\s"
_FILE = r"\.(?i:jpe?g|png|gif|webp|mp[34]|opus|ogg|m4a|aac|pdf|vcf|docx?|xlsx?|zip)"
_PLACEHOLDERS = (
    rf"\A\u200e?(?:<(?![a-z]+>)[^\W\d][^<>\n]*>|\S+{_FILE} \([^)\n]+\)|.*{_FILE} (?:• .*|document omitted)|"
    r"(?:image|video|audio|sticker|GIF|Contact card) omitted|Messages and calls are end-to-end encrypted.*|"
    r"(?:This message was deleted|You deleted this message)\.?)$\n?| \u200e?<This message was edited>|"
    r"^\{(?:Attachments|Reactions|Embed|Stickers)\}(?:\n.+)*|^={62}(?:\n.+){1,4}\n={62}$"
)
_EVENT = r"(?:===|\*\*\*|-!-|-->|<--|---)\s"  # as IRC clients mark joins
_NOISE = "attachments and announcements"


def stamp_shapes(start: str) -> set[str]:
    """The shapes of a chat's stamps. Any other text has none."""
    found = list(_LINE.finditer(_stamps_first(start))) if re.search(r"\d(?:[:.]| h )\d\d", start) else []
    shapes = Counter(_shape(line["stamp"]) for line in found if _speaker(line))
    common = {shape for shape, count in shapes.items() if count >= max(2, shapes.total() / 10)}
    lines = [line for line in found if _shape(line["stamp"]) in common]
    speakers = Counter(filter(None, map(_speaker, lines)))
    # With no date, seconds, bracket or tab, "9:00 Breakfast: eggs" is as likely a person's.
    is_exact = any(re.search(r"[]>\t]|(\d+\D+){3}", line[0]) for line in lines)
    if not is_exact or len(lines) < start.count("\n") / 20 or len(speakers) > 2 + 0.8 * speakers.total():
        return set()
    known = sum(bool(line["name"] or line["nick"]) or _is_event(line, speakers) for line in lines)
    are_people = len(speakers) > 1 or any(line["nick"] for line in lines)
    return common if (are_people and known > 0.85 * (len(lines) - 1)) or _is_talk(lines) else set()


def messages(text: str, shapes: set[str], account: Account) -> str:
    text = account.shortened("timestamps", text, _stamps_first(text))
    lines = [line for line in _LINE.finditer(text) if _shape(line["stamp"]) in shapes]
    speakers, is_talk = Counter(filter(None, map(_speaker, lines))), _is_talk(lines)
    first, *ends = *(line.start() for line in lines), len(text)
    bodies = [text[line.end() : end].rstrip() for line, end in zip(lines, ends, strict=True)]
    repeats = Counter(bodies)
    noise = _PLACEHOLDERS + (f"|^{_EVENT}.*\n?" if any(line["nick"] for line in lines) else "")
    said = [account.without(_NOISE, noise, text[:first]).lstrip("\n")]
    for line, body in zip(lines, bodies, strict=True):
        stamp = line["stamp"]
        account.removed["timestamps"] += len(stamp)
        label = f"{line['above'].partition('#')[0]}: " if line["above"] else line[0][len(stamp) :]
        kept = re.sub(noise, "", body, flags=re.MULTILINE)
        is_routine = line is lines[0] or (repeats[body] > 1 and " " in body) or _is_event(line, speakers)
        if stamp.startswith("\u200e[") or ("[" in stamp and body.startswith("\u200e") and is_routine):
            kept = re.sub(r"\u200e.*", "", kept)  # an iPhone marks its own words, but so do some keyboards
        elif re.fullmatch(r".*\s[-–]\s+", line[0]) and ": " not in _rest(line) and (is_talk or is_routine):
            kept = kept.partition("\n")[2]  # Android gives its own words no speaker
        kept = f"{label}{kept.strip()}\n" if kept.strip() else ""
        said.append(account.shortened(_NOISE, f"{label}{body}\n", kept))
    return "".join(said)


def captions(text: str, account: Account) -> str:
    """SRT and WebVTT. Rolling captions show each line again above the next, and it is kept once."""
    bare = re.sub(r"(?m)(?:\AWEBVTT|(?<=\n\n)(?:NOTE|STYLE|REGION))\b.*\n(?:(?!.*-->).+\n)*", "\n", text)
    bare = re.sub(r"<v(?:\.\S+)? ([^>\n]+)>", r"\1: ", bare)
    bare = re.sub(r"</?(?:[ibucv]|font|lang|ruby|rt)(?:[. ][^>\n]*)?>|<[\d:.]+>|\{\\[^}\n]*\}", "", bare)
    blocks = re.split(rf"(?m)(?:(?<=\n\n).+\n|^\d+ *\n)?^{TIMECODE}.*\n?", bare)
    cues = [re.findall(r"\S(?:.*\S)?", block) for block in blocks if block.strip()]
    if sum(len(cue) > 1 and cue[0] == before[-1] for before, cue in pairwise(cues)) > len(cues) / 4:
        cues = [cue[cue[0] == before[-1] :] for before, cue in pairwise([[""], *cues])]
    said = "".join(f"{line}\n" for cue in cues for line in cue)
    said = re.sub(r"&#?\w+;", lambda code: html.unescape(code[0]), said)
    return account.shortened("timecodes and styling", text, said)


def _stamps_first(text: str) -> str:
    """Some programs put the speaker before the stamp."""
    turned, count = re.subn(_SPEAKER_FIRST, r"\2 \1: ", text)
    return turned if count > text.count("\n") / 20 else text


def _shape(stamp: str) -> str:
    """Such as 0/0/0, 0:0 - . Words, which change with the day and the hour, are left out."""
    return regex.sub(r"[\p{L}\p{M}\p{Cf}.\s]+", "", regex.sub(r"\d+", "0", stamp.replace("–", "-")))


def _speaker(line: regex.Match[str]) -> str:
    return line["nick"] or line["name"] or line["above"] or ""


def _is_talk(lines: list[regex.Match[str]]) -> bool:
    """Speakers come back many times in a day, unlike a diary's "Mood:" and "Weather:"."""
    turns = [(re.sub(r"\d+(:\d\d)+|\d+\.\d\d -", "", line["stamp"]), _speaker(line)) for line in lines]
    turns = [turn for turn in turns if turn[1]]
    share = 0.25 if len({who for _, who in turns}) > 1 else 0.85
    is_lively = len(turns) > max(2.2 * len(set(turns)), share * len(lines))
    return is_lively or any("WhatsApp" in _rest(line) and not _speaker(line) for line in lines[:1])


def _is_event(line: regex.Match[str], speakers: Counter[str]) -> bool:
    """Such as "Ann added Bo": it opens with a mark, a phone number or a speaker's name."""
    words = _rest(line).lstrip("\u200e\u202a").split(" ")
    is_named = len(words) < 12 and any(" ".join(words[:count]) in speakers for count in (1, 2, 3))
    return is_named or bool(re.match(rf"{_EVENT}|\* |\+\d", " ".join(words)))


def _rest(line: regex.Match[str]) -> str:
    return line.string[line.end() : line.end() + 300].partition("\n")[0]
