"""A penalized linear fit, whose slopes may be held to a sign."""

import numpy as np
from scipy.special import expit

from forsetiml.schema import Floats, Ints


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
