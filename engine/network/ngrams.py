"""Which rows of the input table a position reads: its symbol's, and one for each hashed n-gram ending there.

The table holds `shape.rows` hashed rows, then a row for each symbol and one for `start`.
Hashes are of code points, not ids, so they stay the same when an alphabet grows.
"""

from typing import Any

import numpy as np

from charrnn.engine.common.arrays import Ids
from charrnn.engine.common.settings import LONGEST_NGRAM, Shape
from charrnn.engine.text.alphabet import Alphabet


def extend(hashed: Any, code: Any) -> Any:
    """The hash of an n-gram with one more character. Takes ints or int64 arrays."""
    return (hashed * 1_103_515_245 + code) % 2_147_483_647


def window_rows(tokens: Ids, alphabet: Alphabet, shape: Shape) -> Ids:
    """The rows read before each target of a batch: (LONGEST_NGRAM + time, batch) → (time, batch, rows)."""
    steps = len(tokens) - LONGEST_NGRAM
    hashed = codes = alphabet.codes[tokens[:-1]]
    rows = [shape.rows + tokens[-steps - 1 : -1]]
    for earlier in range(1, shape.ngrams):
        hashed = extend(hashed[:-1], codes[earlier:])
        rows.append(hashed[-steps:] % shape.rows)
    return np.stack(rows, axis=-1)
