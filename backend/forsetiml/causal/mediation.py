"""Cross-fitted, multiply robust means of the outcome under changes of the group.

Every mean comes as one score a row (its influence function plus the mean itself), so any
difference of means has its interval from the same rows. The cross-world mean is that of
Tchetgen Tchetgen and Shpitser (2012), written with group probabilities in place of mediator
densities, so that any number of mediators of any kind can be taken jointly.
"""

from collections.abc import Sequence

import numpy as np

from forsetiml.causal.linear import Curvature, scaled
from forsetiml.causal.precision import critical_t, group_sizes, variance_of_mean
from forsetiml.causal.regression import Encoded, Regression, encode
from forsetiml.causal.sample import Sample
from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Bools, Floats, Ints

_LARGE_SAMPLE = 10_000
_LARGEST_ODDS_RATIO = 100.0
_LEAST_CAP = 4.0
_CAP_DIVISOR = 8.0
_LIGHT_RIDGE = 0.1


class Mediation:
    """`sample` holds the two compared groups only."""

    def __init__(self, sample: Sample, covariates: Sequence[str], seed: int, tail: float) -> None:
        self.sample, self.covariates, self.tail = sample, list(covariates), tail
        self.member, self.outcome, self.design = sample.unprivileged, sample.outcome, sample.design
        self.share = self.design.mean(self.member)
        self.sizes = group_sizes(self.design, self.member, self.outcome)
        self.fold_count = 3 if self.design.whole(len(sample)).units[0] >= _LARGE_SAMPLE else 5
        self.folds = self.design.folds(self.member.astype(np.int64), self.fold_count, seed)
        self.baseline = encode(sample.columns[self.covariates])
        self._odds_ratios: dict[tuple[str, ...], Floats] = {}
        chance = 1 / (1 + 1 / self._bounded_odds([]))
        self._chance = chance
        self._expected_as_other = self._predict(self.baseline, self.outcome, ~self.member)
        training = np.flatnonzero(self.folds)
        scales = self.baseline.take(training).reliance(
            self.member[training].astype(float), True, self.design.take(training)
        )
        self._screened = bool((scales < 1).any())
        self._everyone = np.ones(len(sample))
        self._as_other = self._standing_for(
            self._everyone, ~self.member / (1 - chance), self._expected_as_other
        )

    def odds_ratio(self, mediators: Sequence[str]) -> Floats:
        """How much more typical of the unprivileged group each row's values are."""
        key = tuple(mediators)
        if key not in self._odds_ratios:
            everyone = np.ones_like(self.member)
            chance = self._predict(
                self._inputs(mediators), self.member.astype(float), everyone, True
            )
            chance = np.clip(chance, 1e-9, 1 - 1e-9)
            self._odds_ratios[key] = chance / (1 - chance) * (1 - self.share) / self.share
        return self._odds_ratios[key]

    def observed_gap(self) -> Floats:
        other, own = self.design.by(self.member, 2).means(self.outcome)
        deviations = self._mean_one(self.member) * (self.outcome - own)
        deviations -= self._mean_one(~self.member) * (self.outcome - other)
        return np.asarray(own - other + deviations)

    def all_privileged(self) -> Floats:
        """E[Y(privileged)]."""
        expected = self._expected_as_other
        return expected + self._as_other * (self.outcome - expected)

    def all_unprivileged(self) -> Floats:
        """E[Y(unprivileged)]."""
        expected = self._predict(self.baseline, self.outcome, self.member)
        as_member = self._standing_for(self._everyone, self.member / self._chance, expected)
        return expected + as_member * (self.outcome - expected)

    def cross_world(self, mediators: Sequence[str]) -> Floats:
        """E[Y(unprivileged)], with these mediators as they would be for the privileged."""
        inputs = self._inputs(mediators)
        expected, averaged = np.empty(len(inputs)), np.empty(len(inputs))
        for fold in range(self.fold_count):
            held_out = np.flatnonzero(self.folds == fold)
            members = np.flatnonzero((self.folds != fold) & self.member)
            others = np.flatnonzero((self.folds != fold) & ~self.member)
            outcome = self._fit(inputs, members, self.outcome[members], self.sample.binary)
            average = self._fit(self.baseline, others, outcome(inputs.take(others)), False)
            expected[held_out] = outcome(inputs.take(held_out))
            averaged[held_out] = average(self.baseline.take(held_out))
        weights = self._mean_one(self.member / self._bounded_odds(mediators) / (1 - self._chance))
        weights = self._steadied(weights, inputs, expected)
        correction = weights * (self.outcome - expected) + self._as_other * (expected - averaged)
        return averaged + correction

    def effect_on_members(self) -> Floats:
        """E[Y(unprivileged) - Y(privileged)] among the unprivileged."""
        surprise = self.outcome - self._expected_as_other
        members = self._mean_one(self.member)
        odds = ~self.member * self._bounded_odds([])
        matched = self._standing_for(members, odds, self._expected_as_other)
        own, other = self.design.mean(members * surprise), self.design.mean(matched * surprise)
        return np.asarray(own - other + members * (surprise - own) - matched * (surprise - other))

    def estimate(self, scores: Floats) -> Estimate:
        value = self.design.mean(scores)
        variance = variance_of_mean(self.design, scores) * len(scores) / (len(scores) - 1)
        if self.sample.binary and variance > 1e-20:
            # A small group whose outcomes all agree shows no variance, yet its rate is unsure.
            variance += 2 * (1.0 / self.sizes**2).sum()
        margin = critical_t(self.tail, self.sizes) * np.sqrt(variance)
        limit = 1.0 if self.sample.binary and abs(value) <= 1 else np.inf
        low, high = np.clip([value - margin, value + margin], -limit, limit)
        return Estimate(value=value, low=low, high=high)

    def _steadied(self, weights: Floats, inputs: Encoded, expected: Floats) -> Floats:
        """Cap the members' weights, then tilt them until their columns match the other group's.

        Beside a strong proxy a few rows would carry the estimate. The cap grows with the rows, and
        the tilt returns to the interval the uncertainty of leaning on the outcome model instead.
        """
        cap = max(_LEAST_CAP, np.sqrt(self.sizes[1]) / _CAP_DIVISOR) / self.share
        return self._tilted(np.minimum(weights, cap), self.member, self._as_other, inputs, expected)

    def _standing_for(self, target: Floats, weights: Floats, expected: Floats) -> Floats:
        """One group's weights, under which its covariates are like those of the `target` rows.

        Covariates that a screened model leaves out can matter together, so a tilt matches them.
        """
        weights = self._mean_one(weights)
        if not self._screened:
            return weights
        return self._tilted(weights, weights > 0, target, self.baseline, expected)

    def _tilted(
        self, weights: Floats, among: Bools, target: Floats, inputs: Encoded, expected: Floats
    ) -> Floats:
        # The usual ridge would leave a category of a few rows half unmatched.
        matrix = scaled(inputs.linear, np.where(inputs.of_many_categories, _LIGHT_RIDGE**-0.5, 1))
        slope = expected * (1 - expected) if self.sample.binary else np.ones(len(expected))
        slope = slope * self.sample.weights
        mismatch = matrix.T @ (slope * (target - weights))
        tilt = Curvature(matrix, intercept_ridge=1).solve(slope * among, mismatch)
        return np.asarray(weights + among * (matrix @ tilt))

    def _inputs(self, mediators: Sequence[str]) -> Encoded:
        return encode(self.sample.columns[[*self.covariates, *mediators]])

    def _bounded_odds(self, mediators: Sequence[str]) -> Floats:
        ratio = np.clip(self.odds_ratio(mediators), 1 / _LARGEST_ODDS_RATIO, _LARGEST_ODDS_RATIO)
        return np.asarray(ratio * self.share / (1 - self.share))

    def _predict(
        self, inputs: Encoded, values: Floats, among: Bools, binary: bool | None = None
    ) -> Floats:
        """For every row, from a model of the rows `among` that lie in the other folds."""
        predictions = np.full(len(inputs), self.design.take(among).mean(values[among]))
        if not inputs.kinds:
            return predictions
        for fold in range(self.fold_count):
            training = np.flatnonzero((self.folds != fold) & among)
            held_out = np.flatnonzero(self.folds == fold)
            model = self._fit(inputs, training, values[training], binary or self.sample.binary)
            predictions[held_out] = model(inputs.take(held_out))
        return predictions

    def _fit(self, inputs: Encoded, rows: Ints, values: Floats, binary: bool) -> Regression:
        return Regression(inputs.take(rows), values, binary, self.design.take(rows))

    def _mean_one(self, weights: Floats | Bools) -> Floats:
        return np.asarray(weights / self.design.mean(weights))
