"""The terms of a regression, each of which knows the columns that it speaks for."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from forsetiml.metrics.design import Design
from forsetiml.schema import Floats, Ints

MOST_LEVELS = 1000
"""A column's rarer categories than these share one coefficient."""
_TAILS = (0.02, 0.98)
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Term:
    basis: sparse.csr_array
    shares: Mapping[str, Floats | float]
    """In each row, how its effect is divided among the columns."""
    origin: Floats | float = 0.0
    """The basis where it has no effect. It matters only where shares differ between rows."""


def indicators(codes: Ints, size: int, values: Floats | None = None) -> sparse.csr_array:
    entries = np.ones(len(codes)) if values is None else values
    places = codes.astype(np.int32), np.arange(len(codes) + 1, dtype=np.int32)
    return sparse.csr_array((entries, *places), (len(codes), size))


def is_amount(column: pd.Series) -> bool:
    """Numbers with two values say no more than a category does."""
    if not pd.api.types.is_numeric_dtype(column):
        return False
    return bool(((column > column.min()) & (column < column.max())).any())


def column_term(name: str, column: pd.Series, design: Design, segments: int) -> Term:
    """Categories, or a line with this many straight pieces. A blank is a category of its own."""
    if not is_amount(column):
        codes = pd.factorize(column, sort=True, use_na_sentinel=False)[0]
        by_size = np.argsort(-design.by(codes, codes.max() + 1).mass, kind="stable")
        codes = np.minimum(np.argsort(by_size), MOST_LEVELS)[codes]
        return Term(indicators(codes, codes.max() + 1), {name: 1.0})
    values = column.to_numpy(float)
    known = ~np.isnan(values)
    knots = _knots(values[known], design.take(known), segments)
    basis = _hats(np.where(known, values, knots[0]), knots)
    if not known.all():
        basis = sparse.hstack([basis, sparse.csr_array(~known[:, None] * 1.0)], format="csr")
    return Term(basis, {name: 1.0})


def index_term(effects: Mapping[str, Floats], design: Design, segments: int) -> Term | None:
    """A bent line in the sum of the columns' centered effects, such as a logit or a cutoff makes.

    A row's effect goes to the columns in proportion to what they add to that sum, which is the
    Aumann-Shapley value along the way from the average person.
    """
    index = np.sum(list(effects.values()), axis=0)
    size = np.abs(index).max()
    if size < _ROUNDING:
        return None
    # Rounded, so that rows which differ only in the order of a sum share a knot.
    knots = _knots(np.round(index / size, 9), design, segments) * size
    divisor = np.where(np.abs(index) > _ROUNDING * size, index, np.inf)
    shares = {name: effect / divisor for name, effect in effects.items()}
    return Term(_hats(index, knots), shares, _hats(np.zeros(1), knots).toarray()[0])


def product_term(first: tuple[str, Floats], second: tuple[str, Floats]) -> Term:
    """Of two centered summaries of columns, which get half of its effect each."""
    product = first[1] * second[1]
    return Term(
        indicators(np.zeros(len(product), np.int64), 1, product), {first[0]: 0.5, second[0]: 0.5}
    )


def standardized(values: Floats, design: Design) -> Floats:
    """With outliers pulled in and blanks at the mean, so that no few rows make a product."""
    known = ~np.isnan(values)
    seen, given = values[known], design.take(known)
    low, high = given.quantiles(seen, _TAILS)
    seen = np.clip(seen, low, high) if low < high else seen
    scores = np.zeros(len(values))
    if np.ptp(seen) > _ROUNDING * np.abs(seen).max():
        scores[known] = (seen - given.mean(seen)) / np.sqrt(given.variance(seen))
    return scores


def _knots(values: Floats, design: Design, segments: int) -> Floats:
    inner = [*np.arange(1, segments) / segments, *_TAILS] if segments > 1 else []
    return np.unique([values.min(), *design.quantiles(values, inner), values.max()])


def _hats(values: Floats, knots: Floats) -> sparse.csr_array:
    """Linear B-splines: each row has weight on the two knots around its value."""
    below = np.clip(np.searchsorted(knots, values, "right") - 1, 0, len(knots) - 2)
    along = (values - knots[below]) / np.diff(knots)[below]
    lower, upper = (
        indicators(below, len(knots), 1 - along),
        indicators(below + 1, len(knots), along),
    )
    return sparse.csr_array(lower + upper)
