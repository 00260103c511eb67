"""FairVIC's variance, invariance and covariance terms."""

import math

import numpy as np
import torch
from torch import Tensor

from forsetiml.mitigation.groups import gap_weights
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.models.training import Batch, Trainee, as_tensor


class VicLoss:
    def __init__(
        self, trainee: Trainee, train: TrainingRows, weights: tuple[float, float, float]
    ) -> None:
        self._trainee, self._term_weights = trainee, as_tensor(np.array(weights))
        self._groups = torch.tensor(train.groups)
        self._identity = torch.eye(len(train.group_names))
        members, counted = self._identity[self._groups], gap_weights(train)
        self._counted = None if counted is None else as_tensor(counted)
        if self._counted is not None:
            members = members * self._counted[:, None]
        sums, sizes = members.T @ trainee.rows.inputs, members.sum(0)[:, None]
        others = (sums.sum(0) - sums) / (len(train) - sizes).clamp(1)
        self.flips = (others - sums / sizes.clamp(1e-6)) * (sizes > 0)
        """What moves a row of each group to where everyone else's rows lie."""

    def terms(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The accuracy loss, and the three terms."""
        groups = self._groups[batch.positions]
        flipped = batch.inputs + self.flips.index_select(0, groups)
        embeddings = self._trainee.hidden(torch.cat([batch.inputs, flipped]))
        outputs, flipped_outputs = self._trainee.outputs(embeddings, start=-1).chunk(2)
        chances = outputs.sigmoid()
        spread = (embeddings[: len(groups)].var(0, correction=0) + 1e-4).sqrt()
        if self._counted is None:
            covariances = (chances - chances.mean()) @ self._identity[groups] / len(groups)
        else:
            shares = batch.shares(self._counted)
            covariances = (shares * (chances - shares @ chances)) @ self._identity[groups]
        variance = (1 - spread).relu().mean()
        invariance = (chances - flipped_outputs.sigmoid()).square().mean()
        # Two groups give one covariance twice.
        covariance = torch.linalg.vector_norm(covariances) / math.sqrt(2)
        return self._trainee.loss(outputs, batch), torch.stack([variance, invariance, covariance])

    def set_gradients(self, batch: Batch) -> None:
        accuracy, terms = self.terms(batch)
        torch.autograd.backward(accuracy + self._term_weights @ terms)
