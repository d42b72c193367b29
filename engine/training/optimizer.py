"""Two update rules: AdamW for dense weights, and Adagrad for the few rows of the table that a step reads."""

import torch
from torch import Tensor
from torch.optim.adam import adam


class AdamW:
    """PyTorch's AdamW in its functional form. Making a `torch.optim.AdamW` takes a second of imports.

    Its state is in flat tensors, so that clipping the gradient is one call.
    """

    def __init__(self, parameters: list[Tensor], betas: tuple[float, float], clip: float) -> None:
        self.parameters, self.betas, self.clip = parameters, betas, clip
        self._weights = [each.detach() for each in parameters]
        self._sizes = [each.numel() for each in parameters]
        self._gradient = parameters[0].new_zeros(sum(self._sizes))
        self.mean, self.square = torch.zeros_like(self._gradient), torch.zeros_like(self._gradient)
        self.count = self._gradient.new_zeros(())
        self._views = [self._split(flat) for flat in (self._gradient, self.mean, self.square)]

    def step(self, gradients: list[Tensor], examples: int, rate: float, weight_decay: float) -> None:
        """Each of `gradients` is flat, and together they are the sum over so many `examples`."""
        self._gradient.copy_(gradients[0])
        for gradient in gradients[1:]:
            self._gradient += gradient
        norm = self._gradient.dot(self._gradient).sqrt()
        self._gradient /= (norm / self.clip).clamp(min=examples)  # the mean, clipped
        for weight in self._weights:
            if weight.ndim > 1:  # biases do not decay
                weight.mul_(1 - rate * weight_decay)
        parts, means, squares = self._views
        counts = list(self.count.repeat(len(means)))  # copies, since PyTorch adds 1 to each
        adam(
            self._weights, parts, means, squares, [], counts, fused=True, lr=rate,
            beta1=self.betas[0], beta2=self.betas[1], weight_decay=0.0, eps=1e-8, amsgrad=False, maximize=False,
        )  # fmt: skip
        self.count += 1

    def _split(self, flat: Tensor) -> list[Tensor]:
        return [
            part.view_as(each)
            for part, each in zip(torch.split(flat, self._sizes), self.parameters, strict=True)
        ]


class RowAdagrad:
    """Each row's steps shrink as it is used. A dense update of the table would cost more than the whole step."""

    _DAMPING = 1.0  # keeps a row seen once from jumping to fit that one sighting
    # When rare rows are forgotten, one with this sum of squared gradients keeps half of itself.
    _WELL_USED = 15.0

    def __init__(self, table: Tensor) -> None:
        self.table = table.detach()
        self.square = self.table.new_zeros(len(table))

    def step(self, rows: Tensor, scales: Tensor, gradient: Tensor, rate: float) -> None:
        """`rows` and their dropout `scales` are (positions, rows); `gradient` is (positions, embedding)."""
        flat = rows.flatten()
        self.square.index_add_(0, flat, (gradient.square().mean(1, keepdim=True) * scales.square()).flatten())
        steps = self.square.take(rows).add_(self._DAMPING).rsqrt_().mul_(scales).mul_(-rate)
        self.table.index_add_(0, flat, (steps[:, :, None] * gradient[:, None]).flatten(0, 1))

    def forget_rare(self, rows: int, origin: Tensor | None) -> None:
        """Return the little-used ones among the first `rows` to `origin`, or to zero.

        On a second pass a rare n-gram's row would hold the very answer that it is asked for, and the
        network would learn to trust such rows far more than new text deserves.
        """
        square, table = self.square[:rows], self.table[:rows]
        kept = square / (square + self._WELL_USED)
        square *= kept
        if origin is None:
            table *= kept[:, None]
        else:
            table.lerp_(origin[:rows], 1 - kept[:, None])
