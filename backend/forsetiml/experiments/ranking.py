"""Ordering runs by what the user weighs."""

from collections.abc import Mapping, Sequence
from typing import Self

from forsetiml.errors import InputError
from forsetiml.experiments.results import AppliedStep, Cost, Flag, Run
from forsetiml.schema import Result

FORMULA = (
    "score = Σ (weight × criterion) / Σ weight. Every criterion runs from 0 (worst) to 1 (best), "  # noqa: RUF001
    "and one that is undefined counts as 0. Degenerate runs rank last whatever their score."
)

_UTILITY_CRITERIA = (
    "accuracy", "balanced_accuracy", "precision", "recall", "f1", "f1_macro", "auc", "r2"
)  # fmt: skip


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
    """Utility metrics, notion scores and consistency, each from 0 (worst) to 1 (best)."""
    comparable_key: str
    """Equal for runs that were judged on the same data, test rows, outcomes and groups."""

    @classmethod
    def of(cls, run: Run, data_hash: str) -> Self:
        utility = {name: estimate.value for name, estimate in run.utility.items()}
        metrics = {name: estimate.value for name, estimate in run.metrics.items()}
        criteria = {
            **{name: utility[name] for name in _UTILITY_CRITERIA if name in utility},
            **{name: notion.score.value for name, notion in run.notions.items()},
            "consistency": metrics.get("consistency"),
        }
        return cls(
            id=run.id,
            title=run.title,
            mitigation=run.mitigation,
            steps=run.steps,
            flags=run.flags,
            cost=run.cost,
            seconds=run.seconds,
            needs_group_at_decision=run.needs_group_at_decision,
            randomizes=run.randomizes,
            utility=utility,
            metrics=metrics,
            gaps={name: notion.gap.value for name, notion in run.notions.items()},
            criteria={
                name: None if value is None else max(value, 0.0) for name, value in criteria.items()
            },
            comparable_key=f"{data_hash[:16]}-{run.split}",
        )


class RankedRun(Result):
    run: RunSummary
    rank: int
    """From 1; runs that tie share a rank."""
    score: float
    undefined: list[str]
    """The weighted criteria that this run has no value for."""


class Ranking(Result):
    formula: str
    groups: list[list[RankedRun]]
    """One list, best first, for each set of runs that can be compared."""


def rank(runs: Sequence[RunSummary], weights: Mapping[str, float]) -> Ranking:
    weights = {name: weight for name, weight in weights.items() if weight > 0}
    if not weights:
        raise InputError("Give at least one criterion a weight above 0.", field="weights")
    comparable: dict[str, list[RunSummary]] = {}
    for run in runs:
        comparable.setdefault(run.comparable_key, []).append(run)
    return Ranking(
        formula=FORMULA, groups=[_rank_group(group, weights) for group in comparable.values()]
    )


def weighted_score(run: RunSummary, weights: Mapping[str, float]) -> float:
    total = sum(weight * (run.criteria.get(name) or 0.0) for name, weight in weights.items())
    return total / sum(weights.values())


def _rank_group(runs: Sequence[RunSummary], weights: Mapping[str, float]) -> list[RankedRun]:
    keys = {run.id: ("degenerate" in run.flags, -weighted_score(run, weights)) for run in runs}
    ordered = sorted(keys.values())
    return [
        RankedRun(
            run=run,
            rank=ordered.index(keys[run.id]) + 1,
            score=-keys[run.id][1],
            undefined=[name for name in weights if run.criteria.get(name) is None],
        )
        for run in sorted(runs, key=lambda run: keys[run.id])
    ]
