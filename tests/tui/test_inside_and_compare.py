"""The Inside and Compare tabs."""

from pathlib import Path

from charrnn.engine import train
from tests.conftest import SMALL
from tests.tui.user import running


async def test_why_follows_the_selection_and_can_be_saved(model, colours):
    async with running(model.path) as user:
        await user.see("best weights")
        user.burst("4", "e", *"The baker", "enter")
        await user.see("It gave “r”", "memory off", "look-ups off", "recall off")
        await user.press(*["left"] * 4, see=f"It gave “b” a chance of {model.predict('The ', 1)['b']:.0%}")
        assert len(user.view.text.tints) == 4
        await user.press("s", *"w.html", "enter", see="Saved w.html")
        assert "It gave “b”" in Path("w.html").read_text(encoding="utf-8")
        await user.press("h", see="Held-out text ─")


async def test_memory_units_and_gates(quoting_model):
    async with running(quoting_model.path, size=(120, 36)) as user:
        await user.see("copied")
        await user.press("4", "tab", see="Brackets closed rightly")
        await user.press("tab", see="tracks")
        unit = await user.see(r"Where the unit acts · unit (0:\w+:\d+)")
        await user.press("z", see=rf"clamped {unit[1]}=\d")
        await user.press("z", see=f"clamped {unit[1]}=-")
        await user.press("z", "down", "s", *"u.html", "enter", see="Saved u.html")
        assert f"Unit {user.app.state.stream.unit}" in Path("u.html").read_text(encoding="utf-8")
        await user.press("tab", see="forget gate")
        await user.press("1", see="Generator ·")


async def test_two_cells_are_compared_and_the_open_model_stays_open(prose):
    async with running(train(prose, steps=2, **SMALL).path, steps=6, **SMALL) as user:
        await user.see("best weights")
        await user.press("5", "v", see="Vary a setting")
        await user.press("escape", "home", "enter", see="Size of the gradient")
        await user.see("█ plain LSTM.*█ plain RNN", "remembers furthest", "[│┤].*A", "[│┤].*B")
        await user.press("s", *"m.svg", "enter", see="Saved m.svg")
        await user.press("shift+tab", see=r"cell=rnn +plain RNN \S+ +\d\.\d+ +[\d,]+ +6 ")
        await user.press("s", *"f.svg", "enter", see="Saved f.svg")
        await user.press("escape", see="prose-1  finished")
        await user.open("hello", see="hello-1")
        assert not user.app.state.overlay.runs
    assert Path("f.svg").read_text().count("<polyline") == 2 and "gradient" in Path("m.svg").read_text()


async def test_the_time_for_each_compared_run_can_be_set(model):
    async with running(model.path) as user:
        await user.see("best weights")
        await user.press("5", "t", *"x", "enter", see="not a length of time")
        await user.press("t", *"2s", "enter", see="up to 2s")
        user.view.send = (sent := []).append
        await user.press("enter")
        assert (await user.until(lambda: sent))[0].request.options.time == "2s"


async def test_a_replay_and_three_temperatures(model):
    async with running(model.path) as user:
        await user.see("copied")
        await user.press("5", "shift+tab", see="temperature 0.40.*temperature 0.80.*temperature 1.40")
        await user.press("+", see="─ temperature 0.85")
        await user.press("shift+tab", see="step 0 ·")
        user.burst(*["right"] * 22)
        await user.caught_up()
        await user.see(rf"step {model.record.moments[-1].step} ·")
