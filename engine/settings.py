"""What the user asks for (`Options`) and what the planner makes of it (`Shape` and `Plan`)."""

import math
import re
from dataclasses import dataclass
from typing import Literal, get_args

from charrnn.engine.errors import CharRNNError

Mode = Literal["text", "list"]
Cell = Literal["lstm", "gru", "rnn"]
Device = Literal["auto", "cpu", "cuda", "mps"]
Precision = Literal["auto", "float32", "bfloat16"]
StateKind = Literal["hidden", "cell"]
Feature = Literal["quotes", "brackets", "line-position", "indent"]

DEFAULT_SECONDS = 60.0
DEFAULT_TEMPERATURE = 0.8
LONGEST_NGRAM = 8
MOST_SYMBOLS = 2**16 - 1
MOST_LAYERS = 64
GATES: dict[Cell, int] = {"lstm": 4, "gru": 3, "rnn": 1}


def require(name: str, value: float | None, least: float, most: float = math.inf) -> None:
    """Refuse a number outside its range, nan and infinity included. None means not given."""
    if value is not None and not (least <= value <= most and value != math.inf):
        span = f"{least:g} or more" if most == math.inf else f"from {least:g} to {most:,}"
        raise CharRNNError(f"{name} must be {span}, not {value}")


def require_memory(needed: float, what: str, remedy: str, free: float | None = None) -> None:
    import psutil

    free = psutil.virtual_memory().available if free is None else free
    if needed > free:
        raise CharRNNError(
            f"{what} needs about {needed / 2**30:,.1f} GB of memory, and {free / 2**30:,.1f} GB is free. {remedy}"
        )


def parse_time(time: str | float) -> float:
    """Seconds, from a number or from text such as 90, 30s, 5m or 1h30m."""
    if isinstance(time, str):
        number = r"(\d+\.?\d*|\.\d+)"
        parts = re.fullmatch(rf"(?:{number}h)?(?:{number}m(?:in)?)?(?:{number}s?)?", time.replace(" ", "").lower())
        seconds = sum(float(n or 0) * unit for n, unit in zip(parts.groups(), (3600, 60, 1), strict=True)) if parts else 0
    else:
        seconds = time
    if not 0 < seconds < math.inf:
        raise CharRNNError(f"{time!r} is not a length of time. Write it like 30s, 5m or 1h30m")
    return seconds


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to train. The planner chooses whatever is left out.

    Parameters
    ----------
    time: str | None
        How long to train, such as 30s, 5m or 1h. Default: 60s.
    steps: int | None
        Train for this many steps instead, repeatably.
    seed: int
        Fixes the starting weights, dropout and a list's split.
    holdout: float | None
        The fraction never trained on. Default: 0.1, up to 100,000 characters.
    mode: Mode | None
        Running text, or one item a line. Default: detected.
    encoding: str | None
        The file's encoding. Default: detected.
    column: str | None
        The column to read from a CSV, TSV or JSON Lines file.
    preset: Literal["classic"] | None
        classic is char-rnn's 2x128 LSTM with its settings.
    cell: Cell | None
        The kind of recurrent layer. Default: lstm.
    layers: int | None
        How many recurrent layers.
    hidden: int | None
        Units in each layer.
    batch: int | None
        Streams, or items, in each step.
    window: int | None
        Characters that gradients flow back through.
    rate: float | None
        The peak learning rate.
    dropout: float | None
        The share of units silenced at each step.
    ngrams: int | None
        The longest hashed input, up to 8. 0 leaves the pure one-hot network.
    device: Device
        auto takes CUDA when present, and never MPS.
    threads: int | None
        CPU threads. Default: whatever proves fastest during the run.
    precision: Precision
        auto takes bfloat16 where the hardware has it.
    """

    time: str | None = None
    steps: int | None = None
    seed: int = 0
    holdout: float | None = None
    mode: Mode | None = None
    encoding: str | None = None
    column: str | None = None
    preset: Literal["classic"] | None = None
    cell: Cell | None = None
    layers: int | None = None
    hidden: int | None = None
    batch: int | None = None
    window: int | None = None
    rate: float | None = None
    dropout: float | None = None
    ngrams: int | None = None
    device: Device = "auto"
    threads: int | None = None
    precision: Precision = "auto"

    def __post_init__(self) -> None:
        if self.time is not None and self.steps is not None:
            raise CharRNNError("Give --time or --steps, not both")
        if self.time is not None:
            parse_time(self.time)
        for name in ("steps", "hidden", "batch", "window"):
            require(f"--{name}", getattr(self, name), 1, 10**9)
        require("--layers", self.layers, 1, MOST_LAYERS)
        require("--threads", self.threads, 1, 1024)
        require("--seed", self.seed, 0, 2**63 - 1)
        require("--holdout", self.holdout, 0, 0.9)
        require("--dropout", self.dropout, 0, 0.95)
        require("--rate", self.rate, 1e-12, 10**12)
        require("--ngrams", self.ngrams, 0, LONGEST_NGRAM)
        choices = {"mode": Mode, "cell": Cell, "device": Device, "precision": Precision, "preset": Literal["classic"]}
        for name, allowed in choices.items():
            if getattr(self, name) not in (None, *get_args(allowed)):
                raise CharRNNError(f"--{name} must be one of {', '.join(get_args(allowed))}")

    @property
    def seconds(self) -> float | None:
        """The time allowed, or None for a run counted in steps."""
        return None if self.steps else parse_time(self.time or DEFAULT_SECONDS)


@dataclass(frozen=True)
class Shape:
    """The architecture."""

    symbols: int
    cell: Cell
    layers: int
    hidden: int
    embedding: int
    ngrams: int = 0  # the longest hashed input; 0 for none
    rows: int = 0  # table rows that the hashed inputs share

    def __post_init__(self) -> None:
        require("layers", self.layers, 1, MOST_LAYERS)
        require("ngrams", self.ngrams, 2 if self.rows else 0, LONGEST_NGRAM if self.rows else 0)
        require("each size", min(self.symbols, self.hidden, self.embedding, self.rows + 1), 1)

    @property
    def features(self) -> int:
        """What the head reads: the top layer, and with hashed inputs the input too."""
        return self.hidden + (self.embedding if self.ngrams else 0)

    def tensors(self) -> dict[str, tuple[int, ...]]:
        """The name and size of every weight."""
        gates = GATES[self.cell] * self.hidden
        sizes: dict[str, tuple[int, ...]] = {"table": (self.rows + self.symbols + 1, self.embedding)}
        for layer in range(self.layers):
            sizes[f"rnn.weight_ih_l{layer}"] = (gates, self.hidden if layer else self.embedding)
            sizes[f"rnn.weight_hh_l{layer}"] = (gates, self.hidden)
            sizes[f"rnn.bias_ih_l{layer}"] = sizes[f"rnn.bias_hh_l{layer}"] = (gates,)
        return sizes | {"head.weight": (self.symbols, self.features), "head.bias": (self.symbols,)}

    @property
    def weights(self) -> int:
        return sum(map(math.prod, self.tensors().values()))

    def __str__(self) -> str:
        inputs = f"+ {self.ngrams}-grams" if self.ngrams else "one-hot"
        return f"{self.cell.upper()} {self.layers}×{self.hidden} {inputs}"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """How a run trains. It ends at `seconds` or at `steps`, whichever comes first."""

    seconds: float | None
    steps: int | None
    seed: int
    holdout: int  # characters, or a list's items
    batch: int
    window: int
    rate: float
    check_size: int  # held-out characters read at each check
    classic: bool = False  # RMSprop at a constant rate, as char-rnn trains
    fine_tuning: bool = False
    weight_decay: float = 0.0
    dropout: float = 0.0
    input_dropout: float = 0.0
    table_rate: float = 0.0
    table_dropout: float = 0.0
    candidates: int = 0  # symbols sampled for the softmax, beside the step's targets; 0 for all
    device: Literal["cpu", "cuda", "mps"] = "cpu"
    precision: Literal["float32", "bfloat16"] = "float32"
    threads: int | None = None  # None follows what is measured during the run

    def __post_init__(self) -> None:
        require("each size", min(self.batch, self.window, self.check_size, self.holdout + 1, self.seed + 1), 1)
        require("the length of the run", self.seconds or self.steps or 0, 1e-9)


@dataclass(frozen=True)
class Unit:
    layer: int
    state: StateKind
    unit: int

    @classmethod
    def parse(cls, text: str) -> "Unit":
        parts = re.fullmatch(r"(\d+):(hidden|cell):(\d+)", text.strip())
        if not parts:
            raise CharRNNError(f"{text!r} is not a unit. Write LAYER:hidden|cell:UNIT, like 0:cell:17")
        return cls(int(parts[1]), "cell" if parts[2] == "cell" else "hidden", int(parts[3]))

    def __str__(self) -> str:
        return f"{self.layer}:{self.state}:{self.unit}"


@dataclass(frozen=True)
class Clamp:
    """A unit held at one value."""

    unit: Unit
    value: float

    @classmethod
    def parse(cls, text: str) -> "Clamp":
        unit, _, number = text.partition("=")
        try:
            value = float(number)
        except ValueError:
            raise CharRNNError(f"{text!r} is not a clamp. Write UNIT=VALUE, like 0:cell:17=2") from None
        require("A clamp's value", value, -1000, 1000)
        return cls(Unit.parse(unit), value)

    def __str__(self) -> str:
        return f"{self.unit}={self.value:g}"


@dataclass(frozen=True)
class Sampling:
    """How scores become a choice."""

    temperature: float = DEFAULT_TEMPERATURE
    top_k: int | None = None
    top_p: float | None = None

    def __post_init__(self) -> None:
        require("The temperature", self.temperature, 0)
        require("--top-k", self.top_k, 1)
        require("--top-p", self.top_p, 0, 1)
