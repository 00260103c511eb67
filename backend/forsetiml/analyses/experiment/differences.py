"""Whether two runs differ by more than the luck of their shared test rows."""

from collections.abc import Sequence

import numpy as np

from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.split import Part
from forsetiml.metrics.paired import MeasureDifference, paired_differences
from forsetiml.schema import Result


class RunDifference(Result):
    test_rows: int
    decided_differently: int
    measures: list[MeasureDifference]


def run_difference(
    test: Part, first: Predictions, second: Predictions, notions: Sequence[str], seed: int
) -> RunDifference:
    before, after = (test.observe(one.decisions, one.scores) for one in (first, second))
    return RunDifference(
        test_rows=len(test.rows),
        decided_differently=int((~np.isclose(first.decisions, second.decisions)).sum()),
        measures=paired_differences(before, after, notions, seed),
    )
