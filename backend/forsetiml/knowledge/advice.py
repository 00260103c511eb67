"""What the recommender answers."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from forsetiml.knowledge.elements import Strength
from forsetiml.knowledge.intent import Intent
from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Result, Summarized

WRONG_PROBLEM = "problem_type"
NO_GOAL = "goals"


class Named(Result):
    id: str
    title: str


class Drawback(Named):
    kind: Literal["limitation", "conflict"]
    reason: str | None


class Support(Result):
    """The best way in which a method serves one goal."""

    goal: Named
    through: Named
    """The notion that it addresses, or the metric that it improves."""
    strength: Strength
    claim: str
    reason: str | None


class BeforeAndAfter(Named):
    before: Estimate
    after: Estimate


class Measurement(Result):
    """A method's latest run on the user's data, beside the baseline of the same split."""

    experiment_id: str
    experiment_name: str
    fairness: BeforeAndAfter
    """The gap that the run aimed at."""
    utility: BeforeAndAfter
    flags: list[str]


class MethodAdvice(Named):
    stage: str | None
    description: str | None
    paper: str | None
    why: str
    """Why it is in or out, in plain words."""
    notion: str | None
    """What to aim it at for these goals; None leaves its default."""
    supports: list[Support]
    limitations: list[str]
    """The ids of its limitations."""
    conflicts: list[str]
    """The ids of the conflicts that it causes."""
    drawbacks: list[Drawback]
    """The limitations and the conflicts, each with its reason."""
    runnable: bool
    """False for a method that a team described in Neo4j but that has no code here."""
    unavailable: str | None = None
    """Which extra it lacks, and how to install that."""
    measured: Measurement | None = None


class ExcludedMethod(MethodAdvice):
    because: list[str]
    """The ruled-out limitations and conflicts that it has; `problem_type` if it does not serve
    the problem, or else `goals` if it serves none of them."""


class MeasureAdvice(Named):
    """A notion or a metric to watch."""

    goals: list[str]
    description: str | None


class ExcludedMetric(Named):
    because: list[str]
    why: str


class Change(Result):
    """One smallest change to the intent that brings methods back."""

    action: str
    allow: list[Named]
    add_goal: Named | None
    methods: list[Named]


class GroupOutcome(Result):
    group: str
    value: float


class BaseRates(Result):
    """How far the recorded outcomes of the user's own groups lie apart."""

    lowest: GroupOutcome
    highest: GroupOutcome
    """With `lowest`, the share of favorable outcomes; for regression, the mean outcome."""
    differ: Literal["yes", "no", "unsure"]


class GoalConflict(Result):
    goals: list[Named]
    reason: str | None
    applies: Literal["yes", "no", "unsure"]
    """Whether the user's data sets these goals against each other."""
    evidence: str


class Advice(Summarized):
    intent: Intent
    store: str
    methods: list[MethodAdvice]
    """What fits and can be run here, best first."""
    external: list[MethodAdvice]
    """What fits but cannot be run here."""
    excluded: list[ExcludedMethod]
    """The nearest misses first. Any that serves the problem type can still be run on purpose."""
    notions: list[MeasureAdvice]
    """The notions to watch."""
    metrics: list[MeasureAdvice]
    """The metrics to watch."""
    excluded_metrics: list[ExcludedMetric]
    unserved_goals: list[Named]
    """The chosen goals that no remaining method serves."""
    changes: list[Change]
    """The smallest changes that bring back a method for an unserved goal."""
    goal_conflicts: list[GoalConflict]
    cautions: list[str] = Field(default_factory=list)
    """Where the data set's roles work against the intent."""

    def _summary(self) -> Iterator[str]:
        yield f"Methods for {', '.join(self.intent.goals)}, best first:"
        for method in self.methods:
            yield f"- {method.id}: {method.why} {method.unavailable or ''}".rstrip()
        yield from (f"- To bring methods back: {change.action}." for change in self.changes)
        yield f"Metrics to watch: {', '.join(metric.id for metric in self.metrics) or 'none'}"
