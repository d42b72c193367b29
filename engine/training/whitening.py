"""The update rule for a recurrent layer: the gradient, whitened.

A layer's inputs move together, so a few directions take nearly all of its gradient, and plain descent crawls along
the rest. Multiplying by the inverse square root of the gradient's covariance gives every direction a like step.
Muon and Shampoo do this too. Here that matrix is worked out seldom, so a step costs little more than one product.
"""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from charrnn.engine.hardware.threads import shares

_MOMENTUM = 0.6
_MEASURE_EVERY = 3  # steps
_INVERT_EVERY = 12
_FIRST_STEPS = 6  # in which both are done every time
_COVARIANCE_KEPT = 0.7  # at each measurement
_DAMPING = 1e-4  # of the mean eigenvalue


class Whitened:
    """Treats a layer's input weights, recurrent weights and biases as one matrix, with a row for each gate's unit."""

    def __init__(self, parameters: Sequence[Tensor], compute_type: torch.dtype) -> None:
        self.parameters = parameters
        self._weights = [each.detach().view(len(each), -1) for each in parameters]
        self._widths = [each.shape[1] for each in self._weights]
        like, rows, columns = parameters[0], len(parameters[0]), sum(self._widths)
        self.momentum = like.new_zeros(rows, columns, dtype=compute_type)
        self.covariance = like.new_zeros(columns, columns)
        self.whitener = like.new_zeros(columns, columns, dtype=compute_type)
        self.row_squares = like.new_zeros(rows, 1)
        self._next_whitener: Tensor | None = None

    def state(self) -> dict[str, Tensor]:
        return {name: getattr(self, name) for name in ("momentum", "covariance", "whitener", "row_squares")}

    def joined(self, gradients: list[Tensor]) -> Tensor:
        """One share's gradients as one matrix of length 1, so that no batch counts for more than another."""
        matrix = torch.cat([each.view(len(each), -1) for each in gradients], dim=1)
        return matrix.div_(matrix.view(-1).dot(matrix.view(-1)).sqrt() + 1e-20).to(self.momentum.dtype)

    def jobs(self, gradients: list[Tensor], step: int, rate: float, decay: float) -> list[Callable[[], None]]:
        """One step, as jobs that can run at once: each share's thread moves some rows. Then call `finish`."""
        jobs: list[Callable[[], None]] = [
            partial(self._move, rows, gradients, rate, decay)
            for rows in shares(len(self.momentum), len(gradients))
        ]
        if step < _FIRST_STEPS or step % _MEASURE_EVERY == 0:
            jobs.insert(
                0, partial(self._measure, gradients, step < _FIRST_STEPS or step % _INVERT_EVERY == 0)
            )
        return jobs

    def finish(self) -> None:
        if self._next_whitener is not None:
            self.whitener.copy_(self._next_whitener)
            self._next_whitener = None

    def _move(self, rows: slice, gradients: list[Tensor], rate: float, decay: float) -> None:
        gradient = sum((each[rows] for each in gradients[1:]), gradients[0][rows])
        momentum = self.momentum[rows].lerp_(gradient, 1 - _MOMENTUM)
        update = (
            gradient.lerp(momentum, _MOMENTUM) @ self.whitener
        ).float()  # Nesterov's direction, whitened

        # Every unit moves about as far as the others, and the whole update has a root mean square of `rate`.
        squares = torch.linalg.vector_norm(update, dim=1, keepdim=True).square_()  # (rows, 1)
        scales = self.row_squares[rows].lerp_(squares / (squares.mean() + 1e-30), 0.05).add(1e-12).rsqrt_()
        scales *= ((squares * scales.square()).sum() / update.numel() + 1e-30).rsqrt()
        for weight, part in zip(self._weights, torch.split(update, self._widths, dim=1), strict=True):
            if part.shape[1] > 1:  # biases do not decay
                weight[rows] *= 1 - rate * decay
            weight[rows].addcmul_(part, scales, value=-rate)

    def _measure(self, gradients: list[Tensor], invert: bool) -> None:
        gradient = sum(gradients[1:], gradients[0])
        self.covariance.mul_(_COVARIANCE_KEPT).add_(gradient.T @ gradient)
        if invert:
            # A gradient that is not a number is the run's to roll back; here it must only not raise.
            values, vectors = torch.linalg.eigh(self.covariance.nan_to_num(0, 0, 0))
            values = values.clamp(min=0) / (values.mean() + 1e-30) + _DAMPING
            self._next_whitener = (vectors * values.rsqrt()) @ vectors.T
