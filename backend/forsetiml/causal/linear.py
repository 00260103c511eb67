"""Ridge and ridge-logistic fits, on a dense matrix or on a sparse one of many indicators."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from forsetiml.schema import Floats

Regressors = Floats | sparse.csr_array
"""The first column is the intercept."""

_MOST_DENSE_COLUMNS = 400
_FULL_ENOUGH = 0.25
_INTERCEPT_RIDGE = 1e-3
_EXACT = 1e-8
_GOOD_STEP = 0.1
"""The share of the gradient that a Newton step may leave to the next."""


def quickest_form(matrix: sparse.csr_array) -> Regressors:
    rows, columns = matrix.shape
    dense = columns <= _MOST_DENSE_COLUMNS or matrix.nnz >= _FULL_ENOUGH * rows * columns
    return matrix.toarray() if dense else matrix


def with_column(matrix: Regressors, column: Floats) -> Regressors:
    if isinstance(matrix, np.ndarray):
        return np.column_stack([matrix, column])
    return sparse.hstack([matrix, sparse.csr_array(column[:, None])], format="csr")


def scaled(matrix: Regressors, scales: Floats) -> Regressors:
    """Without the columns of scale 0. Under one ridge, a smaller scale is a heavier penalty."""
    if (scales == 1).all():
        return matrix
    used = np.flatnonzero(scales)
    if isinstance(matrix, np.ndarray):
        return matrix[:, used] * scales[used]
    return quickest_form(sparse.csr_array(matrix[:, used] @ sparse.diags_array(scales[used])))


def column_of(matrix: Regressors, index: int) -> Floats:
    return np.asarray(matrix @ (np.arange(matrix.shape[1]) == index).astype(float))


class Curvature:
    """Solves with XᵀWX plus a ridge of 1. Of a sparse X that is never formed, being dense."""

    def __init__(self, matrix: Regressors, intercept_ridge: float = _INTERCEPT_RIDGE) -> None:
        self.matrix = matrix
        self.ridge: Floats = np.r_[intercept_ridge, np.ones(matrix.shape[1] - 1)]

    def solve(self, weights: Floats, right: Floats, tolerance: float = _EXACT) -> Floats:
        matrix, size = self.matrix, len(self.ridge)
        if isinstance(matrix, np.ndarray):
            scaled = matrix * np.sqrt(weights)[:, None]
            return np.asarray(np.linalg.solve(scaled.T @ scaled + np.diag(self.ridge), right))
        transposed = matrix.T

        def times(vector: Floats) -> Floats:
            return np.asarray(transposed @ (weights * (matrix @ vector)) + self.ridge * vector)

        operator = LinearOperator((size, size), times, dtype=float)
        return np.asarray(cg(operator, right, rtol=tolerance)[0])


def fit_scaled(
    matrix: Regressors, scales: Floats, values: Floats, binary: bool, weights: Floats
) -> Floats:
    """Fitted to the scaled columns, as coefficients of the matrix's own."""
    coefficients = scales.copy()
    coefficients[scales > 0] *= fit_linear(scaled(matrix, scales), values, binary, weights)
    return coefficients


def fit_linear(matrix: Regressors, values: Floats, binary: bool, weights: Floats) -> Floats:
    curvature = Curvature(matrix)
    if not binary:
        return curvature.solve(weights, matrix.T @ (weights * values))

    def loss(candidate: Floats) -> float:
        margin = matrix @ candidate
        fit = weights @ (np.logaddexp(0, margin) - values * margin)
        return float(fit + curvature.ridge @ candidate**2 / 2)

    coefficients = np.zeros(matrix.shape[1])
    current = loss(coefficients)
    while True:
        chance = expit(matrix @ coefficients)
        gradient = matrix.T @ (weights * (values - chance)) - curvature.ridge * coefficients
        step = curvature.solve(weights * chance * (1 - chance), gradient, _GOOD_STEP)
        # A full Newton step can overshoot where a column has extreme values.
        while (trial := loss(coefficients + step)) > current + 1e-9:
            step /= 2
        coefficients += step
        if current - trial < 1e-2:
            return coefficients
        current = trial
