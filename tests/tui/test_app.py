"""What all the tabs share: the bars, the keys, the dialogs, and drawing any text."""

import gc
import os
import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.strip import Strip
from textual.widget import Widget

from charrnn.engine import train
from charrnn.tui.app import palette, tab
from charrnn.tui.app.tabs import TABS, views_of
from charrnn.tui.widgets.wrapping import Wrapped, spacing_marks
from tests.conftest import SMALL
from tests.terminal_app import COMMAND, until
from tests.tui.user import running


def test_watch_has_at_most_16_keys():
    actions = palette.actions()
    keys = {each.binding.key for each in (*actions["Watch"], *actions["Everywhere"])} - {
        "",
        "enter",
        "escape",
    }
    assert len(keys) <= 16


async def test_keys_and_the_mouse_reach_every_view_and_the_knob_turns_on_each(model):
    async with running(model.path) as user:
        await user.see("best weights")
        assert user.lines[-1].endswith("  ? help  q quit ")
        await user.pilot.click("KeyBar", offset=(user.lines[-1].index("space"), 0))
        await user.see("paused")
        for number, name in enumerate(TABS, 1):
            await user.pilot.click("TabBar", offset=(user.lines[0].index(name), 0))
            await user.until(lambda name=name: user.app.current_mode == name)
            temperature = f"temperature {0.8 + 0.05 * number:.2f}"
            await user.press("shift+up" if name == "Write" else "+", see=temperature)
        for number, name in enumerate(TABS, 1):
            await user.press(f"f{number}")
            assert user.app.current_mode == name and all(tab in user.lines[0] for tab in TABS)
        assert user.app.tabs["Write"].view.editor.text == ""


async def test_the_help_offers_every_action_and_runs_it_on_its_tab(model):
    async with running(model.path, size=(130, 50)) as user:
        await user.press("?", see="Keys and actions")
        listed = "".join(str(option.prompt) for option in user.app.screen.query_one("OptionList").options)
        bindings = [
            each for name in TABS for view in views_of(name) for each in (*view.BINDINGS, *view.PALETTE)
        ]
        assert all(each.tooltip in listed for each in (*bindings, *tab.EVERYWHERE, *tab.PALETTE))
        await user.press(*"cooler", "enter", see="temperature 0.75")
        await user.do("held-out text", see="Held-out text ─")
        await user.do("light or dark")
        assert not user.app.current_theme.dark


async def test_every_key_of_a_burst_counts_in_order(model):
    async with running(model.path) as user:
        await user.see("best weights")
        user.burst(
            *"+++", "p", *"quit", "enter", "2", *"q1", "f1", "?", *"settings", "enter", "tab", "tab", *"gru"
        )
        await user.see("cell +gru")
        await user.until(lambda: user.app.state.notes.prime == "quit")
        assert user.app.state.temperature == 0.95 and user.app.tabs["Write"].view.editor.text == "q1"


async def test_a_notice_never_covers_the_stream(model):
    async with running(model.path) as user:
        await user.see("best weights")
        for number in range(9):
            user.app.notify(f"{number} " + "a long notice " * 20)
        await user.see("8 a long notice")
        assert not user.app.tab.notices.region.overlaps(user.view.query_one("#generator").region)


async def test_the_save_dialog_saves_what_is_highlighted(model):
    async with running(model.path) as user:
        await user.see("best weights")
        await user.press("s", "down", "enter", see=r"Saved prose\.html|Share it anyway")
        await user.press("y", see=r"Saved prose\.html")
        await user.press("s", "up", *"p.svg", "enter", see="Saved p.svg")
    assert "<script" in Path("prose.html").read_text(encoding="utf-8")
    drawn = "".join(ElementTree.parse("p.svg").getroot().itertext()).replace("\xa0", " ")
    assert "Generator" in drawn and "esc cancels" not in drawn and "https:" not in drawn


async def test_a_picture_of_any_character_is_valid_xml():
    Path("odd.txt").write_text("a\uffff\ufffe b" * 40, encoding="utf-8")
    async with running("odd.txt", steps=2, **SMALL) as user:
        await user.see("best weights")
        await user.press("s", "up", *"p.svg", "enter", see="Saved p.svg")
    assert ElementTree.parse("p.svg")


async def test_closed_dialogs_leave_nothing_behind(model):
    async with running(model.path) as user:
        await user.see("copied")
        await user.press("space", see="paused")
        counts = []
        for _ in range(4):
            await user.press("s", "escape", "?", "escape", "p", "escape", "5", "escape")
            await user.until(lambda: len(user.app.screen_stack) == 1)
            await user.pilot.pause()
            gc.collect()
            counts.append(sum(issubclass(type(each), Widget | Strip) for each in gc.get_objects()))
        assert counts[-1] < counts[1] + 50


async def test_a_dialog_closed_twice_before_it_is_ready_closes_once(model):
    async with running(model.path) as user:
        user.app.action_palette()
        user.app.opener.choose()
        dialog = user.app.screen
        dialog.dismiss()
        dialog.dismiss()
        await user.until(lambda: user.app.screen is not dialog)
        await user.see("Keys and actions")


async def draw_everywhere(text):
    name = Path("[bold] [[wiki]] \x1b.txt")
    name.write_text(text * 3, encoding="utf-8")
    async with running(name, steps=2, encoding="utf-8", mode="text", **SMALL) as user:
        await user.see("best weights", r"\[bold\]")
        screens = [user.lines]
        await user.press("o", see="Your files")
        screens.append(user.lines)
        await user.press("escape", "p", see="Prime")
        user.paste(text)
        for pressed, shown in (
            (["enter"], "Generator"),
            (["4"], "Its chance"),
            (["5", "shift+tab"], "temperature 1.40"),
            (["shift+tab"], "step 0"),
            (["2"], "Your piece"),
        ):
            await user.pilot.pause()
            screens.append(user.lines)
            await user.press(*pressed, see=shown)
        user.paste(text)
        await user.press("tab", see="enter takes it")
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


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_rows_keep_their_width_in_a_real_terminal():
    Path("marks.txt").write_text("काला कौआ नदी किनारे 👍🏽 🧑\u200d🚀 गाती है। " * 60, encoding="utf-8")
    tmux = ["tmux", "-u", "-S", "tmux.sock", "-f", os.devnull]
    subprocess.run(
        [
            *tmux,
            "new",
            "-d",
            "-x",
            "80",
            "-y",
            "24",
            shlex.join([COMMAND, str(train("marks.txt", steps=60, **SMALL).path)]),
        ],
        check=True,
    )

    def screen():
        return subprocess.check_output([*tmux, "capture-pane", "-p"], encoding="utf-8").splitlines()

    try:
        until(lambda: "".join(screen()[2:9]).count("ा") > 20)
        subprocess.run([*tmux, "send-keys", "Space"], check=True)
        until(lambda: "paused" in "".join(screen()))
        assert all(
            line.endswith(("│", "╮", "╯")) and cell_len(line) + spacing_marks(line) == 80
            for line in screen()[1:23]
        )
    finally:
        subprocess.run([*tmux, "kill-server"], check=True)
