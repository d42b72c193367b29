"""The network: look a character up, update the hidden state, and score every character that could come next."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, linear

from charrnn.engine.common.arrays import Weights
from charrnn.engine.hardware.machine import compute_type
from charrnn.engine.network.unrolled import unrolled
from charrnn.engine.values.settings import Shape

# The hidden state and, for an LSTM, the cell state: each (layers, batch, hidden).
BatchState = tuple[Tensor, ...]


class Dropout(NamedTuple):
    """Masks for one training step. Each is 0 where a value is dropped, and a little over 1 elsewhere."""

    rows: Tensor | None = None  # (time × batch, rows)
    inputs: Tensor | None = None  # (batch, embedding)
    outputs: Tensor | None = None  # (batch, hidden)


class Candidates(NamedTuple):
    """The symbols to score, where a large alphabet makes it too slow to score them all."""

    symbols: Tensor
    log_inclusion: Tensor  # how likely each was to be chosen, which the softmax must allow for


class Output(NamedTuple):
    scores: Tensor  # (time × batch, symbols)
    state: BatchState
    embedded: Tensor  # (time, batch, embedding); the table learns from its gradient


NO_DROPOUT = Dropout()
LAYERS: dict[str, type[nn.LSTM | nn.GRU | nn.RNN]] = {"lstm": nn.LSTM, "gru": nn.GRU, "rnn": nn.RNN}


class Network(nn.Module):
    """Owns the weights that PyTorch trains. `Stepper` is the same network, one character at a time."""

    def __init__(self, shape: Shape, weights: Weights) -> None:
        super().__init__()
        self.shape = shape
        self.table = nn.Parameter(torch.empty(shape.tensors()["table"]))
        with torch.random.fork_rng(devices=[]):  # layers draw starting weights from the caller's generator
            self.rnn = LAYERS[shape.cell](shape.embedding, shape.hidden, shape.layers)
            self.head = nn.Linear(shape.features, shape.symbols)
            self.gate = nn.Linear(shape.features, shape.embedding + 1) if shape.gated else None
        self.set_weights(weights)

    def forward(
        self,
        characters: Tensor,
        recalled: Tensor,
        state: BatchState,
        dropout: Dropout = NO_DROPOUT,
        candidates: Candidates | None = None,
    ) -> Output:
        """`characters` is (time, batch, rows): each one's own row of the table, then its hashed contexts' rows.

        `recalled` is (time, batch): which score belongs to the character that recall suggests, or -1.
        """
        time, batch, _ = characters.shape

        # 1. Embed. Taking row i of a table is multiplying it by the one-hot vector of i, done cheaply.
        rows = characters.flatten(0, 1)
        if self.shape.has_lookups:
            embedded = embedding_bag(rows, self.table, mode="sum", per_sample_weights=dropout.rows)
        else:
            embedded = self.table.index_select(0, rows[:, 0])
        embedded = embedded.view(time, batch, -1).requires_grad_(torch.is_grad_enabled())
        x = embedded.to(compute_type(embedded.device))  # (time, batch, embedding)
        if dropout.inputs is not None:
            x = x * dropout.inputs.to(x.dtype)

        # 2. Recur: at each character, h = cell(x, h). cells.py spells the three cells out.
        if self.shape.cell == "lstm":
            h, state = self.rnn(x, state)  # h: (time, batch, hidden)
        else:
            h, last = unrolled(self.rnn, x, state[0]) if x.is_cpu else self.rnn(x, state[0])
            state = (last,)
        if dropout.outputs is not None:
            h = h * dropout.outputs.to(h.dtype)

        # 3. Score. With look-ups, x also takes a short cut to here, which leaves h free for longer things.
        h, x = h.flatten(0, 1), x.flatten(0, 1)  # (time × batch, …)
        if self.gate:  # how far to trust each part of the short cut, and the recalled character
            trust, recall_bonus = self.gate(torch.cat([h, x], dim=1)).split([self.shape.embedding, 1], dim=1)
            x = x * (2 * trust.sigmoid())
        scores = linear(torch.cat([h, x], dim=1) if self.shape.contexts else h, *self._head_for(candidates))
        if self.gate and "recall" in self.shape.contexts:
            recalled = recalled.reshape(-1, 1)
            scores.scatter_add_(1, recalled.clamp(min=0), recall_bonus * (recalled >= 0))

        # Detached, so that backpropagation through time stops at the edge of the window.
        return Output(scores, tuple(part.detach().float() for part in state), embedded)

    def blank_state(self, batch: int) -> BatchState:
        parts = 2 if self.shape.cell == "lstm" else 1
        return tuple(self.table.new_zeros(self.shape.layers, batch, self.shape.hidden) for _ in range(parts))

    def weights(self) -> Weights:
        """A copy."""
        return {name: value.to("cpu", copy=True).numpy() for name, value in self.state_dict().items()}

    def set_weights(self, weights: Weights) -> None:
        self.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})

    def _head_for(self, candidates: Candidates | None) -> tuple[Tensor, Tensor]:
        if candidates is None:
            return self.head.weight, self.head.bias
        bias = self.head.bias.index_select(0, candidates.symbols) - candidates.log_inclusion
        return self.head.weight.index_select(0, candidates.symbols), bias
