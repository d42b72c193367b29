"""The real app and its worker, driven by Textual's Pilot."""

import gc
import random
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.strip import Strip
from textual.widget import Widget

from charrnn.engine import load, train
from charrnn.engine.common.modes import whole_lines
from charrnn.engine.storage import paths
from charrnn.engine.storage.notes import read_notes
from charrnn.tui.panes import keys
from charrnn.tui.widgets.wrapping import Wrapped
from tests.conftest import SMALL
from tests.tui.user import ENDLESS, running


async def test_all_four_panes_are_live_while_it_trains(prose, colours):
    async with running(prose, **ENDLESS) as user:
        await user.see(
            "Corpus · prose.txt", f"{len(prose.read_text()):,} characters", "symbols · utf-8", "Built in"
        )
        await user.see(r"train +\d\.\d+", r"held-out +\d\.\d+", "characters/s", "guessing", "counting")
        await user.see("at temperature 0.80", "1st", r"\d%", "live weights", "copied", "q quit")
        await user.press("t", see="paused · t continues")
        steps = load("prose-1").record.progress.steps
        await user.press("t", see="training 0:")
        await user.until(lambda: user.app.state.training.steps > steps)
        await user.press("q")
    assert load("prose-1").record.progress.steps > steps and user.app.return_code == 0


async def test_the_writing_keys(model, colours):
    async with running(model.path) as user:
        await user.see("best weights")
        await user.press("+", "=", "-", see="at temperature 0.85")
        await user.press("]", see="120 chars/s")
        await user.press("[", "[", see="30 chars/s")
        await user.press(
            "p", *"The-", "backspace", "shift+down", "ctrl+j", "A", "enter", see="temperature 0.80  safe"
        )
        await user.until(lambda: user.text.startswith("The\nA"))
        await user.press("#", "5", "enter", see="seed 5 ")
        await user.until(lambda: len(user.text) > 8)
        await user.press("space", see="paused")
        assert model.sample("The\nA", seed=5).startswith(user.text)
        await user.press("c", see="Copied")
        assert user.app.clipboard == whole_lines(user.text)
        await user.press("s", *"a.txt", "enter", see="Saved a.txt")
        assert Path("a.txt").read_text() == whole_lines(user.text)
        await user.press("s", *"a.txt", "enter", see="Replace this file")
        await user.press("n", "x", see="temperature 0.40.*temperature 0.80.*temperature 1.40")
        await user.press("+", see="temperature 0.85")
        await user.press("escape", "r")
        await user.until(lambda: user.app.state.stream.seed != 5)


async def test_the_steering_keys_and_the_numbers_at_the_cursor(model, colours):
    async with running(model.path) as user:
        await user.see("best weights")
        await user.press("y", *"The baker", "enter", see="Your text")
        await user.press(*["right"] * 5, "left")
        share, loss = model.predict("The ", 0.8)["b"], model.surprises("The b")[-1][1]
        await user.see(f"b came: {share:.2%} · surprise {loss:.3f}", f"b [█▏▎▍▌▋▊▉ ]+{share:.0%}")
        await user.press("2")
        await user.until(lambda: user.text == "The " + list(model.predict("The "))[1])
        await user.press(".")
        await user.until(lambda: len(user.text) == 6)
        await user.press("left", "left", "enter")
        await user.until(lambda: user.text.startswith("The ") and len(user.text) > 9)
        await user.press("space", "up", "down", "escape", "left", see="paused")


async def test_writing_together_from_the_key_bar(model, colours):
    async with running(model.path) as user:
        await user.see("best weights", "w write")
        await user.press("w", *"quiet+ catx", "backspace", "space", "tab", see="What could come next")
        offered = user.app.state.writing.suggestions[1]
        await user.press("down", "enter", "ctrl+z", "ctrl+r", "ctrl+s", *"p.txt", "enter", see="Saved p.txt")
        assert Path("p.txt").read_text() == f"quiet+ cat {offered.rstrip()}\n"
        await user.press("ctrl+n", *"two", "ctrl+o", "enter", see="quiet")
        await user.press("escape", see="Generator")
    assert [piece.text[:3] for piece in read_notes(model.record.id).pieces] == ["two", "qui"]


async def test_cancelled_writing_can_be_had_back(model):
    async with running(model.path) as user:
        await user.see("best weights")
        await user.press("p", *"The cat", "escape")
        await user.until(lambda: user.app.state.notes.drafts)
        assert not user.app.state.notes.prime
        await user.press("p", "ctrl+r", "enter")
        await user.until(lambda: user.text.startswith("The cat"))


async def test_the_keys_that_look_inside(quoting_model, colours):
    async with running(quoting_model.path) as user:
        await user.see("copied")
        await user.press("v", see="coloured by surprise")
        await user.press("g", see="Held-out text")
        await user.press("i", "enter", see="tracks")
        unit = await user.see(r"unit (0:\w+:\d+)")
        await user.see("Where the unit acts")
        await user.press("z", see=rf"clamped {unit[1]}=\d")
        await user.press("z", see=f"clamped {unit[1]}=-")
        await user.press("z", "n", "n", "N")
        await user.until(
            lambda: (flow := user.app.state.stream) and str(flow.unit) != unit[1] and not flow.clamps
        )
        await user.press("s", *"u.html", "enter", see="Saved u.html")
        assert f"Unit {user.app.state.stream.unit}" in Path("u.html").read_text(encoding="utf-8")
        await user.press("i", "a", "m", "down")
        await user.until(
            lambda: (
                "Corpus" not in "".join(user.lines) and any(line.startswith("│  e ") for line in user.lines)
            )
        )
        await user.press("m", "d", see="Corpus")
        assert not user.app.current_theme.dark


async def test_the_lesson(model, colours):
    async with running(model.path) as user:
        await user.press("l", see="one-hot +1 0 0 0 +0 1 0 0 +0 0 1 0 +0 0 1 0")
        for title in ("The memory", "One step", "Scores and", "Loss and", "Why memory"):
            await user.press("right", see=title)
        await user.press("u", see="▲")
        await user.press("m", see="memory off")
        await user.press("space", see=r"mean +0\.[34]")
        await user.press("d", see="◀ picked")
        await user.press("left", "w", *"bananas", "enter", see="The bananas lesson")
        await user.press("u", "r", see="updates: 0")
        await user.press("escape", see="Generator")


async def test_the_history_replays_moments_and_overlays_a_run(prose, colours):
    for steps in (20, 40):
        learned = train(prose, steps=steps, **SMALL)
    async with running(learned.path) as user:
        await user.see("copied")
        await user.press("h", see="step 0 ·")
        last = learned.record.moments[-1]
        await user.press(*["right"] * 22, see=f"step {last.step} ·")
        await user.see(re.escape(max(last.text[:60].split("\n"), key=len).strip()))
        await user.press("o", "space", "enter", see="steps=20")
        await user.press("s", *"h.csv", "enter", see="Saved h.csv")


async def test_help_and_palette_offer_every_key(model):
    async with running(model.path, size=(130, 50)) as user:
        await user.press("?")
        await user.see(*(re.escape(binding.tooltip) for binding in keys.MAIN))
        await user.press("escape")
        await user.press("ctrl+p", see="Commands")
        assert user.app.screen.query_one("OptionList").option_count >= len(keys.MAIN)
        await user.press(*"temp", "down", "enter", see="temperature 0.75")


async def test_opening_settings_fine_tuning_renaming_and_deleting(model, names):
    Path("[b] table.csv").write_text(
        "title,[/]name\n" + "".join(f"{name.strip()}ton,{name}" for name in names.open())
    )
    async with running(model.path, steps=3, **SMALL) as user:
        await user.see("best weights")
        await user.press("o", see="Type a path")
        user.app.screen.query_one("Input").value = "**" + "long" * 99
        await user.press("enter", see="no such file")
        await user.press("end", "ctrl+u", *"[b] table.csv", "enter", see=r"\[/\]name +Ka")
        await user.press("down", "enter", see="items · list")
        await user.press("e", "tab", *"no", "enter", see="steps must be a number")
        await user.press("ctrl+u", "4", "tab", *"gru", "enter", see="b-table-2 · GRU")
        await user.choose("corpus hello")
        await user.press("f", see="hello-1 · from b-table-2 · GRU")
        await user.choose("run b-table-1")
        await user.press("f2", *"mine", "enter")
        await user.choose("run mine")
        await user.press("enter", see="charrnn  mine")
        await user.choose("run b-table-2")
        await user.press("delete", "n", "delete", see="gone for good")
        assert paths.run_path("b-table-2").exists()
        await user.press("y")
        await user.until(lambda: not paths.run_path("b-table-2").exists())


async def test_items_are_marked_starred_and_copied(list_model):
    async with running(list_model.path) as user:
        await user.until(lambda: user.text.count("\n") > 2)
        await user.press("space", see="% in the list")
        await user.press("up", "*", see="★")
        await user.press("c", see="Copied 1 item")
        assert (user.app.clipboard,) == read_notes(list_model.record.id).starred


async def test_a_page_of_new_items_to_star_and_save(list_model, names, colours):
    async with running(list_model.path) as user:
        await user.see("u 100 new", "% in the list")
        await user.press("u", see="100 new items · temperature 0.80")
        await user.press(
            "f", "K", "tab", "a", *["tab"] * 4, "1", "enter", see="100 new items starting K ending a"
        )
        found = user.app.screen.items.found
        assert len(set(found) - set(names.read_text().split())) == 100 and {item[0] for item in found} == {
            "K"
        }
        await user.see(f"{found[0]} +≈K", "more ▶")
        await user.press("s", *"all.txt", "enter", see="Saved all.txt")
        await user.press("down", "space", see=f"★ {found[1]} ")
        await user.pilot.click("Items", offset=(3, 4))
        await user.see("2 starred")
        await user.press("s", *"best.txt", "enter", see="Saved best.txt")
        await user.press("+", see="items .* temperature 0.85")
        await user.press("m", see="new items? like K")
    assert Path("all.txt").read_text().split() == list(found)
    assert Path("best.txt").read_text().split() == [found[1], found[4]]


async def test_a_picture_of_the_lesson_stands_alone(model):
    async with running(model.path) as user:
        await user.press("l", see="one-hot")
        await user.press("w", *"<a&b>", "enter", see="The <a&b> lesson")
        await user.press("s", *"l.svg", "enter", see="Saved l.svg")
    drawn = "".join(ElementTree.parse("l.svg").getroot().itertext()).replace("\xa0", " ")
    assert "The <a&b> lesson" in drawn and "esc cancels" not in drawn and "https:" not in drawn


async def test_a_run_whose_corpus_has_moved_asks_where_it_is(prose):
    moved = train(shutil.copy(prose, "[bold] old.txt"), steps=3, **SMALL)
    Path("[bold] old.txt").rename("~new.txt")
    async with running(moved.path, steps=2) as user:
        await user.see("gone,")
        await user.press("t", see=r"Where is \[bold\] old.txt now")
        await user.press(*"~new.txt", "enter", see="Corpus · ~new.txt")
        await user.until(lambda: load(moved.path).record.progress.steps == 5)


async def test_the_key_bar_keeps_help_and_quit_and_takes_clicks(model):
    async with running(model.path, size=(100, 24)) as user:
        await user.see("best weights")
        assert user.lines[-1].endswith("  ? help  q quit")
        await user.pilot.click("KeyBar", offset=(user.lines[-1].index("space"), 0))
        await user.see("weights · paused")


async def test_closed_dialogs_leave_nothing_behind(model):
    async with running(model.path) as user:
        await user.see("copied")
        await user.press("space", see="paused")
        counts = []
        for _ in range(4):
            await user.press("c", "s", "escape", "?", "escape", "p", "escape", "h", "escape")
            await user.until(lambda: len(user.app.screen_stack) == 1 and not user.app.query("Page"))
            await user.pilot.pause()
            gc.collect()
            counts.append(sum(issubclass(type(each), Widget | Strip) for each in gc.get_objects()))
        assert counts[-1] < counts[1] + 50 and len(user.app.screen.query("ToastHolder")) < 2


async def test_the_mouse_turns_the_knob_and_moves_the_cursor(model):
    async with running(model.path, size=(120, 36)) as user:
        await user.until(lambda: len(user.text) > 10)
        await user.pilot.click("Knob", offset=(23, 0))
        await user.see("at temperature 0.00")
        await user.pilot.click("TextView", offset=(0, 0))
        await user.see("came: ")
        await user.pilot.click("Chart", offset=(10, 1))
        await user.see("History")


async def test_a_dialog_closed_twice_before_it_is_ready_closes_once(model):
    async with running(model.path) as user:
        user.app.action_help()
        user.app.main.panes["corpus"].action_open()
        dialog = user.app.screen
        dialog.dismiss()
        dialog.dismiss()
        await user.until(lambda: user.app.screen is not dialog)
        await user.see("Help")


async def test_a_loop_gets_a_hint():
    async with running(train("hello", steps=100, **SMALL).path) as user:
        await user.see("best weights")
        await user.press(*"-" * 17, "]", "]", see="repeating itself: press \\+")
        await user.see("temperature 0.00")


async def test_quitting_while_typing_keeps_the_text(model):
    async with running(model.path) as user:
        await user.see("best weights")
        await user.press("p", *"half a", "ctrl+c")
    assert "half a" in read_notes(model.record.id).drafts


async def draw_everywhere(text):
    name = Path("[bold] [[wiki]] \x1b.txt")
    name.write_text(text * 3, encoding="utf-8")
    async with running(name, steps=2, encoding="utf-8", mode="text", **SMALL) as user:
        await user.see("best weights", r"\[bold\]")
        screens = [user.lines]
        for pressed, shown in (
            ("a", "by rank"),
            ("h", "History"),
            ("x", "seed"),
            ("o", "Type a path"),
            ("p", "Prime"),
        ):
            await user.press(pressed, see=shown)
            if pressed == "p":
                user.app.screen.area.insert(text)
            await user.pilot.pause()
            screens.append(user.lines)
            await user.press("enter" if pressed == "p" else "escape")
        await user.until(lambda: user.app.state.notes.prime)
        screens.append(user.lines)
    return [line for screen in screens for line in screen]


@pytest.mark.parametrize("seed", range(2))
async def test_any_text_is_drawn_as_text_in_every_pane(seed):
    rng = random.Random(seed)
    pool = [
        *range(0xA0),
        *range(0x300, 0x310),
        *range(0x2000, 0x2070),
        *range(0x4E00, 0x4E20),
        *range(0x1F600, 0x1F620),
    ]
    lines = await draw_everywhere("[/] [bold \x1b[2J\x9b\u202e" + "".join(map(chr, rng.sample(pool, 90))))
    assert not re.search("[\0-\x1f\x7f-\x9f\u202a-\u202e]", "".join(lines))
    assert {cell_len(line) for line in lines[:24]} == {80}


@given(st.text(), st.text(), st.integers(0, 50), st.integers(5, 30))
def test_wrapping_bit_by_bit_equals_wrapping_at_once(first, second, cut, width):
    wrapped = Wrapped(width, first)
    wrapped.replace_from(min(cut, len(first)), second)
    assert wrapped.starts == Wrapped(width, first[:cut] + second).starts
    assert all(sum(map(cell_len, line.rstrip(" "))) <= width for line in wrapped.lines())
