"""Ordering runs by what the user weighs."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from forsetiml.analyses.experiment.measures import (
    CONSISTENCY,
    COUNTERFACTUAL,
    chosen_measures,
)
from forsetiml.analyses.experiment.pareto import pareto_optimal
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.analyses.experiment.stability import Stability, top_rank_stability
from forsetiml.analyses.experiment.summary import RunSummary
from forsetiml.errors import InputError
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.schema import Floats, Result

FORMULA = (
    "score = Σ (weight × criterion) / Σ weight. Every criterion runs from 0 (worst) to 1 (best), "  # noqa: RUF001
    "and one that is undefined counts as 0. Degenerate runs rank last whatever their score."
)

_UTILITY_CRITERIA = (
    "accuracy", "balanced_accuracy", "precision", "recall", "f1", "f1_macro", "auc", "r2"
)  # fmt: skip


class RankedRun(Result):
    run: RunSummary
    rank: int
    """From 1; runs that tie share a rank."""
    score: float
    undefined: list[str]
    """The weighted criteria that this run has no value for."""
    pareto_optimal: bool
    """No other run is as good on every weighted criterion and better on one. Never degenerate."""


class Ranking(Result):
    formula: str
    groups: list[list[RankedRun]]
    """One list, best first, for each set of runs that can be compared."""
    stability: list[Stability | None]
    """One for each of the groups; None where its leader has no rival that is not degenerate."""


def summary_of(run: Run, data_hash: str) -> RunSummary:
    utility = {name: estimate.value for name, estimate in run.utility.items()}
    metrics = {name: estimate.value for name, estimate in run.metrics.items()}
    criteria = {
        **{name: utility[name] for name in _UTILITY_CRITERIA if name in utility},
        **{name: notion.score.value for name, notion in run.notions.items()},
        "consistency": metrics.get("consistency"),
    }
    if COUNTERFACTUAL in metrics:
        # A change in an amount is taken as a share of what the parity gap is judged against.
        change, scale = metrics[COUNTERFACTUAL], run.notions["statistical_parity"].scale
        criteria[COUNTERFACTUAL] = None if change is None else 1 - change / scale
    return RunSummary(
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
        gaps=run.gaps,
        criteria={
            name: None if value is None else max(value, 0.0) for name, value in criteria.items()
        },
        comparable_key=f"{data_hash[:16]}-{run.split}",
    )


def rank(runs: Sequence[RunSummary], weights: Mapping[str, float]) -> Ranking:
    weights = {name: weight for name, weight in sorted(weights.items()) if weight > 0}
    if not weights:
        raise InputError("Give at least one criterion a weight above 0.", field="weights")
    comparable: dict[str, list[RunSummary]] = {}
    for run in runs:
        comparable.setdefault(run.comparable_key, []).append(run)
    groups = [_rank_group(group, weights) for group in comparable.values()]
    contenders = [_criteria([one.run for one in group], weights) for group in groups]
    return Ranking(
        formula=FORMULA,
        groups=groups,
        stability=[
            top_rank_stability(one, weights) if len(one) > 1 else None for one in contenders
        ],
    )


def unlike_criteria(specs: Sequence[ExperimentSpec]) -> dict[str, str]:
    """Criteria that mean something else under each of these settings, with the reasons."""

    def differ(*roles: str) -> bool:
        given = ([getattr(spec.roles, role) for role in roles] for spec in specs)
        named = [[set(one) if isinstance(one, list) else one for one in each] for each in given]
        return any(each != named[0] for each in named)

    graphs = {
        spec.graph and spec.graph.model_dump_json() for spec in specs if "causal" in spec.goals
    }
    reasons = {
        "conditional_statistical_parity": differ("legitimate") and "other legitimate columns",
        CONSISTENCY: (
            differ("ignore", "keep", "categorical", "use_sensitive")
            or len({frozenset(spec.without) for spec in specs}) > 1
        )
        and "other columns to find neighbors",
        COUNTERFACTUAL: bool(graphs)
        and (len(graphs) > 1 or differ("static", "changeable"))
        and "other static columns or causal graphs",
    }
    return {
        name: f"{GLOSSARY[name].title} cannot be compared, since some of these runs had {reason}."
        for name, reason in reasons.items()
        if reason
    }


def refuse_unlike(specs: Sequence[ExperimentSpec], used: Iterable[str], field: str) -> None:
    unlike = unlike_criteria(specs)
    for name in unlike.keys() & used:
        raise InputError(unlike[name], field)


def starting_weights(
    specs: Sequence[ExperimentSpec], runs: Sequence[RunSummary]
) -> dict[str, float]:
    """One utility metric, and the measure that the user chose, weighed alike."""
    criteria = {name for run in runs for name in run.criteria} - unlike_criteria(specs).keys()
    choices = (["balanced_accuracy", "r2"], chosen_measures(specs, runs))
    return {name: 1 for ids in choices for name in [n for n in ids if n in criteria][:1]}


def _criteria(runs: Sequence[RunSummary], weights: Mapping[str, float]) -> dict[str, Floats]:
    """The weighted criteria of each run that can come first."""
    return {
        run.id: np.array([run.criteria.get(name) or 0.0 for name in weights])
        for run in runs
        if "degenerate" not in run.flags
    }


def weighted_score(run: RunSummary, weights: Mapping[str, float]) -> float:
    total = sum(weight * (run.criteria.get(name) or 0.0) for name, weight in weights.items())
    return total / sum(weights.values())


def _rank_group(runs: Sequence[RunSummary], weights: Mapping[str, float]) -> list[RankedRun]:
    keys = {run.id: ("degenerate" in run.flags, -weighted_score(run, weights)) for run in runs}
    ordered = sorted(keys.values())
    optimal = pareto_optimal(_criteria(runs, weights))
    return [
        RankedRun(
            run=run,
            rank=ordered.index(keys[run.id]) + 1,
            score=-keys[run.id][1],
            undefined=[name for name in weights if run.criteria.get(name) is None],
            pareto_optimal=run.id in optimal,
        )
        for run in sorted(runs, key=lambda run: keys[run.id])
    ]
