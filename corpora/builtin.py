"""Offline corpora, made from the running Python or generated from a fixed seed."""

import random
import re
import sysconfig
import tokenize
import unicodedata
from pathlib import Path

_GENERATED_LINES = 20_000
_WORDS = ("ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "ibis", "jay", "kiwi", "lark")


def hello() -> str:
    return "hello"


def python_manual() -> str:
    from pydoc_data.topics import topics

    # Topics repeat whole sections of each other, which would put training text in the held-out end.
    paragraphs = (part.strip("\n") for name in sorted(topics) for part in topics[name].split("\n\n"))
    return "\n\n".join(dict.fromkeys(filter(None, paragraphs))) + "\n"


def python_prose() -> str:
    """The manual's paragraphs of plain sentences, each on one line: no tables, grammar rules or code."""
    paragraphs = (" ".join(part.replace("*", "").split()) for part in python_manual().split("\n\n"))
    return "".join(f"{each}\n" for each in dict.fromkeys(paragraphs) if _is_prose(each))


def _is_prose(paragraph: str) -> bool:
    unusual = re.findall(r"[^A-Za-z ,.’]", paragraph)
    return bool(re.fullmatch(r"[A-Z][^|{}<>\\]{60,}\.", paragraph)) and len(unusual) < 0.07 * len(paragraph)


def python_source() -> str:
    sources = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py")):
        with tokenize.open(path) as file:
            sources.append(file.read())
    return "\n".join(sources)


def symbol_names() -> str:
    codes = [*range(0x2190, 0x27C0), *range(0x1F300, 0x1FB00)]
    names = (unicodedata.name(chr(code), "").lower() for code in codes)
    return "".join(f"{name}\n" for name in names if name)


def brackets() -> str:
    rng = random.Random(0)

    def phrase(depth: int) -> str:
        roll = rng.random()
        if depth > 0 and roll < 0.15:
            return '"' + " ".join(rng.choices(_WORDS, k=rng.randint(1, 4))) + '"'
        if depth > 0 and roll < 0.45 + 0.11 * depth:
            return rng.choice(_WORDS)
        opening, closing = rng.choice([("(", ")"), ("[", "]"), ("{", "}")])
        return opening + " ".join(phrase(depth + 1) for _ in range(rng.randint(1, 3))) + closing

    return "".join(f"{phrase(0)}\n" for _ in range(_GENERATED_LINES))


def sums() -> str:
    # Each pair comes once, so a held-out sum has to be worked out, not remembered.
    pairs = (
        divmod(number, 300) for number in random.Random(0).sample(range(300 * 300), 3 * _GENERATED_LINES)
    )
    return "".join(f"{a}+{b}={a + b}\n" for a, b in pairs)
