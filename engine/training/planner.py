"""The planner: from a corpus, a time and a machine to a network and how to train it.

Its rules are fitted to sweeps over texts of several kinds and sizes; docs/how-it-works.md explains them.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from charrnn.corpora.catalogue import CORPORA, BuiltIn
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.hardware.machine import Machine, choose_device, machine_kind, measure_machine
from charrnn.engine.hardware.memory import require_memory
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.choose_split import new_split
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.records import find_form, training_text
from charrnn.engine.text.split import Split
from charrnn.engine.training.fine_tuning import fine_tuned, firmness
from charrnn.engine.training.starters import Parent
from charrnn.engine.values.form import Form
from charrnn.engine.values.options import Options
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import LARGE_ALPHABET, Context, Plan, Shape

_WIDTHS = (64, 96, 128, 160, 192, 256, 320, 384, 512, 768, 1024)
_CANDIDATES = 256
_FEWEST_IN_SHARE = 8  # sequences; with fewer, a thread mostly waits for the others
_PINNABLE = ("batch", "device", "precision", "threads")
_SMALLEST_HASHED = 3000  # characters; on less, n-grams can only memorise
_MOST_PASSES = 24
_FEWEST_STEPS = 300
_LONGEST_STEP = 0.045  # seconds; keys and the stream wait for a step to end
# For a plain network of 192 units that takes 1,000 steps of 2,048 characters:
# AdamW's peak rate, and the whitened update's.
_RATES = {"lstm": (0.068, 0.015), "gru": (0.034, 0.01), "rnn": (0.017, 0.0085)}
_CLASSIC = {"layers": 2, "hidden": 128, "batch": 50, "window": 50, "rate": 2e-3, "dropout": 0.0, "ngrams": 0}


def make_plan(
    corpus: Corpus, options: Options, machine: Machine, parent: Parent | None = None
) -> tuple[Shape, Plan, Split]:
    """Whatever `options` sets is kept. `parent` is a model being fine-tuned."""
    if options.preset:
        unset = {name: value for name, value in _CLASSIC.items() if getattr(options, name) is None}
        options = replace(options, **unset)  # type: ignore[arg-type]
    split = new_split(corpus, options.holdout, options.seed, parent.record if parent else None)
    form = None if corpus.items else find_form(training_text(split))
    planner = _Planner(split, options, machine, form)
    shape = _inherit(parent.record.shape, options, corpus) if parent else planner.choose_shape()
    plan = planner.schedule(shape, fine_tuning=parent is not None)
    if parent:
        new_symbols = np.flatnonzero(Alphabet(parent.record.alphabet).lookup(corpus.alphabet.symbols) < 0)
        plan = replace(plan, new_symbols=tuple(new_symbols.tolist()))
    if parent and parent.is_starter_for(split):
        firm = None if parent.record.is_list else firmness(split, form, parent.strangeness)
        plan = planner.placed(fine_tuned(plan, split, options, firm))
    _require_room(shape, plan, split, machine)
    return shape, plan, split


def refit(record: Record, split: Split, asked: Options, notify: Notify) -> Plan:
    """A stored plan, fitted to this machine if it was made for another kind. What the user chose stays."""
    plan = record.plan
    changes: dict[str, Any] = {
        name: getattr(asked, name) for name in _PINNABLE[1:] if getattr(asked, name) not in (None, "auto")
    }
    pinned = {name: getattr(plan, name) for name in plan.pinned if getattr(plan, name) != "cuda"} | changes
    options = Options(cell=record.shape.cell, window=plan.window, **pinned)
    options = replace(
        options, device=choose_device(options.device, notify), preset="classic" if plan.classic else None
    )
    if not changes and plan.machine == machine_kind(options.device):
        return plan
    planner = _Planner(split, options, measure_machine(options, notify))
    fitted = replace(plan, pinned=tuple(pinned))
    if plan.device == "cuda" and options.device == "cpu":  # a GPU's batch would take seconds a step
        batch = min(plan.batch, planner.batch_and_window(record.shape, math.inf)[0])
        fitted = replace(fitted, batch=batch, cold_streams=plan.cold_streams * batch // plan.batch)
    fitted = planner.placed(fitted)
    if str(fitted) != str(plan):
        notify(f"Fitted to this machine: {fitted}.")
    return fitted


def describe(plan: Plan, options: Options) -> list[str]:
    """What a user should hear about a plan."""
    notices = []
    if not plan.holdout and options.holdout != 0:
        notices.append(
            "There is no held-out loss: this corpus is too small, only repeats itself, or was all read by the parent."
        )
    if plan.steps and plan.seconds:
        notices.append(
            f"This corpus is small, so training ends after {plan.steps:,} steps at most. More would memorise it."
        )
    return notices


@dataclass(frozen=True)
class _Planner:
    split: Split
    options: Options
    machine: Machine
    form: Form | None = None

    def choose_shape(self) -> Shape:
        """The widest network that the time can train and the corpus can feed."""
        if self.options.hidden:
            return self._shape(self.options.hidden)
        widest_first = (self._shape(hidden) for hidden in reversed(_WIDTHS))
        return next(filter(self._is_affordable, widest_first), self._shape(_WIDTHS[0]))

    def schedule(self, shape: Shape, fine_tuning: bool) -> Plan:
        options, split = self.options, self.split
        classic = options.preset is not None
        characters = self._characters_read(shape)
        batch, window = self.batch_and_window(shape, characters)
        per_step = split.step_size(batch, window)

        # A small corpus stops early. That cap is set even where the time should end the run a little sooner,
        # since the speed is only an estimate.
        most_steps = max(_FEWEST_STEPS, round(_MOST_PASSES * split.train_size / per_step))
        is_capped = not classic and most_steps * per_step < 1.3 * characters
        steps = options.steps or (most_steps if is_capped else None)
        if steps:
            characters = min(characters, steps * per_step)

        repetition = _repetition(characters / split.train_size) if split.holdout else 0.0
        dropout = 0.3 * repetition if options.dropout is None else options.dropout
        rate, layer_rate = _peak_rates(shape, characters / per_step, per_step, fine_tuning)
        has_form = bool(self.form and self.form.parts)
        plan = Plan(
            seconds=options.seconds,
            steps=steps,
            seed=options.seed,
            holdout=split.holdout,
            holdout_blocks=split.blocks,
            batch=batch,
            window=window,
            rate=options.rate or rate,
            check_size=round(min(32_000, max(4000, characters / 250))),
            classic=classic,
            fine_tuning=fine_tuning,
            whitening=0.0 if classic else round(layer_rate / rate, 3),
            averaged=not (classic or shape.has_lookups),
            weight_decay=0.0 if classic else (0.1 if shape.has_lookups else 0.06) + 0.2 * repetition,
            dropout=round(dropout, 3),
            input_dropout=0.0 if classic else round(dropout / 3, 3),
            table_rate=self._table_rate() if shape.has_lookups and not classic else 0.0,
            table_dropout=0.03 if shape.contexts else 0.0,
            recall_dropout=0.4 if has_form else 0.05,
            # Without these, unprimed writing would start in a parent's voice, or out of the records' form.
            cold_streams=batch // 8 if self.form and not classic and (fine_tuning or has_form) else 0,
            opening=self.form.opening if self.form else "",
            pinned=tuple(name for name in _PINNABLE if getattr(options, name) not in (None, "auto")),
        )
        return self.placed(plan)

    def placed(self, plan: Plan) -> Plan:
        """The plan, with all that depends on this machine."""
        machine, most_threads = self.machine, max(1, plan.batch // _FEWEST_IN_SHARE)
        samples_softmax = self._large_alphabet and machine.device == "cpu" and not plan.classic
        return replace(
            plan,
            candidates=_CANDIDATES if samples_softmax else 0,
            device=machine.device,
            precision=machine.precision,
            threads=machine.threads if self.options.threads else min(machine.threads, most_threads),
            machine=machine_kind(machine.device),
        )

    @property
    def _large_alphabet(self) -> bool:
        return len(self.split.corpus.alphabet) > LARGE_ALPHABET

    def _table_rate(self) -> float:
        """With few symbols in use, as in a game's level, most of a batch pushes the same rows at once."""
        symbols_in_use = math.exp(self.split.letter_loss())
        return 0.5 if self._large_alphabet else round(0.3 * min(1, symbols_in_use / 12), 3)

    def _contexts(self) -> tuple[Context, ...]:
        longest = self.options.ngrams
        usual = self.split.contexts
        if self.form and any(part.width[0] == part.width[1] > 8 for part in self.form.parts):
            usual += ("column",)  # rows of one width, as in a game's levels
        if longest is None:
            # The built-in corpora are for studying a cell, and look-ups would do its work for it.
            is_built_in = isinstance(CORPORA.get(self.split.corpus.source.path), BuiltIn)
            if not self.options.rows and (is_built_in or self.split.train_size < _SMALLEST_HASHED):
                return ()
            # Ideographs are nearly words, so two or three of them are context enough.
            return tuple(each for each in usual if not self._large_alphabet or each in ("2", "3", "recall"))
        if longest < 2:  # a 1-gram is the character itself
            return ()
        shorter = [each for each in usual if not each.isdigit() or int(each) < longest]
        return tuple(each for each in get_args(Context) if each in (*shorter, str(longest)))

    def _shape(self, hidden: int) -> Shape:
        options, contexts = self.options, self._contexts()
        embedding = 24 if hidden <= 128 else 32
        if self._large_alphabet or options.preset:
            embedding = 64
        elif not contexts:
            embedding = 48
        symbols = len(self.split.corpus.alphabet)
        plain = Shape(symbols, options.cell or "lstm", options.layers or 1, hidden, embedding)
        if not contexts:
            return plain
        contexts_read = min(self.split.train_size, self._characters_read(plain)) * len(contexts)
        # A megabyte's run must fit in 25 MB. A larger corpus earns a larger table.
        most_weights = 6_000_000 if self.split.train_size < 2_000_000 else 10_000_000
        rows = round(min(most_weights / embedding, max(1024, contexts_read / 8)))
        return replace(plain, contexts=contexts, rows=options.rows or rows, gated=True, stops_loops=True)

    def _is_affordable(self, shape: Shape) -> bool:
        """Whether there is enough time to train its recurrent weights, and enough text to feed them."""
        characters, size = self._characters_read(shape), self.split.train_size
        if shape.contexts:
            # Look-ups store what they read in one pass, so with them speed is worth more than width.
            reads_per_weight = 25.0 if characters > size else 50.0
            weights_per_character = 0.7
        else:
            reads_per_weight = 3.0
            weights_per_character = 1.5
        weights = shape.recurrent_weights
        return characters >= reads_per_weight * weights and weights <= size * weights_per_character

    def batch_and_window(self, shape: Shape, characters: float) -> tuple[int, int]:
        """Many small steps beat few large ones, until there are some thousands of them."""
        size = self.split.train_size
        # Shorter windows give more varied steps, which a plain network's short run gains by.
        longest = 32 if shape.has_lookups or characters > 5e6 else 24 if characters > 1.5e6 else 16
        window = self.options.window or min(longest, max(8, size))
        # A plain network's whitened steps cost more, and the other cells take several calls for each character.
        per_step = (1.25 if shape.has_lookups else 1.9) * (1 if shape.cell == "lstm" else 2)
        per_step *= math.sqrt(min(characters, _MOST_PASSES * size))
        largest = 512.0
        if self.machine.device == "cpu":
            largest = min(2048 * self.machine.threads, self._speed(shape) * _LONGEST_STEP) / window
        batch = max(16, _power_of_two(min(per_step / window, largest)))
        batch = min(batch, max(2, size // 500))  # each stream needs a stretch of its own
        return self.options.batch or self.split.batch_like(batch, window), window

    def _characters_read(self, shape: Shape) -> float:
        """About how many characters the run will read."""
        if self.options.seconds:
            return self.options.seconds * self._speed(shape) / self.split.padding
        steps = self.options.steps or 1
        return steps * self.split.step_size(*self.batch_and_window(shape, 1500 * steps))

    def _speed(self, shape: Shape) -> float:
        """Characters a second."""
        recurrent, scored, overhead = float(shape.recurrent_weights), shape.symbols, 2e-7
        if self.machine.device == "cpu":
            scored = min(scored, 2 * _CANDIDATES + 100)
            overhead = 1e-6 + 2e-6 / self.machine.threads  # seconds, in look-ups and Python
        operations = 6 * (recurrent + scored * shape.features)  # forward and back, for each character
        return 1 / (operations / self.machine.flops + overhead)


def _inherit(shape: Shape, options: Options, corpus: Corpus) -> Shape:
    for name in ("cell", "layers", "hidden", "ngrams", "rows"):
        if getattr(options, name) not in (None, getattr(shape, name)):
            raise CharRNNError(
                f"Fine-tuning keeps the parent's shape ({shape}). Leave out --{name} and --preset"
            )
    return replace(shape, symbols=len(corpus.alphabet))


def _repetition(passes: float) -> float:
    """From 0 at 2 passes to 1 at 20: how hard the network must be kept from learning the text by heart."""
    return math.pow(min(1.0, max(0.0, (passes - 2) / 18)), 0.7)


def _peak_rates(shape: Shape, steps: float, per_step: float, fine_tuning: bool) -> tuple[float, float]:
    """AdamW's, and the whitened update's. A wider layer, a longer run or a smaller batch takes smaller steps."""
    rate, layer_rate = _RATES[shape.cell]
    scale = min(1, 192 / shape.hidden) ** 0.5 * min(1, 1000 / max(1, steps)) ** 0.25
    if shape.has_lookups or shape.symbols > LARGE_ALPHABET:
        rate *= 0.15 if shape.symbols > LARGE_ALPHABET else 0.3
        layer_rate *= 0.5
    else:
        scale *= min(1, max(0.25, per_step / 2048)) ** 0.5
    if fine_tuning:
        scale /= 4
    return round(rate * scale, 5), layer_rate * scale


def _power_of_two(number: float) -> int:
    return 1 << round(math.log2(max(1, number)))


def _require_room(shape: Shape, plan: Plan, split: Split, machine: Machine) -> None:
    longest = split.longest_sequence(plan.window)
    per_character = 16 * shape.hidden * shape.layers + 12 * shape.embedding + 4 * shape.symbols
    floats = 12 * shape.weights + plan.batch * longest * per_character  # weights, their copies, activations
    what = f"{shape} with batch {plan.batch:,} and window {longest:,}"
    require_memory(4 * floats, what, "Lower --hidden, --layers, --batch or --window", machine.free_memory)
