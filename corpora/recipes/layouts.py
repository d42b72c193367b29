"""A piece of text, typed in one of the ways that people type: as prose, verse, a chat or labelled records."""

import re
from itertools import accumulate
from random import Random

from charrnn.corpora.recipes.languages import RULES, Language


def retyped(text: str, language: Language, rng: Random) -> str:
    # Some pieces keep their old spelling, since users bring old books too.
    for old, new in language.respellings if rng.random() < 0.85 else []:
        text = re.sub(old, new, text)
    opening, closing = rng.choice(language.quotes)
    text = re.sub(r"(?<!\S)« | »(?!\w)|[«»„“”]", '"', text)
    text = re.sub(r'(?<![^\s(\[])"', "\0", text).replace('"', closing).replace("\0", opening)
    if opening == '"' or (language.name != "english" and rng.random() < 0.5):
        text = re.sub("[‘’]", "'", text)
    else:
        text = re.sub(r"(?<![^\s(\[“])'", "‘", text).replace("'", "’")
    return re.sub(language.dash, rng.choice(language.dashes), text)


def prose(paragraphs: list[str], rng: Random) -> str:
    """Indented paragraphs are verse or code, and keep their lines."""
    layout = rng.choices(["unchanged", "unwrapped", "wrapped", "messages", "verse"], [38, 33, 22, 3, 4])[0]
    width = rng.choice([60, 64, 70, 72, 72, 76, 79, 80])
    indent = rng.choice(["", "", "  ", "    "])

    def lay_out(paragraph: str) -> str:
        if layout == "unchanged" or paragraph[0].isspace() or "\n  " in paragraph:
            return paragraph
        line = " ".join(paragraph.split())
        if layout == "wrapped":
            return "\n".join(re.findall(rf"\S.{{0,{width - 1}}}(?= [^;:!?»]|$)|\S+", line))
        if layout == "messages":
            return re.sub('["“”]', "", re.sub(r'(?<=\w{3}[.!?]) |(?<=[.!?]["”]) ', "\n", line))
        if layout == "verse":
            verses = re.findall(r"\S.{24,}?[,;:.!?](?= )|\S.*", line)
            return "\n".join(indent + verse[0].upper() + verse[1:] for verse in verses)
        return line

    separator = "\n" if layout == "messages" or rng.random() < 0.3 else "\n\n"
    text = separator.join(map(lay_out, paragraphs))
    return text.lower() if layout == "messages" and rng.random() < 0.5 else text


def chat(messages: list[str], speakers: list[str], rng: Random) -> str:
    """The sources do not say who spoke, so the speakers mostly take turns."""
    turns = accumulate(rng.random() < 0.85 for _ in messages)
    tags = [f"{speakers[turn % len(speakers)]}: " if speakers else "" for turn in turns]
    return "\n".join(tag + message for tag, message in zip(tags, messages, strict=True))


def records(text: str, rng: Random) -> str:
    """A run of records with the same made-up labels in the same order, filled with the text's words."""
    sentences = re.findall(r"\b[A-Z][a-z ,'’]{20,110}[.!?]", " ".join(text.split()))
    words = re.findall(r"\b[a-z]{4,}\b(?!['’])", text)
    if len(sentences) < 10 or len(words) < 50:
        return ""
    style = {part: rng.choice(options) for part, options in RULES["records"].items()}
    case = rng.choice([str.capitalize, str.capitalize, str.title, str.upper, str.lower])
    is_table = style["between_fields"] != "\n"
    values = [value for value in RULES["records"]["values"] if not (is_table and "\n" in value)]

    def some_words(most: int) -> list[str]:
        return rng.sample(words, rng.randint(1, most))

    def filled(template: str, label: str, choices: list[str]) -> str:
        lines = (
            template.format(
                step=step + 1, number=rng.randint(1, rng.choice([4, 12, 60])),
                word=rng.choice(words), words=", ".join(some_words(5)), Words=" ".join(some_words(3)).title(),
                choice=rng.choice(choices), sentence=rng.choice(sentences),
                phrase=" ".join(rng.choice(sentences)[:-1].split()[: rng.randint(2, 7)]).rstrip(","),
            )
            for step in range(rng.randint(2, 5) if "\n" in template else 1)
        )  # fmt: skip
        return re.sub(r"\s\n", "\n", label + "".join(lines))

    templates = [style["titles"], *rng.choices(values, k=rng.randint(2, 7))]
    labels = ["" if is_table else style["labels"].format(case(" ".join(some_words(2)))) for _ in templates]
    labels[0] = rng.choice(["", "", "", labels[0]])  # most titles have none
    fields = [(template, label, some_words(5)) for template, label in zip(templates, labels, strict=True)]
    run: list[str] = []
    while sum(map(len, run)) < len(text):
        run.append(style["between_fields"].join(filled(*field) for field in fields))
    return str("\n" if is_table else style["between_records"]).join(run)
