"""One step of truncated backpropagation through time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from charrnn.engine.common.arrays import Flags, Floats, Ids, Weights
from charrnn.engine.hardware.machine import mixed_precision
from charrnn.engine.hardware.threads import in_parallel, shares
from charrnn.engine.network.model import Candidates, Dropout, Network
from charrnn.engine.text.batches import Examples
from charrnn.engine.text.contexts import NOTHING
from charrnn.engine.text.split import Split
from charrnn.engine.training.optimizer import AdamW, RowAdagrad
from charrnn.engine.training.whitening import Whitened
from charrnn.engine.values.settings import Plan

_UNSCORED = -100  # cross_entropy's ignore_index
_NEW_SYMBOL_RATE = 0.03
_AVERAGE_EVERY = 4  # steps
_AVERAGED_PARTS = 12  # the mean spans about the last twelfth of the steps


class _Gradients(NamedTuple):
    """What one share of the batch found. The loss and the gradients are sums over its characters."""

    loss: Tensor
    characters: int
    dense: Tensor  # flat, for AdamW
    layers: list[Tensor]  # a matrix for each whitened layer
    rows: Tensor  # (positions, rows)
    row_scales: Tensor
    embedded: Tensor  # (positions, embedding)


class Trainer:
    """Owns the optimisers and the state that is carried from window to window.

    Each thread takes one share of the batch, and their gradients are added in a fixed order.

    Everything random in a step comes from the seed and the step's number, so there is no generator to save.
    """

    def __init__(self, network: Network, split: Split, plan: Plan) -> None:
        self.network, self.split, self.plan = network, split, plan
        self.device = network.table.device
        network.table.requires_grad_(not plan.table_rate)  # a plain network's is small enough for AdamW
        trained = {name: each for name, each in network.named_parameters() if each.requires_grad}
        compute_type = getattr(torch, plan.precision) if self.device.type == "cpu" else torch.float32
        self.layers = [Whitened(layer, compute_type) for layer in network.rnn.all_weights if plan.whitening]
        dense: list[Tensor] = [each for name, each in trained.items() if not (self.layers and "rnn" in name)]
        # Adam without momentum is RMSprop.
        self.adam = AdamW(dense, (0.0, 0.95), clip=5) if plan.classic else AdamW(dense, (0.9, 0.99), clip=1)
        self._trained = {name: each.detach() for name, each in trained.items()}
        self.average = {name: each.clone() for name, each in self._trained.items() if plan.averaged}
        self.rows = RowAdagrad(network.table)
        # What a fine-tuned table goes back to when it forgets: its parent's.
        self.origin = network.table.detach().clone() if plan.fine_tuning and network.shape.rows else None
        self.carried = network.blank_state(plan.batch)
        self._kept_rows = np.array([1] + [1 - plan.table_dropout] * len(network.shape.contexts), np.float32)
        self._shares = shares(plan.batch, plan.threads)
        self._feeds: list[Iterator[tuple[Examples, Flags]]] = []
        if plan.candidates:
            weight = np.sqrt(split.frequencies())
            self._inclusion = (plan.candidates * weight / weight.sum()).clip(max=1).astype(np.float32)

    def step(self, number: int, rate_scale: float) -> tuple[Tensor, int]:
        """Learn from one batch at `rate_scale` times the planned rates. Returns the loss and the characters scored.

        Steps must come in order.
        """
        plan = self.plan
        self._feeds = self._feeds or [
            self.split.training(number, plan, self.network.shape, share) for share in self._shares
        ]
        found = in_parallel([partial(self._gradients, number, share) for share in range(len(self._shares))])
        characters = sum(each.characters for each in found)

        rate = plan.rate * rate_scale

        def update_dense() -> None:
            with self._new_symbols_hurried():
                self.adam.step([each.dense for each in found], characters, rate, plan.weight_decay)

        def update_table() -> None:
            for each in found if plan.table_rate else ():
                # The table's rate falls more slowly, or the text read last would hardly be stored.
                self.rows.step(each.rows, each.row_scales, each.embedded, plan.table_rate * rate_scale**0.4)

        jobs: list[Callable[[], None]] = [update_table, update_dense]
        for place, layer in enumerate(self.layers):
            gradients = [each.layers[place] for each in found]
            jobs += layer.jobs(gradients, number, rate * plan.whitening, plan.weight_decay)
        in_parallel(jobs, len(found))
        for layer in self.layers:
            layer.finish()
        if (steps := number + 1) % _AVERAGE_EVERY == 0 or steps < _AVERAGE_EVERY * _AVERAGED_PARTS:
            for name, mean in self.average.items():
                mean.lerp_(self._trained[name], min(1, _AVERAGE_EVERY * _AVERAGED_PARTS / steps))
        return torch.stack([each.loss for each in found]).sum() / characters, characters

    @torch.enable_grad()
    def _gradients(self, step: int, share: int) -> _Gradients:
        """Forward and back through one share's window."""
        plan, streams = self.plan, self._shares[share]
        rng = np.random.default_rng([plan.seed, 2, step, share])
        examples, carried = next(self._feeds[share])
        rows = self._tensor(examples.rows)
        targets, recalled = examples.targets, examples.recalled
        candidates = None
        row_scales = self._mask(rng, (targets.size, rows.shape[2]), self._kept_rows)
        dropout = self._dropout(row_scales, len(carried), rng)
        if plan.candidates:
            candidates, places = self._candidates(examples, rng)
            targets, recalled = places[targets], np.where(recalled == NOTHING, NOTHING, places[recalled])
        targets = np.where(examples.scored, targets, _UNSCORED)
        keeps_state = self._tensor(carried)[:, None]
        state = tuple(part[:, streams] * keeps_state for part in self.carried)

        with mixed_precision(self.device.type, plan.precision):
            scores, state, embedded = self.network(rows, self._tensor(recalled), state, dropout, candidates)
        # A sum, not a mean: cuDNN works in float16, where a large batch's mean gradients would round to zero.
        loss = cross_entropy(scores.float(), self._tensor(targets.ravel()), reduction="sum")
        parameters = [*self.adam.parameters, *(each for layer in self.layers for each in layer.parameters)]
        by_input, *by_parameter = torch.autograd.grad(loss, [embedded, *parameters])
        gradients = dict(zip(parameters, by_parameter, strict=True))

        for part, new in zip(self.carried, state, strict=True):
            part[:, streams] = new
        return _Gradients(
            loss.detach(),
            int(examples.scored.sum()),
            torch.cat([gradients[each].flatten() for each in self.adam.parameters]),
            [layer.joined([gradients[each] for each in layer.parameters]) for layer in self.layers],
            rows.flatten(0, 1),
            row_scales,
            by_input.flatten(0, 1),
        )

    def state(self) -> dict[str, Tensor]:
        """The live tensors that, with the weights, make the next step what it is."""
        state = {"adam.mean": self.adam.mean, "adam.square": self.adam.square, "adam.count": self.adam.count}
        state["adagrad.square"] = self.rows.square
        for number, layer in enumerate(self.layers):
            state |= {f"whitened.{number}.{name}": each for name, each in layer.state().items()}
        state |= {f"average.{name}": each for name, each in self.average.items()}
        state |= {f"carried.{number}": part for number, part in enumerate(self.carried)}
        return state | ({} if self.origin is None else {"origin": self.origin})

    def forget_rare_rows(self) -> None:
        self.rows.forget_rare(self.network.shape.rows, self.origin)

    def restart_from(self, weights: Weights) -> None:
        self.network.set_weights(weights)
        for value in self.state().values():
            if value is not self.origin:
                value.zero_()
        for name, mean in self.average.items():
            mean.copy_(self._trained[name])

    def state_dict(self) -> Weights:
        return {name: each.to("cpu", torch.float32, copy=True).numpy() for name, each in self.state().items()}

    def weights(self) -> Weights:
        """A copy of those to write with: the running mean, where there is one."""
        tensors = self.network.state_dict() | self.average
        return {name: each.to("cpu", copy=True).numpy() for name, each in tensors.items()}

    def load_state_dict(self, saved: Weights) -> None:
        """What is missing starts afresh, as does the carried state of a batch that has been refitted."""
        for name, value in self.state().items():
            if name in saved and (saved[name].shape == value.shape or not name.startswith("carried")):
                value.copy_(torch.from_numpy(saved[name]).view_as(value))

    @contextmanager
    def _new_symbols_hurried(self) -> Iterator[None]:
        """A rate gentle enough for a parent's weights would never teach it an emoji, so those rows move further."""
        new, head = list(self.plan.new_symbols), [each.detach() for each in self.network.head.parameters()]
        before = [each[new] for each in head] if new else []
        yield
        for weight, old in zip(head, before, strict=False):
            weight[new] = old.lerp(weight[new], max(1, _NEW_SYMBOL_RATE / self.plan.rate))

    def _dropout(self, row_scales: Tensor, batch: int, rng: np.random.Generator) -> Dropout:
        """One mask of inputs and one of outputs serve the whole window: cheaper, and the state does not flicker."""
        plan, shape = self.plan, self.network.shape
        return Dropout(
            row_scales,
            self._mask(rng, (batch, shape.embedding), 1 - plan.input_dropout) if plan.input_dropout else None,
            self._mask(rng, (batch, shape.hidden), 1 - plan.dropout) if plan.dropout else None,
        )

    def _candidates(self, examples: Examples, rng: np.random.Generator) -> tuple[Candidates, Ids]:
        """A sampled softmax: the batch's targets and a sample of the other symbols, and each symbol's place there.

        A sampled symbol stands for 1 / inclusion of its kind, so that the softmax's total is right on average.
        """
        inclusion = self._inclusion.copy()
        inclusion[examples.targets] = inclusion[examples.recalled] = 1
        included = rng.random(len(inclusion)) < inclusion
        candidates = Candidates(
            self._tensor(np.flatnonzero(included)), self._tensor(np.log(inclusion[included]))
        )
        return candidates, included.cumsum() - 1

    def _mask(self, rng: np.random.Generator, size: tuple[int, ...], kept: float | Floats) -> Tensor:
        return self._tensor(np.divide(rng.random(size, np.float32) < kept, kept, dtype=np.float32))

    def _tensor(self, array: Ids | Floats | Flags) -> Tensor:
        tensor = torch.from_numpy(array)
        if self.device.type == "cuda":  # from pinned memory, the copy does not wait for the last step
            return tensor.pin_memory().to(self.device, non_blocking=True)
        return tensor.to(self.device)
