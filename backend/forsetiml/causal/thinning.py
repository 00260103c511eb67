"""The rows that a causal analysis of a large table is estimated from."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from forsetiml.causal.layout import Layout
from forsetiml.causal.sample import Sample
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.grouping import known_groups
from forsetiml.metrics.intervals import divide
from forsetiml.schema import Floats, Ints
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.sampling import LARGE_TABLE_ROWS, sample_rows

_LEAST_GROUP_ROWS = 10_000


class Thinned(NamedTuple):
    sample: Sample
    sampled_from: int | None
    """How many rows the sample stands for; None where it holds them all."""


def thin(
    problem: Problem,
    layout: Layout,
    pair: GroupPair,
    outcome: Floats,
    positions: Ints | None,
    seed: int,
    *,
    only_pair: bool = False,
) -> Thinned:
    """As `Sample.of`, without the people of unknown group.

    A small one of the compared groups keeps more than its share of a large table's rows, at a
    weight that makes up for it.
    """
    places = np.arange(len(outcome)) if positions is None else positions
    groups = problem.groups[places]
    members = [np.asarray(groups == name) for name in (pair.unprivileged, pair.privileged)]
    known = known_groups(list(groups.categories))[groups.codes]
    parts = [*members, known & ~(members[0] | members[1] | only_pair)]
    total = int(np.sum(parts))
    if total <= LARGE_TABLE_ROWS:
        used = np.any(parts, axis=0)
        return Thinned(Sample.of(problem, layout, pair, outcome[used], places[used]), None)

    shuffled = sample_rows(
        problem.columns[layout.names[:-1]].iloc[places], outcome, len(outcome), seed
    )
    sizes = np.sum(parts, axis=1)
    due = np.round(sizes * LARGE_TABLE_ROWS / total).astype(int)
    kept = np.minimum(np.maximum(due, [_LEAST_GROUP_ROWS, _LEAST_GROUP_ROWS, 0]), sizes)
    rows = np.concatenate(
        [shuffled[part[shuffled]][:n] for part, n in zip(parts, kept, strict=True)]
    )
    sample = Sample.of(problem, layout, pair, outcome[rows], places[rows])
    if (kept > due).any():
        stands_for = np.select(
            [sample.unprivileged, sample.privileged, True], list(divide(sizes, kept))
        )
        sample = replace(sample, design=replace(sample.design, weights=sample.weights * stands_for))
    return Thinned(sample, total if len(rows) < total else None)


def sampling_note(subject: str, rows: int, sampled_from: int | None) -> str | None:
    if sampled_from is None:
        return None
    return f"{subject} from a random sample of {rows:,} of {sampled_from:,} rows."
