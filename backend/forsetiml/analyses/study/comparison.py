"""The intervals and tests of a study's arms.

Fold models share their test rows, so the spread between folds says nothing of how another sample
of people would turn out. An arm is judged by the mean of its fold models on each row.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import special

from forsetiml.analyses.study.marks import AGAINST_BASELINE, BETWEEN_GROUPS, Family
from forsetiml.analyses.study.spec import CRITERIA
from forsetiml.metrics.assessment import GroupPair, Tolerances
from forsetiml.metrics.comparison import LevelComparison
from forsetiml.metrics.confusion import DIFFERENCE_RATES, NOTION_RATES, rate, signed_metric
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.paired import gap_changes, resampled_counts
from forsetiml.metrics.ranking import auc
from forsetiml.metrics.rates import undefined_with
from forsetiml.metrics.samples import Proportions
from forsetiml.metrics.verdict import evaluate_notion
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

    def __init__(self, arms: Sequence[Sequence[Observations]], pair: GroupPair, seed: int) -> None:
        """`arms` holds each fold model's outputs on the test rows."""
        grouped = GroupedRows(arms[0][0])
        self.names, self.sizes = grouped.names, grouped.sizes
        self.privileged = self.names.index(pair.privileged)
        sides = {"unprivileged": self.names.index(pair.unprivileged), "privileged": self.privileged}
        means = [_mean_of(folds) for folds in arms]
        counts, everyone = resampled_counts(means, seed)

        rates = {name: counts.map(partial(rate, name=name)) for name in RATES}
        useful = {name: everyone.map(partial(rate, name=name)) for name in _UTILITY}
        signed = {
            name: counts.map(partial(signed_metric, metric=name, **sides))
            for name in ("disparate_impact", *DIFFERENCE_RATES)
        }
        self.rates = {name: each.band() for name, each in rates.items()}
        self.overall = {name: each.band() for name, each in useful.items()} | {
            name: each.band(pair.tail) for name, each in signed.items()
        }
        """By the id of a utility metric or a signed metric."""
        self.gaps = [
            _gaps(folds, {name: each.value[at] for name, each in rates.items()}, seed)
            for at, folds in enumerate(arms)
        ]

        tests = [_rank_tests(each, self.privileged) for each in means]
        self.outscores, rank_p_values = np.stack(tests, axis=1)
        # Had the data picked another privileged group, other pairs would have been tested.
        untested = max(pair.choices - (grouped.headline.sum() - 1), 0)
        self.between_groups = Family(
            BETWEEN_GROUPS,
            {name: each.less(self.privileged, -1) for name, each in rates.items()},
            dict.fromkeys((*RATES, SCORES), 1 + untested / (len(self.names) - 1)),
            {SCORES: rank_p_values},
        )
        self.changes = Family(
            AGAINST_BASELINE,
            {name: gap_changes(counts, name, grouped.headline) for name in CRITERIA.values()}
            | {name: (useful | signed)[name].less(0, -1) for name in (*SIGNED_METRICS, *QUALITIES)},
            dict.fromkeys(SIGNED_METRICS, pair.choices),
        )
        self.group_changes = Family(
            AGAINST_BASELINE, {name: each.less(0, -2) for name, each in rates.items()}, {}
        )


def _mean_of(folds: Sequence[Observations]) -> Observations:
    means = {
        name: np.mean([getattr(fold, name) for fold in folds], axis=0)
        for name in ("decisions", "scores")
    }
    return replace(folds[0], **means)


def _gaps(
    folds: Sequence[Observations], rates: dict[str, Floats], seed: int
) -> dict[str, Estimate]:
    """By notion. The mean rates are bounded as one model's would be, on its effective sizes."""
    seen = [GroupedRows(fold) for fold in folds]

    def part(name: str) -> LevelComparison:
        samples = [each.rate(name) for each in seen]
        sizes = np.mean([each.totals for each in samples if isinstance(each, Proportions)], axis=0)
        assert isinstance(samples[0], Proportions)
        mean = replace(samples[0], successes=np.nan_to_num(rates[name]) * sizes, totals=sizes)
        return LevelComparison(mean, undefined_with(name))

    return {
        notion: evaluate_notion(
            list(map(part, NOTION_RATES[notion])), seen[0], Tolerances(), seed
        ).gap
        for notion in CRITERIA.values()
    }


def _rank_tests(arm: Observations, privileged: int) -> Floats:
    """How often each group outscores the privileged one, which is an AUC, and its p-value."""
    codes = arm.groups.codes
    found = np.tile([[0.5], [np.nan]], len(arm.groups.categories))
    for group in set(np.unique(codes)) - {privileged}:
        rows = np.flatnonzero((codes == group) | (codes == privileged))
        both = arm.take(rows)
        if both.scores is not None and np.ptp(both.scores) > 0:
            member = 1.0 * (codes[rows] == group)
            area = auc(member, both.scores, both.design.whole(len(rows)))
            z = np.abs(2 * area.value[0] - 1) * np.sqrt(area.totals[0])
            found[:, group] = area.value[0], 2 * special.ndtr(-z)
    return found
