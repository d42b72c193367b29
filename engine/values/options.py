"""What the user asks of a run. These are `train`'s flags, the settings form and the Python API's keywords."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, TypedDict, get_args, get_type_hints

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import Mode
from charrnn.engine.values.settings import LONGEST_NGRAM, MOST_LAYERS, Cell, Device, Precision, require

Preset = Literal["classic"]
DEFAULT_TIME = "60s"
MOST_COMPARED = 6  # runs on one chart


def parse_time(time: str) -> float:
    """Seconds, from text such as 90, 30s, 5m or 1h30m."""
    number = r"(\d+\.?\d*|\.\d+)"
    pattern = rf"(?:{number}h)?(?:{number}m(?:in)?)?(?:{number}s?)?"
    parts = re.fullmatch(pattern, time.replace(" ", "").lower())
    hours, minutes, rest = map(float, parts.groups("0")) if parts else (0, 0, 0)
    seconds = 3600 * hours + 60 * minutes + rest
    if not 0 < seconds < math.inf:
        raise CharRNNError(f"{time!r} is not a length of time. Write it like 30s, 5m or 1h30m")
    return seconds


def several(given: str | Sequence[str] | None) -> tuple[str, ...]:
    """The values of an option that can be repeated, where one may be given by itself."""
    return (given,) if given and isinstance(given, str) else tuple(given or ())


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """How to read a corpus."""

    mode: Mode | None = None
    """Running text, or one item a line. Default: detected."""
    encoding: str | None = None
    """The file's encoding. Default: detected."""
    column: tuple[str, ...] = ()
    """A table's column, by name or number from 1, or a JSON field. Repeat it for a labelled record of each row."""
    where: tuple[str, ...] = ()
    """COLUMN=VALUE: only these rows, such as one speaker's. Can be repeated."""
    sheet: str | None = None
    """A workbook's sheet. Default: the visible one with most text."""
    raw: bool = False
    """Learn the file's own characters, with nothing unpacked, chosen or trimmed."""


@dataclass(frozen=True, kw_only=True)
class Options(ReadingOptions):
    """How to train. The planner chooses whatever is left out."""

    time: str | None = None
    """How long to train, such as 30s, 5m or 1h. Default: 60s."""
    steps: int | None = None
    """Train for this many steps instead, repeatably."""
    seed: int = 0
    """Fixes the starting weights, dropout and a list's split."""
    holdout: float | None = None
    """The last fraction of a text, never trained on. Default: a tenth from all over, up to 100,000 characters."""
    scratch: bool = False
    """Never start from a starter model, as a small text otherwise does."""
    preset: Preset | None = None
    """classic is char-rnn's 2x128 LSTM with its settings."""
    cell: Cell | None = None
    """The kind of recurrent layer. Default: lstm."""
    layers: int | None = None
    """How many recurrent layers."""
    hidden: int | None = None
    """Units in each layer."""
    batch: int | None = None
    """Streams, or items, in each step."""
    window: int | None = None
    """Characters that gradients flow back through."""
    rate: float | None = None
    """The peak learning rate."""
    dropout: float | None = None
    """The share of units silenced at each step."""
    ngrams: int | None = None
    """The longest n-gram among the look-ups, up to 8. 0 gives the plain network."""
    rows: int | None = None
    """Rows in the table of look-ups, which is most of a model's size."""
    device: Device = "auto"
    """auto takes CUDA when it works."""
    threads: int | None = None
    """CPU threads. Default: one for each core, up to 8."""
    precision: Precision = "auto"
    """auto takes bfloat16 where the hardware has it."""

    def __post_init__(self) -> None:
        for name in ("column", "where"):
            object.__setattr__(self, name, several(getattr(self, name)))
        if not all("=" in condition for condition in self.where):
            raise CharRNNError("--where takes a column and a value, like --where speaker=Ann")
        if self.time is not None and self.steps is not None:
            raise CharRNNError("Give --time or --steps, not both")
        if self.time is not None:
            parse_time(self.time)
        for name in ("steps", "hidden", "batch", "window", "rows"):
            require(f"--{name}", getattr(self, name), 1, 10**9)
        require("--layers", self.layers, 1, MOST_LAYERS)
        require("--threads", self.threads, 1, 1024)
        require("--seed", self.seed, 0, 2**63 - 1)
        require("--holdout", self.holdout, 0, 0.9)
        require("--dropout", self.dropout, 0, 0.95)
        require("--rate", self.rate, 1e-12, 10**12)
        require("--ngrams", self.ngrams, 0, LONGEST_NGRAM)
        if self.rows and (self.ngrams in (0, 1) or (self.preset and self.ngrams is None)):
            raise CharRNNError("--rows sizes the table of look-ups, and this network has none. Leave it out")
        choices = {"mode": Mode, "cell": Cell, "device": Device, "precision": Precision, "preset": Preset}
        for name, allowed in choices.items():
            if getattr(self, name) not in (None, *get_args(allowed)):
                raise CharRNNError(f"--{name} must be one of {', '.join(get_args(allowed))}")

    def reading_like(self, other: "Options") -> "Options":
        """These options, but reading the corpus as `other` does."""
        return replace(self, **{each.name: getattr(other, each.name) for each in fields(ReadingOptions)})

    @property
    def seconds(self) -> float | None:
        """The time allowed, or None for a run counted in steps."""
        return None if self.steps else parse_time(self.time or DEFAULT_TIME)


class OptionKeywords(TypedDict, total=False):
    """`Options` as the keywords of a function."""

    time: str | float | None
    steps: int | None
    seed: int
    holdout: float | None
    mode: Mode | None
    encoding: str | None
    column: str | Sequence[str] | None
    where: str | Sequence[str] | None
    sheet: str | None
    raw: bool
    scratch: bool
    preset: Preset | None
    cell: Cell | None
    layers: int | None
    hidden: int | None
    batch: int | None
    window: int | None
    rate: float | None
    dropout: float | None
    ngrams: int | None
    rows: int | None
    device: Device
    threads: int | None
    precision: Precision


def options_from(keywords: OptionKeywords) -> Options:
    """Python callers may give the time as a number of seconds."""
    values: dict[str, Any] = dict(keywords)
    if isinstance(time := keywords.get("time"), int | float):
        values["time"] = f"{time:f}s"
    return Options(**values)


@dataclass(frozen=True)
class Variation:
    """One setting, and the values to compare."""

    name: str
    values: tuple[str, ...]  # as typed

    @classmethod
    def parse(cls, text: str) -> "Variation":
        name, _, values = text.partition("=")
        return cls(name.strip().lstrip("-"), tuple(filter(None, map(str.strip, values.split(",")))))

    def applied_to(self, options: Options) -> list[Options]:
        import msgspec

        kinds: dict[str, Any] = get_type_hints(Options) | {"column": str, "where": str}
        if self.name not in kinds or not 2 <= len(set(self.values)) == len(self.values) <= MOST_COMPARED:
            raise CharRNNError(
                f"Vary one of train's settings over 2 to {MOST_COMPARED} different values, like cell=lstm,gru,rnn"
            )
        if getattr(options, self.name) != getattr(Options(), self.name):
            raise CharRNNError(f"{self.name} is both set and varied. Leave out --{self.name}")
        words = {"none": None, "yes": True, "no": False}
        try:
            values = [
                msgspec.convert(words.get(value.lower(), value), kinds[self.name], strict=False)
                for value in self.values
            ]
        except msgspec.ValidationError as error:
            raise CharRNNError(f"{self.name} cannot take all of {', '.join(self.values)}: {error}") from None
        return [replace(options, **{self.name: value}) for value in values]
