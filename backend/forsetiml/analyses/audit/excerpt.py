"""The rows that an audit explores, in two random halves that the file's order does not decide."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.observations import Observations
from forsetiml.schema import Ints
from forsetiml.tables.cells import take
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.sampling import LARGE_TABLE_ROWS


@dataclass(frozen=True)
class Excerpt:
    """Every row with counted ones written out, or a sample of a large table."""

    columns: pd.DataFrame
    grouped: GroupedRows
    rows: Ints
    """Where the rows stand in the problem."""
    halves: tuple[Ints, Ints]

    @classmethod
    def of(cls, problem: Problem, grouped: GroupedRows, seed: int) -> Self:
        columns, given, rows = problem.columns, grouped.given, np.arange(len(grouped.codes))
        if given.design.counts is not None:
            rows = _written_out(columns, given, seed)
            given = given.take(rows)
            given = replace(given, design=replace(given.design, counts=None))
            columns, grouped = take(columns, rows), GroupedRows(given)
        halves = split_halves(columns, given, seed)
        if len(rows) <= LARGE_TABLE_ROWS:
            return cls(columns, grouped, rows, halves)
        first, second = (half[: LARGE_TABLE_ROWS // 2] for half in halves)
        drawn = np.concatenate([first, second])
        return cls(
            columns.iloc[drawn].reset_index(drop=True),
            GroupedRows(given.take(drawn)),
            rows[drawn],
            (np.arange(len(first)), np.arange(len(first), len(drawn))),
        )


def split_halves(columns: pd.DataFrame, observations: Observations, seed: int) -> tuple[Ints, Ints]:
    """Both halves come shuffled, so the start of either is a random sample.

    Rows are sorted by content and then shuffled. Splitting on the hash itself would send equal
    rows to the same half, and in a table of few categories most rows have equals.
    """
    order = np.random.default_rng(seed).permutation(_by_content(columns, observations))
    second = np.arange(len(order)) >= len(order) // 2
    if observations.design.people is not None:
        second = observations.design.take(order).split(np.zeros_like(order), 0.5, seed)
    return order[~second], order[second]


def _written_out(columns: pd.DataFrame, observations: Observations, seed: int) -> Ints:
    """Each row as often as it is counted, or a sample of that."""
    order = _by_content(columns, observations)
    design = observations.design.take(order)
    total = design.rows(len(order))
    drawn = np.random.default_rng(seed).choice(total, min(total, LARGE_TABLE_ROWS), replace=False)
    return order[design.locate(drawn)]


def _by_content(columns: pd.DataFrame, observations: Observations) -> Ints:
    design = observations.design
    parts = [columns[name] for name in sorted(columns.columns)]
    parts.append(pd.Series(observations.groups))
    parts += [
        pd.Series(values)
        for values in (observations.outcome, observations.decisions, design.weights, design.people)
        if values is not None
    ]
    content = pd.util.hash_pandas_object(pd.concat(parts, axis=1, ignore_index=True), index=False)
    return np.argsort(content.to_numpy())
