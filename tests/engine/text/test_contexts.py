import random
from dataclasses import replace
from typing import get_args

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from charrnn.engine.text import contexts
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.batches import Spans, cut
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.text.contexts import ContextReader
from charrnn.engine.values.settings import Context, Shape

ALPHABET = Alphabet("\n ,ABabé字")
SHAPE = Shape(len(ALPHABET), "lstm", 1, 1, 1, get_args(Context), 1_000_003, stops_loops=True)


def one_at_a_time(text, shape=SHAPE):
    reader, result = ContextReader(ALPHABET, shape), []
    trail = reader.blank
    for symbol in [ALPHABET.start, *ALPHABET.encode(text).tolist()]:
        trail, rows = reader.read(trail, symbol)
        result.append((rows, trail.recalled))
    return result


def in_bulk(texts):
    ids, lengths = ALPHABET.encode("".join(texts) + "a"), np.array([len(text) for text in texts])
    examples = examples_of(
        cut(ids, Spans(lengths.cumsum() - lengths, lengths + 1), ALPHABET), ALPHABET, SHAPE
    )
    return [
        list(
            zip(
                examples.rows[: length + 1, n].tolist(),
                examples.recalled[: length + 1, n].tolist(),
                strict=True,
            )
        )
        for n, length in enumerate(lengths)
    ]


@given(st.lists(st.text(ALPHABET.symbols, max_size=80), min_size=1, max_size=3))
def test_the_bulk_form_equals_the_plain_one(texts):
    assert in_bulk(texts) == [one_at_a_time(text) for text in texts]


def test_they_agree_beyond_recalls_reach_and_on_long_words_and_lines():
    text = "".join(random.Random(0).choices(ALPHABET.symbols, k=2 * contexts.REACH)) + "ab" * 90
    assert in_bulk([text]) == [one_at_a_time(text)]


def test_recall_names_what_followed_the_longest_match():
    assert one_at_a_time("ab,A bé ab")[-1][1] == ALPHABET.index[","]
    assert one_at_a_time("ab,")[-1][1] == contexts.NOTHING


@given(st.text(ALPHABET.symbols, min_size=1, max_size=30), st.integers(1, 5))
def test_they_agree_on_a_piece_said_over_and_over(piece, times):
    text = "A, " + piece * times + "b"
    assert in_bulk([text]) == [one_at_a_time(text)]


def test_recall_reports_a_short_match_once_a_piece_has_been_said_twice_running():
    def lengths(text, shape=SHAPE):
        by_row = {contexts.recall_hash(length) % SHAPE.rows: length for length in range(13)}
        return [by_row[rows[-1]] for rows, _ in one_at_a_time(text, shape)]

    line = "Aab bé, 字a Bba\n"
    assert lengths(line + line[:-1])[-1] == 12
    assert set(lengths(4 * line)[2 * len(line) :]) == {3}
    assert lengths(4 * line, replace(SHAPE, stops_loops=False))[-1] == 12
    assert one_at_a_time(4 * line)[-1][1] == ALPHABET.index["A"]


def test_a_word_is_the_same_in_either_case_and_after_any_gap():
    word = 1 + SHAPE.contexts.index("word")
    assert (
        one_at_a_time("b, AB")[-1][0][word]
        == one_at_a_time("ab")[-1][0][word]
        != one_at_a_time("ba")[-1][0][word]
    )
