"""Faults that come of two parts of the app holding the same fact."""

from pathlib import Path

from charrnn.engine import load, train
from charrnn.engine.protocol import commands as do
from charrnn.engine.values.options import Options
from tests.conftest import SMALL, made_up_names, story
from tests.tui.user import running


async def test_an_overlay_goes_with_its_corpus(prose):
    train(prose, steps=2, **SMALL)
    async with running(train(prose, steps=3, **SMALL).path, steps=2, **SMALL) as user:
        await user.see("best weights")
        await user.press("h", "o", "space", "enter", see="steps=2")
        await user.press("escape")
        await user.choose("corpus hello")
        await user.press("enter", see="hello-1")
        await user.until(lambda: not user.app.state.overlay.runs)


async def test_new_settings_ask_before_a_download(home):
    async with running("shakespeare-ready") as user:
        await user.see("best weights")
        await user.press("e", "enter", see="Download the corpus")
        assert not (home / "downloads").exists()
        await user.press("y", see="Fetch")


async def test_new_settings_on_an_export_say_why_not(model):
    model.export("shared.safetensors")
    async with running("shared.safetensors") as user:
        await user.see("best weights")
        await user.press("e", "enter", see="An export does not")


async def test_new_settings_keep_how_a_reopened_corpus_was_read():
    Path("names.txt").write_text("\n".join(made_up_names()) + "ж", encoding="cp866")
    first = train("names.txt", steps=2, encoding="cp866", mode="text", **SMALL)
    async with running(first.path, steps=2, **SMALL) as user:
        await user.see("cp866")
        await user.press("e", "enter", see="names-2")
    record = load("names-2").record
    assert (record.mode, record.source.encoding) == ("text", "cp866")


async def test_a_click_on_any_bar_picks_the_character_that_it_shows(model):
    async with running(model.path, size=(120, 50)) as user:
        await user.see("best weights")
        heatmap = user.app.main.query_one("Heatmap")
        for row, char in ((9, list(model.predict("The "))[9]), (heatmap.size.height - 1, "x")):
            await user.press("y", "end", "ctrl+u", *"The x", "enter", see="Your text ·")
            await user.press(*["right"] * 4, see="x came")
            await user.pilot.click(heatmap, offset=(heatmap.size.width - 3, row))
            await user.see("Generator ·")
            assert user.text == f"The {char}"


async def test_every_key_of_a_burst_counts_in_order(model):
    async with running(model.path) as user:
        await user.see("best weights")
        user.burst(*["right_square_bracket"] * 3, *"nnnzz")
        await user.see("1000 chars/s", "unit 0:hidden:2", "clamped 0:hidden:2=-1")
        user.burst("p", *"quit", "enter", "e", "tab", "tab", *"gru")
        await user.see("cell +gru")
        await user.until(lambda: user.app.state.notes.prime == "quit")


async def test_settings_after_a_failed_open_try_that_file_again(model):
    Path("odd.txt").write_bytes("привет, мир! ".encode("cp866") * 20)
    async with running(model.path, steps=2, **SMALL) as user:
        await user.see("best weights")
        user.app.send(do.Open("odd.txt", Options(encoding="utf-8")))
        await user.see("is not utf-8")
        await user.press("e", see="planner")
        user.app.screen.query_one("#encoding").value = "cp866"
        await user.press("enter", see="odd-1")


async def test_a_doubtful_guess_is_shown_and_one_key_switches_it():
    Path("lines.txt").write_text("".join(f"{line}\n" for line in story(60).split("\n")[1::3]))
    async with running("lines.txt", steps=2, **SMALL) as user:
        await user.see("L: learn it as a list")
        await user.press("L", see="items · list")
