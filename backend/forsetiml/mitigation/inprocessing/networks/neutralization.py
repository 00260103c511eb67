"""Retraining a network's head on mixtures of representations from different groups."""

import numpy as np
import torch

from forsetiml.mitigation.groups import gap_weights
from forsetiml.mitigation.inprocessing.constraints import outcome_cells
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.models.training import Batch, Trainee, as_tensor
from forsetiml.schema import Floats, Ints

# A row's own share in each mixture; the first is the neutral one.
_OWN_SHARES = (0.5, 0.6, 0.7, 0.8, 0.9)
_ENCODER_LAYERS = 1


class Partners:
    """Draws for each row another with the same outcome from a different group, by its weight."""

    def __init__(self, train: TrainingRows) -> None:
        cells = outcome_cells(train)
        self._order = np.argsort(cells, kind="stable")
        counts = np.bincount(cells, minlength=2 * len(train.group_names))
        outcomes = train.outcome.astype(np.int64)
        totals = np.bincount(outcomes, minlength=2)
        # Sorted by cell, a row's partners are its outcome's rows before and after its own cell.
        self._first = outcomes * totals[0]
        self._own_start, self._own_count = (counts.cumsum() - counts)[cells], counts[cells]
        self._choices = totals[outcomes] - self._own_count
        counted = gap_weights(train)
        self._starts = None if counted is None else np.append(0, counted[self._order].cumsum())

    def draw(self, rows: Ints, rng: np.random.Generator) -> Ints:
        """A row whose outcome no other group has is its own partner."""
        choices = self._choices[rows]
        if self._starts is not None:
            return self._draw_by_weight(rows, self._starts, rng)
        places = self._first[rows] + rng.integers(np.maximum(choices, 1))
        places += (places >= self._own_start[rows]) * self._own_count[rows]
        return np.where(choices > 0, self._order[places % len(self._order)], rows)

    def _draw_by_weight(self, rows: Ints, starts: Floats, rng: np.random.Generator) -> Ints:
        """The same on a line along which each sorted row is as long as its weight."""
        first, own, count = self._first[rows], self._own_start[rows], self._own_count[rows]
        own_length = starts[own + count] - starts[own]
        length = starts[first + count + self._choices[rows]] - starts[first] - own_length
        points = starts[first] + length * rng.random(len(rows))
        points += (points >= starts[own]) * own_length
        places = np.searchsorted(starts[1:-1], points, side="right")
        return np.where(length > 1e-9, self._order[places], rows)


class Neutralizer:
    def __init__(
        self, trainee: Trainee, train: TrainingRows, strength: float, temperature: float
    ) -> None:
        self._trainee, self._strength, self._temperature = trainee, strength, temperature
        self._partners = Partners(train)
        self._own_shares = as_tensor(np.array(_OWN_SHARES))[:, None, None]
        for layer in trainee.layers[:_ENCODER_LAYERS]:
            for tensor in layer:
                tensor.requires_grad_(False)
        self._representations = trainee.hidden(trainee.rows.inputs, stop=_ENCODER_LAYERS)
        self._targets = self._softened(self._representations).detach()

    def set_gradients(self, batch: Batch) -> None:
        own = batch.positions
        other = torch.from_numpy(self._partners.draw(own.numpy(), self._trainee.rng))
        mixtures = self._representations[other].lerp(self._representations[own], self._own_shares)
        chances = self._softened(mixtures.flatten(0, 1)).view(len(_OWN_SHARES), -1)
        mismatch = (chances[0] - (self._targets[own] + self._targets[other]) / 2).square()
        roughness = (chances[1:] - chances[0]).abs().sum(0)
        torch.autograd.backward((batch.weights * (mismatch + self._strength * roughness)).mean())

    def _softened(self, representations: torch.Tensor) -> torch.Tensor:
        outputs = self._trainee.outputs(representations, start=_ENCODER_LAYERS)
        return torch.sigmoid(outputs / self._temperature)
