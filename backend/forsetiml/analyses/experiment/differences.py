"""Whether two runs differ by more than the luck of their shared test rows."""

from collections.abc import Sequence

import numpy as np

from forsetiml.analyses.experiment.measures import GOAL_METRICS, chosen_measures
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.ranking import refuse_unlike, unlike_criteria
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.analyses.experiment.split import Part
from forsetiml.analyses.experiment.summary import RunSummary
from forsetiml.errors import InputError
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.paired import MeasureDifference, paired_differences
from forsetiml.schema import Result


class RunDifference(Result):
    test_rows: int
    decided_differently: int
    """How many test rows the two runs decide differently."""
    measures: list[MeasureDifference]
    """Each has an `id`, the paired `difference` of the second run minus the first, and which is
    `better` beyond noise."""


def compared_notions(
    runs: Sequence[RunSummary], specs: Sequence[ExperimentSpec], wanted: Sequence[str]
) -> list[str]:
    """The gaps to compare. Refuses runs that were not judged alike."""
    if len({run.comparable_key for run in runs}) > 1:
        raise InputError(
            "These runs were judged on different data, test rows or groups, so their difference "
            "cannot be told from that of the rows. Train them with the same roles, test share "
            "and seed."
        )
    refuse_unlike(specs, wanted, "notions")
    unlike = unlike_criteria(specs)
    shared = [n for n in runs[0].gaps if n not in unlike and all(n in run.gaps for run in runs)]
    for name in wanted:
        if name not in shared:
            raise InputError(
                f"These runs share no gap in {name!r}. Choose from: {', '.join(shared)}.", "notions"
            )
    return [
        name for name in dict.fromkeys(wanted or chosen_measures(specs, runs)) if name in shared
    ]


def run_difference(
    test: Part,
    first: Predictions,
    second: Predictions,
    notions: Sequence[str],
    seed: int,
    runs: Sequence[Run] = (),
) -> RunDifference:
    """The gap in a goal's metric is read from the two `runs`."""
    before, after = (test.observe(one.decisions, one.scores) for one in (first, second))
    unpaired = [name for name in notions if name in GOAL_METRICS.values()]
    paired = [name for name in notions if name not in unpaired]
    measures = [
        *paired_differences(before, after, paired, seed),
        *(unpaired_difference(name, runs[0].gap(name), runs[1].gap(name)) for name in unpaired),
    ]
    return RunDifference(
        test_rows=len(test.rows),
        decided_differently=int((~np.isclose(first.decisions, second.decisions)).sum()),
        measures=sorted(measures, key=lambda one: notions.index(one.id) if one.is_gap else -1),
    )


def unpaired_difference(name: str, first: Estimate, second: Estimate) -> MeasureDifference:
    """For a gap that no resample of the decisions gives. It needs intervals that lie apart."""
    difference, better = Estimate.undefined(first.reason or second.reason or "It is unknown."), None
    if first.value is not None and second.value is not None:
        low = None if second.low is None or first.high is None else second.low - first.high
        high = None if second.high is None or first.low is None else second.high - first.low
        difference = Estimate(value=second.value - first.value, low=low, high=high)
        better = "first" if (low or 0) > 0 else "second" if (high or 0) < 0 else None
    return MeasureDifference(
        id=name,
        is_gap=True,
        first=first.value,
        second=second.value,
        difference=difference,
        better=better,
    )
