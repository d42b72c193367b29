"""The name swap, the filter, the word lists and the credits."""

import re
from pathlib import Path
from random import Random

import pytest

from charrnn import corpora
from charrnn.corpora.credits import credits_for
from charrnn.corpora.recipes import layouts
from charrnn.corpora.recipes.languages import LANGUAGES, PATTERNS
from charrnn.corpora.recipes.renaming import Renamer
from charrnn.corpora.words import is_obscene, is_ordinary

POOL = {start + end for start in ("brel", "dorv", "quan", "zeth") for end in ("wick", "mond", "grim", "dulf")}


def test_a_name_is_swapped_alike_throughout_a_piece_and_differently_in_the_next():
    renamer = Renamer(LANGUAGES["english"], POOL | {"hortensio"})
    piece = "HORTENSIO: hi hortensio, said Hortensio's aunt."
    seen = set()
    for seed in range(10):
        renamed = renamer.rename(piece, Random(seed))
        name = renamed.partition(":")[0]
        assert renamed == f"{name.upper()}: hi {name.lower()}, said {name.title()}'s aunt."
        seen.add(name)
    assert len(seen - {"HORTENSIO"}) > 4


def test_a_name_that_is_also_a_word_is_swapped_only_where_it_is_written_as_a_name():
    renamer = Renamer(LANGUAGES["english"], POOL, also_words={"rose"})
    assert "Rose" not in renamer.rename("Then Rose left.", Random(0))
    assert renamer.rename("It rose, like the Rose.", Random(0)) == "It rose, like the Rose."


def test_a_swapped_name_keeps_its_case_endings():
    forms = ["zbigniew", "zbigniewa", "zbigniewowi"]
    renamed = Renamer(LANGUAGES["polish"], POOL | set(forms)).rename(" ".join(forms).title(), Random(1))
    stem = renamed.split()[0]
    assert stem != "Zbigniew" and renamed == f"{stem} {stem}a {stem}owi"


def test_german_nouns_are_not_taken_for_names():
    work = "Da sah Hedwig das Fenster, und Hedwig sah Fenster an Fenster. " * 3
    assert LANGUAGES["german"].words_and_names([work])[1] == {"hedwig"}


@pytest.mark.parametrize(
    ("language", "unfit", "fit"),
    [
        ("english", "What a load of BULLSHIT.", "An assassin from Scunthorpe passed Essex."),
        ("english", "a sexy dress", "a sextant and a cocktail"),
        ("english", "ring 801-555-0199", "in 1999, 200 came"),
        ("english", "follow @someone", "meet at noon"),
        ("english", "He was a negro.", "He was in Montenegro."),
        ("spanish", "¡Qué mierda!", "El gato negro disputa."),
        ("german", "So eine Scheiße", "Der dicke Barsch ist dick."),
        ("french", "Quelle merde !", "Le calcul est ridicule."),
        ("italian", "Che cazzo dici?", "Il mulattiere ride."),
        ("portuguese", "Que merda!", "O computador cuida."),
        ("polish", "O kurwa!", "Kura i kurtka."),
        ("russian", "Вот говно.", "Жидкий суп за три рубля."),
    ],
)
def test_the_filter_drops_the_unfit_and_keeps_look_alikes(language, unfit, fit):
    assert not LANGUAGES[language].is_fit(unfit)
    assert LANGUAGES[language].is_fit(fit)


def test_introductions_in_chats_are_found():
    assert all(map(PATTERNS["introduction"].search, ["my name's hunter", "Im from eagle mountain"]))
    assert not PATTERNS["introduction"].search("what a good name for a cat")


def test_the_word_lists():
    assert all(map(is_ordinary, ["Oolong", "celery", "Fenster", "maison", "chleb", "хлеб"]))
    assert not any(map(is_ordinary, ["John", "Brelwick", "Иванов", ""]))
    assert all(map(is_obscene, ["Fuckville", "Little Shit", "Kurwowski", "merde"]))
    assert not any(map(is_obscene, ["Scunthorpe", "Essex", "Hancock", "Cassandra", "Milford"]))


def test_records_have_the_same_labels_in_the_same_order():
    rng = Random(0)
    words = ["".join(rng.choices("abcdefgh", k=6)) for _ in range(400)]
    text = " ".join(" ".join(rng.sample(words, 6)).capitalize() + "." for _ in range(60))
    runs = (layouts.records(text, Random(seed)).replace("***\n\n", "").split("\n\n") for seed in range(40))
    labels = [{tuple(re.findall(r"^([\w ]+):", record, re.M)) for record in run} for run in runs if run[1:]]
    assert all(len(orders) == 1 for orders in labels)
    assert len({orders.pop() for orders in labels}) > 5


def test_every_shipped_model_has_credits():
    models = [path.stem for path in Path(corpora.__file__).parent.glob("*.safetensors")]
    assert models and all(map(credits_for, models))
    assert any("Ed Summers" in entry for entry in credits_for("english-ready"))
    assert credits_for("../mine") == []
