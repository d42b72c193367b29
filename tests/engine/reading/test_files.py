"""Files as people really save them."""

import bz2
import gzip
import lzma
import re
import tarfile
from pathlib import Path

import pytest

from charrnn.engine import read
from charrnn.engine.reading import archives
from tests.conftest import SMALL_FLAGS, saved, story
from tests.engine.reading.made import epub, zipped

STORY = story(20)


def words(text):
    return re.findall(r"\w+", text)


@pytest.mark.parametrize(
    "name",
    ["story.docx", "story.html", "story.rtf", "story.zip", "story.txt.gz", "story.txt.bz2", "gutenberg.txt"],
)
def test_a_wrapped_story_gives_its_words(shared, name):
    assert words(read(shared / "inputs" / name).text) == words((shared / "inputs/story.txt").read_text())


@pytest.mark.parametrize("name", ["names.json", "counts.txt", "numbered.txt", "commas.txt"])
def test_a_wrapped_list_gives_its_items(shared, name):
    assert read(shared / "inputs" / name).text == (shared / "inputs/names.txt").read_text()


@pytest.mark.parametrize(
    ("name", "column", "mode", "absent"),
    [
        ("film.srt", None, "text", r"\d|-->"),
        ("whatsapp.txt", None, "text", r"\d|omitted"),
        ("objects.json", None, "list", r"[{#]"),
        ("oneline.json", None, "list", r"[{\d]"),
        ("telegram.json", None, "list", r"[{\d]|message"),
        ("tweets.js", None, "list", r"[{\d\\]"),
        ("chat.jsonl", None, "list", r"[{]|assistant"),
        ("pandas.csv", None, "list", r"\d|name"),
        ("picker_onecolumn.csv", None, "list", "text"),
        ("commas.tsv", None, "list", r"\d|text"),
        ("titled.csv", "names", "list", r"\d|ames"),
        ("endoftext.txt", None, "list", "[<|]"),
        ("quote.tsv", None, "list", r"\d"),
        ("songs.csv", "lyrics", "text", "Tamelin"),
        ("picker.csv", "2", "text", "lyrics"),
        ("lyrics.txt", None, "text", r"\d"),
        ("jokes.csv", "joke", "list", r"\d"),
        ("joke_onecolumn.csv", None, "list", "joke"),
        ("molecules.smi", None, "list", " "),
    ],
)
def test_only_what_was_meant_is_learned(shared, name, column, mode, absent):
    found = read(shared / "inputs" / name, column=column)
    assert found.mode == mode and found.characters > 40 and not re.search(absent, found.text)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n<i>Go</i> on\n\n00:03.000 --> 00:04.000\nNo\n", "Go on\nNo\n"),
        (
            "[1/2/24, 9:05:01\u202fPM] Al: hi\n[1/2/24, 9:06:00\u202fPM] Bo: two\nlines\n",
            "Al: hi\nBo: two\nlines\n",
        ),
        (
            "One\nday<|endoftext|>\nTwo\ndays<|endoftext|>Three\nmore\n",
            "One\nday\n\nTwo\ndays\n\nThree\nmore\n",
        ),
        ("He said:\n1. Go.\nThen, at 10:30, he went, and so, in time, did I.\n",) * 2,
    ],
)
def test_wrappers_go_and_prose_that_resembles_them_stays(content, text):
    assert read(saved(content), mode="text").text == text
    assert read("corpus.txt", mode="text", raw=True).text == content


@pytest.mark.parametrize("encoding", [None, "utf-8"])
@pytest.mark.parametrize("damage", [b"\x92", "語".encode()[:2]])
def test_damaged_utf_8_gives_the_clean_text_and_names_the_line(cli, encoding, damage):
    clean = "Un café, s’il vous plaît.\n" * 5
    result = cli(
        "text", saved(clean.encode() + damage), "--mode", "text", *["--encoding", encoding] * bool(encoding)
    )
    assert result.out == clean and "line 6" in result.err


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("mac_roman", "Le garçon a mangé une crêpe à côté de la fenêtre, et sa mère était déjà partie. "),
        (
            "iso-8859-2",
            "Wczoraj wieczorem poszliśmy nad rzekę, gdzie mój przyjaciel łowił ryby i śpiewał piosenkę. ",
        ),
        ("cp866", "Вчера вечером мы пошли на реку, где мой друг ловил рыбу и пел старую песню. "),
        ("ascii", "\x1b(B\x1b[m all tests passed, in 3 s\n"),
        ("iso2022_jp", "昨日の夜、私たちは川へ行きました。"),
    ],
)
def test_old_encodings_are_read_right(encoding, text):
    assert read(saved((text * 30).encode(encoding)), mode="text").text == text * 30


def test_archives_and_documents_are_read_in_a_folder_and_within_each_other():
    Path("all").mkdir()
    epub("all/1.epub", ["<p>A *starred* &amp; <b>bold</b> page.</p>"])
    saved(lzma.compress(b"From xz."), "all/2.xz")
    zipped("all/3.zip", {"b.txt.gz": gzip.compress(b"Nested."), "__MACOSX/b": "no", "a.txt~": "no"})
    with tarfile.open("all/4.tgz", "w:gz") as tar:
        tar.add(saved("From tar."))
    saved("no", "all/~$lock.docx")
    assert read("all").text == "A *starred* & bold page.\nFrom xz.\nNested.\nFrom tar."


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, None])
def test_the_limit_counts_unpacked_text(cli, monkeypatch, pack):
    monkeypatch.setattr(archives, "MOST_BYTES", 50_000)
    monkeypatch.setattr(archives, "_SURELY_FITS", 1000)
    for size, is_refused in ((49_000, False), (51_000, True)):
        content = (STORY * 99).encode()[:size]
        path = (
            saved(pack(content), "big.z")
            if pack
            else zipped("big.zip", {"a": content[:9000], "b": content[9000:]})
        )
        assert cli("info", path).refused("limit is 1 GB") == is_refused


def test_what_cannot_be_read_is_named(cli):
    assert cli("text", saved(gzip.compress(STORY.encode())[:-20], "a.gz")).refused("a.gz", "cut short")
    assert cli("text", saved(b"GIF89a" + bytes(99), "a.dat")).refused("image/gif")


def test_several_files_are_one_corpus_and_train_says_what_it_read(cli):
    saved(STORY, "a.txt"), saved("The end.", "b.txt")
    assert cli("text", "a.txt", "b.txt").out == STORY + "The end."
    assert (
        "characters of text from 2 files (utf-8)"
        in cli("train", "a.txt", "b.txt", "--steps", 2, *SMALL_FLAGS).err
    )
    assert cli("resume", "a-1", "--steps", 1, "--json").json["steps"] == 3


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"1. e4 {reply} 2. Nf3 Nc6\n" for reply in ("e5", "c5", "e6")),
        "1990. We moved.\n1994. It rained.\n2001. We left.\n",
        "".join(f"1:{verse}\tAnd so it was, time {verse}.\n" for verse in range(9)),
    ],
)
def test_numbers_that_are_part_of_the_text_stay(text):
    assert read(saved(text), mode="text").text == text


def test_a_transcript_loses_only_its_timestamps():
    lines = ["Ann: Listen.", "and then it rained", "Bo: You deleted my photos, why?"] * 3
    assert read(saved("".join(f"[10:10] {line}\n" for line in lines))).text.splitlines() == lines


def test_text_joined_to_a_gutenberg_book_is_kept():
    book = (
        "The Project Gutenberg eBook of X\n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nThe book.\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK X ***\nA licence, and how to hear about new eBooks.\n"
    )
    joined = read(saved(f"Before.\n{book}Between.\n{book}After.\n"), mode="text")
    assert joined.text == "Before.\nThe book.\nBetween.\nThe book.\nAfter.\n"


def test_a_page_of_unclosed_tags_is_read_whole_or_refused(cli):
    assert read(saved("<font>line<br>" * 1500, "old.html"), mode="text").text.count("line") == 1500
    for count in (1500, 5000):
        assert cli("text", saved("<div>line" * count, "deep.html")).refused("unclosed tags")


def test_a_broken_table_is_skipped_in_a_folder(cli):
    Path("folder").mkdir()
    saved("{ // a comment\n}", "folder/settings.json")
    assert cli("text", "folder").refused("not valid JSON", "line 1")
    saved(STORY, "folder/story.txt")
    done = cli("text", "folder")
    assert done.out == STORY and "settings.json" in done.err
