"""What the estimators need of a design: weights to fit with, and how sure a mean is."""

import numpy as np
from scipy import stats

from forsetiml.metrics.design import Design
from forsetiml.schema import Bools, Floats


def fitting_weights(design: Design, rows: int) -> Floats:
    """With a mean of 1, so that a penalty weighs the same against them as against plain rows."""
    mass = design.mass
    return np.ones(rows) if mass is None else np.asarray(mass / mass.mean())


def effective_n(design: Design, values: Floats) -> float:
    return float(design.whole(len(values)).effective_n(values)[0])


def variance_of_mean(design: Design, values: Floats) -> float:
    return design.variance(values) / effective_n(design, values)


def group_sizes(design: Design, member: Bools, outcome: Floats) -> Floats:
    """What the rows outside and inside a group are worth, and at most its number of people."""
    groups = design.by(member, 2)
    return np.minimum(groups.effective_n(outcome), groups.units)


def critical_t(tail: float, sizes: Floats) -> float:
    """The smaller group decides how well a variance is known."""
    return float(stats.t.isf(tail, max(sizes.min() - 1, 1)))
