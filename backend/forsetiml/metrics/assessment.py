"""The settings and the result of comparing groups."""

from typing import Any, Literal

from pydantic import Field

from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.flat import Measured, picked
from forsetiml.metrics.intervals import TAIL
from forsetiml.metrics.tolerances import Tolerances as Tolerances
from forsetiml.schema import Result

Verdict = Literal["disparity", "within_tolerance", "inconclusive"]


class GroupPair(Result):
    """The groups that signed metrics compare: unprivileged minus privileged."""

    unprivileged: str
    privileged: str
    named: bool
    """False where the data chose them, as the lowest and the highest favorable rate."""
    reference: bool = False
    """Whether the privileged group is the reference that the user named."""
    choices: int = 1
    """How many pairs the data chose among."""

    @property
    def tail(self) -> float:
        """How often an interval about this pair may miss on one side, had any been chosen."""
        return TAIL / self.choices


class GroupResult(Result):
    name: str
    """The value as the table spells it, or the values of crossed columns joined by `&`."""
    n: int
    """Its number of rows."""
    share: Estimate
    """Its share of all rows."""
    small: bool
    """Whether it has under 30 rows."""
    people: int | None = None
    """Where some have several rows, how many people its rows are."""
    effective_n: float | None = None
    """With people or weights, how many independent rows would give its main rate as precisely."""
    rates: dict[str, Estimate]
    """By id, such as `selection_rate`."""


class NotionResult(Result):
    gap: Estimate
    """How far apart the groups are at most. 0 is even."""
    score: Estimate
    """The same on a scale from 0 to 1, on which 1 is even."""
    verdict: Verdict
    """What the intervals say about the tolerances."""
    explanation: str = ""
    """Why the verdict is what it is, in plain words."""
    grounds: str | None = None
    """Where the explanation goes on to name the small groups, the part before that."""
    complement: Estimate | None = None
    """For a rate, the score of one minus that rate, which the ratio tolerance also judges."""
    scale: float = 1
    """The gap tolerance applies to the gap divided by this: 1 unless the gap has a unit."""
    lowest: str | None = None
    highest: str | None = None
    """With `lowest`, the groups at the two ends of the gap, where single groups set it."""
    left_out: list[str] = Field(default_factory=list)
    """Groups that the gap does not speak for: small, unknown, or with no defined value."""
    adjusted: Estimate | None = None
    """For conditional parity, `highest` minus `lowest` within strata, as a rate or an amount."""
    pooling_hides: str | None = None
    """A disparity with one of the groups that were pooled into "the rest", in plain words."""

    def doubted(self, explanation: str, **changes: str) -> "NotionResult":
        """The same numbers, with a verdict that something else puts in doubt."""
        doubt = {"verdict": "inconclusive", "explanation": explanation, "grounds": None}
        return self.model_copy(update=doubt | changes)


class Assessment(Measured, Result):
    groups: list[GroupResult]
    """Each group with its rates."""
    pair: GroupPair
    """The `unprivileged` and the `privileged` group, which signed metrics compare."""
    metrics: dict[str, Estimate]
    """By id, such as `disparate_impact`."""
    notions: dict[str, NotionResult]
    """By id, such as `statistical_parity`."""
    absent: dict[str, str]
    """Rates, metrics and notions that the given columns cannot answer, each with the reason."""
    notes: dict[str, str] = Field(default_factory=dict)
    """Values that mean something other than usual on these columns, each with what it means."""

    def _measures(self) -> dict[str, Any]:
        return {
            "utility": getattr(self, "utility", {}),  # audits and runs have it
            "metrics": self.metrics,
            "notions": {name: picked(one, ("gap", "score")) for name, one in self.notions.items()},
            "groups": {group.name: {"n": group.n, **group.rates} for group in self.groups},
        }

    def gap(self, notion: str) -> Estimate:
        """Undefined where the notion is absent."""
        if notion in self.notions:
            return self.notions[notion].gap
        return Estimate.undefined(self.absent.get(notion, "These outputs cannot answer it."))
