"""The shared page, in a real browser."""

import html
import json
import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from charrnn.corpora.credits import credits_for
from charrnn.engine import load, train
from charrnn.engine.storage import model_file, small_tables
from charrnn.engine.text.contexts import REACH
from charrnn.engine.values.form import Form, Part
from charrnn.engine.values.settings import Shape
from tests.browser import CHROMIUM, IDLE, chromium
from tests.conftest import saved

TESTS = Path(__file__).parents[2]
MARKUP = '</script><!--<img src=x onerror="window.hit=1"> $title &amp;'
PRIMES = [
    "",
    "Привет, МИР! привет, мир 😀👩‍👩‍👧 привет, м",
    "cafe\u0301 и\u0306 q\u0323\u0307 İß\r\nΣ\rx\ufeff\t\x1b\u202e",
    MARKUP,
    "the cat hat the cat hat the cat",  # a loop, which recall may refuse
    "a" * 110 + " 中文字 𠀀 12 aaa",  # a word and a line that are longer than the contexts count
]
UNKNOWN = "the ☃ cat \U0001f9a4"
ALPHABET = "".join(sorted(set("".join([*PRIMES, "éй\n the cat"])) - set("\r\ufeffМP")))
EVERY_CONTEXT = ("2", "3", "5", "8", "word", "words", "column", "recall")
PHONE = {"width": 375, "height": 667}
SEEDED = "{ let seed = 1; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647; }"
LARGE = "".join(sorted({*ALPHABET, *map(chr, range(0x4E00, 0x5200))}))


@pytest.fixture(scope="module")
def tab():
    if not CHROMIUM:
        pytest.skip("needs a browser: install chromium")
    with chromium() as browser:
        page = browser.new_page(
            permissions=["clipboard-read", "clipboard-write"], offline=True, viewport=PHONE
        )
        page.add_init_script(SEEDED)
        yield page


@pytest.fixture
def visit(tab):
    """Opens a model's page. No page may raise an error, or ask for anything."""
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: request.is_navigation_request() or problems.append(request.url),
    }

    def open_page(model, name="page.html", is_paused=True):
        model.share(name, confirm=True, force=True)
        tab.goto(Path(name).resolve().as_uri())
        if is_paused:  # drawing the stream costs more than anything that is tested
            tab.keyboard.press("Escape")
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not problems


def invented(like, alphabet=ALPHABET, rounded=small_tables.as_stored, form=None, **shape):
    """With random weights, every wrong row or gate changes the odds. A trained model may ignore some."""
    sizes = {"cell": "lstm", "layers": 1, "hidden": 13, "embedding": 7, "rows": 997 * ("contexts" in shape)}
    shape, rng = Shape(len(alphabet), **sizes | shape), np.random.default_rng(0)
    weights = {
        name: rng.normal(0, 0.2 if name.startswith("rnn") else 0.7, size).astype(np.float32)
        for name, size in shape.tensors().items()
    }
    path = Path("invented.safetensors")
    model_file.write(
        path, replace(like.record, alphabet=alphabet, shape=shape, form=form, own=None), rounded(weights)
    )
    return load(path)


def halved(weights):
    return {name: value.astype(np.float16).astype(np.float32) for name, value in weights.items()}


def assert_odds_are_the_exports(page, model, primes):
    model.export("export.safetensors", confirm=True, force=True)
    export = load("export.safetensors")
    asked = [*((prime, 1) for prime in primes), (primes[-1], 0.4), (primes[-1], 0)]
    found = page.evaluate(
        "async asked => JSON.stringify(await Promise.all(asked.map(each => charrnn.predict(...each))))",
        [list(each) for each in asked],
    )
    for question, odds in zip(asked, json.loads(found), strict=True):
        expected = export.predict(*question)
        assert odds.keys() == expected.keys()
        assert max(abs(odds[char] - expected[char]) for char in odds) < 1e-4, question
    for prime in ("", primes[-1]):
        greedy = page.evaluate("prime => charrnn.sample(prime, 30, 0)", prime)
        assert greedy == export.sample(prime, 30, temperature=0)


def shown(page):
    page.wait_for_selector(IDLE, state="attached")
    return page.locator("#items button").all_text_contents()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def copied(page):
    page.get_by_text("Copied.").wait_for()
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize(
    "kind",
    [
        {"cell": "rnn", "layers": 2, "rounded": dict},
        {"cell": "gru", "layers": 3, "contexts": ("3", "recall"), "rounded": halved},
        {"layers": 2, "contexts": EVERY_CONTEXT, "gated": True, "stops_loops": True},
        {"alphabet": LARGE, "contexts": ("2", "3"), "gated": True},
    ],
    ids=["plain rnn", "gru with no gate", "lstm with every context", "large alphabet"],
)
def test_its_odds_are_the_exports_for_every_network(visit, model, kind):
    model = invented(model, **kind)
    assert_odds_are_the_exports(visit(model), model, [UNKNOWN, *PRIMES])


def test_recall_reaches_exactly_as_far(visit, model):
    model = invented(model, contexts=("recall",), gated=True)
    filler = "".join(random.Random(0).choices("the cat", k=REACH))
    page = visit(model)
    for prime in ("中😀" + filler[: REACH - 3] + "中", "中😀" + filler[: REACH - 2] + "中"):
        odds = page.evaluate("prime => charrnn.predict(prime, 1)", prime)
        assert odds == pytest.approx(model.predict(prime), abs=1e-4)


@pytest.mark.parametrize("folder", ["format1", "format2", "format3"])
def test_models_stored_earlier_run(visit, folder):
    model = load(shutil.copy(TESTS / folder / "finished.safetensors", "old.safetensors"))
    word = model.sample(length=40, seed=0).strip().split("\n")[0]
    assert_odds_are_the_exports(visit(model), model, ["", word] if model.record.is_list else [*PRIMES, word])


def test_it_draws_by_the_odds_and_lets_the_page_answer_meanwhile(visit, model):
    page = visit(model)
    assert_odds_are_the_exports(page, model, [*PRIMES, "The old cat sang"])
    drawn = page.evaluate("Promise.all(Array.from({length: 1500}, () => charrnn.sample('A', 1, 2)))")
    for char, chance in page.evaluate("charrnn.predict('A', 2)").items():
        assert drawn.count(f"A{char}") / len(drawn) == pytest.approx(chance, abs=0.07)
    first = "Promise.race([charrnn.sample('', 1500, 1), new Promise(done => setTimeout(done, 0, 'timer'))])"
    assert page.evaluate(first) == "timer"


def test_a_text_is_written_by_keyboard(visit, model):
    page = visit(model)
    page.keyboard.press("Tab")
    page.keyboard.type("The old c☃")
    page.wait_for_selector(IDLE)
    assert page.text_content("#stream") == "The old c" and "☃" in page.text_content("#notice")
    chance = page.evaluate("charrnn.predict('The old c', 0.8)")["a"]
    assert page.text_content("#bars button") == f"a{chance:.0%}"

    press(page, "Tab", "Tab", "Home")  # the knob, down to 0
    assert page.text_content("#degrees") == "0.00" and page.text_content("#bars button") == "a100%"
    press(page, "Shift+Tab", "Enter")
    page.wait_for_function("document.getElementById('stream').textContent.length > 40")
    press(page, "Escape")
    page.wait_for_selector(IDLE)
    text = page.text_content("#stream")
    assert text[:40] == page.evaluate("charrnn.sample('The old c', 31, 0)")

    second = page.locator("#bars button").nth(1)
    text += second.get_attribute("value")
    second.press("Enter")
    page.press("#copy", "Space")
    assert copied(page) == text == page.text_content("#stream")
    page.press("#slow", "Space")  # now a passage would take minutes
    page.press("#pause", "Enter")
    page.wait_for_function("n => document.getElementById('stream').textContent.length > n", arg=len(text))
    press(page, "Escape")
    page.wait_for_selector(IDLE)
    assert page.text_content("#stream").startswith(text)


def test_a_list_gives_different_items_that_start_as_asked(visit, list_model):
    page = visit(list_model, is_paused=False)
    assert_odds_are_the_exports(page, list_model, ["", "Ka", "mE"])
    first = shown(page)
    page.fill("#prime", "Ka")
    page.press("#prime", "Enter")
    items = shown(page)
    assert len(set(first)) == len(set(items)) == 24 and all(item.startswith("Ka") for item in items)
    page.press("#copy", "Enter")
    assert copied(page).split("\n") == items

    page.fill("#temperature", "0")
    page.press("#write", "Enter")
    assert shown(page) == list_model.items(1, "Ka", temperature=0)
    assert "only 1 of 24" in page.text_content("#notice")
    page.press("#items button", "Enter")
    assert [copied(page)] == shown(page)
    page.fill("#prime", "😀")
    page.press("#prime", "Enter")
    assert 'No item can hold "😀"' in page.text_content("#notice")


CARD = (
    Part("", (1, 1), (3, 9)),
    Part("(ü) 😀: ", (1, 1), (8, 12)),
    Part("", (0, 3), (1, 5)),
    Part("$&\n", (1, 1), (2, 2)),
)


@pytest.mark.parametrize(
    ("gap", "parts", "whole"),
    [
        ("\n\n", CARD, r"a.{2,}\n\(ü\) 😀: .+\n(.+\n){0,3}\$&"),
        ("\n%\n", (Part("", (3, 3), (10, 10)),), r"a.{9}\n.{10}\n.{10}"),
    ],
    ids=["cards", "levels"],
)
def test_records_keep_their_form_whatever_the_network_would_write(visit, model, gap, parts, whole):
    model = invented(model, "".join(sorted("\nab (ü)😀:$&%")), form=Form("record", gap, gap, parts))
    page = visit(model)
    page.fill("#prime", "a")
    page.press("#prime", "Enter")
    records = shown(page)
    assert len(set(records)) == 4 and not [each for each in records if not re.fullmatch(whole, each)]
    page.press("#copy", "Enter")
    assert copied(page) == gap.join(records)
    page.press("#view", "Enter")
    assert page.is_visible("#heatmap") and not page.is_visible("#items")
    assert_odds_are_the_exports(page, model, ["", "ab"])


def test_a_starters_credits_follow_it_at_second_hand(cli, names):
    child = train(names, parent="names-ready", steps=1, threads=1)
    child.export("given.safetensors", confirm=True)
    for model in (load("names-ready"), train(names, parent="given.safetensors", steps=1, threads=1)):
        model.share("x.html", confirm=True, force=True)
        page = html.unescape(Path("x.html").read_text(encoding="utf-8"))
        assert "Kazemi" in page and all(line in page for line in credits_for("names-ready"))
    assert Path("x.html").stat().st_size < 1.4 * Path("given.safetensors").stat().st_size


def test_names_primes_and_writing_stay_text(visit, model):
    name = "<img src=x onerror=hit=1>$script&lt;"
    page = visit(invented(model), f"{name}.html")
    page.fill("#prime", MARKUP + "\u202e\x1b")
    page.wait_for_selector(IDLE)
    assert page.title() == page.text_content("h1") == name
    assert page.text_content("#stream") == MARKUP + "\ufffd␛"
    assert page.evaluate("[window.hit, document.images.length, document.scripts.length]") == [None, 0, 2]


def test_it_holds_nothing_private_and_asks_before_sharing_a_model_that_recites(cli, model):
    record, weights, _ = model_file.read(model.path)
    record = replace(record, parent="payroll-1", may_recite_earlier_text=True)
    model_file.write(run := Path("diary-1.safetensors"), record, weights)
    assert cli("share", run, "-o", "x.html").refused("may recite", "--yes") and not Path("x.html").exists()
    assert cli("share", run, "-o", "x.html", "--yes").code == 0
    page = re.sub('"base64":"[^"]*"', "", Path("x.html").read_text(encoding="utf-8"))
    private = ("payroll", "diary", "prose", "harbour", "sailor", record.id, record.source.sha256)
    assert "harbour" in record.own.words
    assert not [word for word in private if word in page]


def test_it_writes_only_where_it_may(cli, model):
    assert cli("share", model.path, "-o", "x.txt").refused("End its name in .html")
    saved("mine", "x.html")
    assert cli("share", model.path, "-o", "x.html", "--yes").refused("exists", "--force")
    assert cli("share", model.path, "-o", "x.html", "--yes", "--force").code == 0
