"""What a mitigation gained and lost against the baseline, paired on the rows that lead."""

from collections.abc import Sequence

import numpy as np

from forsetiml.analyses.experiment.differences import unpaired_difference
from forsetiml.analyses.experiment.results import AgainstBaseline, Run
from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.intervals import TAIL, critical_z
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.paired import mean_changes, paired_differences

_MANY_RUNS = 100
_MOST_RESAMPLED_ROWS = 20_000
"""Beyond this, resampling rows takes long, and each gap's own interval is narrow."""


def against_baseline(
    run: Run, baseline: Run, sides: Sequence[Observations], notions: Sequence[str], seed: int
) -> AgainstBaseline:
    """`sides` are the baseline's and the run's observations of the rows that lead for the run."""
    gaps = {}
    for name in (name for name in notions if name in run.notions):
        apart = _unpaired(run, baseline, name)
        in_doubt = (apart.value or 0) < 0 and not is_below_zero(among(apart, _MANY_RUNS))
        by_counts = sides[0].kind == "classification" and name in NOTION_RATES
        if in_doubt and (by_counts or len(sides[0].groups) <= _MOST_RESAMPLED_ROWS):
            [paired] = paired_differences(sides[0], sides[1], [name], seed, qualities=())
            gaps[name] = _for_own_models(paired.difference, run, baseline, name)
    return AgainstBaseline(quality=_quality_change(*sides), gaps=gaps)


def gap_change(run: Run, baseline: Run, measure: str) -> Estimate:
    """The run's gap minus the baseline's."""
    paired = run.against_baseline and run.against_baseline.gaps.get(measure)
    return paired or _unpaired(run, baseline, measure)


def among(estimate: Estimate, runs: int) -> Estimate:
    """With an interval that holds for this many runs at once, and so for whichever is picked."""
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None:
        return estimate
    stretch = critical_z(TAIL / runs) / critical_z(TAIL)
    return Estimate(
        value=value, low=value + stretch * (low - value), high=value + stretch * (high - value)
    )


def is_below_zero(change: Estimate) -> bool:
    return change.high is not None and change.high < 0


def beside(run: Run, baseline: Run) -> Run:
    """The baseline, judged on the rows that lead for this run."""
    return baseline.leading if run.across_folds else baseline


def _unpaired(run: Run, baseline: Run, measure: str) -> Estimate:
    before, after = beside(run, baseline).gap(measure), run.leading.gap(measure)
    return unpaired_difference(measure, before, after).difference


def _for_own_models(change: Estimate, run: Run, baseline: Run, notion: str) -> Estimate:
    """Across folds, either model may lie some way from those of its folds."""
    if not (run.across_folds and baseline.across_folds) or None in (change.low, change.high):
        return change
    now, was = run.across_folds.gap_reach[notion], baseline.across_folds.gap_reach[notion]
    low, high = (change.low or 0) - now.down - was.up, (change.high or 0) + now.up + was.down
    return Estimate(value=change.value, low=low, high=high)


def _quality_change(before: Observations, after: Observations) -> Estimate:
    outcome, design = np.asarray(after.outcome), after.design
    gains = np.square(outcome - before.decisions) - np.square(outcome - after.decisions)
    if after.kind == "regression":
        gains /= design.variance(outcome) or np.nan
    change = mean_changes(gains, design.whole(len(gains)), after.kind).at(0)
    return change.estimate("The outcome is the same in every row.")
