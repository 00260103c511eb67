"""Equality of effort (Huang et al. 2020): the level each group needs to reach the same outcome."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from forsetiml.causal.layout import is_nominal
from forsetiml.causal.linear import Curvature, Regressors, column_of, fit_linear, scaled
from forsetiml.causal.precision import critical_t, fitting_weights, group_sizes, variance_of_mean
from forsetiml.causal.regression import encode
from forsetiml.causal.sample import Sample
from forsetiml.causal.scoring import correlations
from forsetiml.errors import InputError
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.intervals import TAIL
from forsetiml.schema import Bools, Floats, Result

_CLEAR_SLOPE = 4.0


class EffortGap(Result):
    column: str | None
    candidates: list[str]
    unprivileged_needs: float | None = None
    """The column's level at which the group's mean outcome would equal everyone's."""
    privileged_needs: float | None = None
    difference: Estimate
    """In the column's units; positive where the unprivileged must do more of what helps."""


def equality_of_effort(
    sample: Sample,
    covariates: list[str],
    mediators: list[str],
    column: str | None,
    tail: float = TAIL,
) -> EffortGap:
    """Every other column is held fixed, so the answer rests on no order among the mediators."""
    frame = sample.columns
    candidates = [name for name in mediators if not is_nominal(frame[name])]
    candidates = [name for name in candidates if frame[name].nunique() > 1]
    if column is not None and column not in candidates:
        raise InputError(f"{column!r} is not a numeric mediator, so it is no effort.", "effort")
    if not candidates or np.ptp(sample.outcome) == 0:
        reason = "The outcome never varies." if candidates else "No mediator is numeric."
        return EffortGap(column=None, candidates=candidates, difference=Estimate.undefined(reason))
    ranks = frame[candidates].rank(pct=True).fillna(0.5)
    closeness = ranks.apply(
        lambda rank: correlations(np.column_stack([rank, sample.outcome]), sample.weights)[0, 1]
    )
    column = column or str(closeness.abs().idxmax())

    sample = sample.take(np.flatnonzero(frame[column].notna()))
    others = [name for name in (*covariates, *mediators) if name != column]
    matrix = _regressors(sample, [column, *others])
    found = [_needed(sample, matrix, group) for group in (sample.unprivileged, sample.privileged)]
    first, second = found
    if first is None or second is None or first.direction != second.direction:
        reason = f"No observed level of {column!r} clearly brings both groups to the mean outcome."
        return EffortGap(
            column=column, candidates=candidates, difference=Estimate.undefined(reason)
        )
    center, spread = sample.columns[column].mean(), sample.columns[column].std()
    own, other = center + spread * first.level, center + spread * second.level
    sizes = group_sizes(sample.design, sample.unprivileged, sample.outcome)
    variance = variance_of_mean(sample.design, first.influence - second.influence)
    margin = critical_t(tail, sizes) * spread * np.sqrt(variance)
    extra = (own - other) * first.direction
    return EffortGap(
        column=column,
        candidates=candidates,
        unprivileged_needs=own,
        privileged_needs=other,
        difference=Estimate(value=extra, low=extra - margin, high=extra + margin),
    )


def _regressors(sample: Sample, names: list[str]) -> Regressors:
    """The first column, and the others as far as they bear on it or on the outcome."""
    inputs, design = encode(sample.columns[names]), sample.design
    scales = inputs.reliance(sample.outcome, sample.binary, design)
    if (scales < 1).any():
        effort = column_of(inputs.linear, 1)
        of_effort = encode(sample.columns[names[1:]]).reliance(effort, False, design)
        scales = np.maximum(scales, np.insert(of_effort, 1, 1))
    return scaled(inputs.linear, scales)


class _Need(NamedTuple):
    level: float
    influence: Floats
    """The level's error is the mean of these."""
    direction: int
    """1 where more of the column helps, and -1 where less does."""


def _needed(sample: Sample, matrix: Regressors, group: Bools) -> _Need | None:
    """The standardized level of the matrix's second column at which a group reaches the mean."""
    if not group.any():
        return None
    design, inside = sample.design, sample.design.take(group)
    outcome = sample.outcome if sample.binary else sample.outcome - design.mean(sample.outcome)
    rows, goal, weights = matrix[group], design.mean(outcome), fitting_weights(inside, group.sum())
    coefficients = fit_linear(rows, outcome[group], sample.binary, weights)

    def mean_of(margin: Floats) -> Floats:
        return np.asarray(expit(margin)) if sample.binary else margin

    def steepness_at(mean: Floats) -> Floats:
        return mean * (1 - mean) if sample.binary else np.ones(len(mean))

    margin, levels = rows @ coefficients, column_of(matrix, 1)
    fitted, rest = mean_of(margin), margin - coefficients[1] * levels[group]

    def pulls(combination: Floats) -> Floats:
        """The error of a combination of the coefficients is the mean of these."""
        direction = Curvature(rows).solve(weights * steepness_at(fitted), combination)
        return np.asarray(len(fitted) * (rows @ direction) * (outcome[group] - fitted))

    def shortfall(level: float) -> float:
        return inside.mean(mean_of(rest + coefficients[1] * level)) - goal

    lowest, highest = levels.min(), levels.max()
    on_slope = pulls((np.arange(len(coefficients)) == 1).astype(float))
    unclear = abs(coefficients[1]) <= _CLEAR_SLOPE * np.sqrt(variance_of_mean(inside, on_slope))
    if unclear or shortfall(lowest) * shortfall(highest) > 0:
        return None
    level = float(brentq(shortfall, lowest, highest))
    reached = mean_of(rest + coefficients[1] * level)
    steepness = steepness_at(reached)
    gradient = (weights * steepness) @ rows / len(fitted)
    gradient[1] = inside.mean(steepness) * level
    influence = outcome - goal
    influence[group] -= (reached - goal + pulls(gradient)) / design.mean(group)
    slope = inside.mean(steepness) * coefficients[1]
    return _Need(level, influence / slope, int(np.sign(slope)))
