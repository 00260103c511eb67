"""Columns that would mislead a model: identifiers, dates, and stand-ins for the outcome."""

import re

import numpy as np
import pandas as pd

from forsetiml.schema import Floats, ProblemKind
from forsetiml.tables.numerals import matches
from forsetiml.tables.sampling import LARGE_TABLE_ROWS
from forsetiml.tables.spelling import is_marker

_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[^a-z])(id|uuid|guid|ssn|key|ref|no|nr|number)\W*$|^id[^a-z])"
    r"|[a-z](Id|ID|No|Number)$"
)
_AMOUNT_NAME = re.compile(r"(?i)amount|balance|income|salary|price|value|score|rank")
_MONTH_NAME = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_FORMS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.](\d\d){1,2}",
    r"(19|20)\d\d[-/](0[1-9]|1[0-2])",
    r"(0?[1-9]|1[0-2])/(19|20)\d\d",
    rf"(\d\d?[-. ]*)?{_MONTH_NAME}[-., ]*(\d\d?,? )?(\d\d){{1,2}}",
)
_DATE = rf"(?i)^({'|'.join(_DATE_FORMS)})([t, ]+\d\d?:\d\d.*)?$"
_FEWEST_IDENTIFIERS = 20
_OLDEST_AGE = 120
_SCREENED_ROWS = 50_000
_UNEXPLAINED = 0.1
_CORRELATION = 0.98


def holds_dates(column: pd.Series) -> bool:
    """Whether most of its different values are days, months or moments."""
    if column.dtype == "float64":
        return False
    texts = column.cat.categories
    if len(texts) > LARGE_TABLE_ROWS:
        texts = texts[:: len(texts) // _SCREENED_ROWS]
    return bool(2 * matches(texts, _DATE).sum() > (~is_marker(texts)).sum())


def is_identifier(name: str, column: pd.Series) -> bool:
    """Whether the column tells rows apart instead of describing them."""
    named = bool(_IDENTIFIER_NAME.search(name))
    numeric = column.dtype == "float64"
    # Unless its name says so, one repeat clears a number, and the first rows mostly hold one.
    if numeric and not named and not column.head(_SCREENED_ROWS).dropna().is_unique:
        return False
    present = int(column.count())
    if numeric and (column.dropna().to_numpy() % 1 != 0).any():
        return False
    distinct = column.nunique() if numeric else len(column.cat.categories)
    if distinct < _FEWEST_IDENTIFIERS:
        return named and distinct == len(column) > 2
    if named and distinct >= 0.2 * present:
        return True
    if not numeric:
        return distinct >= 0.9 * present or (distinct > 200 and distinct >= 0.5 * present)
    if distinct < present or _AMOUNT_NAME.search(name):
        return False
    # Amounts can be all different too, but they neither count up nor share eight or more digits.
    low, high = column.min(), column.max()
    same_length = low >= 1e7 and int(np.log10(low)) == int(np.log10(high))
    counts_up = high - low < 1.25 * distinct and (low <= 1 or high > _OLDEST_AGE)
    return bool(counts_up or same_length)


def determines(column: pd.Series, outcome: Floats, problem: ProblemKind) -> bool:
    """Whether this column alone gives the outcome of nearly every row."""
    if len(column) > _SCREENED_ROWS:
        rows = np.random.default_rng(0).choice(len(column), _SCREENED_ROWS, replace=False)
        column, outcome = column.iloc[rows], outcome[rows]
    numeric = column.dtype == "float64"
    # Blanks count as a value: an amount repaid may exist only for the approved.
    codes, values = pd.factorize(column, sort=True, use_na_sentinel=False)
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
        errors = min(errors, _threshold_errors(sizes, sums, bool(column.hasnans)))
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
