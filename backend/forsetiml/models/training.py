"""The one training loop of every network. Import it late: torch loads slowly."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.adam import adam

from forsetiml.models.network import Network
from forsetiml.schema import Floats, ProblemKind

# Large enough to measure a gap between groups within one batch.
BATCH_ROWS = 512
# A small table needs about as many steps as a larger one.
LEAST_BATCHES_PER_EPOCH = 10


@dataclass(frozen=True)
class Batch:
    positions: Tensor
    inputs: Tensor
    outcome: Tensor
    weights: Tensor

    def shares(self, of_all_rows: Tensor) -> Tensor:
        """This batch's part of some other row weights, scaled to add up to 1."""
        weights = of_all_rows[self.positions]
        return weights / weights.sum().clamp(1e-12)


class Trainee:
    """A network while it is trained, with its training rows."""

    def __init__(
        self,
        network: Network,
        problem: ProblemKind,
        matrix: Floats,
        outcome: Floats,
        weights: Floats,
        seed: int,
    ) -> None:
        self.layers = [
            (as_tensor(weight).requires_grad_(), as_tensor(bias).requires_grad_())
            for weight, bias in network.layers
        ]
        self.problem = problem
        self.rng = np.random.default_rng(seed)
        self.rows = Batch(
            torch.arange(len(matrix)),
            as_tensor(matrix),
            as_tensor(outcome),
            as_tensor(weights / weights.mean()),
        )

    @property
    def parameters(self) -> list[Tensor]:
        return [tensor for layer in self.layers for tensor in layer if tensor.requires_grad]

    @property
    def batches_per_epoch(self) -> int:
        return max(len(self.rows.positions) // BATCH_ROWS, LEAST_BATCHES_PER_EPOCH)

    def hidden(self, values: Tensor, start: int = 0, stop: int = -1) -> Tensor:
        """The activations after the hidden layers from `start` up to `stop`."""
        for weights, biases in self.layers[start:stop]:
            values = torch.addmm(biases, values, weights).relu()
        return values

    def outputs(self, values: Tensor, start: int = 0) -> Tensor:
        """Log odds, or standardized predictions, for the input of layer `start`."""
        weights, biases = self.layers[-1]
        return torch.addmm(biases, self.hidden(values, start), weights)[:, 0]

    def loss(self, outputs: Tensor, batch: Batch) -> Tensor:
        if self.problem == "regression":
            return (batch.weights * (outputs - batch.outcome).square()).mean() / 2
        return functional.binary_cross_entropy_with_logits(outputs, batch.outcome, batch.weights)

    def plain_gradients(self, batch: Batch) -> None:
        torch.autograd.backward(self.loss(self.outputs(batch.inputs), batch))

    def train(
        self,
        set_gradients: Callable[[Batch], None],
        steps: int,
        learning_rate: float,
        penalty: float,
    ) -> Network:
        """Adam on random batches, its rate falling to zero. `penalty` weighs against all rows."""
        rows = self.rows
        count = len(rows.positions)
        weights = _Adam([each for each in self.parameters if each.ndim == 2], penalty / count)
        biases = _Adam([each for each in self.parameters if each.ndim == 1], 0)
        for step in range(steps):
            rate = learning_rate * (1 + math.cos(math.pi * step / steps)) / 2
            at = torch.from_numpy(self.rng.choice(count, min(count, BATCH_ROWS), replace=False))
            for tensor in self.parameters:
                tensor.grad = None
            inputs = rows.inputs.index_select(0, at)
            set_gradients(Batch(at, inputs, rows.outcome[at], rows.weights[at]))
            weights.step(rate)
            biases.step(rate)
        return Network([(_as_array(weight), _as_array(bias)) for weight, bias in self.layers])


class _Adam:
    """torch's own step. Its optimizer classes load its compiler, which takes seconds."""

    def __init__(self, tensors: list[Tensor], decay: float) -> None:
        self._tensors, self._decay = tensors, decay
        self._means = [torch.zeros_like(each) for each in tensors]
        self._squares = [torch.zeros_like(each) for each in tensors]
        self._steps = [torch.zeros(()) for _ in tensors]

    def step(self, rate: float) -> None:
        with torch.no_grad():
            adam(
                self._tensors,
                [gradient_of(each) for each in self._tensors],
                self._means,
                self._squares,
                [],
                self._steps,
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=rate,
                weight_decay=self._decay,
                eps=1e-8,
                maximize=False,
            )


def gradient_of(tensor: Tensor) -> Tensor:
    assert tensor.grad is not None
    return tensor.grad


def as_tensor(values: np.ndarray) -> Tensor:
    return torch.from_numpy(np.array(values, dtype=np.float32, order="C"))


def _as_array(tensor: Tensor) -> Floats:
    return np.array(tensor.detach().numpy(), dtype=np.float64)
