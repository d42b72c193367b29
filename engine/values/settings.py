"""The settings of a network (`Shape`), of its training (`Plan`) and of its writing (`Sampling`, `Clamp`)."""

import math
import random
import re
from dataclasses import dataclass
from typing import Literal

from charrnn.engine.common.display import amount
from charrnn.engine.common.errors import CharRNNError

Cell = Literal["lstm", "gru", "rnn"]
Device = Literal["auto", "cpu", "cuda"]
Precision = Literal["auto", "float32", "bfloat16"]
# What picks a hashed row: the last 2 to 8 characters, or one of the four that text/contexts.py explains.
Context = Literal["2", "3", "4", "5", "6", "7", "8", "word", "words", "column", "recall"]
Feature = Literal["quotes", "brackets", "line-position", "indent"]

DEFAULT_TEMPERATURE = 0.8
LONGEST_NGRAM = 8
LARGE_ALPHABET = 600  # symbols
MOST_SYMBOLS = 2**16 - 1
MOST_LAYERS = 64
GATES: dict[Cell, int] = {"lstm": 4, "gru": 3, "rnn": 1}  # sets of weights in a layer
STATES = ("hidden", "cell")  # what is carried from one character to the next
# All that can be watched in a layer, states first.
UNIT_KINDS: dict[Cell, tuple[str, ...]] = {
    "lstm": ("hidden", "cell", "input", "forget", "candidate", "output"),
    "gru": ("hidden", "reset", "update", "candidate"),
    "rnn": ("hidden",),
}


def require(name: str, value: float | None, least: float, most: float = math.inf) -> None:
    """Refuse a number outside its range, nan and infinity included. None means not given."""
    if value is not None and not (least <= value <= most and value != math.inf):
        span = f"{least:g} or more" if most == math.inf else f"from {least:g} to {most:,}"
        raise CharRNNError(f"{name} must be {span}, not {value}")


def choose_seed(seed: int | None = None) -> int:
    """The user's seed or, without one, a new one that is short enough to type again."""
    require("--seed", seed, 0)
    return random.SystemRandom().randrange(100_000) if seed is None else seed


@dataclass(frozen=True)
class Shape:
    """The architecture."""

    symbols: int
    cell: Cell
    layers: int
    hidden: int
    embedding: int
    contexts: tuple[Context, ...] = ()  # the look-ups; none in a pure char-rnn
    rows: int = 0  # table rows that the look-ups share
    gated: bool = False  # whether the state decides how far to trust the short cut and the recalled character
    stops_loops: bool = False  # whether recall is trusted less once a piece has been said twice running

    def __post_init__(self) -> None:
        require("layers", self.layers, 1, MOST_LAYERS)
        require("rows", self.rows, 1 if self.contexts else 0, math.inf if self.contexts else 0)
        require("each size", min(self.symbols, self.hidden, self.embedding, self.rows + 1), 1)

    @property
    def ngrams(self) -> int:
        """The most characters that one look-up reads; 0 if there is none."""
        return max((int(context) for context in self.contexts if context.isdigit()), default=0)

    @property
    def features(self) -> int:
        """What the head reads: the top layer, and with look-ups the input too."""
        return self.hidden + (self.embedding if self.contexts else 0)

    def tensors(self) -> dict[str, tuple[int, ...]]:
        """The name and size of every weight."""
        gates = GATES[self.cell] * self.hidden
        sizes: dict[str, tuple[int, ...]] = {"table": (self.rows + self.symbols + 1, self.embedding)}
        for layer in range(self.layers):
            sizes[f"rnn.weight_ih_l{layer}"] = (gates, self.hidden if layer else self.embedding)
            sizes[f"rnn.weight_hh_l{layer}"] = (gates, self.hidden)
            sizes[f"rnn.bias_ih_l{layer}"] = sizes[f"rnn.bias_hh_l{layer}"] = (gates,)
        sizes |= {"head.weight": (self.symbols, self.features), "head.bias": (self.symbols,)}
        if self.gated:
            sizes |= {"gate.weight": (self.embedding + 1, self.features), "gate.bias": (self.embedding + 1,)}
        return sizes

    @property
    def recurrent_weights(self) -> int:
        return sum(math.prod(size) for name, size in self.tensors().items() if name.startswith("rnn.weight"))

    @property
    def weights(self) -> int:
        return sum(map(math.prod, self.tensors().values()))

    @property
    def has_lookups(self) -> bool:
        return bool(self.contexts)

    @property
    def has_recall(self) -> bool:
        return self.gated and "recall" in self.contexts

    @property
    def lookup_weights(self) -> int:
        """The table's hashed rows."""
        return self.rows * self.embedding

    @property
    def layer_weights(self) -> int:
        return self.weights - self.lookup_weights

    @property
    def size(self) -> str:
        in_layers = f"{amount(self.layer_weights)} weights in layers"
        return f"{in_layers} and {amount(self.lookup_weights)} in look-ups" if self.has_lookups else in_layers

    def unit_kinds(self, gates: bool = True) -> list[str]:
        return [kind for kind in UNIT_KINDS[self.cell] if gates or kind in STATES]

    def units(self, gates: bool = True) -> list["Unit"]:
        """By kind, then by layer."""
        return [
            Unit(layer, kind, n)
            for kind in self.unit_kinds(gates)
            for layer in range(self.layers)
            for n in range(self.hidden)
        ]

    def require_unit(self, unit: "Unit") -> None:
        if unit.state not in (kinds := self.unit_kinds()):
            raise CharRNNError(f"No unit {unit}: this {self.cell.upper()} has {', '.join(kinds)}")
        if not (0 <= unit.layer < self.layers and 0 <= unit.unit < self.hidden):
            raise CharRNNError(
                f"No unit {unit}: layers go from 0 to {self.layers - 1}, units to {self.hidden - 1}"
            )

    def __str__(self) -> str:
        layers = f"{self.cell.upper()} {self.layers}×{self.hidden}"
        return f"{layers} with look-ups" if self.has_lookups else f"plain {layers}"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """How a run trains. It ends at `seconds` or at `steps`, whichever comes first."""

    seconds: float | None
    steps: int | None
    seed: int
    holdout: int  # characters, or a list's items
    holdout_blocks: int = 0  # how many places a text's held-out part comes from; 0 for its end
    batch: int
    window: int
    rate: float
    check_size: int  # held-out characters read at each check
    classic: bool = False  # RMSprop at a constant rate, as char-rnn trains
    fine_tuning: bool = False
    new_symbols: tuple[int, ...] = ()  # the ids that the parent lacked, which must catch up
    whitening: float = (
        0.0  # the recurrent layers' whitened rate, as a share of `rate`; 0 leaves them to AdamW
    )
    averaged: bool = False  # whether it writes with a running mean of its recent weights
    weight_decay: float = 0.0
    dropout: float = 0.0
    input_dropout: float = 0.0
    table_rate: float = 0.0
    table_dropout: float = 0.0
    recall_dropout: float = 0.05  # of windows; with none, a repetitive text would teach nothing but copying
    cold_streams: int = 0  # of the batch: they keep starting afresh, as unprimed writing does
    opening: str = ""  # what those read first
    candidates: int = 0  # symbols sampled for the softmax, beside the step's targets; 0 for all
    device: Literal["cpu", "cuda"] = "cpu"
    precision: Literal["float32", "bfloat16"] = "float32"
    threads: int = 1  # each takes an equal share of the batch
    machine: str = ""  # the kind of machine that it was fitted to
    pinned: tuple[str, ...] = ()  # which of batch, device, precision and threads the user chose

    def __post_init__(self) -> None:
        require(
            "each size",
            min(self.batch, self.threads, self.window, self.check_size, self.holdout + 1, self.seed + 1),
            1,
        )
        require("the length of the run", self.seconds or self.steps or 0, 1e-9)

    @property
    def in_order_share(self) -> float:
        """How much of each batch goes towards a pass over the text."""
        return 1 - self.cold_streams / self.batch

    def __str__(self) -> str:
        rule = "RMSprop" if self.classic else "whitened AdamW" if self.whitening else "AdamW"
        return (
            f"batch {self.batch} × window {self.window} · {rule} {self.rate:.2g} · dropout {self.dropout:.2g} · "
            f"{self.precision} on {self.device}"
        )


@dataclass(frozen=True)
class Unit:
    layer: int
    state: str  # one of UNIT_KINDS
    unit: int

    @classmethod
    def parse(cls, text: str) -> "Unit":
        parts = re.fullmatch(r"(\d+):([a-z]+):(\d+)", text.strip())
        if not parts:
            raise CharRNNError(f"{text!r} is not a unit. Write LAYER:KIND:UNIT, like 0:cell:17 or 0:forget:3")
        return cls(int(parts[1]), parts[2], int(parts[3]))

    def __str__(self) -> str:
        return f"{self.layer}:{self.state}:{self.unit}"


@dataclass(frozen=True)
class Clamp:
    """A unit held at one value."""

    unit: Unit
    value: float

    def __post_init__(self) -> None:
        if self.unit.state not in STATES:
            raise CharRNNError(f"Only a hidden or cell state can be clamped, and {self.unit} is a gate")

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
