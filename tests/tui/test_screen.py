"""What is drawn, and the pages for teaching and research."""

import os
import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from charrnn.engine import train
from charrnn.engine.values.history import Point
from charrnn.tui.widgets.wrapping import spacing_marks
from tests.conftest import SMALL
from tests.terminal_app import COMMAND, until
from tests.tui.user import running


async def test_the_part_of_the_curve_that_matters_fills_the_chart(model):
    async with running(model.path, size=(120, 36)) as user:
        await user.see("copied")
        curve = tuple(Point(n, n, 1.3 + 2 / (1 + 3 * n)) for n in range(61))  # the usual shape
        user.app.state.training = replace(
            user.app.state.training, seconds=60, train_curve=curve, heldout_curve=curve
        )
        user.app.main.query_one("Chart").repaint()
        await user.see("50s")
        rows = [line for line in user.lines[2:12] if re.search("[⠁-⣿]", line[50:])]
        assert len(rows) >= 4 and re.search(r"└─+[\d.]+s─+[\d.]+s", "\n".join(user.lines))


async def test_a_comparison_from_the_history_page(prose):
    async with running(train(prose, steps=2, **SMALL).path, steps=6, **SMALL) as user:
        await user.see("best weights")
        await user.press("h", "c", "enter", see=r"cell=rnn +\d\.\d+ +[\d,]+ +6 ")
        await user.see("cell=lstm", "cell=gru")
        await user.press("s", *"f.svg", "enter", see="Saved f.svg")
    assert Path("f.svg").read_text().count("<polyline") == 3


async def test_units_together_and_the_gates(quoting_model):
    async with running(quoting_model.path, size=(120, 36)) as user:
        await user.see("copied")
        await user.press("i", "enter", see="Where the unit acts")
        await user.press("enter", "down", "enter", "up", "up", "up", "enter", see="Units together")
        first, second = user.app.state.pinned_units
        await user.see(f"{first} .*\n.*{second} ")
        await user.press("escape", "down", "enter", see="forget gate")
        await user.see(r"shut \d+%, open \d+%")


async def test_the_lesson_is_true_of_the_word_on_show(model):
    async with running(model.path) as user:
        await user.see("l lesson")
        await user.press("l", "right", "right", see=r"tanh\(W_xh x \+ W_hh h \+ b\)")
        await user.press(
            "w", *"banana", "enter", "right", "right", "right", see=r"needs no memory|no character is"
        )
        assert "0.3466" not in "".join(user.lines)
        await user.press("right", see="not learned")
        await user.press("w", *"abcdefghijkl", "enter", "left", "left", "left", "up", see=r"target .* l ")


async def test_the_users_own_runs_come_first_and_one_key_starts_from_nothing(names):
    async with running(names, steps=2) as user:
        await user.see("from names-ready", r"Yours.*\n.*\n.*names-1", "starter")
        await user.press("S", see="names-2 · LSTM")


async def test_one_long_item_does_not_hide_the_rest(list_model):
    async with running(list_model.path, size=(120, 36)) as user:
        await user.see("u 100 new")
        await user.press("u", see="100 new items")
        found = user.app.state.items
        user.app.state.items = replace(found, items=("K" * 60, *found.items[1:]))
        user.app.screen.items.repaint()
        await user.see(*found.items[1:])


async def test_a_picture_of_any_character_is_valid_xml():
    Path("odd.txt").write_text("a\uffff\ufffe b" * 40, encoding="utf-8")
    async with running("odd.txt", steps=2, **SMALL) as user:
        await user.see("best weights")
        await user.press("s", *"p.svg", "enter", see="Saved p.svg")
    assert ElementTree.parse("p.svg")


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
        until(lambda: "".join(screen()[17:22]).count("ा") > 20)
        subprocess.run([*tmux, "send-keys", "Space"], check=True)
        until(lambda: "paused" in "".join(screen()))
        assert all(
            line.endswith(("│", "╮", "╯")) and cell_len(line) + spacing_marks(line) == 80
            for line in screen()[1:23]
        )
    finally:
        subprocess.run([*tmux, "kill-server"], check=True)
