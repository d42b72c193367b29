import math
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from charrnn.engine import train
from charrnn.engine.analysis.why import explain_at
from charrnn.engine.analysis.why_page import why_html
from charrnn.engine.common.slices import finish
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.network.transcript import Transcript
from charrnn.engine.storage import model_file
from charrnn.engine.values.why import percent
from tests.conftest import SMALL, story

TEXT = 'The baker sang of six candles, and said "The baker sang of s'


def swapped(model, text, place):
    other = next(char for char in model.predict(text[:place]) if char != text[place])
    return text[:place] + other + text[place + 1 :]


@pytest.mark.parametrize("ngrams", [0, 4])
@pytest.mark.parametrize(("cell", "layers"), [("lstm", 1), ("gru", 2), ("rnn", 1)])
def test_every_figure_is_what_predict_gives(prose, cell, layers, ngrams):
    model = train(prose, cell=cell, layers=layers, ngrams=ngrams, steps=12, **SMALL)
    text = TEXT[38:]
    why, prime, char = model.why(text), text[:-1], text[-1]
    chances = model.predict(prime)
    assert (why.char, why.rank) == (char, 1 + list(chances).index(char))
    assert why.probability == pytest.approx(chances[char], abs=1e-4)
    for source, share in why.without.items():
        if ngrams or source == "memory":
            assert share == pytest.approx(model.predict(prime, without=[source])[char], abs=1e-4)
        else:
            assert share is None
    lost = [
        math.log(chances[char] / model.predict(swapped(model, prime, at))[char]) for at in range(len(prime))
    ]
    assert why.influence == pytest.approx(lost, abs=1e-4) and max(map(abs, lost)) > 0.01


def test_the_json_says_where_recall_found_it(cli, model):
    found = cli("why", model.path, "--text", TEXT, "--json").json
    assert list(found) == ["char", "probability", "rank", "without", "influence", "recalled_from"]
    assert found["recalled_from"] == TEXT.index("six") and len(found["influence"]) == len(TEXT) - 1
    assert model.why(TEXT[:-1] + "t").recalled_from is None  # recall offered another character


def test_the_sentence_names_the_strongest_character_and_what_swapping_it_leaves(cli, model):
    why = model.why("The old cat")
    place = why.influence.index(max(why.influence))
    after_swap = model.predict(swapped(model, "The old ca", place))["t"]
    assert percent(why.probability) in why.sentence and why.sentence.endswith(f" {percent(after_swap)}.")
    assert "surprise" in model.why("The old caT").sentence
    shown = cli("why", model.path, "--text", "The old cat").out
    assert all(each in shown for each in (why.sentence, "memory off", "look-ups off", "recall off"))


def test_places_are_those_of_the_text_as_typed(model):
    typed = TEXT.replace("baker", "ba☃ker", 1).replace(", ", ",\r\n")
    why, clean = model.why(typed), model.why(TEXT.replace(", ", ",\n"))
    assert len(why.influence) == len(typed) - 1 and why.influence[typed.index("☃")] == 0
    assert why.recalled_from == typed.index("six") and why.influence[-9:] == clean.influence[-9:]


def test_an_item_owes_nothing_to_the_one_before(list_model):
    why = list_model.why("Kali\nRomi\n")
    assert why.probability == pytest.approx(list_model.predict("Romi")["\n"], abs=1e-4)
    assert why.influence == pytest.approx((0,) * 5 + list_model.why("Romi\n").influence, abs=1e-4)
    assert all(why.influence[5:])


@pytest.mark.parametrize("position", [0, 1, 40, 500])
def test_a_transcript_is_explained_as_its_text_would_be(model, position):
    transcript = Transcript(Stepper(model.record, model_file.read(model.path)[1], model.alphabet))
    finish(transcript.extend(text := story(12)))
    why = finish(explain_at(transcript, position))
    assert why.probability == pytest.approx(model.predict(text[:position])[text[position]], abs=1e-4)
    if position:
        whole = model.why(text[: position + 1])
        assert (
            why.without == pytest.approx(whole.without, abs=1e-4) and why.recalled_from == whole.recalled_from
        )
        assert why.influence == pytest.approx(whole.influence, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "reason"), [("", "too short"), ("T", "too short"), ("The ☃", "never write")]
)
def test_a_text_that_cannot_be_explained_is_refused(cli, model, text, reason):
    assert cli("why", model.path, "--text", text).refused(reason)


def test_text_stays_text_in_the_page(model):
    why = model.why("The old cat")
    parser, tags, words = HTMLParser(), set(), []
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), words.append
    parser.feed(why_html(replace(why, text="<b>&amp;<i>", sentence="<script>")))
    assert "<b>&amp;<i>" in "".join(words) and not tags & {"b", "i", "script"}
