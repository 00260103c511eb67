"""How often a study marks a difference between groups that were dealt out at random."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.harness import publish
from forsetiml.analyses.study.comparison import SIGNED_METRICS, ArmComparison
from forsetiml.analyses.study.spec import CRITERIA
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.observations import Observations

STUDIES = 200
FOLDS = 10
GROUP_SIZES = ((500, 500), (170, 30), (300, 100, 40, 10))
SIGNS = ("between groups", "a gap changed", "a gap above 0", "Mann-Whitney on the folds")


def random_study(sizes: Sequence[int], seed: int) -> dict[str, bool]:
    """Two arms whose fold models are noisy views of each row's risk, and never see its group."""
    rng = np.random.default_rng(seed)
    rows = sum(sizes)
    names = [f"g{code}" for code in range(len(sizes))]
    groups = pd.Categorical(np.repeat(names, sizes))
    risk = rng.normal(-0.5, 1.5, rows)
    outcome = (rng.logistic(size=rows) < risk).astype(float)
    scores = risk + rng.normal(0, 0.5, (2, 1, rows)) + rng.normal(0, 0.3, (2, FOLDS, rows))
    decisions = scores > 0
    pair = GroupPair(unprivileged=names[-1], privileged=names[0], named=False)
    arms = [
        [Observations("classification", groups, outcome, 1.0 * (fold > 0), fold) for fold in arm]
        for arm in scores
    ]
    found = ArmComparison(arms, pair, seed)
    by_fold = [decisions[0][:, groups == name].mean(axis=1) for name in names[:2]]
    fairness = (*CRITERIA.values(), *SIGNED_METRICS)
    alarms = (
        any((p < 0.05).any() for p in found.between_groups.p_values.values()),
        any((found.changes.p_values[name] < 0.05).any() for name in fairness),
        (found.gaps[0]["equalized_odds"].low or 0) > 0,
        stats.mannwhitneyu(by_fold[0], by_fold[1], method="asymptotic").pvalue < 0.05,
    )
    return dict(zip(SIGNS, map(bool, alarms), strict=True))


def false_alarm_rates(sizes: Sequence[int], studies: int) -> dict[str, float]:
    alarms: Counter[str] = Counter()
    for seed in range(studies):
        alarms.update(random_study(sizes, seed))
    return {sign: alarms[sign] / studies for sign in SIGNS}


def main() -> None:
    header = [
        "Test rows by group",
        "Any mark between groups",
        "Any mark on a change in fairness",
        "The separation gap's interval excludes 0",
        "One Mann-Whitney test on fold values",
    ]
    lines = [
        [", ".join(map(str, sizes))]
        + [f"{rate:.1%}" for rate in false_alarm_rates(sizes, STUDIES).values()]
        for sizes in GROUP_SIZES
    ]
    publish("study-false-alarms", header, lines)


if __name__ == "__main__":
    main()
