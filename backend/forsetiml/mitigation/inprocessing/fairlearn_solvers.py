"""Fairlearn's two solvers, run on a `Lagrangian`. Import it late: Fairlearn loads slowly.

Fairlearn's own moments take no row weights and one bound for all groups. These hand it ours, and
the Lagrangian travels in the place of the feature matrix.
"""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from fairlearn import reductions

from forsetiml.mitigation.inprocessing.lagrangian import VIOLATION_PRICE, Lagrangian
from forsetiml.schema import Floats

Predictor = Callable[[Lagrangian], Floats]

# How far one unit of violation moves the rows' costs in a round.
_STEP = 2.0
# Stop once the duality gap is about the standard error of an error rate: this over root n.
_PRECISION = 0.5


class _Oracle:
    def fit(self, X: Lagrangian, y: Any, sample_weight: Any) -> Self:
        self.values = X.unseen_values(np.asarray(y, float), np.asarray(sample_weight, float))
        return self

    def predict(self, X: Lagrangian) -> Floats:
        return self.values


class _Error(reductions.Moment):  # type: ignore[misc]
    X: Lagrangian

    def gamma(self, predictor: Predictor) -> pd.Series:
        return pd.Series([self.X.error(predictor(self.X))])

    def signed_weights(self) -> pd.Series:
        return pd.Series(self.X.gains)


class _LossConstraints(reductions.Moment):  # type: ignore[misc]
    X: Lagrangian
    # GridSearch reads these, and uses them only to lay a grid of its own.
    pos_basis = neg_basis = neg_basis_present = default_objective_lambda_vec = None

    @property
    def total_samples(self) -> int:
        return len(self.X)

    @property
    def index(self) -> pd.Index:
        return self.bound().index

    def default_objective(self) -> _Error:
        return _Error()

    def gamma(self, predictor: Predictor) -> pd.Series:
        return pd.Series(self.X.constraints.measure(predictor(self.X)))

    def bound(self) -> pd.Series:
        return pd.Series(self.X.constraints.bounds)

    def project_lambda(self, lambda_vec: pd.Series) -> pd.Series:
        return lambda_vec

    def signed_weights(self, lambda_vec: pd.Series) -> pd.Series:
        return pd.Series(self.X.constraint_gains(lambda_vec.to_numpy()))


class _RateConstraints(_LossConstraints, reductions.ClassificationMoment):  # type: ignore[misc]
    """Its second base tells Fairlearn to relabel each row by the sign of its weight."""


def _moment(lagrangian: Lagrangian) -> _LossConstraints:
    return _LossConstraints() if lagrangian.bounds_loss else _RateConstraints()


def exponentiated_gradient(lagrangian: Lagrangian, rounds: int) -> list[tuple[float, Floats]]:
    """The share and the multipliers of each member of the best mixture."""
    solver = reductions.ExponentiatedGradient(
        _Oracle(),
        _moment(lagrangian),
        eps=1 / VIOLATION_PRICE,
        max_iter=rounds,
        nu=_PRECISION / np.sqrt(len(lagrangian)),
        eta0=_STEP * (1 + len(lagrangian.constraints.bounds)) / 2,
    )
    with warnings.catch_warnings():
        # Fairlearn 0.15 grows a Series in a way that pandas 3.1 deprecates.
        warnings.filterwarnings("ignore", "Setting a value on a Series via .at")
        solver.fit(lagrangian, pd.Series(lagrangian.train.outcome))
    shares = solver.weights_[solver.weights_ > 1e-6]
    return [
        (share / shares.sum(), solver.lambda_vecs_[member].to_numpy())
        for member, share in shares.items()
    ]


def grid_search(lagrangian: Lagrangian, grid: Floats) -> tuple[Floats, Floats]:
    """The error and the constraints' values at each row of multipliers."""
    solver = reductions.GridSearch(_Oracle(), _moment(lagrangian), grid=pd.DataFrame(grid.T))
    solver.fit(lagrangian, pd.Series(lagrangian.train.outcome))
    return np.array(solver.objectives_), solver.gammas_.to_numpy().T
