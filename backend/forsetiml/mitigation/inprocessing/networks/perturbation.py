"""Worst-case perturbations of a network's input, and training on them."""

import torch
from torch import Tensor
from torch.nn import functional

from forsetiml.models.training import Batch, Trainee


def worst_inputs(trainee: Trainee, batch: Batch, epsilon: float, steps: int) -> Tensor:
    """Projected gradient ascent on the loss, within a Euclidean ball around each row."""
    stride = min(2 / steps, 1) * epsilon
    shift = torch.zeros_like(batch.inputs)
    for _ in range(steps):
        shift.requires_grad_()
        outputs = trainee.outputs(batch.inputs + shift)
        # The loss rises as the output moves from the label. Its own slope vanishes on sure rows.
        [slope] = torch.autograd.grad(outputs @ (1 - 2 * batch.outcome), shift)
        shift = (shift.detach() + stride * functional.normalize(slope)).renorm(2, 0, epsilon)
    return batch.inputs + shift


def set_robust_gradients(trainee: Trainee, epsilon: float, steps: int, batch: Batch) -> None:
    both = torch.cat([batch.inputs, worst_inputs(trainee, batch, epsilon, steps)])
    clean, perturbed = trainee.outputs(both).chunk(2)
    torch.autograd.backward((trainee.loss(clean, batch) + trainee.loss(perturbed, batch)) / 2)
