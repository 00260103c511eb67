"""How a candidate did on validation rows, and which candidates stand out."""

import math
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from forsetiml.analyses.experiment.pareto import pareto_optimal
from forsetiml.analyses.search.spec import Recipe, SearchSpec
from forsetiml.schema import Result

BASELINE = 1
Standing = Literal[
    "meets_limit", "lacks_margin", "over_limit", "other_rate", "degenerate", "no_gap", "failed"
]
ELIGIBLE: tuple[Standing, ...] = ("meets_limit", "lacks_margin", "over_limit")
"""The standings of candidates that only the limit could rule out."""


class ValidatedGroup(Result):
    name: str
    n: int
    level: float
    """Its approval rate; for regression its mean prediction."""
    in_gap: bool


class Figures(Result):
    """Of outputs on training rows that no model behind them was fitted on."""

    quality: float | None = None
    """Accuracy, AUC or R². With costs, the accuracy in which each error counts by its cost."""
    quality_error: float | None = None
    """Its standard error."""
    cost: float | None = None
    """Per person, where the errors have costs."""
    gap: float | None = None
    ratio: float | None = None
    """The impact ratio, where the limit is on that."""
    approval_rate: float | None = None

    @property
    def disparity(self) -> float | None:
        """What the limit is on: the gap, or what the impact ratio lacks of 1."""
        return self.gap if self.ratio is None else 1 - self.ratio

    def in_gap_units(self, disparity: float) -> float:
        return disparity * (self.gap / self.disparity if self.gap and self.disparity else 1)

    def merit(self, excess: float = 0) -> float:
        """Its quality less any excess; closing a point of gap rarely costs more than one."""
        return (self.quality or 0.0) - self.in_gap_units(max(excess, 0.0))


class Candidate(Figures):
    number: int
    """From 1, which is the baseline."""
    title: str
    recipe: Recipe
    settings: str
    """How it departs from the defaults, in words."""
    needs_group_at_decision: bool
    randomizes: bool
    standing: Standing
    gap_bound: float | None = None
    """What the gap on new rows stays under with the confidence asked for, or else with 90%."""
    ratio_bound: float | None = None
    """In its place where the limit is on the impact ratio: what that stays over."""
    groups: list[ValidatedGroup] = Field(default_factory=list)
    droppable: list[list[str]] = Field(default_factory=list)
    """Of the baseline: the features that its gap leans on, the cheapest to do without first."""
    failure: str | None = None

    @property
    def disparity_bound(self) -> float | None:
        return self.gap_bound if self.ratio_bound is None else 1 - self.ratio_bound

    def held_disparity(self, spec: SearchSpec) -> float:
        """What is held against the limit, for an eligible candidate."""
        return (self.disparity_bound if spec.confidence else self.disparity) or 0.0


def eligible(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [one for one in candidates if one.standing in ELIGIBLE]


def choose(candidates: Sequence[Candidate], limit: float) -> Candidate | None:
    """The best within the limit, where one standard error counts as a tie.

    The very best sits at the edge of the limit, and breaks it on new rows half of the time. So
    among those that tie, each is charged for how far its bound reaches over the limit. A demanded
    confidence leaves nothing to charge.
    """
    meeting = [one for one in candidates if one.standing == "meets_limit"]
    meeting.sort(key=lambda one: (-one.merit(), one.disparity, one.number))
    if not meeting:
        return None
    least = meeting[0].merit() - (meeting[0].quality_error or 0.0)
    return max(
        (one for one in meeting if one.merit() >= least),
        key=lambda one: one.merit(
            math.inf if one.disparity_bound is None else one.disparity_bound - limit
        ),
    )


def frontier(candidates: Sequence[Candidate]) -> list[int]:
    """The eligible candidates that no other beats in both quality and gap, smallest gap first."""
    points = {one.number: (one.merit(), -(one.disparity or 0.0)) for one in eligible(candidates)}
    return sorted(pareto_optimal(points), key=lambda number: (points[number], number))
