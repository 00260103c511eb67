"""Multipliers that follow the groups' rates, for fair boosting."""

from dataclasses import dataclass

import numpy as np

from forsetiml.mitigation.groups import adjustable_groups, sampling_weights
from forsetiml.mitigation.inprocessing.constraints import effective_sizes, rate_error
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Bools, Floats

_STEP = 0.8
_DAMPING = 2.0
"""Trees answer a price late, so a price also reacts at once to the gap as it stands."""
_HIGHEST_PRICE = 4.0
_SAFETY = 1.28
"""In standard errors: the true gap of two groups is then within the limit nine times in ten."""
_AIM = 0.9
"""The share of the limit to aim at. The folds' mean has less noise, and so a wider gap."""
_NOISY = 0.03
"""A group's rate may stray by what its standard error exceeds this, lest the trees chase noise."""


@dataclass(frozen=True)
class RateLimit:
    max_gap: float | None
    min_ratio: float | None

    def widest(self, highest_rate: float) -> float:
        by_ratio = 1.0 if self.min_ratio is None else (1 - self.min_ratio) * highest_rate
        return by_ratio if self.max_gap is None else min(by_ratio, self.max_gap)


class RatePrices:
    """What a favorable decision costs in each group, among the rows with some outcomes.

    All rates must lie in one band as wide as the limit. In the dual the prices add up to zero
    over the rows and pay the band's half width times their size, so a step is a soft threshold.
    """

    def __init__(
        self,
        train: TrainingRows,
        validation: TrainingRows,
        outcome: int | None,
        limit: RateLimit,
    ) -> None:
        """With `outcome` None, the rate is that among all rows."""
        self.adjusted: Bools = adjustable_groups(validation, () if outcome is None else (outcome,))
        self._limit, self._train_groups, self._groups = limit, train.groups, validation.groups
        counted, held = (
            rows.outcome == outcome if outcome is not None else np.ones(len(rows), bool)
            for rows in (train, validation)
        )
        self._row_weights = (sampling_weights(train) * counted).astype(np.float32)
        self._held_weights = sampling_weights(validation) * held
        self._masses = self._totals(self._held_weights)
        self._sizes = effective_sizes(validation, validation.outcome, held)[self.adjusted]
        self._standing, self._prices = np.zeros((2, len(self._masses)))
        self.rates = np.zeros(len(self._masses))

    def follow(self, decisions: Bools) -> float:
        """Moves the prices by the validation rows' decisions. Gives the gap's excess."""
        if len(self._masses) < 2:
            return 0.0
        self.rates = rates = self._totals(self._held_weights * decisions) / self._masses
        errors = rate_error(np.average(rates, weights=self._masses), self._sizes)
        half = _AIM * self._limit.widest(rates.max()) / 2
        room = np.maximum(half - _SAFETY * errors / np.sqrt(2), 0) + np.maximum(errors - _NOISY, 0)
        self._standing = self._moved(room, _STEP)
        self._prices = self._moved(room, _DAMPING)
        return max(float((rates - room).max() - (rates + room).min()), 0.0)

    @property
    def binding(self) -> bool:
        return bool(self._prices.any())

    def row_prices(self) -> np.ndarray:
        prices = np.zeros(len(self.adjusted), np.float32)
        prices[self.adjusted] = self._prices
        return np.asarray(prices[self._train_groups] * self._row_weights)

    def _totals(self, values: Floats) -> Floats:
        totals = np.bincount(self._groups, values, len(self.adjusted))
        return np.asarray(totals[self.adjusted], np.float64)

    def _moved(self, room: Floats, step: float) -> Floats:
        pushed, reach = self._standing + step * self.rates, step * room

        def prices(center: Floats) -> Floats:
            apart = pushed - center[..., None]
            shrunk = apart - np.clip(apart, -reach, reach)
            return np.clip(shrunk, -_HIGHEST_PRICE, _HIGHEST_PRICE)

        if (pushed - reach).max() <= (pushed + reach).min():
            return np.zeros(len(pushed))
        # The prices' sum falls linearly between these centers of the band.
        ends = np.array([reach, reach + _HIGHEST_PRICE])
        corners = np.sort(np.concatenate([pushed - ends, pushed + ends]), axis=None)
        return prices(np.asarray(np.interp(0, -prices(corners) @ self._masses, corners)))
