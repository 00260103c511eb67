"""From the fold models' test predictions to each arm's result."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from forsetiml.analyses.experiment.cautions import MethodLimit
from forsetiml.analyses.experiment.flags import why_degenerate
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.study.comparison import CHANGES, RATES, SCORES, ArmComparison
from forsetiml.analyses.study.folds import Folds
from forsetiml.analyses.study.results import (
    ArmGroup,
    FoldRate,
    PlannedArm,
    ScoreRankTest,
    StudyArm,
)
from forsetiml.memory import release_freed_memory
from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import Assessment, Tolerances
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP, known_groups
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.rates import undefined_with
from forsetiml.metrics.utility import utility
from forsetiml.metrics.wording import lacking
from forsetiml.progress import report_progress


def summarize(
    folds: Folds, arms: Sequence[PlannedArm], predictions: Sequence[Sequence[Predictions]]
) -> list[StudyArm]:
    """`predictions` is by arm, the baseline first, and then by fold."""
    test = folds.split.test
    release_freed_memory()  # what the fits left would lie beside the replicates
    report_progress(0.0, "Resampling the test rows")
    observed = [[test.observe(fold.decisions, fold.scores) for fold in arm] for arm in predictions]
    comparison = ArmComparison(observed, folds.split.pair, folds.spec.seed)
    results = []
    for index, arm in enumerate(arms):
        report_progress((index + 1) / (len(arms) + 1), arm.title)
        limits = [fold.limits for fold in predictions[index]]
        results.append(_arm(folds, arm, observed[index], limits, comparison, index))
    return results


def _arm(
    folds: Folds,
    arm: PlannedArm,
    observed: Sequence[Observations],
    limits: Sequence[Sequence[MethodLimit]],
    comparison: ArmComparison,
    index: int,
) -> StudyArm:
    assessed, rates = [], []
    for each in observed:
        whole = assess(each, folds.split.pair, Tolerances(), folds.spec.seed)
        rates.append({g.name: {name: g.rates[name].value for name in RATES} for g in whole.groups})
        assessed.append(whole.model_copy(update={"groups": []}))  # hundreds of them are large

    def means(by_fold: Sequence[Mapping[str, Estimate]]) -> dict[str, Estimate]:
        unmeasured = Estimate.undefined("Some folds' outputs cannot answer it.")
        found = {}
        for name in dict.fromkeys(name for fold in by_fold for name in fold):
            found[name] = _mean([fold.get(name, unmeasured) for fold in by_fold])
            if name in comparison.overall:
                reason = found[name].reason or "A compared rate is not defined."
                found[name] = comparison.overall[name].at(index).estimate(reason)
        return found

    useful, gaps = [utility(each) for each in observed], comparison.gaps[index]
    collapsed = [bool(why_degenerate(*each)) for each in zip(observed, useful, strict=True)]
    odds = {"equalized_odds_difference": gaps["equalized_odds"]}
    gaps = means([_gaps(each) for each in assessed]) | gaps
    return StudyArm(
        **dict(arm),
        utility=means(useful),
        metrics=means([each.metrics for each in assessed]) | odds,
        gaps=gaps,
        changes={name: comparison.changes.contrast(name, index) for name in CHANGES if index},
        groups=[_group(rates, comparison, index, code) for code in range(len(comparison.names))],
        flags=["degenerate"] if np.mean(collapsed) >= 0.5 else [],
        limits=list(_mean_limits(limits, assessed, gaps)),
    )


def _mean_limits(
    by_fold: Sequence[Sequence[MethodLimit]],
    assessed: Sequence[Assessment],
    gaps: Mapping[str, Estimate],
) -> Iterator[MethodLimit]:
    by_method: dict[str, list[MethodLimit]] = defaultdict(list)
    for limits, tested in zip(by_fold, assessed, strict=True):
        for each in limits:
            by_method[each.title].append(each.on(tested))
    for found in by_method.values():
        first = found[0]
        limit = replace(
            first.limit,
            bound=fmean(each.limit.bound for each in found),
            validated=_mean([Estimate(value=each.limit.validated) for each in found]).value,
        )
        value = _mean([each.tested for each in found])
        if limit.measure == "gap":
            value = gaps.get(first.notion, value)  # the one that the tables show
        yield first.model_copy(update={"limit": limit, "tested": value})


def _gaps(assessment: Assessment) -> dict[str, Estimate]:
    return {name: notion.gap for name, notion in assessment.notions.items()}


def _mean(estimates: Sequence[Estimate]) -> Estimate:
    """Averaging the bounds allows for folds that err in step, as they do on shared rows."""
    if undefined := [each for each in estimates if each.value is None]:
        return undefined[0]
    parts = {name: [getattr(each, name) for each in estimates] for name in ("value", "low", "high")}
    return Estimate(
        **{name: None if None in part else np.mean(part) for name, part in parts.items()}
    )


def _group(
    rates: Sequence[Mapping[str, Mapping[str, float | None]]],
    comparison: ArmComparison,
    arm: int,
    group: int,
) -> ArmGroup:
    """`rates` are by fold, group and rate."""
    name, size = comparison.names[group], int(comparison.sizes[group])
    is_tested = group != comparison.privileged

    def fold_rate(rate: str) -> FoldRate:
        values = [fold[name][rate] for fold in rates]
        known = [value for value in values if value is not None]
        between, change = comparison.between_groups, comparison.group_changes
        return FoldRate(
            mean=comparison.rates[rate]
            .at(arm)
            .at(group)
            .estimate(lacking([name], undefined_with(rate))),
            folds=values,
            box=np.quantile(known, np.linspace(0, 1, 5)).tolist() if known else None,
            against_privileged=between.contrast(rate, arm, group) if is_tested else None,
            against_baseline=change.contrast(rate, arm, group) if arm else None,
        )

    ranks = ScoreRankTest(
        **dict(comparison.between_groups.significance(SCORES, arm, group)),
        outscores=comparison.outscores[arm, group],
    )
    return ArmGroup(
        name=name,
        n=size,
        small=size < SMALL_GROUP,
        unknown=not known_groups([name])[0],
        rates={rate: fold_rate(rate) for rate in RATES},
        scores=ranks if is_tested else None,
    )
