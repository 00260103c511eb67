"""The ways in which a subgroup can be treated worse."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forsetiml.metrics.design import PLAIN
from forsetiml.metrics.evidence import Evidence
from forsetiml.metrics.intervals import Band, wilson
from forsetiml.metrics.samples import Means
from forsetiml.schema import Bools, Floats


@dataclass(frozen=True)
class Measure:
    id: str
    title: str
    worse: Literal["lower", "higher"]
    values: Floats
    """NaN for the rows that it is not about."""
    is_rate: bool = True

    @property
    def sign(self) -> int:
        return 1 if self.worse == "higher" else -1

    def sides(self, values: Floats, inside: Bools, others: Bools, tail: float) -> tuple[Band, Band]:
        """The mean of the values inside, and of those of the others."""
        codes, values = others[inside | others].astype(np.int64), values[inside | others]
        if self.is_rate:
            band = wilson(np.bincount(codes, values, 2), np.bincount(codes, minlength=2), tail)
        else:
            band = Means.of(values, PLAIN.by(codes, 2)).band(tail)
        return band.at(0), band.at(1)


def measures_of(evidence: Evidence) -> list[Measure]:
    decisions, recorded = evidence.decisions, evidence.outcomes_are_decisions
    outcome = None if recorded else evidence.given.outcome
    if evidence.regression:
        # Whether a high amount is good for a person is not known, so both ends are searched.
        mean = "outcome" if recorded else "prediction"
        found = [
            Measure(f"mean_{mean}", f"mean {mean}", "lower", decisions, is_rate=False),
            Measure(f"mean_{mean}", f"mean {mean}", "higher", decisions, is_rate=False),
        ]
        if outcome is None:
            return found
        error, signed = decisions - outcome, "mean of prediction minus outcome"
        return [
            *found,
            Measure("mae", "mean absolute error", "higher", np.abs(error), is_rate=False),
            Measure("mean_error", signed, "lower", error, is_rate=False),
            Measure("mean_error", signed, "higher", error, is_rate=False),
        ]
    title = f"rate of favorable {'outcomes' if recorded else 'decisions'}"
    selection = Measure("selection_rate", title, "lower", decisions)
    if outcome is None:
        return [selection]
    wrong = (decisions != outcome).astype(float)
    refused, favored = (np.where(outcome == truth, wrong, np.nan) for truth in (1, 0))
    return [
        selection,
        Measure("false_negative_rate", "rate of wrongly unfavorable decisions", "higher", refused),
        Measure("false_positive_rate", "rate of wrongly favorable decisions", "higher", favored),
        Measure("error_rate", "rate of wrong decisions", "higher", wrong),
    ]
