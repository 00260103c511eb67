"""How a candidate did on validation rows, and which candidates stand out."""

import math
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from forsetiml.analyses.experiment.pareto import pareto_optimal
from forsetiml.analyses.search.spec import Recipe, SearchSpec
from forsetiml.schema import Result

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


class Candidate(Result):
    """Every figure comes from out-of-fold outputs on the training rows."""

    number: int
    """From 1, which is the baseline."""
    title: str
    recipe: Recipe
    settings: str
    """How it departs from the defaults, in words."""
    needs_group_at_decision: bool
    randomizes: bool
    standing: Standing
    quality: float | None = None
    """Accuracy; for regression R²."""
    quality_error: float | None = None
    """Its standard error."""
    gap: float | None = None
    gap_bound: float | None = None
    """What the gap on new rows stays under with the confidence asked for, or else with 90%."""
    approval_rate: float | None = None
    groups: list[ValidatedGroup] = Field(default_factory=list)
    failure: str | None = None

    def held_gap(self, spec: SearchSpec) -> float:
        """What is held against the limit, for an eligible candidate."""
        return (self.gap_bound if spec.confidence else self.gap) or 0.0

    def worth(self, excess: float) -> float:
        """Its quality less any excess gap; closing a point of gap rarely costs more than one."""
        return (self.quality or 0.0) - max(excess, 0.0)


def eligible(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [one for one in candidates if one.standing in ELIGIBLE]


def choose(candidates: Sequence[Candidate], limit: float) -> Candidate | None:
    """The most accurate within the limit, where one standard error counts as a tie.

    The very best sits at the edge of the limit, and breaks it on new rows half of the time. So
    among those that tie, each is charged for how far its bound reaches over the limit. A demanded
    confidence leaves nothing to charge.
    """
    meeting = [one for one in candidates if one.standing == "meets_limit"]
    meeting.sort(key=lambda one: (-one.worth(0.0), one.gap, one.number))
    if not meeting:
        return None
    least = meeting[0].worth(0.0) - (meeting[0].quality_error or 0.0)
    return max(
        (one for one in meeting if one.worth(0.0) >= least),
        key=lambda one: one.worth(math.inf if one.gap_bound is None else one.gap_bound - limit),
    )


def frontier(candidates: Sequence[Candidate]) -> list[int]:
    """The eligible candidates that no other beats in both quality and gap, smallest gap first."""
    points = {one.number: (one.quality or 0.0, -(one.gap or 0.0)) for one in eligible(candidates)}
    return sorted(pareto_optimal(points), key=lambda number: (points[number], number))
