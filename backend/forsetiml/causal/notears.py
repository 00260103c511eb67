"""Linear NOTEARS (Zheng et al. 2018) on the Gram matrix, with constraints in the optimization.

The least-squares loss depends on the rows only through XᵀX / n, so a step costs the same for any
number of rows. A forbidden edge is no variable at all.
"""

import numpy as np
from scipy.optimize import fmin_l_bfgs_b

from forsetiml.schema import Bools, Floats

_LARGEST_RHO = 1e16
_REQUIRED_MASS = 0.25


def fit_notears(
    gram: Floats,
    penalty: float | Floats,
    allowed: Bools | None = None,
    required: Bools | None = None,
    tolerance: float = 1e-8,
) -> Floats:
    """The weight of each edge from row to column, under an L1 `penalty` for all edges or each."""
    size = len(gram)
    identity = np.eye(size)
    allowed = ~identity.astype(bool) if allowed is None else allowed
    required = np.zeros_like(allowed) if required is None else required
    free = np.flatnonzero(allowed)
    if free.size == 0:
        return np.zeros_like(gram)
    costs = np.tile(np.where(required, 0.0, penalty).ravel()[free], 2)
    # A required edge counts toward cycles even where the data gives it no weight.
    base = identity + required * _REQUIRED_MASS / size

    def weights_of(parts: Floats) -> Floats:
        """The L1 norm is smooth in a weight's positive and negative parts."""
        weights = np.zeros(size * size)
        weights[free] = parts[: free.size] - parts[free.size :]
        return weights.reshape(size, size)

    def cyclicity(weights: Floats) -> tuple[float, Floats]:
        """tr((I + W∘W / d)^d) - d, which is 0 only without cycles (Yu et al. 2019)."""
        step = base + weights * weights / size
        walks = np.linalg.matrix_power(step, size - 1).T
        return float(np.vdot(walks, step)) - size, 2 * walks * weights

    def objective(parts: Floats, rho: float, alpha: float) -> tuple[float, Floats]:
        weights = weights_of(parts)
        unexplained = identity - weights
        pull = gram @ unexplained
        cycles, push = cyclicity(weights)
        value = np.vdot(unexplained, pull) / 2 + (rho * cycles / 2 + alpha) * cycles + costs @ parts
        slope = ((rho * cycles + alpha) * push - pull).ravel()[free]
        return float(value), np.concatenate((slope, -slope)) + costs

    parts, rho, alpha, cycles = np.zeros(2 * free.size), 1.0, 0.0, np.inf
    bounds = [(0, None)] * len(parts)
    while cycles > tolerance and rho < _LARGEST_RHO:
        trial = fmin_l_bfgs_b(objective, parts, args=(rho, alpha), bounds=bounds)[0]
        left = cyclicity(weights_of(trial))[0]
        if left > cycles / 4:
            rho *= 10
        else:
            parts, cycles = trial, left
            alpha += rho * cycles
    return weights_of(parts)
