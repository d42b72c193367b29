"""One spelling for each text, however it was saved. Long texts are handled a piece at a time."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

PIECE = 1 << 18  # characters handled at once: bounds memory, and the wait for a cancel
_CARRIED = 64  # characters held back between pieces, since a later accent may combine with them


def normalise(text: str) -> str:
    """Text as every corpus is read: no byte order mark, LF line ends, NFC."""
    lines = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", lines)


def normalised(pieces: Iterable[str]) -> Iterator[str]:
    """`normalise` over a stream, in pieces of about `PIECE` characters."""
    held: list[str] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size >= PIECE:
            text = normalise("".join(held))
            yield text[:-_CARRIED]
            held, size = [text[-_CARRIED:]], 0
    yield normalise("".join(held))


def split_lines(pieces: Iterable[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        *lines, rest = (rest + piece).split("\n")
        yield from lines
    if rest:
        yield rest


def original_places(text: str) -> Sequence[int]:
    """For each place in `normalise(text)`, and for its end, the place in `text`."""
    if normalise(text) == text:
        return range(len(text) + 1)
    import regex

    clusters = regex.findall(r"\X", text)  # a letter with its accents, or a line end
    starts = accumulate(map(len, clusters), initial=0)
    return [
        *(start for start, cluster in zip(starts, clusters, strict=False) for _ in normalise(cluster)),
        len(text),
    ]
