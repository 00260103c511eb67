"""Logistic and linear regression."""

from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field
from scipy.special import expit

from forsetiml.models.encoding import Coded, row_products
from forsetiml.models.learner import MatrixLearner
from forsetiml.models.ridge import linear_weights
from forsetiml.schema import Floats, ProblemKind

Penalty = Annotated[
    float,
    Field(
        ge=1e-4,
        le=1_000_000,
        title="L2 penalty",
        description="Higher values pull the weights toward zero, which steadies a small table.",
    ),
]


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
