"""Whether a column stands in for the outcome or for a group. Each row must be another person."""

import numpy as np
import pandas as pd

from forsetiml.schema import Bools, Floats, Ints, ProblemKind
from forsetiml.tables.cells import categorical, missing, ranked
from forsetiml.tables.limits import MAX_GROUPS

_UNEXPLAINED = 0.1
_CORRELATION = 0.98
_COPY_UNEXPLAINED = 0.03
_COPY_CORRELATION = 0.995
_FEWEST_TO_EXPLAIN = 10
_STRAY_SHARE = 0.01
_COINCIDENCE = 1e-6
_MANY_AMOUNTS = 10


def filled_for_one_outcome(column: pd.Series, outcome: Floats) -> int | None:
    """The only outcome for which it has values, where chance cannot explain that."""
    filled = ~missing(column)
    fills = [filled]
    if column.dtype == "float64" and (zero := column.to_numpy() == 0).any():
        # An export may write 0 for no rate; a rare amount that settles the outcome is no such case.
        amounts = filled & ~zero
        if amounts.any() and _one_outcome(amounts, outcome) is not None:
            usual = outcome == round(outcome[amounts].mean())
            if 2 * amounts.sum() > usual.sum() and column.nunique() > _MANY_AMOUNTS:
                fills.append(amounts)
    return next((s for rows in fills if (s := _one_outcome(rows, outcome)) is not None), None)


def _one_outcome(rows: Bools, outcome: Floats) -> int | None:
    count = np.count_nonzero(rows)
    for side in (1, 0):
        same = outcome == side
        share, strays = np.count_nonzero(same) / len(same), np.count_nonzero(rows & ~same)
        if share**count < _COINCIDENCE and strays <= _STRAY_SHARE * ((1 - share) * count):
            return side
    return None


def _comparable(column: pd.Series) -> Floats:
    """Numbers, or the codes of categories, with NaN for a blank."""
    if column.dtype == "float64":
        return column.to_numpy()
    codes = categorical(column).codes
    return np.where(codes < 0, np.nan, codes)


def copies(column: pd.Series, sensitive: pd.Series, groups: pd.Categorical) -> bool:
    """Whether it all but gives the sensitive column's `groups`, or is made from them."""
    numbers, grouped = _comparable(column), groups.codes >= 0
    known = grouped & ~np.isnan(numbers)
    if 2 * np.count_nonzero(known) < (np.count_nonzero(grouped) or 1):
        return False
    codes, values = ranked(numbers[known])
    members = groups.codes[known].astype(np.int64)
    amounts = column.dtype == sensitive.dtype == "float64"
    varied = amounts and min(len(values), sensitive.nunique()) > 2
    if varied and abs(column.corr(sensitive, "spearman")) >= _COPY_CORRELATION:
        return True
    if len(values) > MAX_GROUPS:
        return False
    shape = members.max() + 1, len(values)
    table = np.bincount(members * len(values) + codes, minlength=shape[0] * shape[1]).reshape(shape)
    return _gives(table.T, len(codes)) or _gives(table, len(codes))


def _gives(table: Ints, rows: int) -> bool:
    """Whether knowing a row's line leaves almost none of the errors of guessing its column."""
    blind = rows - table.sum(axis=0).max()
    # A value seen once predicts nothing, although it fits its own row.
    errors = rows - table.max(axis=1).sum() + (table.sum(axis=1) == 1).sum() * blind / rows
    return bool(blind >= _FEWEST_TO_EXPLAIN and errors <= _COPY_UNEXPLAINED * blind)


def determines(column: pd.Series, outcome: Floats, problem: ProblemKind) -> bool:
    """Whether this column alone gives the outcome of nearly every row."""
    numeric = column.dtype == "float64"
    # Blanks count as a value: an amount repaid may exist only for the approved.
    codes, values = ranked(_comparable(column))
    sizes = np.bincount(codes)
    sums = np.bincount(codes, outcome)
    if problem == "regression":
        if numeric:
            ranks = pd.DataFrame({"column": column.to_numpy(), "outcome": outcome})
            return bool(abs(ranks.corr("spearman").to_numpy()[0, 1]) >= _CORRELATION)
        spare = len(outcome) - len(values)
        residual = np.square(outcome - (sums / sizes)[codes]).sum()
        return bool(residual < (1 - _CORRELATION**2) * outcome.var() * spare)

    rarer = min(outcome.sum(), len(outcome) - outcome.sum())
    # A value seen once predicts nothing, although it fits its own row.
    errors = np.minimum(sums, sizes - sums).sum() + (sizes == 1).sum() * rarer / len(outcome)
    if numeric:
        errors = min(errors, _threshold_errors(sizes, sums, bool(np.isnan(values[-1]))))
    return bool(errors < _UNEXPLAINED * rarer)


def _threshold_errors(sizes: np.ndarray, favorable: np.ndarray, last_is_blank: bool) -> float:
    """The fewest rows that one cut through the sorted values gets wrong."""
    blank = 0.0
    if last_is_blank:
        blank = min(favorable[-1], sizes[-1] - favorable[-1])
        sizes, favorable = sizes[:-1], favorable[:-1]
    unfavorable = sizes - favorable
    rising = np.append(0, np.cumsum(favorable - unfavorable)) + unfavorable.sum()
    return float(blank + min(rising.min(), sizes.sum() - rising.max()))
