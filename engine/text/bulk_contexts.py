"""A speed trick: contexts.py for every position of a batch at once. A test holds the two equal."""

import numpy as np

from charrnn.engine.common.arrays import Flags, Ids
from charrnn.engine.text import contexts
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.batches import Batch, Examples
from charrnn.engine.values.settings import LONGEST_NGRAM, Shape

_MIX = np.uint64(0x9E3779B97F4A7C15)


def examples_of(batch: Batch, alphabet: Alphabet, shape: Shape, reach: int = contexts.REACH) -> Examples:
    """What the network reads before each of the batch's targets."""
    ids = np.ascontiguousarray(batch.tokens[:-1].T)  # (batch, positions), from here on
    first = batch.context - 1  # the positions before this one are only context
    codes, letters = alphabet.codes[ids], alphabet.letters[ids]
    hashes = _ngrams(codes, first, shape)
    recalled = np.full(ids[:, first:].shape, contexts.NOTHING)

    if "word" in shape.contexts or "words" in shape.contexts:
        word, previous = (each[:, first:] for each in _words(letters))
        word = np.where(letters[:, first:], word, codes[:, first:])
        hashes |= {"word": contexts.word_hash(word), "words": contexts.words_hash(previous, word)}
    if "column" in shape.contexts:
        column = _since((codes == 10) | (ids == alphabet.start)).clip(max=contexts.LAST_COLUMN)
        hashes["column"] = contexts.column_hash(column[:, first:], np.where(letters, 0, codes)[:, first:])
    if "recall" in shape.contexts:
        length, distance = longest_matches(ids, first, alphabet.start, reach)
        if shape.stops_loops:
            is_loop = _is_said_twice(ids, first, distance, reach)
            length[is_loop] = length[is_loop].clip(max=contexts.LOOP_MATCH)
        followers = np.take_along_axis(ids, np.arange(first, ids.shape[1]) + 1 - distance, axis=1)
        recalled = np.where(length > 0, followers, contexts.NOTHING)
        hashes["recall"] = contexts.recall_hash(length)

    rows = np.empty((*batch.targets.shape, 1 + len(shape.contexts)), np.int64)
    rows[..., 0] = shape.rows + ids[:, first:].T
    for number, context in enumerate(shape.contexts, 1):
        rows[..., number] = (hashes[context] % shape.rows).T
    return Examples(rows, recalled.T, batch.targets, batch.scored)


def _ngrams(codes: Ids, first: int, shape: Shape) -> dict[str, Ids]:
    time = codes.shape[1] - first
    hashed = codes = codes[:, first + 1 - LONGEST_NGRAM :]
    hashes = {}
    for length in range(2, shape.ngrams + 1):
        hashed = contexts.extend(hashed[:, :-1], codes[:, length - 1 :])
        hashes[str(length)] = hashed[:, -time:]
    return hashes


def _since(marks: Flags) -> Ids:
    """How far back the last mark is: 0 at a mark."""
    places = np.arange(marks.shape[1])
    distances: Ids = places - np.maximum.accumulate(marks * places, axis=1)
    return distances


def _words(letters: Ids) -> tuple[Ids, Ids]:
    """Hashes of the word so far, and of the last whole word."""
    gaps = letters == 0
    totals = (letters * np.take(contexts.PLACE_FACTORS, (_since(gaps) - 1) & 31)).cumsum(axis=1)
    word = (totals - np.maximum.accumulate(totals * gaps, axis=1)) % contexts.PRIME
    just_ended = np.zeros_like(gaps)
    just_ended[:, 1:] = gaps[:, 1:] & ~gaps[:, :-1]
    last_letter = (np.arange(letters.shape[1]) - _since(just_ended) - 1).clip(min=0)
    return word, np.take_along_axis(word, last_letter, axis=1)


def longest_matches(ids: Ids, first: int, start: int, reach: int) -> tuple[Ids, Ids]:
    """The length of each longest match, and how far back it is.

    Sorting by (hash of the last n characters, place) puts each stretch just after its last occurrence.
    """
    count, size = ids.shape
    place_bits = np.uint64((1 << ids.size.bit_length()) - 1)
    places = np.arange(ids.size, dtype=np.uint64).reshape(count, size)
    longest, distance = np.zeros(ids.size, np.int64), np.ones(ids.size, np.int64)
    symbols, hashed = ids.astype(np.uint64) + 1, np.zeros(ids.shape, np.uint64)
    for length in range(1, min(size, max(contexts.RECALL_LENGTHS)) + 1):
        hashed[:, length - 1 :] += symbols[:, : size - length + 1]
        hashed *= _MIX
        if length in contexts.RECALL_LENGTHS:
            keys = np.sort((hashed & ~place_bits) | places, axis=1)
            # With equal hashes, the difference between two keys is the distance between their places.
            is_match = np.diff(keys, axis=1) <= max(0, min(reach - length, size))
            order = (keys & place_bits).view(np.int64)
            later = order[:, 1:][is_match]
            longest[later], distance[later] = length, later - order[:, :-1][is_match]
    length_found = np.where(ids == start, 0, longest.reshape(count, size))[:, first:]
    return length_found, distance.reshape(count, size)[:, first:]


def _is_said_twice(ids: Ids, first: int, period: Ids, reach: int) -> Flags:
    """Whether the last `period` characters are the same as those just before them.

    With running sums of id × MIX^place, a stretch's hash is one subtraction, and moving it is one multiplication.
    """
    powers = np.full(ids.shape[1] + 1, _MIX).cumprod()  # from MIX^1
    sums = np.pad(((ids.astype(np.uint64) + 1) * powers[1:]).cumsum(axis=1), [(0, 0), (1, 0)])
    ends = np.arange(first, ids.shape[1]) + 1
    middle, start = (np.take_along_axis(sums, (ends - n * period).clip(min=0), axis=1) for n in (1, 2))
    is_same = sums[:, first + 1 :] - middle == (middle - start) * powers[period - 1]
    is_twice: Flags = is_same & (2 * period <= ends.clip(max=reach))
    return is_twice
