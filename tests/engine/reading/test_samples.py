"""Exports and documents that were once misread, with the right text of each."""

import re

import pytest

from charrnn.engine import read


@pytest.fixture
def inputs(shared):
    return shared / "inputs"


@pytest.mark.parametrize(
    "name",
    [
        *(f"whatsapp-{kind}.txt" for kind in ("arabic", "french-a", "old-colon", "spanish", "time-first")),
        *("kakao-android.txt", "irc-iso-stamps.log", "irc-joins.log", "discord-plain.txt"),
    ],
)
def test_a_chat_gives_what_was_said_with_its_speaker(inputs, name):
    rows = (inputs / "chats/speakers.csv").read_text().lower().splitlines()[1:]
    found = read(inputs / "chats" / name)
    lines = found.text.lower().replace("* otto waves\n", "").splitlines()
    assert found.mode == "text"
    assert [re.findall(r"[^\s<>:,]+", line) for line in lines] == [
        re.findall(r'[^\s",]+', row) for row in rows
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "chats/whatsapp-ios-document.txt",
            "Wren: did anyone water the ferns\nWren: that explains the puddle\n",
        ),
        (
            "chats/direction-marks.txt",
            "Jo: Wer …\nAna: \u200eIch habe …zehn\nAna: Die …\u200eDann…\u200eBis…Idee\n",
        ),
        ("chats/song.lrc", "the kettle knows my name\nit sings…hush\n…hush\nthe toast is drawing near\n"),
        ("chats/teams.vtt", "Al Lee: >> Tom & green…Your\nAl Lee: >> Tom & forgets…"),
        (
            "chats/rolling-captions.vtt",
            "today we are going to repot a fern\nfirst find…larger\nthen…thumbs\nand…to\n",
        ),
        ("chats/messenger-mojibake.json", "I’m at the café already\n…😀\n…żurek…fine, I’ll bring a spoon\n"),
        (
            "chats/slack-export",
            "did anyone…twice & then…see this page\nwho left…hall\nit is…shelf\noptimism, mostly\n",
        ),
        ("chats/twitter-archive", "the ferns have…third\na ladder…it\nsoup…one\nwe are…nobody knows why\n"),
        (
            "chats/tweets.js",
            "the ferns have taken the second shelf\n@otto…puddle\nspoons & other scarce goods\n",
        ),
        ("chats/mail.mbox", "The ferns…shelf, and nobody…café.\n\nA ladder…café.\n\nThere was soup…café.\n"),
        ("other/notebook.ipynb", "# Counting ferns\nThe ferns…them.\n\nferns = [3, 5, 8]\nplot(ferns)\n"),
        ("other/notes-front-matter", "The ferns…/0).\nA ladder…/1).\nThere was soup…/2).\n"),
        (
            "documents/poem.docx",
            "The river keeps its counsel,\nunder the broken mill.\n\nI walked…morning,\nbefore…",
        ),
        (
            "documents/stanzas.epub",
            "The kettle knows my name,\nit sings it every day.\n\nThe window…same,\nthen…",
        ),
        ("documents/list.pdf", "Ashwick\nBrimley\nCorvale\nDunmere\nEastham\nFenwick\nGarrow\n"),
        ("documents/screenplay.pdf", "INT - POTTING SHED - DAWN\n\nA kettle…packets.\n\nWREN\nSomebody…"),
        ("documents/ligatures.pdf", "The first flower in the field…filled the pot…floor of the shed.\n"),
        ("documents/hyphens.pdf", "The allotment committee met on Tuesday to consider the…overrun…towards…"),
        ("documents/marks.pdf", "I love you and <sigh> it hurts. Call __init__ now.\n"),
        ("documents/toc.pdf", "An old map…CONTENTS…Chapter 5…"),
        ("documents/lead.pdf", "Because I could not stop for Death,\nHe…Immortality.\n\nWe slowly…"),
        ("documents/bold.docx", "注意：这是正文\nShe said, never again. Note:this\n"),
        ("documents/table.docx", "Because…ourselves\nAnd Immortality.\n\nWe slowly…civility.\n"),
        ("documents/notes.docx", "It rained. It stopped.\n\nSee the second chapter of that book.\nIbid.\n"),
        ("documents/two.html", "First saved page.\nSecond saved page.\n"),
        ("documents/dl.html", "HAMLET\nTo be or not.\nOPHELIA\nMy lord.\n\nOne.\nTwo.\n"),
        ("documents/ff.html", "one page next page more\n"),
        ("tables/hidden.xlsx", "Ann\nBo\nCy\n"),
        ("tables/two-sheets.xlsx", "the kettle knows my name\n…"),
    ],
)
def test_a_file_gives_its_text(inputs, name, text):
    """… stands for any text."""
    assert re.fullmatch("(?s)" + ".*".join(map(re.escape, text.split("…"))), read(inputs / name).text)


@pytest.mark.parametrize(
    "name",
    [
        *("chats/diary.txt", "other/code-checkout", "other/code-with-data", "other/wordpress-export.xml"),
        *(
            "records/long-tunes.abc",
            "records/levels-40-wide.txt",
            "../small/recipes.txt",
            "../small/tarot.txt",
        ),
    ],
)
def test_a_file_stays_as_it_is_and_is_text(inputs, name):
    files = sorted((inputs / name).glob("*")) or [inputs / name]
    found = read(inputs / name)
    assert found.mode == "text" and found.text == "".join(file.read_text() for file in files)


@pytest.mark.parametrize("name", ["own-then-book.txt", "book-then-own.txt"])
def test_poems_beside_a_gutenberg_book_are_kept(inputs, name):
    text = read(inputs / "other" / name).text
    assert text.count("My own poem") == 200 and "Alice" in text and "GUTENBERG" not in text


@pytest.mark.parametrize(
    ("name", "count"), [("cities.csv", 8), ("keyed.json", 10), ("quoted-names.txt", 293)]
)
def test_a_list_gives_every_distinct_item(inputs, name, count):
    found = read(inputs / "tables" / name)
    assert found.items == count and '"' not in found.text


@pytest.mark.parametrize(
    ("name", "notice"),
    [
        ("documents/damaged.epub", "could not read c1.xhtml"),
        ("documents/damaged.pdf", "from page 2"),
        ("other/wordpress-export.xml", "markup"),
        ("other/code-with-data", "mixture"),
    ],
)
def test_what_is_doubtful_is_said_before_training(cli, inputs, name, notice):
    done = cli("info", inputs / name)
    assert done.code == 0 and notice in done.err
    assert "Could not" not in cli("info", inputs / "documents/whole.pdf").err


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("documents/pw.docx", "password"),
        ("documents/pw.zip", "password"),
        ("tables/bad7.xlsx", "damaged"),
        ("tables/half.jsonl", "line 2"),
        ("tables/stray-z.xlsx", "row 1048576"),
        ("tables/rows.txt", "1, 2, 3, 4, 5"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(cli, inputs, name, cause):
    assert cli("text", inputs / name).refused(name.partition("/")[2], cause)
