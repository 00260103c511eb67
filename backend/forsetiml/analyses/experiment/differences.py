"""Whether two runs differ by more than the luck of their shared test rows."""

from collections.abc import Sequence

import numpy as np

from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.ranking import RunSummary, aimed_notions
from forsetiml.analyses.experiment.spec import TrainingSpec
from forsetiml.analyses.experiment.split import Part
from forsetiml.errors import InputError
from forsetiml.metrics.paired import MeasureDifference, paired_differences
from forsetiml.schema import Result


class RunDifference(Result):
    test_rows: int
    decided_differently: int
    measures: list[MeasureDifference]


def compared_notions(
    runs: Sequence[RunSummary], specs: Sequence[TrainingSpec], wanted: Sequence[str]
) -> list[str]:
    """The gaps to compare. Refuses runs that were not judged alike."""
    if len({run.comparable_key for run in runs}) > 1:
        raise InputError(
            "These runs were judged on different data, test rows or groups, so their difference "
            "cannot be told from that of the rows. Train them with the same roles, test share "
            "and seed."
        )
    shared = [name for name in runs[0].gaps if all(name in run.gaps for run in runs)]
    if any(spec.roles.legitimate != specs[0].roles.legitimate for spec in specs):
        shared = [name for name in shared if name != "conditional_statistical_parity"]
    for name in wanted:
        if name not in shared:
            raise InputError(
                f"These runs share no gap in {name!r}. Choose from: {', '.join(shared)}.", "notions"
            )
    return list(dict.fromkeys(name for name in wanted or aimed_notions(runs) if name in shared))


def run_difference(
    test: Part, first: Predictions, second: Predictions, notions: Sequence[str], seed: int
) -> RunDifference:
    before, after = (test.observe(one.decisions, one.scores) for one in (first, second))
    return RunDifference(
        test_rows=len(test.rows),
        decided_differently=int((~np.isclose(first.decisions, second.decisions)).sum()),
        measures=paired_differences(before, after, notions, seed),
    )
