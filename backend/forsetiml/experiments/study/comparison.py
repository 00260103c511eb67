"""Every interval and test of a study that comes from resampling."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from forsetiml.experiments.study.marks import AGAINST_BASELINE, BETWEEN_GROUPS, Family
from forsetiml.experiments.study.resampling import Resampled, resample_counts
from forsetiml.experiments.study.spec import CRITERIA
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.confusion import (
    DIFFERENCE_RATES,
    NOTION_RATES,
    largest_gap,
    rate,
    signed_metric,
)
from forsetiml.metrics.grouping import headline_groups
from forsetiml.metrics.intervals import FALSE_ALARM, TAIL, Band, pair_tail
from forsetiml.schema import Floats

RATES = tuple(name for notion in CRITERIA.values() for name in NOTION_RATES[notion])
SCORES = "scores"
SIGNED_METRICS = (
    "statistical_parity_difference",
    "average_odds_difference",
    "average_predictive_value_difference",
)
QUALITIES = ("balanced_accuracy", "accuracy")
CHANGES = (*CRITERIA.values(), *SIGNED_METRICS, *QUALITIES)
"""What is tested against the baseline."""

_UTILITY = (*QUALITIES, "precision", "recall", "f1", "f1_macro")


class ArmComparison:
    """Arrays are by arm, the baseline first, and then by group."""

    def __init__(
        self,
        groups: pd.Categorical,
        pair: GroupPair,
        outcome: Floats,
        approvals: Floats,
        scores: Floats,
        seed: int,
    ) -> None:
        """`approvals` and `scores` are (arms, rows), each a mean over the fold models."""
        self.names: list[str] = list(groups.categories)
        codes = groups.codes.astype(np.int64)
        self.sizes = np.bincount(codes, minlength=len(self.names))
        self.privileged = self.names.index(pair.privileged)
        sides = {"unprivileged": self.names.index(pair.unprivileged), "privileged": self.privileged}
        counts, everyone = resample_counts(codes, len(self.names), outcome, approvals, seed)

        rates = {name: counts.map(partial(rate, name=name)) for name in RATES}
        overall = {name: everyone.map(partial(rate, name=name)) for name in _UTILITY} | {
            name: counts.map(partial(signed_metric, metric=name, **sides))
            for name in ("disparate_impact", *DIFFERENCE_RATES)
        }
        self.rates = {name: each.band() for name, each in rates.items()}
        self.overall = {name: each.band() for name, each in overall.items()}
        """By the id of a utility metric, a metric or a criterion's notion."""
        compared = headline_groups(self.names, self.sizes)
        for notion in CRITERIA.values():
            parts = [rates[name].map(lambda x: x[..., compared]) for name in NOTION_RATES[notion]]
            overall[notion], self.overall[notion] = _gap(parts)
        self.overall["equalized_odds_difference"] = self.overall["equalized_odds"]

        self.outscores, rank_p_values = _rank_tests(scores, groups, self.privileged)
        self.between_groups = Family(
            BETWEEN_GROUPS,
            {name: each.less(self.privileged, -1) for name, each in rates.items()},
            {SCORES: rank_p_values},
        )
        self.changes = Family(
            AGAINST_BASELINE, {name: overall[name].less(0, -1) for name in CHANGES}
        )
        self.group_changes = Family(
            AGAINST_BASELINE, {name: each.less(0, -2) for name, each in rates.items()}
        )


def _gap(rates: list[Resampled]) -> tuple[Resampled, Band]:
    """The largest difference between two groups in any of the rates.

    Noise alone gives every draw a gap, so percentiles would never reach 0. The lower bound
    instead takes off the most that noise adds to any pair's difference. That treats both
    directions alike, so for a small group's skew it may not exceed the widest pair's own bound.
    """

    def widest(parts: list[Floats]) -> Floats:
        return np.asarray(np.max([largest_gap(part) for part in parts], axis=0))

    gap = Resampled(widest([each.value for each in rates]), widest([each.draws for each in rates]))
    noise = np.quantile(widest([each.draws - each.value for each in rates]), 1 - 2 * TAIL, axis=0)
    own = np.max([_least_difference(each, len(rates)) for each in rates], axis=0)
    low = np.minimum(gap.value - noise, own).clip(min=0)
    return gap, Band.of(gap.value, low, gap.band().high)


def _least_difference(rates: Resampled, looks: int) -> Floats:
    """The lower bound of the highest group's rate minus the lowest's, given all pairs."""
    arms, groups = rates.value.shape
    highest, lowest = (
        rates.draws[:, np.arange(arms), np.nan_to_num(sign * rates.value, nan=-np.inf).argmax(1)]
        for sign in (1, -1)
    )
    tail = pair_tail(FALSE_ALARM / looks, groups)
    return np.asarray(np.quantile(highest - lowest, tail, axis=0))


def _rank_tests(scores: Floats, groups: pd.Categorical, privileged: int) -> tuple[Floats, Floats]:
    shares = np.full((len(scores), len(groups.categories)), 0.5)
    p_values = np.full(shares.shape, np.nan)
    for arm, group in np.ndindex(shares.shape):
        own, other = (scores[arm, groups.codes == code] for code in (group, privileged))
        if group != privileged and np.ptp(np.concatenate([own, other])) > 0:
            test = stats.mannwhitneyu(own, other, method="asymptotic")
            shares[arm, group] = test.statistic / (len(own) * len(other))
            p_values[arm, group] = test.pvalue
    return shares, p_values
