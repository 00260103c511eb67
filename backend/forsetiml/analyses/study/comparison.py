"""The intervals and tests of a study's arms.

Fold models share their test rows, so the spread between folds says nothing of how another sample
of people would turn out. An arm is judged by the mean of its fold models on each row.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import special

from forsetiml.analyses.study.marks import AGAINST_BASELINE, BETWEEN_GROUPS, Family, Tested, by_arm
from forsetiml.analyses.study.spec import CRITERIA
from forsetiml.metrics.assessment import GroupPair, Tolerances
from forsetiml.metrics.comparison import LevelComparison
from forsetiml.metrics.confusion import DIFFERENCE_RATES, NOTION_RATES, rate, signed_metric
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import Interval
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
        # Had the data picked another privileged group, other pairs would have been tested.
        untested = max(pair.choices - (grouped.headline.sum() - 1), 0)
        choices = 1 + untested / (len(self.names) - 1)
        means = [_mean_of(folds) for folds in arms]
        # Each arm is drawn beside the baseline alone, so only two arms' replicates are ever held.
        drawn = [
            _Drawn([means[0], arm] if at else [arm], grouped, pair, choices, seed)
            for at, arm in enumerate(means)
        ]
        self.rates = {name: by_arm([each.rates[name] for each in drawn]) for name in RATES}
        self.overall = {
            name: by_arm([each.overall[name] for each in drawn]) for name in drawn[0].overall
        }
        """By the id of a utility metric or a signed metric."""
        self.gaps = [
            _gaps(folds, {name: band.value for name, band in each.rates.items()}, seed)
            for folds, each in zip(arms, drawn, strict=True)
        ]

        tests = [_rank_tests(each, self.privileged) for each in means]
        self.outscores, rank_p_values = np.stack(tests, axis=1)
        self.between_groups = Family(
            BETWEEN_GROUPS,
            [each.between_groups for each in drawn],
            {SCORES: rank_p_values * choices},
        )
        self.changes = Family(AGAINST_BASELINE, [each.changes for each in drawn])
        self.group_changes = Family(AGAINST_BASELINE, [each.group_changes for each in drawn])


class _Drawn:
    """The bounds and tests of the last of the sides. The first is the baseline."""

    def __init__(
        self,
        sides: Sequence[Observations],
        grouped: GroupedRows,
        pair: GroupPair,
        choices: float,
        seed: int,
    ) -> None:
        counts, everyone = resampled_counts(sides, seed)
        codes = {
            "unprivileged": grouped.names.index(pair.unprivileged),
            "privileged": grouped.names.index(pair.privileged),
        }
        useful = {name: everyone.map(partial(rate, name=name)) for name in _UTILITY}
        signed = {
            name: counts.map(partial(signed_metric, metric=name, **codes))
            for name in ("disparate_impact", *DIFFERENCE_RATES)
        }
        self.overall = {name: each.at(-1).band() for name, each in useful.items()}
        self.overall |= {name: each.at(-1).band(pair.tail) for name, each in signed.items()}
        self.changes = {
            name: Tested.of(gap_changes(counts, name, grouped.headline)).at(-1)
            for name in CRITERIA.values()
        }
        for names, among in ((SIGNED_METRICS, pair.choices), (QUALITIES, 1)):
            for name in names:
                self.changes[name] = Tested.of((useful | signed)[name].less(0, -1), among).at(-1)

        self.rates: dict[str, Interval] = {}
        self.between_groups: dict[str, Tested] = {}
        self.group_changes: dict[str, Tested] = {}
        for name in RATES:
            own = counts.at(-1).map(partial(rate, name=name))
            self.rates[name] = own.band()
            self.between_groups[name] = Tested.of(own.less(codes["privileged"], -1), choices)
            self.group_changes[name] = Tested.of(counts.map(partial(_change, name=name)))


def _change(counts: Floats, name: str) -> Floats:
    """In each group's rate, from the first side to the last."""
    return rate(counts[..., -1, :, :, :], name) - rate(counts[..., 0, :, :, :], name)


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
