"""Choosing columns, rows and sheets, and reading them the same way again."""

import json
from dataclasses import replace

import msgspec
import pytest

from charrnn.engine import read
from charrnn.engine.text.corpus import CorpusGoneError, load_corpus, reload_corpus
from charrnn.engine.values.options import Options, Variation
from charrnn.engine.values.source import Source
from charrnn.engine.values.tables import SeveralColumnsError
from tests.conftest import SMALL_FLAGS, saved
from tests.engine.reading.made import xlsx

ROWS = [
    ["speaker", "text"],
    *([who, f"line {n} of the talk"] for n, who in enumerate(["Ann", "Bo", "Cy"] * 2)),
]
SONGS = {title: [f"{title} line {n} goes here" for n in range(4)] for title in ("Kettle", "Ladder", "Soup")}


def csv(rows):
    return saved("".join(",".join(row) + "\n" for row in rows), "t.csv")


def nested(rows):
    messages = [{"from": {"speaker": who}, "text": text} for who, text in rows[1:]]
    return saved(json.dumps({"room": "Shed", "messages": messages}), "t.json")


@pytest.mark.parametrize("make", [csv, nested, lambda rows: xlsx("t.xlsx", {"talk": rows})])
def test_columns_make_labelled_records_and_where_takes_rows(cli, make):
    path = make(ROWS)
    assert read(path, where="speaker=bo").text == "line 1 of the talk\nline 4 of the talk\n"
    assert read(path, where=["speaker=Bo", "speaker=Cy"]).items == 4
    records = cli("text", path, "--column", "speaker", "--column", "text", "--where", "speaker=Ann").out
    assert records == "speaker: Ann\ntext: line 0 of the talk\n\nspeaker: Ann\ntext: line 3 of the talk\n\n"
    assert cli("text", path, "--where", "speaker=Di").refused("speaker=Di", "Ann, Bo, Cy")
    assert cli("text", path, "--where", "who=Di").refused("'who'", "speaker")
    assert cli("text", path, "--where", "Di").refused("speaker=Ann")


def test_a_row_in_json_has_the_fields_around_it():
    assert read(nested(ROWS), column=["room", "text"], where="speaker=Cy").text.startswith(
        "room: Shed\ntext: line 2"
    )


def test_the_visible_sheet_with_most_text_is_read_unless_another_is_named(cli):
    path = xlsx(
        "t.xlsx",
        {"_hidden": [["Not this, long as it is"]] * 99, "counts": [[n] for n in range(99)], "talk": ROWS},
    )
    assert cli("info", path, "--json").json["sheets"] == ["talk", "counts"]
    assert read(path).items == 6 and read(path, sheet="Counts").items == 99
    assert cli("text", path, "--sheet", "other").refused("'other'", "counts, talk")
    assert cli("text", csv(ROWS), "--sheet", "talk").refused("t.csv is not a workbook")


def test_the_choices_come_with_the_corpus_or_with_the_question():
    speaker, text = load_corpus(csv(ROWS)).table.columns
    assert (speaker.groups, text.groups, text.examples[0]) == (("Ann", "Bo", "Cy"), (), ROWS[1][1])
    with pytest.raises(SeveralColumnsError) as unclear:
        read(xlsx("t.xlsx", {"one": [["a"]], "two": [["Ann", "Rome"], ["Bo", "Oslo"]]}))
    assert unclear.value.table.sheets == ("two", "one")


def test_a_resume_reads_the_same_rows(cli):
    path = xlsx("t.xlsx", {"talk": ROWS, "long": [["Some other text"]] * 99})
    choice = ["--sheet", "talk", "--column", "speaker", "--column", "text", "--where", "speaker=Bo"]
    trained = cli("train", path, *choice, "--steps", 2, "--scratch", "--json", *SMALL_FLAGS).json
    done = cli("resume", trained["model"], "--steps", 1)
    assert done.code == 0 and "changed" not in done.err
    facts = cli("info", trained["model"], "--json").json
    assert facts["layer_weights"] + facts["lookup_weights"] == facts["weights"]
    assert facts["lookups"] == ("look-ups" in facts["network"]) == bool(facts["lookup_weights"])


def test_a_source_stored_by_an_earlier_release_is_read_again():
    stored = msgspec.convert({"path": str(csv(ROWS)), "column": "speaker"}, Source)
    assert len(reload_corpus(stored, "list", None).items) == 3
    diary = load_corpus(saved("01/03/2021, 21:40 - Walked to the mill.\n" * 9)).source
    then = replace(diary, sha256="other", characters=33)
    assert "read it differently" in reload_corpus(replace(then, rules=0), "text", None).notices[0]
    with pytest.raises(CorpusGoneError, match="a great deal"):
        reload_corpus(then, "text", None)
    rows = Source(str(saved("Ann,Smith,London\nBo,Lee,Paris\nCy,Day,Rome\n")))
    assert len(reload_corpus(rows, "list", None).items) == 3


def test_tables_with_other_headings_each_choose_their_own_column():
    saved("id,boy\n1,Al\n2,Bo\n", "all/a.csv")
    saved("id,girl\n1,Di\n2,Jo\n", "all/b.csv")
    assert read("all").text == read("all", column="2").text == "Al\nBo\nDi\nJo\n"


def test_a_column_can_be_varied():
    assert [each.column for each in Variation.parse("column=a,b").applied_to(Options())] == [("a",), ("b",)]


@pytest.mark.parametrize("only_first", [False, True])
def test_lines_with_their_title_beside_them_are_songs(only_first):
    rows = [
        ["" if n and only_first else title, line] for title in SONGS for n, line in enumerate(SONGS[title])
    ]
    path = csv([["title", "text"], *rows])
    assert read(path).text == "".join("\n".join(lines) + "\n\n" for lines in SONGS.values())
    assert read(path, column=["title", "text"]).text.count("title: ") == 3
    assert read(path, mode="list").items == 12 and read(path, column="title").items == 3
    assert read(csv([["category", "text"], *rows])).mode == "list"


def test_records_that_hold_blank_lines_are_set_off_by_two():
    poems = [f"A poem, {n}\nin two\n\n\n\nstanzas" for n in range(3)]
    text = read(csv([["text"], *([f'"{poem}"'] for poem in poems)])).text
    assert text.split("\n\n\n") == [*(poem.replace("\n\n\n", "\n") for poem in poems), ""]
