"""What the screen asks of the session. With events.py, this is all that crosses between the two threads.

A key that changes something by a step sends the step, not the new value. The screen hears of each change a
moment later, so after two quick presses it would work both new values out from the same old one.

Commands are never compared, and leaving that out makes the first frame a few milliseconds sooner.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, dataclass_transform

from charrnn.engine.values.memory import Memory
from charrnn.engine.values.notes import Piece
from charrnn.engine.values.options import Options, Variation
from charrnn.engine.values.order import Order, Switch
from charrnn.engine.values.saving import What
from charrnn.engine.values.settings import DEFAULT_TEMPERATURE, Feature, Sampling, Unit

TextSource = Literal["generated", "held-out", "typed", "passage"]


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Command:
    """Each subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)


class Open(Command):
    """Train on a corpus, or open a model. With no source: the last model, or else a first run."""

    source: str | None = None
    options: Options = field(default_factory=Options)
    parent: str | None = None
    output: Path | None = None
    force: bool = False
    kind: Literal["corpus", "model"] | None = None  # None for whichever `source` turns out to be
    more_sources: tuple[str, ...] = ()  # further files, read after `source`
    may_download: bool = True


class CancelLoading(Command): ...


class ListRuns(Command): ...


class Quit(Command): ...


class ToggleTraining(Command):
    options: Options = field(default_factory=Options)  # how much more, once the run has finished


class Export(Command):
    path: Path
    what: What
    texts: tuple[str, ...] = ()  # where the screen holds it: the items, or one text, piece or picture
    memories: tuple[Memory, ...] = ()  # for a figure of them
    force: bool = False
    confirmed: bool = False  # the user will share even a model that recites


class Compare(Command):
    """Train one run for each value, in turn, and overlay them. The open model stays open."""

    request: Open
    variation: Variation


class Controls(Command):
    """The settings that outlast a model. The screen owns them, and sends them all when one changes."""

    temperature: float = DEFAULT_TEMPERATURE
    speed: int = 60  # characters a second
    own_words: bool = False  # it writes no word that the corpus lacks
    never: str = ""  # words and phrases that it may not write, with commas between
    held: bool = False  # the stream waits while it is out of sight
    columns: int = 20  # of the heatmap, as there is room
    rows: int = 9

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.temperature)


class SwitchSource(Command):
    """Off, or on again."""

    source: Switch


class TogglePause(Command): ...


class Restart(Command):
    prime: str | None = None  # None keeps it
    seed: int | None = None  # None draws a new one


class Step(Command):
    """Draw one character, at the cursor."""


class Rewind(Command):
    """Go back to the cursor, and write on from there with another seed."""


class Pick(Command):
    """Put this character at the cursor, and pause."""

    char: str


class MoveCursor(Command):
    by: int = 0
    to: int | None = None


class DropCursor(Command): ...


class ShowOwnText(Command):
    text: str


class ToggleHeldout(Command):
    """Show held-out text, or the stream again."""


class WatchUnit(Command):
    unit: Unit | None
    passage: str = ""  # to show in place of the stream
    sign: int = 1  # the cursor goes to where the unit is highest, or with -1 lowest


class CycleClamp(Command):
    """Hold the watched unit high, then low, then free it."""


class Keep(Command):
    """Store text that the user was still typing."""

    text: str


class KeepPiece(Command):
    """The piece has changed. It is stored with the open run, and with any other that was open as it was written."""

    piece: Piece


class Star(Command):
    """Or unstar."""

    item: str


class Question(Command):
    """Work that takes a while, and is answered by `Answered`."""


class MeasureGates(Question):
    """Answered by a `Saturation` for each gate of each layer."""


class Explain(Question):
    """Why the character at the cursor came. With no cursor, one is put on the last letter or mark."""


class MeasureMemory(Question):
    models: tuple[str, ...] = ()  # their files; none for the open one


class SearchUnits(Question):
    like: Feature | None = None
    regex: str | None = None


class CompareTemperatures(Question):
    """Answered by a text for each of three temperatures."""

    seed: int
    length: int = 600  # characters at each


class FindItems(Question):
    """Answered by `ItemsFound`."""

    order: Order
    count: int | None = None  # None for about as many as fill `pages`
    pages: int = 1


class Suggest(Question):
    """Lines that could follow `before`."""

    before: str
    offered: tuple[str, ...] = ()  # last time, and not wanted again
