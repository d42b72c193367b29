"""A document gives the author's lines and stanzas, and nothing that a program put around them."""

import textwrap
from email.message import EmailMessage
from pathlib import Path

import pytest
from PIL import Image

from charrnn.engine import read
from tests.conftest import made_up_names, saved
from tests.engine.reading import made

STANZAS = [
    ["The kettle *knows* my name,", "it sings <all> day."],
    ["The window does the same,", "then looks away."],
]
POEM = "\n\n".join("\n".join(lines) for lines in STANZAS) + "\n"
MARKED = [[line.replace("<", "&lt;") for line in lines] for lines in STANZAS]
LINES = [*MARKED[0], "", *MARKED[1]]


def each(pattern, texts):
    return "".join(map(pattern.format, texts))


def stanzas(line_end):
    return [line_end.join(lines) for lines in MARKED]


WORD = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"


@pytest.mark.parametrize(
    "make",
    [
        lambda: made.docx("a.docx", each(WORD, LINES)),
        lambda: made.docx("a.docx", each(WORD, stanzas("</w:t><w:br/><w:t>"))),
        lambda: made.odt("a.odt", each("<text:p>{}</text:p>", LINES)),
        lambda: made.odt("a.odt", each("<text:p>{}</text:p>", stanzas("<text:line-break/>"))),
        lambda: made.epub("a.epub", [each("<p>{}</p>\n", stanzas("<br/>\n  "))]),
        lambda: made.epub("a.epub", [each("<div>\n<p>{}</p></div>", stanzas("</p>\n<p>"))]),
        lambda: made.epub("a.epub", [each("<p>{}&#160;</p>", LINES)]),
        lambda: saved(each("<div>{}<br></div>", LINES), "a.html"),
        lambda: saved("{\\rtf1 " + POEM.replace("\n", "\\par ") + "}", "a.rtf"),
        lambda: saved("{\\rtf1\\uc0 " + POEM.replace("\n", "\\\n") + "}", "a.rtf"),
        lambda: made.pdf("a.pdf", [POEM.splitlines()]),
    ],
)
def test_a_poem_keeps_its_lines_and_stanzas(make):
    assert read(make()).text == POEM


@pytest.mark.parametrize(
    "make",
    [
        lambda texts: made.docx("a.docx", each(WORD, texts)),
        lambda texts: made.epub("a.epub", [each("<p>{}</p>", texts)]),
        lambda texts: made.pdf(
            "a.pdf",
            [[line for text in texts for line in [*textwrap.wrap(text, 80), *[""] * (len(text) > 80)]]],
        ),
    ],
)
def test_prose_is_paragraphs_and_a_list_is_a_list(make):
    prose = [f"{text} So." for text in ("the ferry came and went " * 9, "the baker had gone home " * 8)]
    prose = [" ".join(text.split()) for text in prose]
    assert read(make(prose)).text == "\n\n".join(prose) + "\n"
    names = read(make(made_up_names(30)))
    assert names.mode == "list" and names.text.split() == made_up_names(30)


def test_a_docx_gives_each_word_once_and_no_codes():
    body = (
        "<w:p><w:pPr><w:pStyle w:val='Heading1'/><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Title</w:t></w:r></w:p>"
        "<w:p>\n <w:r><w:instrText>PAGE</w:instrText><w:t>One</w:t><w:tab/></w:r>\n"
        "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del><w:ins><w:r><w:t>new</w:t></w:r></w:ins>"
        f"<Choice>{WORD.format('Boxed')}</Choice><Fallback>{WORD.format('Boxed')}</Fallback></w:p>"
    )
    assert read(made.docx("a.docx", body)).text == "Title\n\nOne\tnew\nBoxed\n"


def test_numbers_in_the_margin_go_and_those_of_verses_stay(cli):
    chapter = (
        "<p>It rained<span class='lnum'>10</span><br/>all day<a epub:type='noteref'>[1]</a></p>"
        "<p><sup class='verse'>2</sup>And <span class='line-note'>then</span> 10 fell.</p>"
    )
    done = cli("text", made.epub("a.epub", [chapter]))
    assert done.out == "It rained\nall day\n\n2 And then 10 fell.\n"
    assert "5 characters of line, page and note numbers" in done.err


def test_page_numbers_go_and_a_number_in_the_text_stays(cli):
    done = cli(
        "text", made.pdf("a.pdf", [["We counted to", "12", "", "", "1"], ["And then to", "so many as", "13"]])
    )
    assert " ".join(done.out.split()) == "We counted to 12 And then to so many as 13"
    assert "1 character of page numbers" in done.err


def test_a_hyphenated_word_is_joined_and_starts_no_paragraph():
    lines = ["One line", "two lines", "and then con-", "sider this", "and more", "and the end"]
    assert read(made.pdf("a.pdf", [lines]), mode="text").text == "\n".join(lines).replace("-\n", "") + "\n"


def test_what_is_missing_from_a_document_is_named(cli):
    done = cli("text", made.epub("a.epub", ["<p>One.</p>", None, "<p>Three.</p>"]))
    assert done.out == "One.\n\nThree.\n" and "c 1.xhtml" in done.err
    assert "page 2" in cli("text", made.pdf("a.pdf", [["One."], [], ["Three."]])).err
    Image.effect_noise((60, 80), 50).save("scan.pdf")
    assert cli("train", "scan.pdf").refused("scanned PDF")


def test_mail_gives_its_bodies_without_what_they_quote(cli):
    reply = "Yes.\n>From here on, mine.\n\nOn Monday, Bo wrote:\n> Will you?\n> Say.\n\nBye."
    done = cli("text", made.mbox("a.mbox", [reply], "In-Reply-To: <1@example.org>\n"))
    assert done.out == "Yes.\nFrom here on, mine.\n\n\nBye.\n" and "characters of quoted mail" in done.err
    own = "I typed:\n> ls\nFrom then on it worked."
    assert read(made.mbox("a.mbox", [own])).text == f"{own}\n"

    message = EmailMessage()
    message.set_content("<p>Un café &amp; moi</p>", subtype="html", charset="latin-1", cte="base64")
    message.add_attachment("Not mine", filename="a.txt")
    assert read(saved(bytes(message), "a.eml")).text == "Un café & moi\n"
    message = EmailMessage()
    message.set_content("Above the picture.")
    message.add_attachment("Below it.", disposition="inline")
    assert read(saved(bytes(message), "a.eml")).text == "Above the picture.\n\nBelow it.\n"
    letter = "From: Ann\nTo: Bo\nSubject: ferns\n\nDear Bo, they grow.\n"
    assert read(saved(letter)).text == letter


@pytest.mark.parametrize("name", ["a.docx", "a.epub", "a.xlsx", "a.pdf", "a.ipynb", "a.zip"])
def test_a_damaged_file_gets_one_line_and_never_stops_a_folder(cli, name):
    Path("all").mkdir()
    whole = {"a.pdf": b"%PDF-1.4\n" + bytes(999), "a.ipynb": b'{"cells": [' * 9}.get(name)
    whole = whole or made.xlsx("whole", {"s": [["a"]]}).read_bytes()
    assert cli("text", saved(whole[:-60], f"all/{name}")).refused(name, "damaged")
    saved("Mine.", "all/z.txt")
    done = cli("text", "all")
    assert done.out == "Mine." and f"{name} (damaged" in done.err


def test_a_format_that_cannot_be_read_is_named_without_advice_on_encodings(cli):
    done = cli("text", saved(b"PAR1\x15\x04\x15" + b"\0\1hello" * 30 + b"PAR1", "a.parquet"))
    assert done.refused("a.parquet", "cannot be read") and "--encoding" not in done.err
