"""The network: look a character up, update the memory, score every character that could come next."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from charrnn.engine.common.settings import Shape
from charrnn.engine.storage.model_file import Weights

# The hidden state and, for an LSTM, the cell state: each (layers, lanes, hidden).
State = tuple[Tensor, ...]
_CELLS: dict[str, type[nn.LSTM | nn.GRU | nn.RNN]] = {"lstm": nn.LSTM, "gru": nn.GRU, "rnn": nn.RNN}


class Network(nn.Module):
    def __init__(self, shape: Shape, weights: Weights) -> None:
        super().__init__()
        self.shape = shape
        self.table = nn.Parameter(torch.empty(shape.tensors()["table"]))
        with torch.random.fork_rng(devices=[]):  # layers draw starting weights from the caller's generator
            self.rnn = _CELLS[shape.cell](shape.embedding, shape.hidden, shape.layers)
            self.head = nn.Linear(shape.features, shape.symbols)
        self.set_weights(weights)

    def embed(self, rows: Tensor, scales: Tensor | None = None) -> Tensor:
        """(time, lanes, rows) → (time, lanes, embedding).

        Taking row i of a table is multiplying it by the one-hot vector of i, done cheaply.
        Hashed n-grams add their rows to the character's own.
        """
        summed = embedding_bag(rows.flatten(0, 1), self.table, mode="sum", per_sample_weights=scales)
        return summed.view(*rows.shape[:2], -1)

    def forward(self, inputs: Tensor, state: State, keep: Tensor | None = None) -> tuple[Tensor, State]:
        """(time, lanes, embedding) → what the head reads, (time, lanes, features), and the new state."""
        if self.shape.cell == "lstm":
            outputs, state = self.rnn(inputs, state)
        else:
            outputs, hidden = self.rnn(inputs, state[0])
            state = (hidden,)
        if keep is not None:
            outputs = outputs * keep  # dropout
        if self.shape.ngrams:
            outputs = torch.cat([outputs, inputs], dim=-1)  # a short cut, which leaves the memory free
        # Detached, so that backpropagation through time stops at the edge of the window.
        return outputs, tuple(part.detach().float() for part in state)

    def blank_state(self, lanes: int) -> State:
        parts = 2 if self.shape.cell == "lstm" else 1
        return tuple(self.table.new_zeros(self.shape.layers, lanes, self.shape.hidden) for _ in range(parts))

    def weights(self) -> Weights:
        """A copy."""
        return {name: value.to("cpu", copy=True).numpy() for name, value in self.state_dict().items()}

    def set_weights(self, weights: Weights) -> None:
        self.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})


def starting_weights(shape: Shape, seed: int) -> Weights:
    chance = np.random.default_rng(seed)
    weights: Weights = {name: np.zeros(size, np.float32) for name, size in shape.tensors().items()}
    for name, value in weights.items():
        if name == "table":  # hashed rows stay at zero: an n-gram never seen says nothing
            value[shape.rows :] = chance.standard_normal(value[shape.rows :].shape)
        elif "weight" in name:
            value[:] = chance.uniform(-1, 1, value.shape) / shape.hidden**0.5
        elif "bias_ih" in name and shape.cell == "lstm":  # the forget gate starts mostly open
            value[shape.hidden : 2 * shape.hidden] = 1
    return weights


def grown_weights(old: Weights, shape: Shape, places: list[int], seed: int) -> Weights:
    """`old` in a network with a larger alphabet, where its symbols have the ids `places`."""
    weights = starting_weights(shape, seed)
    weights["head.weight"][:] = old["head.weight"].mean(axis=0)
    weights["head.bias"][:] = old["head.bias"].min()  # new symbols start out unlikely
    table_rows = [*range(shape.rows), *(shape.rows + place for place in (*places, shape.symbols))]
    for name, value in old.items():
        weights[name][table_rows if name == "table" else places if "head" in name else np.s_[:]] = value
    return weights
