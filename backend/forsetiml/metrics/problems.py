"""A problem's own columns as observations."""

from dataclasses import replace

import numpy as np

from forsetiml.errors import InputError
from forsetiml.metrics.design import Design
from forsetiml.metrics.legitimate import stratify
from forsetiml.metrics.observations import Observations
from forsetiml.schema import Floats, Ints
from forsetiml.tables.roles.problem import Problem


def observe(problem: Problem) -> Observations:
    """Every row, and so without the scores if some have none."""
    given = as_given(problem)
    if given.scores is not None and np.isnan(given.scores).any():
        return replace(given, scores=None, scores_are_probabilities=False)
    return given


def observe_scored(problem: Problem) -> Observations:
    """Without the rows whose score is blank."""
    given = as_given(problem)
    return given if given.scores is None else given.take(np.flatnonzero(~np.isnan(given.scores)))


def as_given(problem: Problem) -> Observations:
    """Scores that all lie between 0 and 1 are taken for probabilities."""
    scores, probabilities = problem.scores, False
    if scores is not None:
        probabilities = not ((scores < 0) | (scores > 1)).any()
        if problem.roles.favorable_score == "low":
            scores = 1 - scores if probabilities else -scores
    strata, legitimate = _strata(problem)
    return Observations(
        kind=problem.roles.problem,
        groups=problem.groups,
        outcome=problem.outcome,
        decisions=problem.decisions,
        scores=scores,
        scores_are_probabilities=probabilities,
        strata=strata,
        legitimate=legitimate,
        unpooled=problem.unpooled,
        design=design_of(problem),
    )


def design_of(problem: Problem) -> Design:
    return Design(*problem.sampling)


def _strata(problem: Problem) -> tuple[Ints | None, Floats | None]:
    if not (names := problem.roles.legitimate):
        return None, None
    for name in names:
        if name not in problem.columns:
            raise InputError(
                f"“{name}” is not a feature, so it cannot be legitimate.", "legitimate"
            )
    return stratify(problem.columns[names], design_of(problem))
