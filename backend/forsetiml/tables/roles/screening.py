"""Columns that would mislead a model: identifiers and dates."""

import re

import numpy as np
import pandas as pd

from forsetiml.tables.cells import categorical
from forsetiml.tables.numerals import has_fractions, matches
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
FEWEST_IDENTIFIERS = 20
_OLDEST_AGE = 120
SCREENED_ROWS = 50_000


def holds_dates(column: pd.Series) -> bool:
    """Whether most of its different values are days, months or moments."""
    if column.dtype == "float64":
        return False
    texts = categorical(column).categories
    if len(texts) > LARGE_TABLE_ROWS:
        texts = texts[:: len(texts) // SCREENED_ROWS]
    dates = np.count_nonzero(matches(texts, _DATE))
    return bool(dates and 2 * dates > np.count_nonzero(~is_marker(texts)))


def is_identifier(name: str, column: pd.Series) -> bool:
    """Whether the column tells rows apart instead of describing them."""
    named = bool(_IDENTIFIER_NAME.search(name))
    numeric = column.dtype == "float64"
    if numeric and has_fractions(column.to_numpy()):
        return False
    # Unless its name says so, one repeat clears a number, and the first rows mostly hold one.
    if numeric and not named and not column.head(SCREENED_ROWS).dropna().is_unique:
        return False
    present = int(column.count())
    distinct = column.nunique() if numeric else len(categorical(column).categories)
    if distinct < FEWEST_IDENTIFIERS:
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
