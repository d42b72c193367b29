"""One step of truncated backpropagation through time."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from charrnn.engine.common.arrays import Flags, Floats, Ids, Weights
from charrnn.engine.common.settings import Plan
from charrnn.engine.hardware.machine import mixed_precision
from charrnn.engine.network.model import Candidates, Dropout, Network
from charrnn.engine.network.ngrams import window_rows
from charrnn.engine.text.split import Split
from charrnn.engine.training.optimizer import AdamW, RowAdagrad

_UNSCORED = -100  # cross_entropy's ignore_index
# Autocast runs cuDNN's RNNs in float16, even when asked for bfloat16, and there a large batch's gradients would
# round to zero. Scaling by a power of two changes nothing elsewhere.
_LOSS_SCALE = 1024


class Trainer:
    """Owns the optimisers and the state that is carried from window to window.

    Everything random in a step comes from the seed and the step's number, so there is no generator to save.
    """

    def __init__(self, network: Network, split: Split, plan: Plan) -> None:
        self.network, self.split, self.plan = network, split, plan
        self.device = network.table.device
        network.table.requires_grad_(plan.classic)
        dense: list[Tensor] = [each for each in network.parameters() if each.requires_grad]
        # Adam without momentum is RMSprop.
        self.layers = AdamW(dense, (0.0, 0.95), clip=5) if plan.classic else AdamW(dense, (0.9, 0.99), clip=1)
        self.rows = RowAdagrad(network.table)
        # What a fine-tuned table goes back to when it forgets: its parent's.
        self.origin = network.table.detach().clone() if plan.fine_tuning and network.shape.rows else None
        self.carried = network.blank_state(plan.batch)
        self._kept_rows = np.array([1] + [1 - plan.table_dropout] * (network.shape.ngrams - 1), np.float32)
        if plan.candidates:
            weight = np.sqrt(split.frequencies())
            self._inclusion = (plan.candidates * weight / weight.sum()).clip(max=1).astype(np.float32)

    @torch.enable_grad()
    def step(self, number: int, rate_scale: float) -> tuple[Tensor, int]:
        """Learn from one batch at `rate_scale` times the planned rates. Returns the loss and the characters scored."""
        plan, network = self.plan, self.network
        rng = np.random.default_rng([plan.seed, 2, number])
        batch = self.split.training(number, plan, rng)
        rows = self._tensor(window_rows(batch.tokens, self.split.corpus.alphabet, network.shape))
        dropout = self._dropout(rows, rng)
        candidates, targets = (
            self._candidates(batch.targets, rng) if plan.candidates else (None, batch.targets)
        )
        if batch.scored is not None:
            targets = np.where(batch.scored, targets, _UNSCORED)
        carried = self._tensor(np.zeros(plan.batch, bool) if batch.carried is None else batch.carried)
        state = tuple(part * carried[:, None] for part in self.carried)

        with mixed_precision(self.device.type, plan.precision):
            scores, self.carried, embedded = network(rows, state, dropout, candidates)
        embedded.retain_grad()
        loss = cross_entropy(scores.float(), self._tensor(targets.ravel()))
        torch.autograd.backward(loss * _LOSS_SCALE)

        count = targets.size if batch.scored is None else int(batch.scored.sum())
        self.layers.step(plan.rate * rate_scale, plan.weight_decay, _LOSS_SCALE)
        if not plan.classic and dropout.rows is not None:
            # The table's rate falls more slowly, or the text read last would hardly be stored.
            gradient = embedded.grad.flatten(0, 1) * (count / _LOSS_SCALE)
            self.rows.step(rows.flatten(0, 1), dropout.rows, gradient, plan.table_rate * rate_scale**0.4)
        return loss.detach(), count

    def state(self) -> dict[str, Tensor]:
        """The live tensors that, with the weights, make the next step what it is."""
        layers = self.layers
        optimizer = {"adam.mean": layers.mean, "adam.square": layers.square, "adam.count": layers.count}
        carried = {f"carried.{number}": part for number, part in enumerate(self.carried)}
        origin = {} if self.origin is None else {"origin": self.origin}
        return optimizer | {"adagrad.square": self.rows.square} | carried | origin

    def forget_rare_rows(self) -> None:
        self.rows.forget_rare(self.network.shape.rows, self.origin)

    def restart_from(self, weights: Weights) -> None:
        self.network.set_weights(weights)
        for value in self.state().values():
            if value is not self.origin:
                value.zero_()

    def state_dict(self) -> Weights:
        return {name: value.to("cpu", copy=True).numpy() for name, value in self.state().items()}

    def load_state_dict(self, saved: Weights) -> None:
        for name, value in self.state().items():
            value.copy_(torch.from_numpy(saved[name]).view_as(value))

    def _dropout(self, rows: Tensor, rng: np.random.Generator) -> Dropout:
        """One mask of inputs and one of outputs serve the whole window: cheaper, and the state does not flicker."""
        plan, shape, (time, batch, each) = self.plan, self.network.shape, rows.shape
        return Dropout(
            self._mask(rng, (time * batch, each), self._kept_rows),
            self._mask(rng, (batch, shape.embedding), 1 - plan.input_dropout) if plan.input_dropout else None,
            self._mask(rng, (batch, shape.hidden), 1 - plan.dropout) if plan.dropout else None,
        )

    def _candidates(self, targets: Ids, rng: np.random.Generator) -> tuple[Candidates, Ids]:
        """A sampled softmax: the batch's targets and a sample of the other symbols, and each target's place there.

        A sampled symbol stands for 1 / inclusion of its kind, so that the softmax's total is right on average.
        """
        inclusion = self._inclusion.copy()
        inclusion[targets] = 1
        included = rng.random(len(inclusion)) < inclusion
        candidates = Candidates(
            self._tensor(np.flatnonzero(included)), self._tensor(np.log(inclusion[included]))
        )
        return candidates, included.cumsum()[targets] - 1

    def _mask(self, rng: np.random.Generator, size: tuple[int, ...], kept: float | Floats) -> Tensor:
        return self._tensor(np.divide(rng.random(size, np.float32) < kept, kept, dtype=np.float32))

    def _tensor(self, array: Ids | Floats | Flags) -> Tensor:
        tensor = torch.from_numpy(array)
        if self.device.type == "cuda":  # from pinned memory, the copy does not wait for the last step
            return tensor.pin_memory().to(self.device, non_blocking=True)
        return tensor.to(self.device)
