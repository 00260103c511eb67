"""Resampling the test rows, once for all arms and folds.

Fold models share their test rows, so the spread between folds says nothing of how another sample
of people would turn out. Each draw gives every row a random weight (the Bayesian bootstrap), and
the row keeps that weight in every arm and fold.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from forsetiml.metrics.intervals import TAIL, Band, divide
from forsetiml.schema import Floats, Ints

DRAWS = 4000
# Jeffreys' half a row in each cell, so that what a few rows never showed is not ruled out.
_PRIOR_ROWS = 0.5
_PATTERNS_AT_ONCE = 1000


@dataclass(frozen=True)
class Resampled:
    value: Floats
    draws: Floats
    """The same for each resample, along a new first axis."""

    def map(self, measure: Callable[[Floats], Floats]) -> Self:
        """What is undefined on the real rows is so in every draw, whatever the prior adds."""
        value = measure(self.value)
        return type(self)(value, np.where(np.isnan(value), np.nan, measure(self.draws)))

    def less(self, index: int, axis: int) -> Self:
        """Each value minus the one at `index` along a negative `axis`."""
        return self.map(lambda values: values - values.take([index], axis))

    def band(self) -> Band:
        low, high = np.quantile(self.draws, [TAIL, 1 - TAIL], axis=0)
        return Band.of(self.value, low, high)

    def p_values(self) -> Floats:
        """Two-sided, for a true value of 0; NaN where nothing is compared.

        The draws that cross 0 respect a small group's skew, and the normal tail reaches below
        one draw. The larger of the two counts.
        """
        crossed = (self.draws * np.sign(self.value) <= 0).mean(axis=0)
        normal = special.ndtr(-divide(np.abs(self.value), self.draws.std(axis=0)))
        return np.asarray(np.minimum(2 * np.maximum(crossed, normal), 1))


def resample_counts(
    codes: Ints, groups: int, outcome: Floats, approvals: Floats, seed: int
) -> tuple[Resampled, Resampled]:
    """Confusion counts averaged over the folds: (arms, groups, 2, 2), and (arms, 2, 2) for all.

    `approvals` is (arms, rows): the share of an arm's fold models that decide favorably.
    """
    rng = np.random.default_rng(seed)
    counts = np.zeros((len(approvals), groups, 2, 2))
    draws = np.zeros((DRAWS, *counts.shape))
    cells = 2 * codes + outcome.astype(np.int64)
    for cell in np.unique(cells):
        group, truth = divmod(int(cell), 2)
        # The weights of rows that are decided alike add up to one gamma variable.
        patterns, sizes = np.unique(approvals[:, cells == cell].T, axis=0, return_counts=True)
        shares = np.stack([1 - patterns, patterns], axis=-1)
        counts[:, group, truth] = np.tensordot(sizes, shares, 1)
        for start in range(0, len(sizes), _PATTERNS_AT_ONCE):
            part = slice(start, start + _PATTERNS_AT_ONCE)
            weights = rng.standard_gamma(sizes[part], (DRAWS, len(sizes[part])))
            draws[:, :, group, truth] += np.tensordot(weights, shares[part], 1)

    def with_prior(value: Floats, drawn: Floats) -> Resampled:
        # Drawn apart for each arm: two arms that agree on a few rows need not agree on all.
        return Resampled(value, drawn + rng.standard_gamma(_PRIOR_ROWS, drawn.shape))

    return with_prior(counts, draws), with_prior(counts.sum(axis=-3), draws.sum(axis=-3))
