"""The lesson's last chapter: a plain RNN and an LSTM read ( or [, then random letters, and must close the bracket."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from charrnn.engine.common.arrays import Floats
from charrnn.engine.network import cells
from charrnn.engine.network.model import LAYERS
from charrnn.engine.values.lesson_view import GapView, Learner
from charrnn.engine.values.settings import Cell

_SYMBOLS = "([abcd"
_UNITS, _BATCH, _TESTS, _RATE = 3, 32, 200, 0.02
_GATE_BIAS = 3.0  # an LSTM's input gates start about 5% open, and its forget gates 95%


class Closer(nn.Module):
    """One small layer, and a head that scores ) and ] after the last letter."""

    def __init__(self, cell: Cell) -> None:
        super().__init__()
        self.cell = cell
        self.rnn, self.head = LAYERS[cell](len(_SYMBOLS), _UNITS), nn.Linear(_UNITS, 2)
        if cell == "lstm":
            biases = self.rnn.get_parameter("bias_ih_l0").data.view(4, _UNITS)
            biases[0], biases[1] = -_GATE_BIAS, _GATE_BIAS
        self._squares = [torch.zeros_like(weight) for weight in self.parameters()]
        self.losses: list[float] = []

    def forward(self, texts: Tensor) -> Tensor:
        """`texts` is one-hot: (time, batch, symbols)."""
        scores: Tensor = self.head(self.rnn(texts)[0][-1])
        return scores

    def loss(self, texts: Tensor) -> Tensor:
        return cross_entropy(self(texts), texts[0].argmax(dim=1))

    def update(self, texts: Tensor) -> None:
        """RMSprop: each weight's step is divided by the usual size of its gradient. `torch.optim` is slow to import."""
        loss, weights = self.loss(texts), list(self.parameters())
        self.losses.append(loss.item())
        gradients = torch.autograd.grad(loss, weights)
        for weight, square, gradient in zip(weights, self._squares, gradients, strict=True):
            square.lerp_(gradient**2, max(0.01, 1 / len(self.losses)))
            weight.detach().sub_(_RATE * gradient / (square.sqrt() + 1e-8))

    def snapshot(self, tests: Tensor) -> Learner:
        """The first two tests are on show. They differ only in the bracket."""
        shown = tests[:, :2].clone().requires_grad_()
        gradient = torch.autograd.grad(self.loss(shown), shown)[0].norm(dim=(1, 2))
        layer = cells.Layer(*(weight.detach().numpy().T for weight in self.rnn.parameters()))
        zeros: Floats = np.zeros((2, _UNITS), np.float32)
        steps = [{"hidden": zeros}]
        for x in shown.detach().numpy():
            steps.append(cells.STEPS[self.cell](layer, x, steps[-1]["hidden"], steps[-1].get("cell", zeros)))
        # Each is (time, 2, units).
        values = {name: np.array([step[name] for step in steps[1:]]) for name in steps[-1]}
        gates = [name for name in ("input", "forget") if name in values]
        memory = np.tanh(values["cell"]) if self.cell == "lstm" else values["hidden"]
        apart = np.abs(memory[:, 0] - memory[:, 1])
        unit, chances = int(apart.sum(axis=0).argmax()), self(tests).softmax(dim=1)
        return Learner(
            losses=tuple(self.losses),
            right=float((chances.argmax(dim=1) == tests[0].argmax(dim=1)).float().mean()),
            chances=chances[:2].diagonal().tolist(),
            memory=memory[:, :, unit].T.tolist(),
            difference=(apart.max(axis=1) / 2).tolist(),
            gradient=(gradient / gradient.max().clamp(min=1e-30)).tolist(),
            gates={name: values[name][:, :, unit].mean(axis=1).tolist() for name in gates},
        )


class GapLesson:
    """Owns the two networks, which have the same size and optimiser, and learn from the same texts."""

    def __init__(self, gap: int, seed: int) -> None:
        self._gap, self._rng = gap, torch.Generator().manual_seed(seed)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self._closers = Closer("rnn"), Closer("lstm")
        self._tests = self._texts(_TESTS)
        self._tests[1:, 1] = self._tests[1:, 0]

    def _texts(self, count: int) -> Tensor:
        letters = torch.randint(2, len(_SYMBOLS), (self._gap, count), generator=self._rng)
        return torch.eye(len(_SYMBOLS))[torch.vstack([torch.arange(count) % 2, letters])]

    def update(self, times: int = 1) -> None:
        for texts in (self._texts(_BATCH) for _ in range(times)):
            for closer in self._closers:
                closer.update(texts)

    def snapshot(self) -> GapView:
        letters = "".join(_SYMBOLS[each] for each in self._tests[1:, 0].argmax(dim=1))
        return GapView(letters, *(closer.snapshot(self._tests) for closer in self._closers))
