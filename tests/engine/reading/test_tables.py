import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from charrnn.engine import CharRNNError, read
from tests.conftest import made_up_names, saved, text_of

NAMES = made_up_names()[:40]
CELL = st.text("abc ,;\"'é", min_size=1, max_size=12).map(lambda text: f"x{text}y")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'id,name\n1,Ann\n2,"Lee, Bo"\n3,\n'),
        ("t.csv", "\ufeffMy list;\r\n\r\nid;Name \r\n1;Ann\r\n;\r\n2;Lee, Bo\r\n"),
        ("t.csv", "sep=;\nname;id\nAnn;1\nLee, Bo;2\n"),
        ("t.csv", 'name\nAnn\n"Lee, Bo"\n'),
        ("t.csv", "name\nAnn\nLee, Bo\n"),
        ("t.tsv", "id\tname\r1\tAnn\r2\tLee, Bo"),
        ("t.jsonl", '{"name": "Ann"}\n\n{"name": null}\n{"id": 2, "name": "Lee, Bo"}\n'),
    ],
)
def test_a_column_is_the_same_however_the_table_was_saved(name, content):
    assert text_of(saved(content, name), column="name") == "Ann\nLee, Bo\n"


def test_a_quotation_mark_in_a_tsv_is_text():
    assert (
        text_of(saved('id\tname\n1\t"Heroes" live\n2\t12" mix\n', "t.tsv"), column="name")
        == '"Heroes" live\n12" mix\n'
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "id,title\n1,x\n", "Its columns: id, title"),
        ("t.csv", 'id,name\n1,"Ann\n2,Bo\n', "line 2"),
        ("t.csv", "name,name\na,b\n", "2 columns"),
        ("t.csv", "name,id\nAnn,1\nLee, Bo,2\n", "line 3"),
        ("t.jsonl", '{"name": "Ann"}\n{"name"\n', "line 2"),
        ("t.jsonl", '{"name": "\\ud800x"}\n', "half a character"),
    ],
)
def test_an_unclear_table_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(CharRNNError, match=cause):
        text_of(saved(content, name), column="name")


@given(
    st.lists(CELL, min_size=3, max_size=9),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)
def test_any_cells_come_back_however_they_were_written(cells, delimiter, line_end, titled):
    text = io.StringIO()
    rows = [["Id", "NAME"], *([number, cell] for number, cell in enumerate(cells))]
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows(
        [["My title"], []] * titled + rows + [[], ["", ""]]
    )
    path = saved(text.getvalue(), "t.csv")
    assert text_of(path, column="name") == text_of(path, column="2") == "".join(f"{cell}\n" for cell in cells)


@given(
    st.lists(CELL, min_size=2, max_size=9),
    st.lists(st.sampled_from(["a", "b", None]), max_size=4),
    st.booleans(),
)
def test_a_json_field_is_found_at_any_depth(cells, nesting, as_lines):
    def nested(cell):
        value = {"id": 1, "said": cell}
        for key in nesting:
            value = {key: value} if key else [value]
        return value

    records = [nested(cell) for cell in cells]
    text = "\n".join(map(json.dumps, records)) if as_lines else json.dumps(records, indent=1)
    assert text_of(saved(text, "t.json"), column="said") == "".join(f"{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("name", "top", "row"),
    [
        ("t.csv", "", "{name}"),
        ("t.csv", "Name\n", "{name}"),
        ("t.csv", ",hero\n", "{n},{name}"),
        ("t.csv", "Heroes;;\n;;\nRank;Hero;Side\n", "{n};{name};good"),
        ("t.csv", "name,\n", "{name},{n}"),
        ("t.csv", "sep=,\n,name\n", "{n},{name}"),
        ("t.csv", "# Exported: 2020-01-02\nname\n", "{name}"),
        ("t.txt", "My names,,\n,,\n", '"{name}","F","1,00{n}"'),
        ("t.txt", "", "{name},F,{n}"),
        ("t.tsv", "", "{n}\t{name}\t2020-01-02"),
    ],
)
def test_the_one_column_of_text_is_taken_with_or_without_a_header(name, top, row):
    path = saved(top + "".join(row.format(n=n, name=each) + "\n" for n, each in enumerate(NAMES)), name)
    assert read(path).text.split() == NAMES


def test_several_columns_of_text_are_listed_and_not_guessed(cli):
    path = saved("hero,town\n" + "".join(f"{name},{name}ton\n" for name in NAMES), "t.csv")
    assert cli("train", path).refused("hero, town", "--column")
    assert cli("info", path, "--json").json["columns"] == ["hero", "town"]
    assert cli("text", path, "--raw", "--mode", "text").out == path.read_text()


def test_an_error_about_a_huge_header_is_short(cli):
    result = cli(
        "train",
        saved(json.dumps([{f"{'k' * 99}{n}": [n, "a b"][n % 2] for n in range(999)}] * 2), "t.json"),
        "--column",
        "no",
    )
    assert result.refused("more") and len(result.err) < 700


@pytest.mark.parametrize(
    ("name", "content", "items"),
    [
        ("t.csv", "cat\ndog\ncity\napple\npear\n", ["cat", "dog", "city", "apple", "pear"]),
        ("t.csv", "All the pets we had\nname\nRex\nTib\n", ["Rex", "Tib"]),
        ("t.csv", "Apple,\nRiver,1\nStone,2\nCloud,3\n", ["Apple", "River", "Stone", "Cloud"]),
        ("t.csv", "joke\nWell,it fell\nWell,it rose\n", ["Well,it fell", "Well,it rose"]),
        ("t.csv", "Hi, said the sea\nHi, said the sky\n", ["Hi, said the sea", "Hi, said the sky"]),
        ("t.csv", "Salt Lake Valley,\nKansas City,\nFargo,\n", ["Salt Lake Valley", "Kansas City", "Fargo"]),
        ("t.csv", "```csv\nname\nRex\nTib\n```\n", ["Rex", "Tib"]),
        (
            "t.json",
            '{"a": {"text": "Al"}, "b": {"text": "Bo"}, "c": {"text": "Cy", "n": 1}}',
            ["Al", "Bo", "Cy"],
        ),
        ("t.json", '{"text": ["Apple", "River"]}', ["Apple", "River"]),
    ],
)
def test_entries_are_not_taken_for_titles_labels_or_pieces_of_one_message(name, content, items):
    assert sorted(text_of(saved(content, name)).splitlines()) == sorted(items)
