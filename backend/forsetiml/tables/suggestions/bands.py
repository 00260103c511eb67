"""Cut points for a protected column of numbers, so that each age is not a group of its own."""

from collections.abc import Mapping

import numpy as np

from forsetiml.tables.numerals import parse_numbers

_AGES = (25.0, 40.0, 55.0)
_MOST_CODES = 12
_SMALLEST_SHARE = 0.05


def suggest_cuts(rows_by_value: Mapping[str, int], median: float, is_age: bool) -> list[float]:
    """The usual ages that leave no band nearly empty, or else the median. Codes are not cut."""
    if len(rows_by_value) <= (_MOST_CODES // 2 if is_age else _MOST_CODES):
        return []
    if not is_age:
        return [median]
    numbers, rows = parse_numbers(list(rows_by_value), "."), np.array([*rows_by_value.values()])
    cuts, below = [], 0.0
    for age in _AGES:
        share = rows[numbers <= age].sum() / rows.sum()
        if min(share - below, 1 - share) >= _SMALLEST_SHARE:
            cuts.append(age)
            below = share
    return cuts or [median]
