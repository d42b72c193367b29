import pytest
import torch

from charrnn.engine.network.unrolled import unrolled


@pytest.mark.parametrize("kind", [torch.nn.GRU, torch.nn.RNN])
@pytest.mark.parametrize("time", [1, 6])
def test_outputs_and_gradients_are_pytorchs(kind, time):
    torch.manual_seed(0)
    layers = kind(5, 7, 2).double()
    x, state = (torch.randn(size).double().requires_grad_() for size in [(time, 3, 5), (2, 3, 7)])
    ours, theirs = unrolled(layers, x, state), layers(x, state)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        *(
            torch.autograd.grad(outputs.sin().sum() + last.cos().sum(), [x, state, *layers.parameters()])
            for outputs, last in (ours, theirs)
        )
    )
