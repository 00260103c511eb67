"""Accuracy and gaps of a set of outcomes, by the product's own metrics."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from benchmarks.mitigation.cases import ROLES, Case, Outcome
from forsetiml.analyses.experiment.flags import why_degenerate
from forsetiml.individual.distances import Neighbors, Space
from forsetiml.metrics.gaps import notion_gap
from forsetiml.metrics.utility import utility
from forsetiml.mitigation.registry import METHODS
from forsetiml.schema import Floats

_NEIGHBORS = 5
_QUERIES = 1000


@dataclass(frozen=True)
class Measures:
    """One value a seed."""

    quality: Floats
    """Accuracy; for regression R2."""
    gap: Floats
    seconds: Floats
    degenerate: int


def default_aim(dataset: str, method: str) -> str:
    return METHODS[method].traits.aims[ROLES[dataset].problem][0]


def measure(outcomes: Mapping[Case, Outcome], aim: str) -> Measures:
    gaps: list[float | None] = []
    quality, degenerate = [], 0
    for case, outcome in outcomes.items():
        observed = case.split.test.observe(outcome.decisions, outcome.scores)
        usefulness = utility(observed)
        quality.append(usefulness["r2" if observed.kind == "regression" else "accuracy"].value)
        degenerate += why_degenerate(observed, usefulness) is not None
        if aim == "local_lipschitz":
            gaps.append(_local_lipschitz(case, outcome.scores))
        else:
            gaps.append(notion_gap(observed, aim))
    seconds = [outcome.seconds for outcome in outcomes.values()]
    return Measures(np.array(quality, float), np.array(gaps, float), np.array(seconds), degenerate)


def _local_lipschitz(case: Case, scores: Floats) -> float:
    """The mean over rows of the largest score difference over distance among their neighbors."""
    steepest = np.zeros(min(_QUERIES, len(scores)))
    for near in _neighbors(case):
        apart = near.distance > 0
        slopes = np.abs(scores[near.query] - scores[near.row])[apart] / near.distance[apart]
        np.maximum.at(steepest, near.query[apart], slopes)
    return float(steepest.mean())


@functools.cache
def _neighbors(case: Case) -> list[Neighbors]:
    features = case.split.test.features
    space = Space.fit(features)
    points, own = space.points(features), np.arange(min(_QUERIES, len(features)))
    return list(space.nearest(points.take(own), points, _NEIGHBORS, own))
