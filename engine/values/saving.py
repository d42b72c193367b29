"""Each kind of thing that the app can save, and the endings that its file may have."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import END

What = Literal[
    "text", "piece", "items", "page", "model", "heatmap", "unit", "losses", "comparison", "memory", "picture"
]
_TEXT = (".txt", ".md", "")


class Kind(NamedTuple):
    about: str
    endings: tuple[str, ...]  # the usual one first


KINDS: dict[What, Kind] = {
    "text": Kind("The text on show", _TEXT),
    "piece": Kind("The piece", _TEXT),
    "items": Kind("Those starred or, with none starred, all on show", (*_TEXT, ".csv")),
    "page": Kind("The model, as a web page that anyone can run", (".html",)),
    "model": Kind("The model, to share", (".safetensors",)),
    "heatmap": Kind("The heatmap, and why one character came", (".html",)),
    "unit": Kind("The text, coloured by the unit", (".html",)),
    "losses": Kind("The losses, as a figure or as numbers", (".svg", ".csv")),
    "comparison": Kind("The runs' losses, as a figure or as numbers", (".svg", ".csv")),
    "memory": Kind("How far back it remembers, as a figure", (".svg",)),
    "picture": Kind("A picture of the screen", (".svg",)),
}


def require_ending(path: Path, endings: Sequence[str]) -> str:
    if (ending := path.suffix.lower()) not in endings:
        raise CharRNNError(
            f"Cannot write that to {path}. End its name in {' or '.join(filter(None, endings))}"
        )
    return ending


def whole_lines(text: str) -> str:
    """Without the line that the stream was in the middle of, unless that is all there is."""
    return text[: text.rfind(END) + 1] or text


def ended(text: str) -> str:
    """With its last line ended. Nothing that the user wrote is left out."""
    return text.rstrip(" ").removesuffix(END) + END


def listed(items: Sequence[str]) -> str:
    """With more line ends between them than any has within it."""
    within = max((len(ends) for item in items for ends in re.findall(f"{END}+", item)), default=0)
    return (END * within).join(item + END for item in items)
