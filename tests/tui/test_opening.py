"""Opening files and runs, and the questions on the way."""

from pathlib import Path

from charrnn.engine import load, train
from charrnn.engine.protocol import commands as do
from charrnn.engine.values.options import Options
from tests.conftest import SMALL, made_up_names, saved, story
from tests.tui.user import running


async def test_opening_settings_and_fine_tuning(model, names):
    rows = "".join(f"{name.strip()}ton,{name}" for name in names.open())
    saved("title,[/]name\n" + rows, "[b]old/table.csv")
    async with running(model.path, steps=3, **SMALL) as user:
        await user.see("best weights")
        await user.press("o", see=r"\[b\]old/ +All of this folder")
        user.paste("**" + "long" * 99)
        await user.press("enter", see="no such file")
        user.burst("ctrl+u", *"[b", "tab", "t", "enter")
        await user.see(r"\[/\]name +Ka")
        await user.press("down", "enter", see=r"table.csv · \d+ items")
        await user.do("settings", "tab", *"no", "enter", see="steps must be a number")
        await user.press("ctrl+u", "4", "tab", *"gru", "enter", see="GRU 1×32")
        await user.do("fine-tune", *"hello", "enter", see="hello-1")
        assert user.app.state.model.record.parent == "table-2"
        await user.press("o", see="Your runs")
        await user.press(*"table-1", "enter", see="table-1  finished")


async def test_the_picker_takes_several_columns_and_one_speakers_rows():
    lines = story(40).replace('"', "").replace(",", "").split("\n\n")[:-1]
    rows = (f"{'Ann' if n % 2 else 'Bob'},{line.splitlines()[0]},{n}\n" for n, line in enumerate(lines))
    saved("speaker,said,turn\n" + "".join(rows), "chat.csv")
    async with running("chat.csv", steps=2, column="said", **SMALL) as user:
        await user.see("c takes other columns")
        await user.pilot.click("Corpus")
        await user.see(r"\[ \] speaker", r"\[x\] said", "only rows where speaker is Ann")
        await user.press("up", "space", "down", "down", "down", "space", "enter", see="chat-2")
        await user.see("c takes other columns")
        await user.press("c", see=r"\[x\] only rows")
        await user.press("space", "down", "down", "down", "space", "enter", see="chat-3")
    source = load("chat-2").record.source
    assert source.column == ("speaker", "said") and source.where in (("speaker=Ann",), ("speaker=Bob",))
    source = load("chat-3").record.source
    assert source.column == ("said",) and not source.where


async def test_a_choice_of_rows_is_named_and_too_few_are_said_to_be():
    rows = (f"{'Bob' if n % 8 else 'Ann'},{name}\n" for n, name in enumerate(made_up_names()[:40]))
    saved("who,name\n" + "".join(rows), "few.csv")
    async with running("few.csv", steps=2, **SMALL) as user:
        await user.see("c takes other columns")
        assert "too little" not in "".join(user.lines)
        await user.press("c", see=r"\[x\] name")
        await user.press("down", "down", "enter", see="Corpus · name · who=Ann")
        await user.see("too little to learn from")


async def test_new_settings_ask_before_a_download(home):
    async with running("shakespeare-ready") as user:
        await user.see("best weights")
        await user.do("settings", "enter", see="Download the corpus")
        assert not (home / "downloads").exists()
        await user.press("y", see="Fetch")


async def test_new_settings_on_an_export_say_why_not(model):
    model.export("shared.safetensors")
    async with running("shared.safetensors") as user:
        await user.see("best weights")
        await user.do("settings", "enter", see="does not say where")


async def test_new_settings_keep_how_a_reopened_corpus_was_read():
    Path("names.txt").write_text("\n".join(made_up_names()) + "ж", encoding="cp866")
    first = train("names.txt", steps=2, encoding="cp866", mode="text", **SMALL)
    async with running(first.path, steps=2, **SMALL) as user:
        await user.see("best weights")
        await user.do("settings", "enter", see="names-2")
    record = load("names-2").record
    assert (record.mode, record.source.encoding) == ("text", "cp866")


async def test_settings_after_a_failed_open_try_that_file_again(model):
    Path("odd.txt").write_bytes("привет, мир! ".encode("cp866") * 20)
    async with running(model.path, steps=2, **SMALL) as user:
        await user.see("best weights")
        user.app.send(do.Open("odd.txt", Options(encoding="utf-8")))
        await user.see("is not utf-8")
        await user.do("settings", see="planner")
        user.app.screen.query_one("#encoding").value = "cp866"
        await user.press("enter", see="odd-1")


async def test_a_doubtful_guess_is_shown_and_can_be_switched():
    Path("lines.txt").write_text("".join(f"{line}\n" for line in story(60).split("\n")[1::3]))
    async with running("lines.txt", steps=2, **SMALL) as user:
        await user.see("Is it a list")
        await user.do("list or text", see=r"· \d+ items")
