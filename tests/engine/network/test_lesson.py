import math

import numpy as np
import pytest

from charrnn.engine import CharRNNError
from charrnn.engine.hardware.threads import single_threaded
from charrnn.engine.network.gap_lesson import GapLesson
from charrnn.engine.network.lesson import Lesson
from charrnn.engine.network.sampler import probabilities
from charrnn.engine.values.lesson_view import Drawn
from charrnn.engine.values.settings import Sampling


@pytest.fixture(autouse=True)
def as_the_teacher_runs_it():
    with single_threaded():
        yield


def test_hello_has_four_examples_and_an_update_raises_the_targets():
    lesson = Lesson()
    before = lesson.snapshot()
    assert [(each.reads, each.target) for each in before.examples] == list(zip("hell", "ello", strict=True))
    lesson.update()
    after = lesson.snapshot()
    assert after.loss < before.loss
    assert all(each.changes[after.symbols.index(each.target)] > 0 for each in after.examples)
    assert after.examples[0].loss == pytest.approx(-math.log(after.examples[0].probabilities[1]))
    lesson.update(300)
    for _ in range(5):  # each draw feeds back the pick of the one before
        lesson.draw(0)
    assert lesson.snapshot().drawn.text == "hello" and lesson.snapshot().loss < 0.02


def test_without_memory_the_two_ls_share_one_answer():
    lesson = Lesson(memory=False)
    while (view := lesson.snapshot()).loss > 0.34665 and view.updates < 40_000:
        lesson.update(500)
    assert view.examples[2].scores == view.examples[3].scores
    assert f"{view.loss:.4f}" == f"{view.floor:.4f}" == "0.3466"


def test_the_lesson_refuses_a_word_it_cannot_show():
    with pytest.raises(CharRNNError, match="2 to 12"):
        Lesson("extraordinary")


def test_the_lessons_matrices_give_its_memory():
    lesson = Lesson("abracadabras")
    lesson.update(9)
    view = lesson.snapshot()
    before, example = view.examples[3:5]
    picked = np.array(view.w_xh)[:, view.symbols.index(example.reads)]
    assert example.memory == pytest.approx(
        np.tanh(picked + np.array(view.w_hh) @ before.memory + view.b), abs=1e-6
    )


@pytest.mark.parametrize("temperature", [0, 0.3, 2])
def test_a_draw_has_the_samplers_probabilities_and_picks_where_its_number_falls(temperature):
    drawn = Drawn("h", (0.5, 2.0, -1.0), 0.9)
    expected = probabilities(np.array(drawn.scores), Sampling(temperature))
    assert drawn.chances(temperature) == pytest.approx(expected)
    assert drawn.pick(temperature) == (2 if temperature == 2 else 1)


def race(gap, seed):
    lesson = GapLesson(gap, seed)
    before = lesson.snapshot()
    lesson.update(80)
    return before, lesson.snapshot()


@pytest.mark.parametrize("seed", range(3))
def test_across_a_long_gap_the_lstm_keeps_the_bracket_and_the_plain_rnn_loses_it(seed):
    before, after = race(24, seed)
    assert before.rnn.gradient[0] < 1e-4 and before.lstm.gradient[0] > 1e-2
    assert after.rnn.right < 0.7 and after.rnn.difference[-1] < 0.01
    assert after.lstm.right == 1 and after.lstm.difference[-1] > 0.5 and min(after.lstm.chances) > 0.9
    assert np.mean(after.lstm.gates["forget"]) > 0.9 and not after.rnn.gates


def test_across_a_short_gap_the_plain_rnn_learns_too():
    _, after = race(4, 0)
    assert after.rnn.right == 1 and after.rnn.memory[0][-1] * after.rnn.memory[1][-1] < 0
