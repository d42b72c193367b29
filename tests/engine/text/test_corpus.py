import unicodedata
from itertools import accumulate
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from charrnn.corpora import builtin
from charrnn.corpora.catalogue import CORPORA, BuiltIn
from charrnn.engine import CharRNNError
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.choose_split import new_split
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.text.lists import guess_mode
from tests.conftest import made_up_names, saved, story, text_of

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))
UNTIDY = {
    "utf8-bom-crlf-tang.txt": "utf-8-sig",
    "utf16le-bom-english.txt": "utf-16",
    "cp1252-french.txt": "cp1252",
    "cp1252-english-quotes.txt": "cp1252",
    "cp1252-spanish-names.txt": "cp1252",
    "sjis-aozora-rashomon.txt": "cp932",
    "gbk-simplified.txt": "gbk",
    "koi8r-russian.txt": "koi8-r",
    "cr-only-songs.csv": "ascii",
    "nfd-french-words.txt": "utf-8",
    "ansi-playwright.log": "utf-8",
    "brackets-rich-markup.rst": "utf-8",
    "one-line-pi.txt": "ascii",
}


@pytest.mark.parametrize("name", UNTIDY)
def test_an_untidy_file_reads_as_its_clean_twin(shared, name):
    path = shared / "untidy" / name
    assert text_of(path, raw=path.suffix == ".csv") == unicodedata.normalize(
        "NFC", path.read_text(encoding=UNTIDY[name])
    )


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("“Well, it’s a fine day,” she said.".encode("cp1252"), "“Well, it’s a fine day,” she said."),
        (b"plain " * 60_000 + "café".encode(), "plain " * 60_000 + "café"),
        (b"[[wiki]] [/] \x1b[31m\n" * 9, "[[wiki]] [/] \x1b[31m\n" * 9),
    ],
    ids=["windows", "late accent", "escapes"],
)
def test_bytes_become_the_right_characters(raw, text):
    assert text_of(saved(raw), mode="text") == text


def test_a_named_encoding_wins_and_a_wrong_one_is_refused():
    path = saved("привет".encode("cp866"))
    assert text_of(path, encoding="cp866") == "привет"
    with pytest.raises(CharRNNError, match="is not utf-8"):
        text_of(path, encoding="utf-8")
    for name in ("klingon", "hex"):
        with pytest.raises(CharRNNError, match="not an encoding"):
            text_of(path, encoding=name)


def test_accents_and_line_ends_survive_the_edge_of_a_piece(monkeypatch):
    for module in ("normalising", "decoding"):
        monkeypatch.setattr(f"charrnn.engine.reading.{module}.PIECE", 100)
    assert text_of(saved("e\u0301x\r\n" * 500), mode="text") == "éx\n" * 500


@given(st.text(min_size=2))
def test_any_text_survives_encoding_and_decoding(text):
    clean = normalise(text := f"ab{text}")
    assert text_of(saved(text), encoding="utf-8", mode="text") == clean
    alphabet = Alphabet("".join(sorted(set(clean))))
    assert alphabet.decode(alphabet.encode(clean)) == clean


@pytest.mark.parametrize(
    ("raw", "cause"),
    [(b"", "no text"), (b" \n\n", "no text"), (b"a", "one character"), (PNG, "not look like text")],
)
def test_what_cannot_be_learned_is_named(cli, raw, cause):
    assert cli("train", saved(raw)).refused("corpus.txt", cause)


def test_a_missing_path_is_named(cli):
    assert cli("train", "no [/] such\x1b.txt").refused("no [/] such␛.txt", "does not exist")


def test_a_file_past_the_limit_is_refused_unread(cli):
    with Path("huge.txt").open("wb") as file:
        file.truncate(3 * 2**29)
    assert cli("info", "huge.txt").refused("1.50 GB", "1 GB")


def test_a_folder_is_read_in_order_and_says_what_it_skipped():
    files = {"b.txt": "second", "a.txt": "first", "c/d.txt": "third", "x.png": PNG, ".git/HEAD": "no"}
    for name, content in files.items():
        saved(content, f"my [texts]/{name}")
    assert text_of("my [texts]") == "first\nsecond\nthird"
    assert load_corpus("my [texts]").notices == ("Skipped .git (hidden), x.png (not text).",)


def test_a_tilde_means_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    saved("some text")
    assert text_of("~/corpus.txt") == "some text"


def test_lists_are_told_from_other_text():
    names = made_up_names()
    titles = [
        f"The {a} of {b} and {c}" + " Returns" * (n % 3)
        for n, (a, b, c) in enumerate(zip(names[::-3], names, names[7:], strict=False))
    ]
    for items in (names, titles, [f"{name} Jr." for name in names], [f"{name}\n" for name in names]):
        assert guess_mode("\n".join(items)).mode == "list"
    words = story().replace(",", "").replace(".", "").replace('"', "").split()
    wrapped = "\n".join(" ".join(words[n : n + 14]) for n in range(0, 3000, 14))
    verse = "\n".join(" ".join(words[n : n + 3 + n % 4]) + "\n" * (n % 24 == 0) for n in range(0, 3000, 6))
    for text in (
        story(),
        wrapped,
        verse,
        builtin.python_source()[:100_000],
        builtin.python_manual()[:100_000],
    ):
        assert guess_mode(text).mode == "text"


def test_lines_that_belong_together_are_not_a_list():
    names = made_up_names()[::-7]
    rows = ["".join(".#"[(n * place) % 7 == 1] for place in range(20)) for n in range(60)]

    def grouped(lines, sizes):
        return "".join(
            line + "\n" * (1 + (n % sum(sizes) + 1 in accumulate(sizes))) for n, line in enumerate(lines)
        )

    cards = "".join(f"Name: {name}\nCost: {len(name)}\n" for name in names)
    tunes = grouped([f"{name}|{name[::-1]}|" for name in names], [30, 25])
    haiku = grouped([f"{name} sleeps" for name in names], [3])
    for text in (cards, tunes, haiku, "\n".join(rows), grouped(rows, [5, 8])):
        assert guess_mode(text).mode == "text"
    films = [f"{name}: The Return" for name in names]
    for text in (grouped(names, [4, 9, 20]), "\n".join(films), "\n".join(name[:4] for name in names)):
        assert guess_mode(text).mode == "list"


def test_the_public_corpora_get_the_right_mode(shared):
    paths = [*(shared / "corpora").iterdir(), *(shared / "untidy").glob("*.txt")]
    lists = {path.name for path in paths if load_corpus(path).mode == "list"}
    assert lists == {"names.txt", "cp1252-spanish-names.txt", "nfd-french-words.txt"}


def test_a_list_is_deduplicated_shuffled_and_split_without_overlap():
    names = made_up_names()
    corpus = load_corpus(saved("".join(f"{name}\n{name} \n\n" for name in names)))
    split = new_split(corpus, 0.2, seed=0)
    batch = next(split.training_sample(10**6, 10**6))
    trained = [
        corpus.alphabet.decode(lane[kept]) for lane, kept in zip(batch.targets.T, batch.scored.T, strict=True)
    ]
    heldout = split.heldout_text(10**6).splitlines(keepends=True)
    assert sorted(trained + heldout) == [f"{name}\n" for name in names]
    assert trained != sorted(trained) and len(heldout) == pytest.approx(len(names) / 5, abs=1)
    assert (batch.tokens[:8] == corpus.alphabet.start).all()


@pytest.mark.parametrize("name", [name for name, entry in CORPORA.items() if isinstance(entry, BuiltIn)])
def test_every_built_in_corpus_loads_offline(name):
    assert len(load_corpus(name).ids) > (4 if name == "hello" else 50_000)


def test_a_path_wins_over_a_catalogue_name():
    assert text_of(saved("mine", "hello")) == "mine"


def test_ids_take_one_byte_or_two():
    assert load_corpus("sums").ids.itemsize == 1
    assert load_corpus(saved("".join(map(chr, range(0x4E00, 0x7E00))))).ids.itemsize == 2
