"""Columns of group probabilities, read and checked."""

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.spec import AuditSpec, probability_columns
from forsetiml.errors import InputError
from forsetiml.tables.numerals import format_number
from forsetiml.tables.roles.outcomes import read_numbers
from forsetiml.tables.spelling import listing, quote, require
from forsetiml.tables.table import Table

FIELD = "group_probability"
_MOST_GROUPS = 20
_ROUNDED = 0.05
"""How far rounding may take a row's sum from 1."""


def read_probabilities(table: Table, spec: AuditSpec) -> pd.DataFrame:
    """A column for each group, and one for any rest. NaN where a row has none."""
    named = probability_columns(spec.group_probability)
    if len(named) > _MOST_GROUPS:
        raise InputError(f"At most {_MOST_GROUPS} groups can be given as probabilities.", FIELD)
    columns = [
        require(each, list(table.values.columns), "column", FIELD) for each in named.values()
    ]
    chances = np.column_stack([read_numbers(table, each, FIELD).values for each in columns])
    sums = chances.sum(axis=1)
    if np.isnan(sums).all():
        raise InputError(f"No row has a value in each of {listing(columns)}.", FIELD)
    scale = 100 if np.nanmedian(sums) > len(columns) else 1
    wrong = (chances < 0).any(axis=1) | (sums > scale * (1 + _ROUNDED))
    if wrong.any():
        row = int(wrong.argmax())
        held = ", ".join(
            f"{format_number(p)} in {quote(c)}" for p, c in zip(chances[row], columns, strict=True)
        )
        raise InputError(
            f"Probabilities are not negative and add up to at most {scale}, but data row "
            f"{row + 1:,} has {held}.",
            FIELD,
        )
    chances, sums = chances / scale, sums / scale
    found = pd.DataFrame(chances, columns=list(named))
    if len(columns) > 1 and not ((sums > 0) & (sums < 1 - _ROUNDED)).any():
        # The groups are all there, so a row of zeros is one that could not be matched.
        return found.div(np.where(sums > 0, sums, np.nan), axis=0)
    rest = f"not {' or '.join(named)}" if len(named) < 3 else "any other group"
    found[rest] = np.maximum(1 - sums, 0)
    return found.div(np.maximum(sums, 1), axis=0)
