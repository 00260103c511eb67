"""The most similar test rows that got different results."""

import numpy as np

from forsetiml.individual.cohort import Cohort, Person, values_of
from forsetiml.individual.distances import affordable_queries
from forsetiml.schema import Result

_LISTED = 20


class SimilarPair(Result):
    higher: Person
    """The one with the favorable decision, or the higher prediction."""
    lower: Person
    distance: float
    differing: list[str]
    """The model's inputs and the sensitive columns in which the two differ."""


class SimilarPairs(Result):
    pairs: list[SimilarPair]
    """The closest first. A pair is two people, and nobody is listed twice."""
    least_difference: float | None
    """For regression, how far apart two predictions must be: half their standard deviation."""
    sampled: int | None
    """How many rows were given a partner, where there were too many to try all."""


def similar_pairs(cohort: Cohort) -> SimilarPairs:
    results, points = cohort.decisions, cohort.test_points
    least = (
        0.5 if cohort.classifies else cohort.design.take(cohort.test).variance(results) ** 0.5 / 2
    )
    candidates = np.arange(len(results))
    if cohort.classifies:
        # Every pair has one member with the rarer decision.
        candidates = np.flatnonzero(results == (results.mean() < 0.5))
    size = affordable_queries(len(results), cohort.neutral.shape[1])
    queries = np.sort(np.random.default_rng(cohort.seed).permutation(candidates)[:size])
    partners, apart = np.zeros(len(queries), np.int64), np.full(len(queries), np.inf)
    for start, distances in cohort.space.in_chunks(points.take(queries), points):
        chunk = slice(start, start + len(distances))
        distances[np.isclose(results[queries[chunk], None], results, 1e-9, least)] = np.inf
        if cohort.design.people is not None:
            distances[cohort.same_person(cohort.test[queries[chunk]], cohort.test)] = np.inf
        partners[chunk], apart[chunk] = distances.argmin(axis=1), distances.min(axis=1)

    pairs: list[SimilarPair] = []
    listed: set[int] = set()
    people = cohort.design.people
    who = (cohort.problem.positions if people is None else people)[cohort.test]
    for query in np.argsort(apart, kind="stable")[: np.isfinite(apart).sum()]:
        lower, higher = sorted((queries[query], partners[query]), key=results.__getitem__)
        if len(pairs) < _LISTED and listed.isdisjoint(who[[lower, higher]]):
            listed.update(who[[lower, higher]])
            pairs.append(_pair(cohort, higher, lower, apart[query]))
    return SimilarPairs(
        pairs=pairs,
        least_difference=None if cohort.classifies else least,
        sampled=len(queries) if len(queries) < len(candidates) else None,
    )


def _pair(cohort: Cohort, higher: int, lower: int, distance: float) -> SimilarPair:
    first, second = (values_of(cohort.problem.columns, cohort.test[at]) for at in (higher, lower))
    return SimilarPair(
        higher=cohort.tested_person(higher),
        lower=cohort.tested_person(lower),
        distance=distance,
        differing=[name for name in first if first[name] != second[name]],
    )
