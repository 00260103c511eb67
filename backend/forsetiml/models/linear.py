"""Logistic and linear regression."""

from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field
from scipy.special import expit

from forsetiml.models.encoding import Coded, row_products
from forsetiml.models.learner import MatrixLearner
from forsetiml.schema import Floats, Ints, ProblemKind

Penalty = Annotated[
    float,
    Field(
        ge=1e-4,
        le=1_000_000,
        title="L2 penalty",
        description="Higher values pull the weights toward zero, which steadies a small table.",
    ),
]


def linear_weights(
    matrix: Floats, outcome: Floats, weights: Floats, penalty: float, logistic: bool, signs: Ints
) -> tuple[Floats, float]:
    """The slopes and the intercept of a ridge fit. A slope with a sign is 0 or has that sign."""
    from sklearn import linear_model

    model = linear_model.Ridge(alpha=penalty)
    if logistic:
        model = linear_model.LogisticRegression(C=1 / penalty, solver="newton-cholesky")
    model.fit(matrix, outcome, sample_weight=weights)
    found = np.append(model.coef_, model.intercept_)

    def loss(point: Floats) -> tuple[float, Floats]:
        slopes, margins = point[:-1], matrix @ point[:-1] + point[-1]
        errors = (expit(margins) if logistic else margins) - outcome
        losses = np.logaddexp(0, margins) - outcome * margins if logistic else errors**2 / 2
        pulls = weights * errors
        gradient = np.append(pulls @ matrix + penalty * slopes, pulls.sum())
        return weights @ losses + penalty * slopes @ slopes / 2, gradient

    if (found[:-1] * signs < 0).any():
        from scipy.optimize import minimize

        bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in [*signs, 0]]
        found = minimize(loss, found, jac=True, bounds=bounds, options={"ftol": 1e-12}).x
    return found[:-1], float(found[-1])


class LinearModel(MatrixLearner):
    exports = True
    keeps_monotone = True

    if TYPE_CHECKING:  # an annotation would make a parameter of them
        coefficients_: Floats
        intercept_: float

    def contributions(self, rows: Coded) -> Floats:
        return self._by_column(self.encoder_.transform(rows) * self.coefficients_)


class LogisticRegression(LinearModel):
    """Adds up one weight for each column and category. Fast, and easy to explain.

    `penalty` weighs half the squared weights against the loss summed over all rows, so it matters
    less as a table grows. It is scikit-learn's 1 / C.
    """

    id = "logistic_regression"
    title = "Logistic regression"
    problems = ("classification",)

    penalty: Penalty = 1.0

    def _fit_matrix(self, matrix: Floats, outcome: Floats, weights: Floats) -> None:
        self.coefficients_, self.intercept_ = linear_weights(
            matrix, outcome, weights, self.penalty, True, self._matrix_signs()
        )

    def _score_matrix(self, matrix: Floats) -> Floats:
        return np.asarray(expit(row_products(matrix, self.coefficients_) + self.intercept_))


class LinearRegression(LinearModel):
    """Adds up one weight for each column and category. Fast, and easy to explain.

    This is ridge regression. Its `penalty` matters less as a table grows.
    """

    id = "linear_regression"
    title = "Linear regression"
    problems = ("regression",)

    problem: ProblemKind = "regression"
    penalty: Penalty = 1.0

    def _fit_matrix(self, matrix: Floats, outcome: Floats, weights: Floats) -> None:
        self.coefficients_, self.intercept_ = linear_weights(
            matrix, outcome, weights, self.penalty, False, self._matrix_signs()
        )

    def _score_matrix(self, matrix: Floats) -> Floats:
        return np.asarray(row_products(matrix, self.coefficients_) + self.intercept_)
