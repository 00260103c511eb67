"""The little that lists say about a run. History reads it without loading any method."""

from collections.abc import Sequence
from typing import Literal

from pydantic import JsonValue

from forsetiml.analyses.experiment.measures import Aims, chosen_measures
from forsetiml.analyses.experiment.pareto import pareto_optimal
from forsetiml.schema import Result, Stage

Flag = Literal["degenerate", "leveling_down"]


class AppliedStep(Result):
    method: str
    title: str
    stage: Stage
    notion: str
    parameters: dict[str, JsonValue]
    """With defaults filled in."""
    chosen: dict[str, JsonValue]
    """What the method picked for itself on validation rows."""


class Cost(Result):
    """What a mitigation cost, beside the baseline."""

    data_distortion: float | None
    """With pre-processing the share of the training data changed; with post-processing the
    share of test decisions changed; None for in-processing alone."""
    decisions_changed: float
    training_time_ratio: float
    model_size_ratio: float


class RunSummary(Result):
    """A run's point values, for lists, comparisons and rankings."""

    id: str
    title: str
    mitigation: str | None
    steps: list[AppliedStep]
    flags: list[Flag]
    cost: Cost | None
    seconds: float
    needs_group_at_decision: bool
    randomizes: bool
    utility: dict[str, float | None]
    metrics: dict[str, float | None]
    gaps: dict[str, float | None]
    criteria: dict[str, float | None]
    """Utility metrics, notion scores and goals' metrics, each from 0 (worst) to 1 (best)."""
    comparable_key: str
    """Equal for runs that were judged on the same data, test rows, outcomes and groups."""

    @property
    def aims(self) -> list[str]:
        return [step.notion for step in self.steps]


class TradeOff(Result):
    """The runs of one analysis that no other beats in both a utility metric and a gap."""

    utility: str
    notion: str
    pareto_optimal: list[str]


def trade_off(runs: Sequence[RunSummary], aims: Aims) -> TradeOff | None:
    """One run alone trades nothing."""
    if len(runs) < 2:
        return None
    utility = "r2" if "r2" in runs[0].utility else "accuracy"
    notion = chosen_measures(aims, runs)[0]
    points = {
        run.id: (useful, -gap)
        for run in runs
        if "degenerate" not in run.flags
        and (useful := run.utility[utility]) is not None
        and (gap := run.gaps.get(notion)) is not None
    }
    return TradeOff(utility=utility, notion=notion, pareto_optimal=pareto_optimal(points))
