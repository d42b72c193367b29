"""Our update rules against PyTorch's own."""

import pytest
import torch

from charrnn.engine.training.optimizer import AdamW, RowAdagrad
from charrnn.engine.training.whitening import Whitened


def parameters():
    generator = torch.Generator().manual_seed(0)
    return [torch.randn(size, generator=generator).requires_grad_() for size in [(4, 3), (3,)]]


def loss(weight, bias, step):
    return ((weight + bias) * (step + 1)).sin().sum()


def gradient(parameters, step):
    return torch.cat([each.flatten() for each in torch.autograd.grad(loss(*parameters, step), parameters)])


@pytest.mark.parametrize("clip", [0.5, 100])
def test_adamw_is_pytorchs_with_clipping_and_no_decay_of_biases(clip):
    ours, theirs = parameters(), parameters()
    optimizer = AdamW(ours, (0.9, 0.99), clip)
    groups = [{"params": theirs[:1], "weight_decay": 0.1}, {"params": theirs[1:], "weight_decay": 0}]
    reference = torch.optim.AdamW(groups, 0.05, (0.9, 0.99))
    for step in range(10):
        optimizer.step([gradient(ours, step), 3 * gradient(ours, step)], 4, 0.05, 0.1)
        reference.zero_grad()
        loss(*theirs, step).backward()
        torch.nn.utils.clip_grad_norm_(theirs, clip)
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_without_momentum_it_comes_to_rmsprop():
    """Adam corrects the bias of its early steps, and RMSprop does not, so the rate undoes that."""
    ours, theirs = parameters(), parameters()
    optimizer, reference = AdamW(ours, (0.0, 0.95), clip=1e9), torch.optim.RMSprop(theirs, 0.01, alpha=0.95)
    for step in range(10):
        optimizer.step([gradient(ours, step)], 1, 0.01 / (1 - 0.95 ** (step + 1)) ** 0.5, 0)
        reference.zero_grad()
        loss(*theirs, step).backward()
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_row_adagrad_is_adagrad_on_a_table_one_wide():
    ours, theirs = torch.ones(5, 1), torch.ones(5, 1, requires_grad=True)
    optimizer = RowAdagrad(ours)
    reference = torch.optim.Adagrad([theirs], 0.3, initial_accumulator_value=RowAdagrad._DAMPING)
    for step in range(6):
        rows, gradient = torch.tensor([[step % 5], [(step + 2) % 5]]), torch.tensor([[1.0 + step], [-0.5]])
        optimizer.step(rows, torch.ones(2, 1), gradient, 0.3)
        reference.zero_grad()
        (theirs[rows[:, 0]] * gradient).sum().backward()
        reference.step()
    torch.testing.assert_close(ours, theirs.detach())


def whitened_steps(gradient_of, steps, shares=1):
    weight = torch.zeros(16, 6)
    rule = Whitened([weight], torch.float32)
    for step in range(steps):
        before = weight.clone()
        for job in rule.jobs([rule.joined([gradient_of(weight)])] * shares, step, 0.01, 0):
            job()
        rule.finish()
    return weight, weight - before


@pytest.mark.parametrize("shares", [1, 2])
def test_a_whitened_step_has_the_size_asked_for_and_goes_as_far_in_every_direction(shares):
    gradient = torch.randn(16, 6, generator=torch.Generator().manual_seed(0)) * torch.logspace(0, -1.5, 6)
    _, step = whitened_steps(lambda _: gradient, 5, shares)
    assert step.square().mean().sqrt() == pytest.approx(0.01, rel=1e-3)
    assert (step * gradient).sum() < 0
    assert torch.linalg.cond(gradient) > 20 and torch.linalg.cond(step) < 2


def test_a_gradient_that_is_not_a_number_is_left_for_the_run_to_roll_back():
    weight, _ = whitened_steps(lambda weight: torch.full_like(weight, torch.nan), 2)
    assert weight.isnan().all()
