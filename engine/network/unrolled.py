"""A speed trick: a GRU or plain RNN layer on a CPU, with backpropagation through time written out.

PyTorch fuses only the LSTM there. For the others it makes some forty small calls for each character, and works
out the weights' gradient at every one. Here the loops hold only what must wait for the last step, and the rest is
done for the whole window at once. A test holds both equal to PyTorch's layers.
"""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor
from torch.autograd import Function
from torch.nn.functional import linear


def unrolled(layers: torch.nn.RNNBase, x: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """As `layers(x, state)`: every hidden state of the top layer, and each layer's last."""
    recur = _GRU if isinstance(layers, torch.nn.GRU) else _RNN
    last = []
    for weights, first in zip(layers.all_weights, state.to(x.dtype), strict=True):
        w_xh, w_hh, b_xh, b_hh = (each.to(x.dtype) for each in weights)
        x = recur.apply(linear(x, w_xh, b_xh), first, w_hh, b_hh)  # type: ignore[no-untyped-call]
        last.append(x[-1])
    return x, torch.stack(last)


class _RNN(Function):
    @staticmethod
    def forward(saved: Any, inputs: Tensor, first: Tensor, w_hh: Tensor, b_hh: Tensor) -> Tensor:
        states = torch.cat([first[None], inputs + b_hh])  # (1 + time, batch, hidden)
        steps, w = states.unbind(), w_hh.T
        for before, h in pairwise(steps):
            h.addmm_(before, w).tanh_()
        saved.save_for_backward(states, w_hh)
        return states[1:]

    @staticmethod
    def backward(saved: Any, by_output: Tensor) -> tuple[Tensor, ...]:
        states, w_hh = saved.saved_tensors
        slopes = 1 - states[1:].square()
        by_state = torch.cat([torch.zeros_like(states[:1]), by_output])
        steps = by_state.unbind()
        for time in reversed(range(len(slopes))):
            steps[time].addmm_(steps[time + 1].mul_(slopes[time]), w_hh)
        return by_state[1:], by_state[0], *_by_weights(by_state[1:], states)


class _GRU(Function):
    @staticmethod
    def forward(saved: Any, inputs: Tensor, first: Tensor, w_hh: Tensor, b_hh: Tensor) -> Tensor:
        hidden = first.shape[1]
        gates = inputs + b_hh  # (time, batch, 3 × hidden). The loop leaves here: reset, update, h @ w + b
        gates[..., 2 * hidden :] = b_hh[2 * hidden :]
        candidates = inputs[..., 2 * hidden :].clone()
        states = torch.cat([first[None], candidates])
        steps, w = states.unbind(), w_hh.T
        parts = gates, gates[..., : 2 * hidden], *gates.chunk(3, dim=2), candidates
        for time, (sums, both, reset, update, recurrent, candidate) in enumerate(zip(*parts, strict=True)):
            sums.addmm_(steps[time], w)
            both.sigmoid_()
            candidate.addcmul_(reset, recurrent).tanh_()
            torch.lerp(candidate, steps[time], update, out=steps[time + 1])
        saved.save_for_backward(states, w_hh, gates, candidates)
        return states[1:]

    @staticmethod
    def backward(saved: Any, by_output: Tensor) -> tuple[Tensor, ...]:
        states, w_hh, gates, candidates = saved.saved_tensors
        reset, update, recurrent = gates.chunk(3, dim=2)
        # How much each new state moves with the candidate's sum, and with each third of h @ w + b.
        written = 1 - update
        candidate_slope = torch.addcmul(written, written, candidates.square(), value=-1)
        recurrent_slope = candidate_slope * reset
        reset_slope = recurrent_slope * recurrent * (1 - reset)
        update_slope = (states[1:] - candidates) * written
        by_sums = torch.stack([reset_slope, update_slope, recurrent_slope], dim=2)  # (time, batch, 3, hidden)

        by_state = torch.cat([torch.zeros_like(states[:1]), by_output])
        steps, spread, sums = by_state.unbind(), by_state[:, :, None].unbind(), by_sums.unbind()
        for time in reversed(range(len(sums))):
            sums[time].mul_(spread[time + 1])
            steps[time].addcmul_(steps[time + 1], update[time]).addmm_(sums[time].flatten(1), w_hh)
        by_weights = _by_weights(by_sums.flatten(2), states)
        torch.mul(by_state[1:], candidate_slope, out=by_sums[:, :, 2])  # the input's third is not reset
        return by_sums.flatten(2), by_state[0], *by_weights


def _by_weights(by_sums: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
    """The gradients of w_hh and b_hh: one product for the whole window."""
    flat = by_sums.flatten(0, 1)
    return flat.T @ states[:-1].flatten(0, 1), flat.sum(dim=0)
