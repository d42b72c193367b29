"""What the network is told about the text just read, beside its last character.

Each context is hashed to one row of the input table, and the rows are added to the character's own:

    2 … 8    the last so many characters
    word     the word so far, in lower case; between words, the last character
    words    that, with the word before it
    column   the place in the line
    recall   how many of the last characters also stood together a little earlier in this text

Recall also names the character that came next that time, whose score the network can raise. That is how it
repeats a name that it has just met. The longer the match, the more the network trusts it, so recall would feed on its
own suggestions and loop. Once a piece has been said twice running, it therefore reports only a short match.

This is the plain form; bulk_contexts.py does whole batches at once.
"""

from typing import Any, NamedTuple

from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.values.settings import Shape

REACH = 2048  # characters that recall looks back over
RECALL_LENGTHS = (1, 2, 3, 5, 8, 12)
LOOP_MATCH = 3  # the longest match that recall owns to, in a loop
LAST_COLUMN = 100
NOTHING = -1  # recalled
MULTIPLIER = 1_103_515_245
# A word's hash is the sum of its letters, each times the number for its place.
PLACE_FACTORS = [pow(MULTIPLIER, place + 1, 16_777_213) for place in range(32)]
PRIME = 2_147_483_647
# No character has these codes.
MARKS = {"word": 0x110001, "words": 0x110002, "column": 0x110003, "recall": 0x110004}


def extend(hashed: Any, code: Any) -> Any:
    """A hash with one more number in it. This and the four below take ints or int64 arrays."""
    return (hashed * MULTIPLIER + code) % PRIME


def word_hash(word: Any) -> Any:
    return extend(word, MARKS["word"])


def words_hash(previous: Any, word: Any) -> Any:
    return extend(extend(previous, MARKS["words"]), word)


def column_hash(column: Any, non_letter: Any) -> Any:
    return extend(extend(column, MARKS["column"]), non_letter)


def recall_hash(length: Any) -> Any:
    return extend(length, MARKS["recall"])


class Trail(NamedTuple):
    """What must be kept of the text so far, to work out the next character's contexts."""

    ngrams: list[int]  # hashes of the last 1, 2, … characters
    word: int = 0
    word_length: int = 0
    previous_word: int = 0
    column: int = 0
    recent: str = ""  # the last REACH ids, as a string so that it can be searched
    recalled: int = NOTHING


class ContextReader:
    """Follows one text, a character at a time."""

    def __init__(self, alphabet: Alphabet, shape: Shape) -> None:
        self._codes, self._letters, self._start = (
            alphabet.codes.tolist(),
            alphabet.letters.tolist(),
            alphabet.start,
        )
        self._rows = shape.rows
        self._stops_loops = shape.stops_loops
        self._contexts = [int(each) if each.isdigit() else each for each in shape.contexts]
        ngrams = [self._codes[self._start]]
        while len(ngrams) < shape.ngrams:
            ngrams.append(extend(ngrams[-1], ngrams[0]))
        self.blank = Trail(ngrams)

    def read(self, trail: Trail, symbol: int) -> tuple[Trail, list[int]]:
        """The trail after one more character, and the table rows to read: its own, then one for each context."""
        ngrams, word, word_length, previous_word, column, recent, recalled = trail
        code, letter = self._codes[symbol], self._letters[symbol]
        ngrams = [code, *[extend(hashed, code) for hashed in ngrams[:-1]]]
        if letter:
            word = (word + letter * PLACE_FACTORS[word_length % 32]) % PRIME
            word_length += 1
        elif word_length:
            previous_word, word, word_length = word, 0, 0
        column = 0 if code == 10 or symbol == self._start else column + 1

        rows = [self._rows + symbol]
        for context in self._contexts:
            if isinstance(context, int):
                hashed = ngrams[context - 1]
            elif context == "word":
                hashed = word_hash(word if letter else code)
            elif context == "words":
                hashed = words_hash(previous_word, word if letter else code)
            elif context == "column":
                hashed = column_hash(min(column, LAST_COLUMN), 0 if letter else code)
            elif context == "recall":
                recent = recent[1 - REACH :] + chr(symbol)
                length, place = recall(recent)
                if self._stops_loops and length > LOOP_MATCH and recent.endswith(2 * recent[place:]):
                    length = LOOP_MATCH
                recalled = ord(recent[place]) if length else NOTHING
                hashed = recall_hash(length)
            else:
                raise ValueError(f"{context} is not a context")
            rows.append(hashed % self._rows)
        return Trail(ngrams, word, word_length, previous_word, column, recent, recalled), rows


def recall(text: str) -> tuple[int, int]:
    """The length of the longest ending of `text` that also stands earlier, and the place just after it there."""
    longest, follower = 0, len(text) - 1  # the follower's place; a longer match can only lie at or before it
    for length in RECALL_LENGTHS:
        place = text.rfind(text[-length:], 0, follower)
        if place < 0:
            break
        longest, follower = length, place + length
    return longest, follower
