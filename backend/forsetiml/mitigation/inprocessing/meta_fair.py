"""The meta-algorithm for classification under a bound on a ratio of rates."""

from typing import Annotated

import numpy as np
from pydantic import Field

from forsetiml.metrics.intervals import divide
from forsetiml.mitigation.groups import adjustable_groups, sampling_weights, unadjusted_note
from forsetiml.mitigation.inprocessing.constraints import effective_sizes, rate_error
from forsetiml.mitigation.inprocessing.inprocessor import InProcessor
from forsetiml.mitigation.inprocessing.posteriors import (
    favorable_probability,
    fit_posteriors,
    shifted_scores,
)
from forsetiml.mitigation.limits import Limit
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.models.encoding import row_products
from forsetiml.schema import Floats, Ints

_INTERVALS = 12
_STEPS = 150
_STEP_SIZE = 4.0
# Where no rule meets the bound: the most error that a unit of shortfall is worth.
_SHORTFALL_PRICE = 1.0


class MetaFair(InProcessor):
    """Finds the most accurate rule whose groups' rates stay within a ratio of each other.

    Celis et al. 2019, "Classification with Fairness Constraints". With q the selection rate (for
    predictive parity, the false discovery rate), min q / max q >= tau holds where all groups lie
    in one interval [l, l / tau]. For each such interval the constraints are linear, and the best
    rule decides favorably where

        P(Y=1 | x) - cutoff - sum over groups of multipliers times P(Y, group | x) >= 0

    The multipliers come from the dual, and the most accurate interval wins.

    It fits two models a group, so its time grows with the number of groups.

    Departures from the paper:

    - Your learner estimates the outcome and the groups, where the authors' code fits a Gaussian.
    - The multipliers follow the rates that out-of-fold rows really get, and not the estimated ones,
      over twelve intervals.
    - The ratio also holds for the complementary rate, so that approvals of 98% and 92% do not pass.
    """

    id = "meta_fair"
    title = "Meta-fair classifier"
    traits = Traits(
        stage="in",
        aims={"classification": ("statistical_parity", "predictive_parity")},
        infers_group=True,
    )

    min_ratio: Annotated[
        float,
        Field(
            gt=0,
            le=1,
            title="Lowest ratio",
            description="The lowest group's rate over the highest's (tau). It also holds for the "
            "complementary rate, such as rejections.",
        ),
    ] = 0.9

    def _fit(self, train: TrainingRows) -> None:
        adjusted = adjustable_groups(train)
        self.chosen_ |= unadjusted_note(train, adjusted)
        groups = np.flatnonzero(adjusted)
        self.posteriors_, unseen = fit_posteriors(self, train, groups)
        self.cutoff_ = self.base_cutoff_ = self.cutoff_for(train, favorable_probability(unseen))
        self.prices_, rates = self._best_prices(train, unseen, groups)
        self.chosen_["lowest_rate"] = float(rates.min())
        ratios = divide([rates.min(), 1 - rates.max()], [rates.max(), 1 - rates.min()])
        self.limit_ = Limit(self.min_ratio, float(np.nanmin(ratios)), "ratio")

    def score_rows(self, rows: Rows) -> Floats:
        table = self.posteriors_.table(rows)
        thresholds = self.base_cutoff_ + row_products(_cell_chances(table), self.prices_)
        return shifted_scores(favorable_probability(table), thresholds, self.base_cutoff_)

    def _highest(self, lowest: Floats) -> Floats:
        return np.minimum(lowest / self.min_ratio, 1 - self.min_ratio * (1 - lowest))

    def _rates(self, selected: Floats, sizes: Floats) -> tuple[Floats, Floats]:
        """Each group's rate and the rows behind it, from selections by outcome and group."""
        total = selected.sum(axis=-2)
        if self.aim == "statistical_parity":
            return total / sizes, np.broadcast_to(sizes, total.shape)
        return selected[..., 0, :] / np.where(total > 0, total, 1), total

    def _best_prices(
        self, train: TrainingRows, table: Floats, groups: Ints
    ) -> tuple[Floats, Floats]:
        """Dual ascent for all intervals at once, on the rates that unseen rows really get."""
        in_group = (train.groups == groups[:, None]) * sampling_weights(train)
        members = np.vstack([in_group * (train.outcome == outcome) for outcome in (0, 1)])
        gains = train.weights * (train.outcome - self.base_cutoff_) / train.weights.sum()
        # One product counts the selections in every cell, and adds up their worth.
        tallied = np.vstack([members, gains]).T.astype(np.float32)
        chances = np.ascontiguousarray(_cell_chances(table).T, dtype=np.float32)
        gains = (favorable_probability(table) - self.base_cutoff_).astype(np.float32)
        sizes = in_group.sum(axis=1).astype(np.float64)

        def outcome_of(prices: Floats) -> tuple[Floats, Floats, Floats]:
            tally = (gains >= prices.astype(np.float32) @ chances).astype(np.float32) @ tallied
            selected = tally[:, :-1].astype(np.float64).reshape(len(prices), 2, len(groups))
            return *self._rates(selected, sizes), tally[:, -1].astype(np.float64)

        plain, support, _ = outcome_of(np.zeros((1, len(members))))
        low = np.linspace(self.min_ratio * plain.min(), plain.max(), _INTERVALS)[:, None]
        high = self._highest(low)
        # No group is held closer than its rate can be measured.
        worth_of_weight = effective_sizes(train, (gains >= 0).astype(np.float64))[groups] / sizes
        slack = np.maximum(rate_error(low, support * worth_of_weight) - (high - low) / 2, 0)
        above, below = np.zeros((2, _INTERVALS, len(groups)))
        tried = []
        for step in range(_STEPS):
            prices = self._prices(above, below, low - slack, high + slack)
            rates, support, accuracy = outcome_of(prices)
            shortfall = (rates - slack).max(axis=1) - self._highest((rates + slack).min(axis=1))
            # A group that nobody is selected from has no false discovery rate to compare.
            shortfall = np.where(support.min(axis=1) > 0, np.maximum(shortfall, 0), 1.0)
            tried.append((prices, rates, accuracy, shortfall))
            size = _STEP_SIZE / np.sqrt(step + 1)
            above = np.maximum(above + size * (rates - high - slack), 0)
            below = np.maximum(below + size * (low - slack - rates), 0)
        prices, rates, accuracy, shortfall = map(np.concatenate, zip(*tried, strict=True))
        best = np.lexsort((_SHORTFALL_PRICE * shortfall - accuracy, shortfall > 0))[0]
        return prices[best], rates[best]

    def _prices(self, above: Floats, below: Floats, low: Floats, high: Floats) -> Floats:
        """What the multipliers charge for a favorable decision, by outcome and then group."""
        if self.aim == "statistical_parity":
            return np.tile(above - below, 2)
        any_selection = below * low - above * high
        return np.hstack([above - below + any_selection, any_selection])


def _cell_chances(table: Floats) -> Floats:
    return table[:, :, :-1].reshape(len(table), 2 * (table.shape[2] - 1))
