from xml.etree import ElementTree

from charrnn.engine.hardware.threads import single_threaded
from charrnn.engine.network.gap_lesson import GapLesson
from charrnn.engine.network.lesson import Lesson
from charrnn.tui.learn.steps import gap_steps, word_steps
from charrnn.tui.widgets.wrapping import Wrapped
from tests.tui.user import running


async def test_the_first_chapter_is_true_of_the_word_on_show(model):
    async with running(model.path) as user:
        await user.press("3", see="one-hot +1 0 0 0 +0 1 0 0 +0 0 1 0 +0 0 1 0")
        await user.press("right", "right", see=r"tanh\(W_xh x \+ W_hh h \+ b\)")
        await user.press("right", "u", see="▲")
        await user.press("right", "right", "m", see="memory off")
        await user.press("space", see=r"mean +0\.[34]")
        await user.press("e", *"banana", "enter", see=r"needs no memory|no character is")
        await user.press("right", see="not learned")
        await user.press("e", *"abcdefghijkl", "enter", "left", "left", "left", "up", see=r"target .* l ")
        await user.press("u", see="1 update")
        await user.press("r", see="0 updates")


async def test_the_bars_follow_the_knob_and_it_is_found_as_it_was_left(model):
    async with running(model.path) as user:
        await user.press("3", see="one-hot")
        await user.press("u", "u", "d", see="◀ picked")
        before = (await user.see(r"÷ 0\.80.*\n.* (\d+\.\d%)"))[1]
        await user.press(*"+" * 4)
        assert (await user.see(r"÷ 1\.00.*\n.* (\d+\.\d%)"))[1] != before
        await user.press("escape", "3", see="7 of 10")
        await user.see("2 updates", "◀ picked")


async def test_the_last_chapter_trains_and_says_what_it_shows(model):
    async with running(model.path, size=(120, 36)) as user:
        await user.press("3", see="one-hot")
        await user.press(*["right"] * 8, see="Why a plain RNN forgets")
        await user.press(*["down"] * 5, see="gap of 4 ")
        await user.press("space", see="Plain RNN · closes 100%")
        await user.see("LSTM · closes 100%", "has learned", "forget gate", "█ plain RNN")
        await user.press("right", see="The end")
        await user.press("d", see="◀ picked")


@single_threaded()
def test_every_steps_words_fit_the_smallest_screen():
    trained = GapLesson(4, 0)
    trained.update(60)
    steps = [*gap_steps(GapLesson(24, 0).snapshot()), *gap_steps(trained.snapshot())]
    steps += [*word_steps(Lesson().snapshot()), *word_steps(Lesson("abcdefghijkl", False).snapshot())]
    assert not [step.title for step in steps if len(Wrapped(75, step.words).lines()) > 4]


async def test_a_picture_of_the_lesson_stands_alone(model):
    async with running(model.path) as user:
        await user.press("3", see="one-hot")
        await user.press("e", *"<a&b>", "enter", see="The <a&b> lesson")
        await user.press("s", *"l.svg", "enter", see="Saved l.svg")
    drawn = "".join(ElementTree.parse("l.svg").getroot().itertext()).replace("\xa0", " ")
    assert "The <a&b> lesson" in drawn and "esc cancels" not in drawn and "https:" not in drawn
