"""A problem's own columns as observations."""

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.metrics.binning import quantile_bins
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.ranking import dense_ranks
from forsetiml.schema import Ints
from forsetiml.tables.problem import Problem

_STRATUM_BANDS = 10


def observe(problem: Problem) -> Observations:
    """Scores that all lie between 0 and 1 are taken for probabilities."""
    scores, probabilities = problem.scores, False
    if scores is not None:
        probabilities = bool(((scores >= 0) & (scores <= 1)).all())
        if problem.roles.favorable_score == "low":
            scores = 1 - scores if probabilities else -scores
    return Observations(
        kind=problem.roles.problem,
        groups=problem.groups,
        outcome=problem.outcome,
        decisions=problem.decisions,
        scores=scores,
        scores_are_probabilities=probabilities,
        strata=_strata(problem) if problem.roles.legitimate else None,
    )


def _strata(problem: Problem) -> Ints:
    strata = np.zeros(len(problem.groups), np.int64)
    for name in problem.roles.legitimate:
        if name not in problem.columns:
            raise InputError(
                f"“{name}” is not a feature, so it cannot be legitimate.", "legitimate"
            )
        levels = _levels(problem.columns[name])
        strata = dense_ranks(strata * (levels.max() + 1) + levels)
    return strata


def _levels(column: pd.Series) -> Ints:
    """A category or a band of numbers, counted from 1; a missing value is level 0."""
    if not pd.api.types.is_numeric_dtype(column):
        return np.asarray(pd.factorize(column, sort=True)[0] + 1, np.int64)
    values = column.to_numpy(dtype=float)
    known = ~np.isnan(values)
    levels = np.zeros(len(values), np.int64)
    levels[known] = quantile_bins(values[known], _STRATUM_BANDS) + 1
    return levels
