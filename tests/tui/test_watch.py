"""The Watch tab, in the real app with its worker."""

import re
from pathlib import Path

from charrnn.engine import load, train
from charrnn.engine.protocol import commands as do
from charrnn.engine.storage.notes import read_notes
from charrnn.engine.values.history import Point
from charrnn.engine.values.saving import whole_lines
from tests.conftest import SMALL
from tests.tui.user import ENDLESS, running


async def test_all_four_panes_are_live_while_it_trains(prose, colours):
    async with running(prose, **ENDLESS) as user:
        await user.see(f"prose.txt · {len(prose.read_text()):,} characters", "o opens a file of your own")
        await user.see(
            r"held-out \d\.\d{3} +train \d\.\d{3}", r"with look-ups · [\d.]+k weights \+ .* in look-ups"
        )
        await user.see("at temperature 0.80", "1st", r"\d%", "live weights", "copied", "q quit")
        assert user.app.focused is user.view.text and user.view.text.size.height >= 7
        await user.press("t", see="paused · t continues")
        steps = load("prose-1").record.progress.steps
        await user.press("t", see="prose-1  training")
        await user.until(lambda: user.app.state.training.record.progress.steps > steps)
        await user.press("q")
    assert load("prose-1").record.progress.steps > steps and user.app.return_code == 0


async def test_the_end_of_a_run_is_said_once(prose):
    async with running(prose, size=(120, 36), steps=40, **SMALL) as user:
        await user.see("t trains more")
        opening = " ".join(user.app.state.training.record.outcome.split()[:3])
        assert "".join(user.lines).count(opening) == 1 and not user.app.tab.notices.display


async def test_the_writing_keys(model):
    async with running(model.path) as user:
        await user.see("best weights")
        await user.press("+", "=", "-", see="at temperature 0.85")
        user.burst("p", *"The-", "backspace", "shift+down", "ctrl+j", "A", "enter")
        await user.until(lambda: user.text.startswith("The\nA"))
        await user.see("temperature 0.80  safe")
        user.app.send(do.Restart(seed=5))
        await user.caught_up()
        await user.until(lambda: len(user.text) > 8)
        await user.press("space", see="paused")
        assert model.sample("The\nA", seed=5).startswith(user.text)
        await user.do("copy", see="Copied")
        assert user.app.clipboard == whole_lines(user.text)
        await user.press("s", *"a.txt", "enter", see="Saved a.txt")
        assert Path("a.txt").read_text() == whole_lines(user.text)
        await user.press("s", *"a.txt", "enter", see="Replace this file")
        await user.press("n", "m", see="○ memory")


async def test_the_steering_keys_and_the_numbers_at_the_cursor(model):
    async with running(model.path, size=(120, 36)) as user:
        await user.see("best weights")
        user.burst("4", "e", *"The baker", "enter")
        await user.see("Your text ─")
        await user.press("1", *["left"] * 4)
        odds, loss = model.predict("The ", 0.8), model.surprises("The b")[-1][1]
        await user.see(rf"b came: {1 + list(odds).index('b')}\w\w, {odds['b']:.2%}, surprise {loss:.2f}")
        await user.do("pick", "down", "enter")
        await user.until(lambda: user.text == "The " + list(odds)[1])
        await user.do("step")
        await user.until(lambda: len(user.text) == 6)
        await user.press("left", "left", "enter")
        await user.until(lambda: user.text.startswith("The ") and len(user.text) > 9)
        await user.press("space", "up", "down", "escape", "left", see="paused")


async def test_what_came_stands_at_its_true_rank_and_any_bar_can_be_picked(model):
    async with running(model.path, size=(120, 50)) as user:
        await user.see("best weights")
        heatmap, ranked = user.view.heatmap.heatmap, list(model.predict("The "))
        for row, char in ((9, ranked[9]), (heatmap.size.height - 1, "x")):
            user.app.send(do.ShowOwnText("The x"))
            await user.see(f"x came: {ranked.index('x') + 1}", rf"rest .* x +{ranked.index('x') + 1} x")
            await user.pilot.click(heatmap, offset=(heatmap.size.width - 3, row))
            await user.see("Generator ·")
            assert user.text == f"The {char}"


async def test_cancelled_writing_can_be_had_back(model):
    async with running(model.path) as user:
        await user.see("best weights")
        await user.press("p", *"The cat", "escape")
        await user.until(lambda: user.app.state.notes.drafts)
        assert not user.app.state.notes.prime
        await user.press("p", "ctrl+r", "enter")
        await user.until(lambda: user.text.startswith("The cat"))


async def test_quitting_while_typing_keeps_the_text(model):
    async with running(model.path) as user:
        await user.see("best weights")
        await user.press("p", *"half a", "ctrl+c")
    assert "half a" in read_notes(model.record.id).drafts


async def test_the_mouse_turns_the_knob_moves_the_cursor_and_switches_a_source(model):
    async with running(model.path, size=(120, 36)) as user:
        await user.until(lambda: len(user.text) > 10)
        await user.pilot.click("Knob", offset=(23, 0))
        await user.see("at temperature 0.00")
        await user.pilot.click("TextView", offset=(0, 0))
        await user.see("came: ")
        await user.pilot.click("Switches", offset=(15, 0))
        await user.see("● memory ○ look-ups ○ recall")


async def test_a_loop_gets_a_hint():
    async with running(train("hello", steps=100, **SMALL).path) as user:
        await user.see("best weights")
        user.burst(*"-" * 17)
        await user.do("speed", "end", "enter", see=r"repeating itself: press \+")


async def test_a_lists_items_flow_along_the_line(list_model):
    async with running(list_model.path) as user:
        await user.see("press 2 for new ones · .*% in the list", r"│ ([A-Z][a-z]+ {4}){4}")


async def test_the_part_of_the_curve_that_matters_fills_the_chart(model):
    async with running(model.path, size=(120, 36)) as user:
        await user.see("copied")
        status = user.app.state.training
        status.record.progress.seconds, status.record.progress.best = 60, None
        status.record.heldout_curve = [
            Point(n, n, 1.3 + 2 / (1 + 3 * n)) for n in range(61)
        ]  # the usual shape
        user.view.query_one("Training").repaint()
        await user.see("└─+ 50 s ─+|└─+ 20 s ─+ 40 s")
        assert len([line for line in user.lines[2:15] if re.search("[▀-▟]", line[80:])]) >= 6
