"""The rows that a causal analysis of a large table is estimated from."""

from typing import NamedTuple

import numpy as np

from forsetiml.causal.layout import Layout
from forsetiml.causal.sample import Sample
from forsetiml.metrics.assessment import GroupPair
from forsetiml.schema import Floats, Ints
from forsetiml.tables.problem import Problem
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
    """As `Sample.of`. A small one of the compared groups keeps more than its share of the rows."""
    if len(outcome) <= LARGE_TABLE_ROWS:
        whole = Sample.of(problem, layout, pair, outcome, positions)
        return Thinned(whole.compared() if only_pair else whole, None)

    columns, groups = problem.columns[layout.names[:-1]], problem.groups
    if positions is not None:
        columns, groups = columns.iloc[positions], groups[positions]
    shuffled = sample_rows(columns, outcome, len(outcome), seed)
    members = [
        np.asarray(groups == name)[shuffled] for name in (pair.unprivileged, pair.privileged)
    ]
    others = [] if only_pair else [shuffled[~(members[0] | members[1])]]
    sides = [shuffled[inside] for inside in members]
    total = sum(map(len, [*sides, *others]))
    share = LARGE_TABLE_ROWS / total
    rows = np.concatenate(
        [
            *(side[: max(round(share * len(side)), _LEAST_GROUP_ROWS)] for side in sides),
            *(rest[: round(share * len(rest))] for rest in others),
        ]
    )
    places = rows if positions is None else positions[rows]
    sample = Sample.of(problem, layout, pair, outcome[rows], places)
    return Thinned(sample, total if len(rows) < total else None)


def sampling_note(subject: str, rows: int, sampled_from: int | None) -> str | None:
    if sampled_from is None:
        return None
    return f"{subject} from a random sample of {rows:,} of {sampled_from:,} rows."
