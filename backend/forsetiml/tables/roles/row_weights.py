"""Sampling weights and counts: reading them, and noticing a column of them that was not named."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from forsetiml.errors import InputError, UnclearError
from forsetiml.schema import Floats
from forsetiml.tables.numerals import has_fractions
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.outcomes import read_numbers
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import quote, words_of
from forsetiml.tables.table import Table

MAX_COUNTED = 10**9 - 1
"""The most people in a table of counts: NumPy deals no more than this out to groups."""

_WEIGHT_NAME = re.compile(
    r"^(weights?|w)$|wgt|wght|(^| )(wt|ipw)( |$)|^(per|hh|asec|fin)wt$|^wt(mec|int|fa|ss)"
    r"|(sample|sampling|samp|survey|design|final|person|household|case|post|p) ?weights?$"
)
_COUNT_NAME = re.compile(
    r"^(n|count|counts|cnt|freq|frequency|total|number|num|size|head ?count|row count)$"
    r"|^((n|num|number|no|count|total)( of)? )?(people|persons|applicants|applications|candidates"
    r"|employees|students|cases|rows|records)( count)?$"
)
_FEWEST_CELLS = 12


def read_weights(table: Table, name: str, role: str) -> Floats:
    """NaN where blank."""
    values = read_numbers(table, name, role).values
    wrong = values < 0
    if role == "count":
        wrong |= values % 1 > 0
    if wrong.any():
        kind = "whole numbers from 0" if role == "count" else "numbers from 0"
        advice = " Name it as a weight if it is one." if role == "count" else ""
        shown = quote(str(table.cells[name].iloc[int(wrong.argmax())]))
        raise InputError(f"A {role} takes {kind}, but {quote(name)} holds {shown}.{advice}", role)
    if role == "count" and np.nansum(values) > MAX_COUNTED:
        raise InputError(f"{quote(name)} counts more than the limit of {MAX_COUNTED:,}.", role)
    return values


def unnamed_weights(table: Table, roles: Roles) -> Iterator[Notice]:
    """Refuses a table of counts, whose rows would give every group the same rate."""
    spoken_for = {
        roles.target,
        roles.decision,
        roles.score,
        roles.weight,
        roles.count,
        roles.person,
    }
    spoken_for |= {*roles.sensitive, *roles.legitimate, *roles.static, *roles.keep, *roles.ignore}
    for name in table.cells.columns:
        if name in spoken_for or name in roles.categorical or table.kind(name) != "numeric":
            continue
        words, values = words_of(name), table.values[name]
        if roles.weight is None and _WEIGHT_NAME.search(words):
            if 0 <= values.min() < values.max():
                message = (
                    f"Every row counts the same. If {quote(name)} is a sampling weight, name it as "
                    "the weight: the rates can then be very different."
                )
                yield Notice(kind="weight", column=name, message=message)
        elif roles.count is None and roles.weight is None:
            named = bool(_COUNT_NAME.search(words))
            if _counts_cells(table, roles, name, named):
                raise UnclearError(
                    f"Each row is a different combination, and {quote(name)} seems to count its "
                    "people. Name it as the count, or ignore it if each row is one person.",
                    "count",
                    name,
                )
            if named and _could_count(values):
                message = (
                    f"Each row counts as one person. If {quote(name)} says how many people a row "
                    "stands for, name it as the count."
                )
                yield Notice(kind="count", column=name, message=message)


def _could_count(values: pd.Series) -> bool:
    return not has_fractions(values.to_numpy()) and bool(values.min() >= 0 and values.max() > 1)


def _counts_cells(table: Table, roles: Roles, name: str, named: bool) -> bool:
    """Whether the other columns cross into the rows, each combination once."""
    if not _could_count(table.values[name]):
        return False
    rows = len(table.cells)
    judged = (roles.target, roles.decision, roles.score, *roles.sensitive)
    # Beside a column that is named as a count there may be a total or a share.
    factors = [
        other
        for other in table.cells.columns
        if other != name and (not named or other in judged or table.cells.at_most(other, rows // 2))
    ]
    combinations = 1
    for other in factors:
        if (combinations := combinations * table.cells.distinct(other)) > 4 * rows:
            return False
    full = named or combinations == rows >= _FEWEST_CELLS
    return full and not table.cells.frame(factors).duplicated().any()
