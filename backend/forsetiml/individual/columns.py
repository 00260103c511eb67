"""What the forms for filtering, editing and recourse need to know about each column."""

from collections.abc import Collection
from typing import Literal

import pandas as pd

from forsetiml.individual.cohort import Cohort
from forsetiml.schema import Result
from forsetiml.tables.roles.protected import assumed_static
from forsetiml.tables.table import ColumnKind

ColumnUse = Literal["changeable", "static", "sensitive", "unused"]

_MOST_LISTED = 300


class ColumnChoice(Result):
    name: str
    kind: ColumnKind
    use: ColumnUse
    """An unused column, such as the target or an identifier, is no input of the model."""
    low: float | None
    high: float | None
    """With `low`, the range of a number among the training rows."""
    categories: list[str]
    """The most frequent ones, sorted; none for an unused column."""


def use_of(cohort: Cohort, name: str, static: Collection[str]) -> ColumnUse:
    """`static` adds to the columns that the run was trained with as static."""
    if name in cohort.problem.roles.sensitive:
        return "sensitive"
    if name not in cohort.problem.feature_names:
        return "unused"
    roles = cohort.problem.roles
    fixed = {*static, *roles.static, *assumed_static(cohort.problem.columns[[name]], roles)}
    return "static" if name in fixed else "changeable"


def typed_column(cohort: Cohort, name: str) -> pd.Series:
    """Any column of the table for the problem's rows, typed as the model reads it, if it does."""
    if name in cohort.problem.columns:
        return cohort.problem.columns[name]
    return cohort.table.values[name].iloc[cohort.problem.positions]


def column_choices(cohort: Cohort, static: Collection[str]) -> list[ColumnChoice]:
    choices = []
    for name in cohort.table.cells.columns:
        use, known = use_of(cohort, name, static), typed_column(cohort, name).iloc[cohort.train]
        numeric, listed = known.dtype == float, []
        if not numeric and use != "unused":
            counts = known.value_counts()
            listed = sorted(counts[counts > 0].index[:_MOST_LISTED])
        low, high = (known.min(), known.max()) if numeric and known.count() else (None, None)
        kind = "numeric" if numeric else "categorical"
        choices.append(
            ColumnChoice(name=name, kind=kind, use=use, low=low, high=high, categories=listed)
        )
    return choices
