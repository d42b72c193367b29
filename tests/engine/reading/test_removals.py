"""Each rule that removes text says how much, and keeps text that only looks similar."""

import json

import pytest

from charrnn.engine import read
from tests.conftest import saved, text_of
from tests.engine.reading.made import zipped

TALK = [("Ann", "see you at 10:30 - or later"), ("Bo Lee", "two\nlines: here"), ("+44 7700 900123", "<3")] * 3
SAID = "".join(f"{who}: {what}\n" for who, what in TALK)


def lines(pattern, count=12):
    return "".join(pattern.format(n=n, m=n + 9) + "\n" for n in range(1, count + 1))


@pytest.mark.parametrize(
    "form",
    [
        "1/{n}/24, 9:05\u202fPM - {who}: ",
        "[2022/7/{n} 05:11:12] {who}: ",
        "{n}.3.2021 klo 18.10 - {who}: ",
        "2021-03-{n}, 19 h 10 - {who}: ",
        "2021/3/{n} 下午7:10 - {who}: ",
        "{n}/03/21, 7:10 in the evening - {who}: ",
        "[{n}.03.21 г., 19:10:05 ч.] {who}: ",
        "۱۴۰۰/۱/۲،\u200f ۱۹:۱۰ - {who}: ",
        "Mar {n}, 2015, 7:10 PM - {who}: ",
        "2021. 3. {n}. 오후 7:10, {who}: ",
        "[{who}] [오후 3:24] ",
        "{who}, [{n}/06/2022 07:25]\n",
        "00:{n:02}:05 {who}: ",
    ],
)
def test_stamps_go_in_any_locale(cli, form):
    chat = "".join(f"{form.format(n=n, who=who)}{what}\n" for n, (who, what) in enumerate(TALK, 8))
    done = cli("text", saved(chat.replace("\n", "\r\n")))
    assert done.out == SAID and "characters of timestamps" in done.err


def test_a_chat_loses_its_announcements_and_attachments_and_no_message():
    said = [
        "Ann: do read rota.pdf (the long one)",
        "Bo: <sigh>",
        "Ann: \u200eI added Bo",
        "Bo: Ann left",
    ] * 2
    noise = [
        "Ann added Bo",
        "Bo: <Médias omis>",
        "Ann: PTT-1.opus (Datei angehängt)",
        "Bo: This message was deleted",
    ]
    android = ["Messages are end-to-end encrypted.", *said, *noise, "Ann: a.jpg (file attached)\nmy caption"]
    chat = "".join(f"01/02/2024, 10:00 - {line}\n" for line in android)
    assert read(saved(chat)).text.splitlines() == [*said, "Ann: my caption"]

    stamp = "[01.02.24, 10:00:00] "
    iphone = [
        f"{stamp}Club: \u200eNachrichten sind verschlüsselt.",
        *(stamp + line for line in said[:4]),
        f"\u200e{stamp}Bo: \u200eBild weggelassen",
        f"\u200e{stamp}Bo: schau \u200e<Anhang: 1.jpg>",
        f"{stamp}Bo: \u200eBo hat die Gruppe verlassen",
    ]
    assert read(saved("\n".join(iphone))).text.splitlines() == [*said[:4], "Bo: schau"]


def test_a_group_that_is_mostly_joins_is_still_a_chat():
    joins = lines("1/2/24, 10:{m} - Guest {n} joined using the link", 20)
    talk = lines("1/2/24, 11:{m} - Ann: hello {n}\n1/2/24, 11:{m} - Bo: hello", 5)
    assert read(saved(joins + talk)).text == lines("Ann: hello {n}\nBo: hello", 5)
    assert read(saved(f"{talk}1/2/24, 11:30 - *Cy*: an odd name")).text.endswith("*Cy*: an odd name\n")


def test_irc_loses_its_joins_and_keeps_its_actions():
    log = lines("17:{m} -!- Irssi: x [~x@host] has quit\n17:{m} < ann> well - no: {n}\n17:{m}  * bo waves")
    assert read(saved(log)).text == lines("< ann> well - no: {n}\n* bo waves")


def test_a_speaker_may_be_set_off_by_tabs():
    chat = lines("11:{m}\tAnn\thello {n}\n11:{m}\tBo\thello")
    assert read(saved(chat)).text == lines("Ann\thello {n}\nBo\thello")


@pytest.mark.parametrize(
    "text",
    [
        lines("{n}/03/2021, 21:40 - Walked to the mill, as on day {n}."),
        lines(
            "{n}/03/2021, 08:15 - Mood: calm\n{n}/03/2021, 09:00 - Weather: wet\n{n}/03/2021, 21:40 - Walked far."
        ),
        lines("[2021-03-{m} 08:40] Morning\nRain.\n\n[2021-03-{m} 21:40] Evening\nWalked to the mill.\n"),
        "".join(
            f"{n}/3/21, 8:15 - {label} so\n"
            for n in range(9)
            for label in ("Mood:", "Food:", "Sleep:", "And")
        ),
        lines("{n}/03/2021, 08:15 - Mood: calm\nWalked to the mill."),
        lines("2021-03-{m}\tWalked to the mill and watched the herons."),
        lines("08:00 Breakfast: eggs\n12:30 Lunch: soup"),
        lines("{n}. März: Regen, den ganzen Tag."),
        lines("3:{m} And he said: let there be {n} ferns."),
        lines("Ferns 3:{m} - And he said: let them grow."),
        lines("[18:{n}] And they slept.", 30),
        lines("[3:{m}] And the ferns grew."),
        lines("{n}. And the ferns grew, and were many"),
        lines("{n}\tAnd the ferns grew, and were many."),
        lines("1.{m} kg flour: sifted\n2.50 l milk: warm"),
        lines("{n}. Stir well."),
        "---\nAnn: hello\nBo: hello to you\n---\nAnd they left.\n",
        "---\nA poem between rules\n---\nAnd more.\n",
        "I read it on Project Gutenberg.\nEnd of the Project Gutenberg story, said I.\n",
        "He wrote <|endof and stopped.\n- so\nThen 00:01.0 --> 2 came.\n" + lines("It rained on day {n}."),
        "red, red, red, red, red, red\nWell, then, I said, it is late, and so to bed at last.\n",
    ],
)
def test_diaries_scripture_and_recipes_keep_every_character(cli, text):
    assert text_of(saved(text)) == text and "without" not in cli("info", "corpus.txt").err


@pytest.mark.parametrize(
    ("content", "text", "what"),
    [
        ("".join(f"1\n00:00:01,000 --> 00:00:02,000\n{cue}\n\n" for cue in ("No", "No", "42 <sigh>")),
         "No\nNo\n42 <sigh>\n", "timecodes and styling"),
        ("WEBVTT\n\nNOTE x\n\nfirst cue\n00:01.000 --> 00:02.000\nNOTE this R&D\n",
         "NOTE this R&D\n", "timecodes and styling"),
        ("[ar:Me]\n[00:10.25][01:10.25]la la\n[00:14.26][Chorus]\n", "la la\n[Chorus]\n", "timestamps"),
        ("1. Ann\n2. Bo Lee\n3. 4 Non Ferns\n", "Ann\nBo Lee\n4 Non Ferns\n", "list numbering"),
        ("- Ann\n- Bo - Lee\n", "Ann\nBo - Lee\n", "list bullets"),
        ("---\ntitle: A\n---\nMine.\n---\nAlso: mine\n", "Mine.\n---\nAlso: mine\n", "front matter"),
        ("*** START OF THE PROJECT GUTENBERG EBOOK X ***\nBook.\n"
         "*** END OF THE PROJECT GUTENBERG EBOOK X ***\nMy licence.\n",
         "Book.\nMy licence.\n", "Project Gutenberg's notices"),
    ],
)  # fmt: skip
def test_a_rule_says_exactly_how_much_it_removed(cli, content, text, what):
    done = cli("text", saved(content))
    assert done.out == text and f"without {len(content) - len(text)} characters of {what}" in done.err


def test_an_export_has_its_field_chosen_once_and_other_json_keeps_what_it_holds(cli):
    def day(*texts, **more):
        return json.dumps([{"ts": "1.5", "text": text, **more} for text in texts])

    export = {
        "users.json": json.dumps([{"name": "Ann"}, {"name": "Bo"}]),
        "a/1.json": day("<@U01> tea &amp; cake", "see <https://example.org|this>"),
        "a/2.json": day("look here", "and here", attachments=[{"text": "A long preview of a page"}]),
        "a/3.json": day("<@U02> has joined", subtype="channel_join"),
        "a/4.json": day("I wave", subtype="me_message"),
    }
    done = cli("text", zipped("slack.zip", export))
    assert done.out == "tea & cake\nsee this\nlook here\nand here\nI wave\n"
    assert "users.json" in done.err and "17 characters of retweets and announcements" in done.err
    own = ["RT @ann: how to write &amp;", "<@U01> is an id", "Ã is a letter", "CAFÉ®"]
    assert read(saved(json.dumps([{"text": text} for text in own]), "a.json")).text.splitlines() == own


def test_messengers_files_are_read_oldest_first():
    for part, times in ((1, (4, 3)), (2, (2, 1))):
        messages = [{"timestamp_ms": n, "content": f"café {n}".encode().decode("latin-1")} for n in times]
        saved(json.dumps({"messages": messages}), f"chat/message_{part}.json")
    assert read("chat").text == "café 1\ncafé 2\ncafé 3\ncafé 4\n"
