"""The settings and the result of comparing groups."""

from typing import Literal

from pydantic import Field

from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Result, Spec

Verdict = Literal["disparity", "within_tolerance", "inconclusive"]


class Tolerances(Spec):
    gap: float = Field(default=0.05, gt=0, lt=1)
    """The largest difference between two groups that is accepted."""
    ratio: float = Field(default=0.8, gt=0, lt=1)
    """The lowest accepted ratio of one group's value to another's."""


class GroupPair(Result):
    """The groups that signed metrics compare: unprivileged minus privileged."""

    unprivileged: str
    privileged: str
    named: bool
    """False where the data chose them, as the lowest and the highest favorable rate."""


class GroupResult(Result):
    name: str
    n: int
    share: Estimate
    small: bool
    rates: dict[str, Estimate]


class NotionResult(Result):
    gap: Estimate
    score: Estimate
    verdict: Verdict


class Assessment(Result):
    groups: list[GroupResult]
    pair: GroupPair
    metrics: dict[str, Estimate]
    notions: dict[str, NotionResult]
    absent: dict[str, str]
    """Rates, metrics and notions that the given columns cannot answer, each with the reason."""
