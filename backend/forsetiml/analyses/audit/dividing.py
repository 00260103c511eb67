"""Columns that divide an audit's rows into segments, stages, periods or classes."""

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Ints
from forsetiml.tables.cells import compact
from forsetiml.tables.dates import GRAINS, Grain, periods_of, read_dates
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.roles.groups import cross
from forsetiml.tables.roles.labels import read_labels
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.roles.screening import holds_dates
from forsetiml.tables.spelling import listing, quote

MOST_COMPARISONS = 20_000


def used_rows(problem: Problem) -> Ints:
    """Where they stand in the scope's table."""
    return np.searchsorted(problem.scope.positions, problem.positions).astype(np.int64)


def used_labels(problem: Problem, name: str, field: str) -> pd.Categorical:
    """Each used row's value. Numbers are in their own order."""
    table = problem.scope.table
    if (distinct := table.cells.distinct(name)) > MAX_GROUPS:
        message = f"{quote(name)} has {distinct:,} values, too many to compare within each."
        raise InputError(message, field)
    labels = read_labels(table, name)
    in_order = [labels.numbers[number] for number in sorted(labels.numbers)]
    rows = labels.rows.reorder_categories(in_order) if in_order else labels.rows
    return compact(rows[used_rows(problem)])


def used_periods(problem: Problem, name: str, every: Grain, field: str) -> pd.Categorical:
    dates = read_dates(problem.scope.table, name, problem.roles.date_order, field)
    if GRAINS.index(dates.grain) > GRAINS.index(every):
        message = f"{quote(name)} gives only the {dates.grain}, so it has no {every}s."
        raise InputError(message, "every")
    periods = periods_of(dates.days[used_rows(problem)], every)
    if periods.categories.empty:
        raise InputError(f"None of the rows used has a date in {quote(name)}.", field)
    return _few_enough(periods, problem, f"{every}s", "every")


def used_segments(problem: Problem, names: list[str], every: Grain) -> pd.Categorical:
    """Several columns are crossed, dates count by period, and blanks are a segment too."""
    values = problem.scope.table.values
    parts = {
        name: used_periods(problem, name, every, "within")
        if holds_dates(values[name])
        else used_labels(problem, name, "within")
        for name in names
    }
    try:
        segments = cross(parts)
    except InputError:
        message = f"{listing(names)} would make more than {MAX_GROUPS:,} segments."
        raise InputError(message, "within") from None
    return _few_enough(segments, problem, "segments", "within")


def _few_enough(slices: pd.Categorical, problem: Problem, what: str, field: str) -> pd.Categorical:
    count, groups = len(slices.categories), len(problem.groups.categories)
    if count * groups > MOST_COMPARISONS:
        raise InputError(
            f"{count:,} {what} of {groups:,} groups make more than {MOST_COMPARISONS:,} "
            "comparisons. Choose fewer of either.",
            field,
        )
    return slices
