"""The planner: from a corpus, a time and a machine to a network and how to train it.

Its rules are fitted to sweeps over texts of several kinds and sizes; docs/how-it-works.md explains them.
"""

import math
from dataclasses import replace

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.options import Options
from charrnn.engine.common.settings import GATES, Plan, Shape, require_memory
from charrnn.engine.hardware.machine import Machine
from charrnn.engine.text.batches import Split, holdout_size
from charrnn.engine.text.corpus import Corpus

_WIDTHS = (64, 96, 128, 160, 192, 256, 320, 384, 512, 768, 1024)
_LARGE_ALPHABET = 600
_CANDIDATES = 256
_SMALLEST_HASHED = 3000  # characters; on less, n-grams can only memorise
_MOST_PASSES = 24
_FEWEST_STEPS = 300
_LONGEST_STEP = 0.045  # seconds; keys and the stream wait for a step to end
_PADDING = 1.5  # a batch of items is as long as its longest
_UNFUSED_COST = {"lstm": 1.0, "gru": 2.5, "rnn": 2.0}  # per operation, against the fused LSTM on a CPU
_RATES = {"lstm": 0.01, "gru": 0.01, "rnn": 0.005}
_CLASSIC = {"layers": 2, "hidden": 128, "batch": 50, "window": 50, "rate": 2e-3, "dropout": 0.0, "ngrams": 0}


def make_plan(
    corpus: Corpus, options: Options, machine: Machine, inherited: Shape | None = None
) -> tuple[Shape, Plan, Split]:
    """Whatever `options` sets is kept. `inherited` is the shape of a model being fine-tuned."""
    if options.preset:
        unset = {name: value for name, value in _CLASSIC.items() if getattr(options, name) is None}
        options = replace(options, **unset)  # type: ignore[arg-type]
    split = Split(corpus, holdout_size(corpus, options.holdout), options.seed)
    shape = _inherit(inherited, options, corpus) if inherited else _choose_shape(split, options, machine)
    plan = _schedule(shape, split, options, machine, fine_tuning=inherited is not None)
    _require_room(shape, plan, split, machine)
    return shape, plan, split


def describe(plan: Plan, options: Options) -> list[str]:
    """What a user should hear about a plan."""
    notices = []
    if not plan.holdout and options.holdout != 0:
        notices.append("This corpus is too small to hold anything out, so there is no held-out loss.")
    if plan.steps and plan.seconds:
        notices.append(
            f"This corpus is small, so training ends after {plan.steps:,} steps at most. More would memorise it."
        )
    return notices


def _choose_shape(split: Split, options: Options, machine: Machine) -> Shape:
    """The widest network that the time can train and the corpus can feed."""
    symbols, size = len(split.corpus.alphabet), split.train_size
    large = symbols > _LARGE_ALPHABET
    longest = 0 if size < _SMALLEST_HASHED else 3 if large else 5 if split.train_items else 7
    ngrams = longest if options.ngrams is None else options.ngrams * (options.ngrams > 1)

    def shaped(hidden: int) -> Shape:
        embedding = 64 if large or not ngrams else 24 if hidden <= 128 else 32
        plain = Shape(symbols, options.cell or "lstm", options.layers or 1, hidden, embedding)
        read = min(size, _characters(plain, split, options, machine))
        wanted = _power_of_two(max(1024, read * (ngrams - 1) / 8))  # a row for every 8 n-grams read
        rows = min(wanted, 1 << 17 if embedding > 32 else 1 << 18)  # at most 8M weights
        return replace(plain, ngrams=ngrams, rows=(options.rows or rows) if ngrams else 0)

    def affordable(shape: Shape) -> bool:
        characters, weights = _characters(shape, split, options, machine), _recurrent_weights(shape)
        # Hashed inputs store what they read in one pass, so with them speed is worth more than width.
        needed = (25 if characters > size else 50) if shape.ngrams else 6
        return characters >= needed * weights and weights <= size * (0.7 if shape.ngrams else 2)

    if options.hidden:
        return shaped(options.hidden)
    return next((shape for shape in map(shaped, reversed(_WIDTHS)) if affordable(shape)), shaped(64))


def _inherit(shape: Shape, options: Options, corpus: Corpus) -> Shape:
    for name in ("cell", "layers", "hidden", "ngrams", "rows"):
        if getattr(options, name) not in (None, getattr(shape, name)):
            raise CharRNNError(
                f"Fine-tuning keeps the parent's shape ({shape}). Leave out --{name} and --preset"
            )
    return replace(shape, symbols=len(corpus.alphabet))


def _schedule(shape: Shape, split: Split, options: Options, machine: Machine, fine_tuning: bool) -> Plan:
    characters = _characters(shape, split, options, machine)
    batch, window = _step_size(shape, split, options, machine, characters)
    per_step, classic = split.step_size(batch, window), options.preset is not None
    enough = max(_FEWEST_STEPS, round(_MOST_PASSES * split.train_size / per_step))
    # The cap also stands where the estimate says that time runs out first, unless it is far off.
    capped = not classic and enough * per_step < 1.3 * characters
    steps = options.steps or (enough if capped else None)
    characters = min(characters, steps * per_step) if steps else characters
    # The more often the text is read, the more the network must be kept from learning it by heart.
    repetition = min(1.0, max(0.0, (characters / split.train_size - 2) / 18)) ** 0.7 if split.holdout else 0.0
    dropout = 0.3 * repetition if options.dropout is None else options.dropout
    boldness = 0.3 if fine_tuning else 1 if shape.ngrams else 2
    rate = _RATES[shape.cell] * boldness * min(1, 256 / shape.hidden)
    large = shape.symbols > _LARGE_ALPHABET
    return Plan(
        seconds=options.seconds,
        steps=steps,
        seed=options.seed,
        holdout=split.holdout,
        batch=batch,
        window=window,
        rate=options.rate or rate,
        check_size=round(min(32_000, max(4000, characters / 250))),
        classic=classic,
        fine_tuning=fine_tuning,
        weight_decay=0.0 if classic else 0.1 + 0.2 * repetition,
        dropout=round(dropout, 3),
        input_dropout=0.0 if classic else round(dropout / 3, 3),
        table_rate=0.5 if large else 0.3,
        table_dropout=0.03 if shape.ngrams else 0.0,
        candidates=_CANDIDATES if large and machine.device == "cpu" and not classic else 0,
        device=machine.device,
        precision=machine.precision,
        threads=machine.threads if options.steps else options.threads,
    )


def _step_size(
    shape: Shape, split: Split, options: Options, machine: Machine, characters: float
) -> tuple[int, int]:
    """Many small steps beat few large ones, until there are some thousands of them."""
    on_cpu = machine.device == "cpu"
    window = options.window or min(32 if on_cpu else 64, max(8, split.train_size))
    # The other cells are not fused, so each character of a window costs a dozen calls, whatever the lanes.
    wanted = math.sqrt(characters) / (26 if shape.cell == "lstm" else 13)
    most = min(64, _speed(shape, machine) * _LONGEST_STEP / window) if on_cpu else 512
    lanes = min(max(16, _power_of_two(min(wanted, most))), max(2, split.train_size // 500))
    if split.train_items:  # as many characters a step as a text has
        lanes = round(lanes * window / split.step_size(1, window) / _PADDING)
        lanes = min(256, len(split.train_items), max(8, lanes))
    return options.batch or lanes, window


def _characters(shape: Shape, split: Split, options: Options, machine: Machine) -> float:
    """About how many characters a run will read."""
    if options.seconds:
        return options.seconds * _speed(shape, machine) / (_PADDING if split.train_items else 1)
    steps = options.steps or 1
    return steps * split.step_size(*_step_size(shape, split, options, machine, 1500 * steps))


def _speed(shape: Shape, machine: Machine) -> float:
    """Characters a second."""
    recurrent, scored, overhead = float(_recurrent_weights(shape)), shape.symbols, 2e-7
    if machine.device == "cpu":
        recurrent *= _UNFUSED_COST[shape.cell]
        scored, overhead = min(scored, 2 * _CANDIDATES + 100), 3.5e-6  # seconds, in look-ups and Python
    return 1 / (6 * (recurrent + scored * shape.features) / machine.flops + overhead)


def _power_of_two(number: float) -> int:
    return 1 << round(math.log2(max(1, number)))


def _recurrent_weights(shape: Shape) -> int:
    return GATES[shape.cell] * shape.hidden * (shape.embedding + (2 * shape.layers - 1) * shape.hidden)


def _require_room(shape: Shape, plan: Plan, split: Split, machine: Machine) -> None:
    longest = int(split.train_items.lengths.max()) + 1 if split.train_items else plan.window
    per_character = 16 * shape.hidden * shape.layers + 12 * shape.embedding + 4 * shape.symbols
    floats = 12 * shape.weights + plan.batch * longest * per_character  # weights, their copies, activations
    what = f"{shape} with batch {plan.batch:,} and window {longest:,}"
    require_memory(4 * floats, what, "Lower --hidden, --layers, --batch or --window", machine.free_memory)
