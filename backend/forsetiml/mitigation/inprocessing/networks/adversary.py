"""Adversarial debiasing's adversary, and the gradient that the predictor takes against it."""

import numpy as np
import torch
from scipy.special import logit
from torch import Tensor
from torch.nn import functional
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from forsetiml.mitigation.cutoff import choose_cutoff
from forsetiml.mitigation.groups import gap_weights
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import outcome_bins
from forsetiml.models.training import Batch, Trainee, as_tensor, gradient_of

# The paper learns this. Left to itself the adversary reads probabilities, not decisions, and
# evening out those overshoots the decisions' gap.
_SHARPNESS = 4.0
# In standard deviations of the predictions.
_REGRESSION_KNOTS = (-1.0, 0.0, 1.0)


class Adversary:
    """Guesses the group from softened decisions; for equalized odds, within each outcome."""

    def __init__(
        self,
        trainee: Trainee,
        train: TrainingRows,
        strength: float,
        sees_outcome: bool,
        cutoff: float | None,
    ) -> None:
        self._trainee, self._strength = trainee, strength
        bands = outcome_bins(train.outcome) if sees_outcome else np.zeros_like(train.groups)
        counts = np.ones((bands.max() + 1, len(train.group_names)))
        counted = gap_weights(train)
        np.add.at(counts, (bands, train.groups), 1 if counted is None else counted)
        self._counted = None if counted is None else as_tensor(counted)
        self._bands, self._groups = torch.tensor(bands), torch.tensor(train.groups)
        self._knots = as_tensor(np.array(self._boundaries(train, cutoff)))
        self._biases = as_tensor(np.log(counts)).requires_grad_()
        self._weights = torch.zeros((*counts.shape, len(self._knots)), requires_grad=True)
        # On standardized inputs this is near Newton's step. A slower adversary lags behind the
        # predictor, and the two circle each other without settling.
        self._rate = 2 / len(self._knots)

    def set_gradients(self, batch: Batch) -> None:
        parameters = self._trainee.parameters
        outputs = self._trainee.outputs(batch.inputs)
        own_loss, guessing_loss = self._trainee.loss(outputs, batch), self._loss(outputs, batch)
        accurate = torch.autograd.grad(own_loss, parameters, retain_graph=True)
        torch.autograd.backward(guessing_loss)
        revealing = [parameter.grad for parameter in parameters if parameter.grad is not None]
        opposed = oppose(
            parameters_to_vector(accurate), parameters_to_vector(revealing), self._strength
        )
        vector_to_parameters(opposed, revealing)
        for tensor in (self._biases, self._weights):
            tensor.detach().sub_(gradient_of(tensor), alpha=self._rate)
            tensor.grad = None

    def _boundaries(self, train: TrainingRows, cutoff: float | None) -> tuple[float, ...]:
        """The outputs around which decisions change."""
        if self._trainee.problem == "regression":
            return _REGRESSION_KNOTS
        if cutoff is None:
            scores = self._trainee.outputs(self._trainee.rows.inputs).detach().sigmoid()
            cutoff = choose_cutoff(scores.double().numpy(), train.outcome, train.weights)
        return (float(logit(cutoff)),)

    def _loss(self, outputs: Tensor, batch: Batch) -> Tensor:
        shares = None if self._counted is None else batch.shares(self._counted)
        if self._trainee.problem == "regression":
            outputs = _standardized(outputs, shares)
        seen = torch.sigmoid(_SHARPNESS * (outputs[:, None] - self._knots))
        bands = self._bands[batch.positions]
        weights, biases = self._weights.index_select(0, bands), self._biases.index_select(0, bands)
        guesses = (weights * _standardized(seen, shares)[:, None]).sum(2) + biases
        groups = self._groups[batch.positions]
        if shares is None:
            return functional.cross_entropy(guesses, groups)
        return shares @ functional.cross_entropy(guesses, groups, reduction="none")


def _standardized(values: Tensor, shares: Tensor | None) -> Tensor:
    """So that shrinking every output hides nothing."""
    if shares is None:
        return (values - values.mean(0)) / (values.var(0, correction=0) + 1e-6).sqrt()
    centered = values - shares @ values
    return centered / (shares @ centered.square() + 1e-6).sqrt()


def oppose(accurate: Tensor, revealing: Tensor, strength: float) -> Tensor:
    """The accuracy gradient without its part that helps the adversary, and a push against it."""
    along = accurate @ revealing / (revealing @ revealing + 1e-20)
    return accurate - (along + strength) * revealing
