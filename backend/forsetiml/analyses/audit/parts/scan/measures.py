"""The ways in which a group can be treated worse."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from forsetiml.metrics.design import Design
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import Interval, difference
from forsetiml.metrics.samples import Means, Proportions, correlations_among
from forsetiml.schema import Bools, Floats, Ints

Worse = Literal["lower", "higher"]


@dataclass(frozen=True)
class Measure:
    design: Design
    id: str
    title: str
    worse: Worse
    values: Floats
    """NaN for the rows that it is not about."""
    is_rate: bool = True

    @property
    def sign(self) -> int:
        return 1 if self.worse == "higher" else -1

    def compare(
        self, rows: Ints, member: Bools, tail: float
    ) -> tuple[Interval, Interval, Interval]:
        """Among these rows, the members' mean, that of the others, and their difference."""
        sides = self.design.take(rows).by(~member, 2)
        sample = (Proportions if self.is_rate else Means).of(self.values[rows], sides)
        own, other = sample.band(tail).at(0), sample.band(tail).at(1)
        return own, other, difference(own, other, correlations_among(sample, 0, 1))


def measures_of(grouped: GroupedRows) -> list[Measure]:
    measure = partial(Measure, grouped.design)
    decisions, recorded = grouped.decisions, grouped.outcomes_are_decisions
    outcome = None if recorded else grouped.given.outcome
    if grouped.regression:
        # Whether a high amount is good for a person is not known, so both ends are searched.
        # Of two groups, one's higher amount is the other's lower one.
        ends: list[Worse] = ["lower", "higher"] if grouped.known.sum() > 2 else ["lower"]
        mean = "outcome" if recorded else "prediction"
        found = [measure(f"mean_{mean}", f"mean {mean}", end, decisions, False) for end in ends]
        if outcome is None:
            return found
        error, signed = decisions - outcome, "mean of prediction minus outcome"
        return [
            *found,
            measure("mae", "mean absolute error", "higher", np.abs(error), is_rate=False),
            *(measure("mean_error", signed, end, error, is_rate=False) for end in ends),
        ]
    title = f"rate of favorable {'outcomes' if recorded else 'decisions'}"
    selection = measure("selection_rate", title, "lower", decisions)
    if outcome is None:
        return [selection]
    wrong = (decisions != outcome).astype(float)
    refused, favored = (np.where(outcome == truth, wrong, np.nan) for truth in (1, 0))
    return [
        selection,
        measure("false_negative_rate", "rate of wrongly unfavorable decisions", "higher", refused),
        measure("false_positive_rate", "rate of wrongly favorable decisions", "higher", favored),
        measure("error_rate", "rate of wrong decisions", "higher", wrong),
    ]
