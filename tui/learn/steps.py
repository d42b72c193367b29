"""What the lesson says at each step. It is true of the networks on show."""

from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from charrnn.engine.common.display import glyph
from charrnn.engine.values.lesson_view import GapView, WordView
from charrnn.engine.values.why import percent

_LEARNED = 0.95  # of the texts right
_FAINT = 0.001  # of the largest gradient


class Step(NamedTuple):
    title: str
    lit: str  # the part of the board that it lights up
    words: str


def word_steps(lesson: WordView) -> list[Step]:
    return [
        Step(
            "The input",
            "input",
            "The network reads a word one character at a time, and guesses the next: each column is one example. A "
            "character goes in one-hot, as a 1 in its own place and 0 elsewhere. Its code (a is 97, b is 98) would "
            "claim that some letters are bigger than others, or lie between them, and they are not.",
        ),
        Step(
            "The memory",
            "memory",
            "Three numbers are all it remembers. At each step it mixes the new input with the last memory, and "
            "squashes the result between −1 and 1 with tanh. The same weights do this at every step. Columns that "
            "read the same character can still differ here, because different things came before them.",
        ),
        Step(
            "One step",
            "step",
            "This is the whole of an RNN. Multiplying W_xh by a one-hot x just picks one of its columns. W_hh h mixes "
            "the last memory. Add the two and b, take tanh, and that is the new memory. Press ↑ and ↓ to go through "
            "the word: the matrices stay the same.",
        ),
        Step(
            "Scores and probabilities",
            "scores",
            "From the memory it gives every symbol a score. Softmax makes these probabilities: e to the power of each "
            "score, divided by their sum. The underlined one is the target, the character that really comes next. "
            "The weights start out random, so the guesses start out wrong.",
        ),
        Step(
            "Loss and learning",
            "loss",
            "The loss is −ln of the target's probability: 0 when it is sure and right. An update nudges every weight "
            "the way that lowers the mean loss, traced back through all the steps. Press u for one update: ▲ and ▼ "
            "show which scores rose and fell. Press space to run on.",
        ),
        Step("Why memory matters", "memory", _about_memory(lesson)),
        Step("Writing", "writing", _about_writing(lesson)),
    ]


def gap_steps(lesson: GapView) -> list[Step]:
    gap, rnn, lstm = len(lesson.letters), lesson.rnn, lesson.lstm
    written = lstm.gates["input"]
    later, kept = fmean(written[1:]), fmean(lstm.gates["forget"][1:])
    if rnn.right > _LEARNED:
        outcome = "This one has learned it, though: press ↑ for a longer gap, or r to try again."
    elif rnn.gradient[0] > _FAINT:
        outcome = "Press space, to see whether that is enough to learn from."
    else:
        outcome = "That teaches it little: press ↓ for a shorter gap, then space."
    if lstm.right > _LEARNED:
        gates = f"This one lets in {written[0]:.0%} of the bracket and {later:.0%} of a letter, and keeps {kept:.0%}."
    else:
        gates = f"This one keeps {kept:.0%}: press space to train it."
    return [
        Step(
            "A longer memory",
            "memory",
            f"A harder task: read ( or [, then {gap} random letters, then close the bracket. A plain RNN and an LSTM, "
            "of three units each, learn from the same texts. The coloured rows are one unit's memory after ( and "
            "after [. To answer, they must still differ at the end. Press space.",
        ),
        Step(
            "Why a plain RNN forgets",
            "fading",
            "Each step multiplies the memory by W_hh and squashes it, so the difference between ( and [ tends to "
            f"fade. So does the gradient on its way back: the bracket gets {percent(rnn.gradient[0])} of the largest. "
            + outcome,
        ),
        Step(
            "An LSTM's gates",
            "gates",
            "An LSTM adds to its memory instead: c = forget × c + input × new. The gates are learned, and start with "
            "forget near 1 and input near 0. That carries the bracket forward, and its gradient back. "
            + gates,
        ),
    ]


def _about_memory(lesson: WordView) -> str:
    word, pairs = lesson.word, dict.fromkeys(pairwise(lesson.word))
    advice = "The memory is off: press space, or m to give it back."
    if lesson.memory:
        advice = "Press m to switch the memory off, then space."
    told = f"{advice} Without it, columns that read the same character are identical. In {word}"
    for char in word:
        followers = [glyph(after) for before, after in pairs if before == char]
        if len(followers) > 1:
            return (
                f"{told}, {glyph(char)} is followed by {followers[0]} and by {followers[1]}, so it can only split "
                f"its bet, and the mean loss stops at {lesson.floor_without_memory:.4f}."
            )
    return f"{told} no character is followed by two different ones, so it needs no memory. Press e, and try hello."


def _about_writing(lesson: WordView) -> str:
    if lesson.loss > lesson.floor + 0.1:
        state = "It has not learned the word yet, so it will write nonsense: press space first."
    elif lesson.floor:
        state = "With its memory off it cannot keep its place in the word: press m, then space."
    else:
        state = "Try + and −: cold always takes the top score, and hot takes almost any."
    return (
        "Press d to draw one character. The scores are divided by the temperature, softmax makes them probabilities, "
        f"a random number picks one, and that is fed back as the next input. {state}"
    )
