"""The `hello` lesson's network: a plain RNN small enough to show whole, trained by plain gradient descent."""

import math
import random
from collections import Counter
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.values.lesson_view import LONGEST_WORD, Drawn, Example, WordView

_UNITS = 3
_RATE = 0.5
_SEED = 20  # starts hello near even odds, and its first update raises all four targets
_LONGEST_TEXT = 24


class Lesson:
    """Owns one tiny network and the word that it learns."""

    def __init__(self, word: str = "hello", memory: bool = True) -> None:
        word = normalise(word).strip()
        if not 2 <= len(word) <= LONGEST_WORD:
            raise CharRNNError(f"The lesson takes a word of 2 to {LONGEST_WORD} characters")
        self.word, self.memory, self.updates = word, memory, 0
        self.symbols = "".join(dict.fromkeys(word))
        self._targets = torch.tensor([self.symbols.index(char) for char in word[1:]])
        rng, size = torch.Generator().manual_seed(_SEED), len(self.symbols)
        shapes = [(size, _UNITS), (_UNITS, _UNITS), (_UNITS, size), (size,)]
        self._weights = [(0.6 * torch.randn(shape, generator=rng)).requires_grad_() for shape in shapes]
        self._weights.append(torch.zeros(_UNITS, requires_grad=True))
        self._before = self._read(word[:-1])[1].detach()
        self._rng = random.Random(0)
        self._curve: dict[int, float] = {}
        self._drawn = self._draw_after(word[0], None)

    def _read(self, text: str) -> tuple[Tensor, Tensor]:
        """The memory after each character, (time, units), and the scores, (time, symbols)."""
        w_xh, w_hh, w_hy, b_y, b = self._weights
        one_hot = torch.eye(len(self.symbols))[[self.symbols.index(char) for char in text]]
        memories = [torch.zeros(_UNITS)]
        for from_input in one_hot @ w_xh:
            from_memory = memories[-1] @ w_hh if self.memory else 0
            memories.append(torch.tanh(from_input + from_memory + b))
        stacked = torch.stack(memories[1:])
        return stacked, stacked @ w_hy + b_y

    def update(self, times: int = 1) -> None:
        self._before = self._read(self.word[:-1])[1].detach()
        for _ in range(times):
            loss = cross_entropy(self._read(self.word[:-1])[1], self._targets)
            gradients = torch.autograd.grad(loss, self._weights, materialize_grads=True)
            for weight, gradient in zip(self._weights, gradients, strict=True):
                weight.detach().sub_(gradient, alpha=_RATE)
        self.updates += times
        self._drawn = self._draw_after(self.word[0], None)

    def draw(self, temperature: float) -> None:
        """Feed the last pick back as the next input, and take a new random number."""
        picked, text = self._drawn.pick(temperature), self._drawn.text
        text += "" if picked is None else self.symbols[picked]
        text = text if len(text) < _LONGEST_TEXT else self.word[0]
        self._drawn = self._draw_after(text, self._rng.random())

    def _draw_after(self, text: str, random_number: float | None) -> Drawn:
        return Drawn(text, tuple(self._read(text)[1][-1].tolist()), random_number)

    def _floor_without_memory(self) -> float:
        """Without memory, all the places that read one character must share one answer."""
        pairs, firsts = Counter(pairwise(self.word)), Counter(self.word[:-1])
        nats = sum(count * math.log(firsts[first] / count) for (first, _), count in pairs.items())
        return nats / (len(self.word) - 1)

    def snapshot(self) -> WordView:
        memories, scores = self._read(self.word[:-1])
        losses = cross_entropy(scores, self._targets, reduction="none").tolist()
        tables = (memories, scores, scores - self._before, scores.softmax(dim=1))
        memory, score, change, share = ([tuple(row) for row in table.tolist()] for table in tables)
        examples = tuple(map(Example, self.word, self.word[1:], memory, score, change, share, losses))
        mean = self._curve[self.updates] = sum(losses) / len(losses)
        w_xh, w_hh, _, _, b = self._weights
        return WordView(
            word=self.word,
            symbols=self.symbols,
            memory=self.memory,
            updates=self.updates,
            loss=mean,
            floor_without_memory=self._floor_without_memory(),
            examples=examples,
            curve=tuple(self._curve.items()),
            drawn=self._drawn,
            w_xh=tuple(map(tuple, w_xh.T.tolist())),
            w_hh=tuple(map(tuple, w_hh.T.tolist())),
            b=tuple(b.tolist()),
        )
