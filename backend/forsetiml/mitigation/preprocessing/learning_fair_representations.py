from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.optimize import minimize
from scipy.special import softmax

from forsetiml.mitigation.groups import adjustable_groups, unadjusted_note
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.preprocessing.base import Prepared, TunedPreProcessor
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.splitting import stratified_split
from forsetiml.models.encoding import MAX_ONE_HOT_CATEGORIES, DenseEncoder
from forsetiml.schema import Floats

# A few prototypes are placed as well from a sample as from every row.
MAX_FITTED_ROWS = 12_000
# Rounds off the corner of |x|, on which L-BFGS would stall.
SMOOTHING = 0.003
LEAST_PROBABILITY = 1e-3


class LearningFairRepresentations(TunedPreProcessor):
    """Describes each row by its likeness to a few typical rows that all groups share equally.

    Zemel et al. 2013. Row n belongs to prototype k by M_nk = softmax_k(-sum_i a_i (x_ni - v_ki)^2).
    L-BFGS minimizes Ax Lx + Ly + Az Lz: the squared error of M v against x, the log loss of M w
    against y, and sum_k |mean M_k in one group - mean M_k in the other|. The learner is then
    fitted on M, with the representation's own predictions M w as soft labels.

    Departures from the paper:

    - The groups share one set of feature weights, so no group is needed to decide.
    - Each group's use of the prototypes is compared with the mean of the groups. For two groups
      that is the paper's term, with the corner of the absolute value rounded off.
    - The prototypes are fitted on at most 12,000 rows.
    - The paper predicts from the prototypes directly. Here a learner follows them, so that the
      method can be chained.
    """

    id = "learning_fair_representations"
    title = "Learning fair representations"
    traits = Traits(stage="pre", aims={"classification": ("statistical_parity",)})
    strength_name = "parity_weight"

    prototypes: Annotated[
        int, Field(ge=2, le=100, title="Prototypes", description="How many typical rows to learn.")
    ] = 10
    parity_weight: Annotated[
        float | None,
        Field(
            ge=0,
            le=100,
            title="Parity weight",
            description="How much equal use of the prototypes counts against prediction.",
        ),
    ] = None
    reconstruction_weight: Annotated[
        float,
        Field(
            ge=0,
            le=100,
            title="Reconstruction weight",
            description="How much keeping the rows' content counts against prediction.",
        ),
    ] = 0.01
    max_iterations: Annotated[
        int, Field(ge=1, le=5000, title="Iterations", description="The optimizer's most steps.")
    ] = 100

    @property
    def most_categories(self) -> int:
        return MAX_ONE_HOT_CATEGORIES

    def strengths(self, train: TrainingRows) -> Sequence[float]:
        return (0.15, 0.4, 1.0, 3.0, 10.0)

    def prepare(self, train: TrainingRows) -> Prepared:
        left_out = max(0.0, 1 - MAX_FITTED_ROWS / len(train))
        kept, _ = stratified_split(train.outcome, train.groups, left_out, self.random_state)
        sample = train.take(kept)
        encoder = DenseEncoder().fit(sample.features)
        loss = PrototypeLoss(
            encoder.transform(sample.features), sample, self.reconstruction_weight, self.strength
        )
        start, bounds = loss.start(self.prototypes, self.random_state)
        found = minimize(
            loss,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            options={"maxiter": self.max_iterations},
        )
        centers, importance, outcomes = loss.unpack(found.x)
        representation = Representation(encoder, centers, importance)
        features = representation(train)
        mapped = replace(train, features=features)
        labeled = self._with_soft_labels(mapped, features.to_numpy() @ outcomes)
        left = unadjusted_note(sample, adjustable_groups(sample))
        return Prepared(labeled, 1.0, representation, left)


def _memberships(matrix: Floats, centers: Floats, importance: Floats) -> Floats:
    """As [prototype, row]. The x^2 term of the distance cancels in the softmax."""
    scaled = centers * importance
    closeness = 2 * scaled @ matrix.T - (scaled * centers).sum(axis=1, keepdims=True)
    return np.asarray(softmax(closeness, axis=0))


@dataclass(frozen=True)
class Representation:
    encoder: DenseEncoder
    centers: Floats
    importance: Floats

    def __call__(self, rows: Rows) -> pd.DataFrame:
        matrix = self.encoder.transform(rows.features)
        shares = _memberships(matrix, self.centers, self.importance).T
        names = [f"prototype {number + 1}" for number in range(len(self.centers))]
        # A matrix product's last digits depend on the batch's size.
        return pd.DataFrame(shares.round(8), columns=names)


class PrototypeLoss:
    """The paper's loss, per row, and its gradient in the centers, importances and outcomes."""

    def __init__(
        self, matrix: Floats, rows: TrainingRows, reconstruction: float, parity: float
    ) -> None:
        self.matrix, self.outcome, self.parity = matrix, rows.outcome, parity
        self.weights = rows.weights / rows.weights.sum()
        self.energy = self.weights @ (matrix**2).sum(axis=1)
        self.reconstruction = reconstruction
        inside = (rows.groups[:, None] == np.flatnonzero(adjustable_groups(rows))).T * self.weights
        means = inside / inside.sum(axis=1, keepdims=True)
        # Each group against the mean of the groups; for two, the paper's one against the other.
        self.contrasts = (means - means.mean(axis=0)) * 2 / len(means)

    def start(self, count: int, seed: int) -> tuple[Floats, list[tuple[float, float]]]:
        """Prototypes near the two outcomes' mean rows in turn, and the parameters' bounds."""
        width = self.matrix.shape[1]
        sides = np.arange(count) % 2
        means = np.array([self.matrix[self.outcome == side].mean(axis=0) for side in (0, 1)])
        drawn = np.random.default_rng(seed).choice(self.matrix, count)
        centers = 0.7 * means[sides] + 0.3 * drawn
        bounds = [(-np.inf, np.inf)] * centers.size + [(0.0, np.inf)] * width
        bounds += [(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)] * count
        return np.concatenate([centers.ravel(), np.ones(width), 0.1 + 0.8 * sides]), bounds

    def unpack(self, parameters: Floats) -> tuple[Floats, Floats, Floats]:
        width = self.matrix.shape[1]
        count = (len(parameters) - width) // (width + 1)
        centers, importance, outcomes = np.split(parameters, [count * width, (count + 1) * width])
        return centers.reshape(count, width), importance, outcomes

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        centers, importance, outcomes = self.unpack(parameters)
        x, y, weights = self.matrix, self.outcome, self.weights
        shares = _memberships(x, centers, importance)

        predicted = outcomes @ shares
        loss = -weights @ np.log(np.where(y == 1, predicted, 1 - predicted))
        by_predicted = weights * (predicted - y) / (predicted * (1 - predicted))
        by_shares = np.outer(outcomes, by_predicted)

        differences = shares @ self.contrasts.T
        sizes = np.hypot(differences, SMOOTHING)
        loss += self.parity * sizes.sum()
        by_shares += self.parity * (differences / sizes) @ self.contrasts

        # |x - M v|^2 expanded, so that no matrix as large as x is built.
        overlap, rebuilt = centers @ x.T, centers @ centers.T @ shares
        weighted = shares * weights
        loss += self.reconstruction * (self.energy + (weighted * (rebuilt - 2 * overlap)).sum())
        by_shares += 2 * self.reconstruction * weights * (rebuilt - overlap)

        by_closeness = shares * (by_shares - (shares * by_shares).sum(axis=0))
        pull, rebuilt_pull = np.split(np.vstack([by_closeness, weighted]) @ x, 2)
        push = by_closeness.sum(axis=1, keepdims=True) * centers
        by_centers = 2 * importance * (pull - push)
        by_centers += 2 * self.reconstruction * (weighted @ shares.T @ centers - rebuilt_pull)
        by_importance = (centers * (2 * pull - push)).sum(axis=0)
        gradient = np.concatenate([by_centers.ravel(), by_importance, shares @ by_predicted])
        return float(loss), gradient
