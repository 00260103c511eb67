"""The terms of a regression, each of which knows the columns that it speaks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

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
    columns: Sequence[str]
    """They share its effect equally."""

    @cached_property
    def _transposed(self) -> sparse.csc_array:
        """SciPy takes longer to turn a matrix than to multiply by it, and each group asks."""
        return self.basis.T

    def effects(self, coefficients: Floats, mass: Floats) -> dict[str, Floats]:
        """By column, what it adds to each row."""
        return dict.fromkeys(self.columns, self.basis @ coefficients / len(self.columns))

    def contrasts(self, weights: Floats) -> dict[str, Floats]:
        """By column, its share of the weighted total of the basis: a difference of two means."""
        return dict.fromkeys(self.columns, self._transposed @ weights / len(self.columns))


@dataclass(frozen=True)
class IndexTerm(Term):
    """A bent line in the sum of the columns' effects, such as a logit or a cutoff makes.

    A column gets the line's mean slope times the groups' difference in its effect, which keeps
    that difference's sign. What the bend adds beyond that is shared by the differences' sizes.
    """

    summed: Floats
    """The columns' effects, shaped (columns, rows)."""

    def effects(self, coefficients: Floats, mass: Floats) -> dict[str, Floats]:
        return dict(
            zip(self.columns, self.summed * (self._slope(mass) @ coefficients), strict=True)
        )

    def contrasts(self, weights: Floats) -> dict[str, Floats]:
        apart, slope = self.summed @ weights, self._slope(np.abs(weights))
        beyond = self._transposed @ weights - apart.sum() * slope
        sizes = np.abs(apart) + np.finfo(float).tiny
        shares = np.outer(apart, slope) + np.outer(sizes / sizes.sum(), beyond)
        return dict(zip(self.columns, shares, strict=True))

    def _slope(self, mass: Floats) -> Floats:
        """The coefficients times this are the slope of a straight line through the bent one."""
        index = self.summed.sum(axis=0)
        index -= np.average(index, weights=mass)
        return np.asarray(self._transposed @ (mass * index) / max(mass @ index**2, _ROUNDING))


def indicators(codes: Ints, size: int, values: Floats | None = None) -> sparse.csr_array:
    entries = np.ones(len(codes)) if values is None else values
    places = codes.astype(np.int32), np.arange(len(codes) + 1, dtype=np.int32)
    return sparse.csr_array((entries, *places), (len(codes), size))


def is_amount(column: pd.Series) -> bool:
    """Numbers with two values say no more than a category does."""
    if not pd.api.types.is_numeric_dtype(column):
        return False
    values = column.to_numpy(float)
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    return bool(((values > low) & (values < high)).any())


def column_term(name: str, column: pd.Series, design: Design, segments: int) -> Term:
    """Categories, or a line with this many straight pieces. A blank is a category of its own."""
    if not is_amount(column):
        codes = pd.factorize(column, sort=True, use_na_sentinel=False)[0]
        by_size = np.argsort(-design.by(codes, codes.max() + 1).mass, kind="stable")
        codes = np.minimum(np.argsort(by_size), MOST_LEVELS)[codes]
        return Term(indicators(codes, codes.max() + 1), [name])
    values = column.to_numpy(float)
    known = ~np.isnan(values)
    knots = _knots(values[known], design.take(known), segments)
    basis = _hats(np.where(known, values, knots[0]), knots)
    if not known.all():
        basis = sparse.hstack([basis, sparse.csr_array(~known[:, None] * 1.0)], format="csr")
    return Term(basis, [name])


def index_term(effects: Mapping[str, Floats], design: Design, segments: int) -> Term | None:
    summed = np.array(list(effects.values()))
    index = summed.sum(axis=0)
    size = np.abs(index).max()
    if size < _ROUNDING:
        return None
    # Rounded, so that rows which differ only in the order of a sum share a knot.
    knots = _knots(np.round(index / size, 9), design, segments) * size
    return IndexTerm(_hats(index, knots), list(effects), summed)


def product_term(first: tuple[str, Floats], second: tuple[str, Floats]) -> Term:
    """Of two centered summaries of columns."""
    product = first[1] * second[1]
    return Term(indicators(np.zeros(len(product), np.int64), 1, product), [first[0], second[0]])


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
