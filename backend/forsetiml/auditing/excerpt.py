"""The rows that an audit explores, in two random halves that the file's order does not decide."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.metrics.evidence import Evidence
from forsetiml.metrics.observations import Observations
from forsetiml.schema import Ints
from forsetiml.tables.problem import Problem
from forsetiml.tables.sampling import LARGE_TABLE_ROWS


@dataclass(frozen=True)
class Excerpt:
    """Every row, or a sample of a large table."""

    columns: pd.DataFrame
    evidence: Evidence
    positions: Ints
    """Where the rows stand in the table."""
    halves: tuple[Ints, Ints]

    @classmethod
    def of(cls, problem: Problem, evidence: Evidence, seed: int) -> Self:
        halves = split_halves(problem.columns, evidence.given, seed)
        if len(problem.columns) <= LARGE_TABLE_ROWS:
            return cls(problem.columns, evidence, problem.positions, halves)
        size = LARGE_TABLE_ROWS // 2
        rows = np.concatenate([half[:size] for half in halves])
        return cls(
            problem.columns.iloc[rows].reset_index(drop=True),
            Evidence(evidence.given.take(rows)),
            problem.positions[rows],
            (np.arange(size), np.arange(size, 2 * size)),
        )


def split_halves(columns: pd.DataFrame, observations: Observations, seed: int) -> tuple[Ints, Ints]:
    """Both halves come shuffled, so the start of either is a random sample.

    Rows are sorted by content and then shuffled. Splitting on the hash itself would send equal
    rows to the same half, and in a table of few categories most rows have equals.
    """
    parts = [columns[name] for name in sorted(columns.columns)]
    parts.append(pd.Series(observations.groups))
    parts += [
        pd.Series(values)
        for values in (observations.outcome, observations.decisions)
        if values is not None
    ]
    content = pd.util.hash_pandas_object(pd.concat(parts, axis=1, ignore_index=True), index=False)
    order = np.random.default_rng(seed).permutation(np.argsort(content.to_numpy()))
    middle = len(order) // 2
    return order[:middle], order[middle:]
