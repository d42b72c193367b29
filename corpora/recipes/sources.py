"""The texts that the starter models learn from, made from the data folder that docs/starters.md describes."""

import lzma
import re
import tarfile
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from itertools import accumulate, groupby
from pathlib import Path
from random import Random

from charrnn.corpora.recipes import layouts
from charrnn.corpora.recipes.languages import LANGUAGES, PATTERNS, RULES, WORD, Language
from charrnn.corpora.recipes.renaming import Renamer, spliced
from charrnn.corpora.words import ORDINARY_WORDS, is_obscene, is_ordinary

_PIECE = 4_000  # characters in one style and with one cast, before the text moves to another work


def english(data: Path, mix: Mapping[str, float] = RULES["mix"], record_share: float = 0.06) -> str:
    rng = Random(0)
    language = LANGUAGES["english"]
    works = _works(data, "english")
    # These chats' members name each other, so a word that only they use may be a nickname.
    seen, proper_nouns = language.words_and_names(works[path] for path in works if "chitchat" not in path)
    dictionary = set(_dictionary("large"))
    people = language.may_swap(" ".join(_listed(data, "humans-*names")).lower().split())
    capitalised = language.may_swap(word.lower() for word in dictionary if word.istitle() and word.isalpha())
    only_names = {word for word in (people | capitalised | proper_nouns) - dictionary if seen[word] < 100}
    renamer = Renamer(language, only_names | (people & proper_nouns), people)
    known = dictionary | only_names | {word for word, count in seen.items() if count > 2}
    pieces = []
    for path, work in works.items():
        uses = next((uses for pattern, uses in mix.items() if fnmatch(path, pattern)), 0)
        if is_chat := PATTERNS["chats"].match(path):
            unknown = language.may_swap(set(WORD.findall(work.lower())) - known)
            lines = (line for line in work.split("\n") if unknown.isdisjoint(WORD.findall(line.lower())))
            work = "\n\n".join(line for line in lines if not PATTERNS["introduction"].search(line))
        for piece in _pieces(work, language, renamer, uses, rng):
            speakers = [renamer.draw(rng).title() for _ in range(rng.choice([0, 0, 0, 0, 0, 2, 2, 2, 3]))]
            pieces.append(layouts.chat(piece, speakers, rng) if is_chat else layouts.prose(piece, rng))
    pieces += [layouts.records(piece, rng) for piece in rng.sample(pieces, int(len(pieces) * record_share))]
    return _shuffled(pieces, "\n\n")


def europe(data: Path) -> str:
    rng = Random(0)
    pieces = []
    for language in list(LANGUAGES.values())[1:]:
        works = _works(data, language.name).values()
        renamer = Renamer(language, language.words_and_names(works)[1])
        for work in works:
            pieces += [layouts.prose(piece, rng) for piece in _pieces(work, language, renamer, 1, rng)]
    return _shuffled(pieces, "\n\n")


def names(data: Path) -> str:
    """Lists of people, places and things, and the proper nouns of every language, real and invented."""
    rng = Random(0)
    items = _listed(data, "*")
    for language in LANGUAGES.values():
        seen, nouns = language.words_and_names(_works(data, language.name).values())
        bare = {re.sub(language.oblique, "", noun) for noun in nouns if language.is_fit(noun)}
        items += sorted(noun.title() for noun in bare if not re.search(language.never_listed, noun))
        common = (word for word, count in seen.items() if count > 2 and language.is_fit(word))
        stems = [stem[0].title() for stem in map(PATTERNS["stem"].match, common) if stem]
        items += [rng.choice(stems) + suffix for suffix in language.suffixes.split() * 350]
    # Invented words teach the shapes that the names of things have, with no word to hand back.
    roots = list(filter(PATTERNS["root"].fullmatch, _dictionary("large")))
    items += [spliced(*rng.choices(roots, k=2)) for _ in range(25_000)]
    measured_on = "\n".join(path.read_text("utf-8") for path in (data / "small").iterdir()).splitlines()
    left_out = {line.strip().lstrip("0123456789 ").casefold() for line in measured_on}
    items = [item for item in items if PATTERNS["item"].fullmatch(item) and item.casefold() not in left_out]
    kept = {item.casefold(): item for item in items if not is_ordinary(item) and not is_obscene(item)}
    return _shuffled(list(kept.values()), "\n")


def write_ordinary_words(data: Path) -> None:
    words = {word for word in _dictionary("huge") if word.islower() and word.isalpha()}
    people = {name.lower() for name in _listed(data, "humans-*names")}
    for language in LANGUAGES.values():
        seen, nouns = language.words_and_names(_works(data, language.name).values())
        if language.name == "english":
            words -= people & nouns  # John is in the dictionary
        else:
            words.update(word for word in seen.keys() - nouns if seen[word] > 1 and language.is_fit(word))
    ORDINARY_WORDS.write_bytes(lzma.compress("\n".join(sorted(words)).encode()))


def _dictionary(size: str) -> list[str]:
    return Path(f"/usr/share/dict/american-english-{size}").read_text("utf-8").split()


def _files(archive: Path) -> dict[str, str]:
    with tarfile.open(archive) as members:
        return {each.name: file.read().decode() for each in members if (file := members.extractfile(each))}


def _works(data: Path, language: str) -> dict[str, str]:
    archives = sorted(data.glob("english/*.xz" if language == "english" else f"languages/{language}.tar.xz"))
    works = (item for archive in archives for item in _files(archive).items())
    return {path: work.replace("\xa0", " ") for path, work in works if not path.startswith("lists/")}


def _listed(data: Path, pattern: str) -> list[str]:
    """The SSA's first names, most with a capital, and the items of the lists whose names fit the pattern."""
    first_names = (data / "corpora/names.txt").read_text("utf-8").split()
    lists = _files(data / "english/lists.tar.xz")
    text = "\n".join(text for path, text in lists.items() if fnmatch(path, f"lists/{pattern}*"))
    return [name.title() if at % 4 else name for at, name in enumerate(first_names)] + text.splitlines()


def _paragraphs(work: str) -> list[str]:
    lines = work.split("\n")
    if sum(len(line) for line in lines if len(line) > 150) > len(work) / 3:
        separator = r"\n"  # a paragraph to a line
    elif len(work) < 1500 * work.count("\n\n"):
        separator = r"\n\n+"
    else:  # wrapped, with no blank lines: take it that a line which ends a sentence ends a paragraph
        separator = r"(?<=[.!?\"])\n"
    return [paragraph.strip("\n") for paragraph in re.split(separator, work) if paragraph.strip()]


def _pieces(work: str, language: Language, renamer: Renamer, uses: float, rng: Random) -> Iterator[list[str]]:
    """Each about `uses` times, with other names each time. Three offensive paragraphs rule out their piece."""
    paragraphs = _paragraphs(work)
    ends = accumulate(map(len, paragraphs))
    for _, group in groupby(paragraphs, lambda _: next(ends) // _PIECE):
        piece = list(group)
        times = int(uses + rng.random())
        fit = list(filter(language.is_fit, piece)) if times else []
        if fit and sum(map(language.offends, set(piece) - set(fit))) < 3:
            for _ in range(times):
                yield layouts.retyped(renamer.rename("\r".join(fit), rng), language, rng).split("\r")


def _shuffled(pieces: list[str], separator: str) -> str:
    Random(0).shuffle(pieces)
    return "".join(piece + separator for piece in pieces if piece)
