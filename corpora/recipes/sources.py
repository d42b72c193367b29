"""The texts that the starter models learn from, made from the credited archives."""

import codecs
import random
import re
import tarfile
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

_PIECE = 12_000  # characters in one style, before the text moves to another work
_RAREST_CHARACTER = 300  # sightings; paragraphs with a rarer one are dropped
# The starters are used in classrooms. The words are in ROT13, so that nobody has to read them here.
OFFENSIVE = re.compile(
    r"\b(?:{})\b".format(
        codecs.decode(
            "avtt[n-m]*|arteb(?:rf|vq)?|arterff(?:rf)?|qnex(?:l|rlf?|vrf?)|pbbaf?|puvaxf?|puvanz[nr]a|wncf?|jbcf?|"
            "qntb(?:rf|f)?|xvxrf?|lvqf?|furral|wrjrff(?:rf)?|fdhnjf?|erqfxvaf?|vawhaf?|t[vl]cf(?:l|vrf)|snt(?:tbg)?f?|"
            "unys-(?:oerrq|pnfgr)f?|zhyngg[n-m]+|dhnqebbaf?|pbbyvrf?|xnss?vef?|ubggragbgf?|fnzobf?|cvp[xp]navaa[n-m]+|"
            "oynpxnzbbef?|juber[n-m]*|fyhg[n-m]*|ovgpu[n-m]*|shpx[n-m]*|phagf?|fuvg[n-m]*|ergneq(?:rq|f)?",
            "rot13",
        )
    ),
    re.IGNORECASE,
)


def english(archives: Path) -> str:
    """Pieces of every work, shuffled, each typed in one of the ways that people type."""
    rng = random.Random(0)
    works = [
        _paragraphs(work)
        for name in ("novels", "books", "speeches", "peps")
        for work in _files(archives / f"{name}.tar.xz")
    ]
    sightings = Counter("".join(paragraph for work in works for paragraph in work))
    rare = {char for char, count in sightings.items() if count < _RAREST_CHARACTER and not " " <= char <= "~"}
    pieces = []
    for work in works:
        kept = [
            paragraph for paragraph in work if rare.isdisjoint(paragraph) and not OFFENSIVE.search(paragraph)
        ]
        pieces += [_retyped(piece, rng) for piece in _pieces(kept)]
    rng.shuffle(pieces)
    return "".join(pieces)


def names(archives: Path, first_names: Path, left_out: set[str]) -> str:
    """Lists of people, places and things, with the proper nouns and the commoner words of the prose."""
    rng = random.Random(0)
    items = [line.strip() for text in _files(archives / "lists.tar.xz") for line in text.splitlines()]
    items += [name.title() if rng.random() < 0.7 else name for name in first_names.read_text("utf-8").split()]
    prose = " ".join(
        text for name in ("novels", "books", "speeches") for text in _files(archives / f"{name}.tar.xz")
    )
    words = Counter(re.findall(r"\b[A-Za-z][a-z]{2,}\b", prose))
    items += [word for word, count in words.items() if word.istitle() and count > words[word.lower()]]
    items += [word for word, count in words.items() if word.islower() and 1 < count < 200]
    letters = Counter("".join(items))
    return "".join(
        f"{item}\n"
        for item in dict.fromkeys(items)
        if 0 < len(item) <= 24
        and item.casefold() not in left_out
        and not OFFENSIVE.search(item)
        and all(letters[char] >= 10 for char in item)
    )


def _files(archive: Path) -> Iterator[str]:
    with tarfile.open(archive) as members:
        for member in members:
            if file := members.extractfile(member):
                yield file.read().decode()


def _paragraphs(work: str) -> list[str]:
    lines = work.split("\n")
    if sum(len(line) for line in lines if len(line) > 150) > len(work) / 3:
        separator = r"\n"  # a paragraph to a line
    elif len(work) < 1500 * work.count("\n\n"):
        separator = r"\n\n+"
    else:  # wrapped, with no blank lines: take it that a line which ends a sentence ends a paragraph
        separator = r"(?<=[.!?\"])\n"
    return [paragraph for paragraph in re.split(separator, work) if paragraph.strip()]


def _pieces(paragraphs: list[str]) -> Iterator[list[str]]:
    piece, size = [], 0
    for paragraph in paragraphs:
        piece.append(paragraph.strip("\n"))
        size += len(paragraph)
        if size >= _PIECE:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


def _retyped(paragraphs: list[str], rng: random.Random) -> str:
    text = _laid_out(paragraphs, rng)
    quotes = rng.choices(["straight", "curly", "single", "unchanged"], [4, 4, 1, 1])[0]
    if quotes == "straight":
        text = text.translate(str.maketrans("“”‘’", "\"\"''"))
    elif quotes != "unchanged":
        text = re.sub(r'(?<![^\s(\[-])"', "“", text).replace('"', "”")
        text = re.sub(r"(?<![^\s(\[“])'", "‘", text).replace("'", "’")
    if quotes == "single":
        text = text.translate(str.maketrans("“”", "‘’"))
    dash = rng.choices(["—", "--", " — ", " - "], [5, 3, 1, 1])[0]
    return re.sub(r"(?<=\w) ?(?:—|--) ?(?=\w)", dash, text)


def _laid_out(paragraphs: list[str], rng: random.Random) -> str:
    """Indented paragraphs are verse or code, and keep their lines."""
    layout = rng.choices(["unchanged", "unwrapped", "wrapped", "messages", "verse"], [35, 30, 28, 4, 3])[0]
    width, indent = rng.choice([64, 70, 72, 72, 76, 79, 80]), rng.choice(["", "", "  ", "    "])

    def lay_out(paragraph: str) -> str:
        if layout == "unchanged" or paragraph[0].isspace() or "\n  " in paragraph:
            return paragraph
        line = " ".join(paragraph.split())
        if layout == "wrapped":
            return textwrap.fill(line, width, break_on_hyphens=False)
        if layout == "messages":
            return re.sub(r'(?<=[a-z]{3}[.!?]) |(?<=[.!?]["”]) ', "\n", line).translate(
                str.maketrans("", "", '"“”')
            )
        if layout == "verse":
            verses = re.findall(r"\S.{24,}?[,;:.!?](?= )|\S.*", line)
            return "\n".join(indent + verse[0].upper() + verse[1:] for verse in verses)
        return line

    separator = "\n" if layout == "messages" or (layout == "unwrapped" and rng.random() < 0.3) else "\n\n"
    text = separator.join(map(lay_out, paragraphs)) + separator
    return text.lower() if layout == "messages" and rng.random() < 0.5 else text
