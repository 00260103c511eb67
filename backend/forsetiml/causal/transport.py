"""How a row's values would differ in another group: one mechanism for numbers, one for categories.

Both condition only on the columns that the group cannot affect, never on another mediator, so
neither depends on an order among the mediators.
"""

from typing import Final

import numpy as np
import pandas as pd
from scipy import special

from forsetiml.causal.linear import Regressors, fit_scaled, with_column
from forsetiml.causal.precision import fitting_weights
from forsetiml.causal.regression import Encoded, Encoder, Regression
from forsetiml.causal.sample import levels
from forsetiml.metrics.design import Design
from forsetiml.schema import Bools, Floats

_DIFFERS_P = 0.01
_TIED_SHARE = 0.1
_ROWS_PER_STRATUM = 200
_MOST_STRATA = 10
_MOST_DONORS = 600
_SHARPNESS = 8.0
_BALANCING_STEPS = 60
_CHUNK = 2000
_SIDES: Final = ("left", "right")


def differs(column: pd.Series, surprise: Floats, design: Design) -> bool:
    """Whether a column predicts the group beyond the covariates.

    `surprise` is each row's group less its probability given the covariates.
    """
    codes = levels(column)
    by_level = design.by(codes, codes.max() + 1)
    squares = by_level.effective_n(surprise) @ by_level.means(surprise) ** 2
    statistic = squares / max(design.variance(surprise), 1e-12)
    chance = special.chdtrc(max(codes.max(), 1), statistic)
    if column.dtype == float and column.nunique() > 2:
        trend = (column.rank(pct=True) - 0.5).fillna(0).to_numpy() * surprise
        whole = design.whole(len(codes))
        statistic = whole.totals(trend)[0] ** 2 / max(whole.variances(trend)[0], 1e-12)
        chance = 2 * min(chance, special.chdtrc(1, statistic))
    return bool(chance < _DIFFERS_P)


class Ladder:
    """A group's values in order, each on a step as wide as its weight."""

    def __init__(self, values: np.ndarray, weights: Floats) -> None:
        order = pd.Series(values).sort_values(kind="stable").index
        self.values, self.below = values[order], np.r_[0, weights[order].cumsum()]

    def ranks(self, values: np.ndarray, draws: Floats | float = 0) -> Floats:
        """From 0 to 1. The draws spread equal values over their steps."""
        low, high = (self.below[self.values.searchsorted(values, side)] for side in _SIDES)
        return np.asarray((low + draws * (high - low)) / self.below[-1])

    def at(self, ranks: Floats) -> np.ndarray:
        steps = self.below[1:-1].searchsorted(ranks * self.below[-1], "right")
        return np.asarray(self.values[steps])


class RankMap:
    """A number keeps its rank among rows with like covariates, and takes an observed value."""

    def __init__(
        self, values: Floats, covariates: Encoded, arriving: Bools, design: Design
    ) -> None:
        known = np.flatnonzero(~np.isnan(values))
        values, covariates, arriving = values[known], covariates.take(known), arriving[known]
        matrix, design = covariates.linear, design.take(known)
        weights = fitting_weights(design, len(values))
        self.grid, counts = np.unique(values, return_counts=True)
        with_group = with_column(matrix, arriving.astype(float))
        scales = np.r_[covariates.reliance(values, False, design), 1]
        centered = values - design.mean(values)
        self.slopes = fit_scaled(with_group, scales, centered, False, weights)[:-1]
        # Subtracting the covariates' share would smear a value that many rows have, such as zero.
        # Such a column is ranked within strata of that share instead.
        self.tied = counts.max() > _TIED_SHARE * len(values)
        smaller = int(design.by(arriving, 2).units.min())
        strata = min(max(smaller // _ROWS_PER_STRATUM, 1), _MOST_STRATA) if self.tied else 1
        self.cuts = np.quantile(matrix @ self.slopes, np.arange(1, strata) / strata).round(9)
        stratum, offset = self._place(matrix)
        cells = [[side & (stratum == k) for side in (~arriving, arriving)] for k in range(strata)]
        self.ladders = [
            [Ladder((values - offset)[cell], weights[cell]) for cell in sides] for sides in cells
        ]

    def __call__(self, values: Floats, covariates: Encoded, draws: Floats) -> Floats:
        stratum, offset = self._place(covariates.linear)
        moved = values.copy()
        for k, (here, there) in enumerate(self.ladders):
            rows = np.flatnonzero((stratum == k) & ~np.isnan(values))
            if here.values.size and there.values.size:
                ranks = here.ranks(values[rows] - offset[rows], draws[rows])
                moved[rows] = _nearest(self.grid, there.at(ranks) + offset[rows])
        return moved

    def _place(self, matrix: Regressors) -> tuple[np.ndarray, Floats]:
        expected = np.asarray((matrix * self.slopes).sum(axis=1), np.float64).round(9)
        return self.cuts.searchsorted(expected), expected * (not self.tied)


def _nearest(grid: Floats, values: Floats) -> Floats:
    return grid[((grid[1:] + grid[:-1]) / 2).searchsorted(values)]


class Exchange:
    """Categories change together, and for as few rows as the two groups' mix of values demands.

    A row keeps its values with the probability that they have in the other group over that in its
    own. Otherwise it takes those of a similar real row, drawn so that the changed rows make up just
    what the other group has more of. So no unseen combination of these columns arises.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        names: list[str],
        covariates: list[str],
        arriving: Bools,
        design: Design,
    ) -> None:
        self.names = names
        self.models = []
        frame = frame[[*covariates, *names]]
        for columns in (covariates, [*covariates, *names]):
            encoder = Encoder(frame[columns])
            model = Regression(encoder(frame), arriving.astype(float), True, design)
            self.models.append((encoder, model))
        ratio = self._ratio(frame)
        surplus = np.maximum(1 - np.where(arriving, 1 / ratio, ratio), 0)
        surplus *= fitting_weights(design, len(frame))
        leavers = _representatives(frame, surplus * ~arriving)
        self.donors = _representatives(frame, surplus * arriving)
        self.appeal = np.ones(len(self.donors))
        if len(leavers) and len(self.donors):
            affinity = self._affinity(leavers)
            for _ in range(_BALANCING_STEPS):
                self.appeal = 1 / (affinity.T @ (1 / (affinity @ self.appeal)))

    def __call__(self, frame: pd.DataFrame, stay: Floats, pick: Floats) -> pd.DataFrame:
        """The new values of the rows that change, under their labels in `frame`."""
        leaving = np.flatnonzero((stay >= self._ratio(frame)) & (len(self.donors) > 0))
        chosen = np.empty(len(leaving), dtype=int)
        for start in range(0, len(leaving), _CHUNK):
            rows = leaving[start : start + _CHUNK]
            ladder = (self._affinity(frame.iloc[rows]) * self.appeal).cumsum(axis=1)
            chosen[start : start + _CHUNK] = (ladder < pick[rows, None] * ladder[:, -1:]).sum(
                axis=1
            )
        return self.donors[self.names].iloc[chosen].set_axis(frame.index[leaving])

    def _ratio(self, frame: pd.DataFrame) -> Floats:
        before, after = (np.clip(m(encode(frame)), 1e-9, 1 - 1e-9) for encode, m in self.models)
        return np.asarray(after / (1 - after) * (1 - before) / before)

    def _affinity(self, frame: pd.DataFrame) -> Floats:
        """Falls with each column in which a row and a donor differ, covariates included."""
        encoder = self.models[1][0]
        rows, donors = encoder(frame), encoder(self.donors)
        distance = np.zeros((len(rows), len(donors)))
        for position, kind in enumerate(rows.kinds):
            own, theirs = (np.nan_to_num(d.trees[:, position], nan=-9) for d in (rows, donors))
            apart = np.abs(own[:, None] - theirs)
            distance += apart > 0 if kind == "c" else np.minimum(apart / 2, 1)
        return np.asarray(np.exp(-_SHARPNESS * (distance - distance.min(axis=1, keepdims=True))))


def _representatives(frame: pd.DataFrame, weights: Floats) -> pd.DataFrame:
    """Rows in proportion to their weights, taken at even steps."""
    count = _MOST_DONORS if weights.any() else 0
    steps = (np.arange(count) + 0.5) / _MOST_DONORS * weights.sum()
    return frame.take(weights.cumsum().searchsorted(steps))
