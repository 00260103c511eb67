"""Whether goals that exclude each other in theory do so on the user's own data."""

from forsetiml.knowledge.advice import BaseRates, GoalConflict
from forsetiml.knowledge.candidates import named
from forsetiml.knowledge.elements import Node
from forsetiml.knowledge.store import GraphStore
from forsetiml.metrics import wording
from forsetiml.schema import ProblemKind

_CONCLUSIONS = {
    "yes": "No useful model meets such goals in full, so decide which comes first.",
    "no": "The groups are close enough for a model to come near all of them.",
    "unsure": "There are too few rows to tell whether that is enough to set the goals at odds.",
}


def goal_conflicts(
    store: GraphStore, goals: list[Node], problem: ProblemKind, rates: BaseRates | None
) -> list[GoalConflict]:
    edges = sorted(
        store.incompatibilities([goal.id for goal in goals]), key=lambda edge: edge.reason or ""
    )
    reasons = {frozenset({edge.source.id, edge.target.id}): edge.reason for edge in edges}
    return [
        GoalConflict(
            goals=[named(one), named(other)],
            reason=reasons[pair],
            applies=rates.differ if rates else "unsure",
            evidence=_evidence(problem, rates),
        )
        for position, one in enumerate(goals)
        for other in goals[position + 1 :]
        if (pair := frozenset({one.id, other.id})) in reasons
    ]


def _evidence(problem: ProblemKind, rates: BaseRates | None) -> str:
    if rates is None:
        return "This matters only if your groups' recorded outcomes differ, as they usually do."
    low, high = rates.lowest, rates.highest
    if problem == "regression":
        ends = (
            f"{wording.number(end.value)} for {wording.named(end.group)}" for end in (low, high)
        )
        seen = f"the mean outcome is {' and '.join(ends)}"
    else:
        ends = (
            f"{wording.percent(end.value)} of {wording.named(end.group)}" for end in (low, high)
        )
        seen = f"the outcome is favorable for {' and '.join(ends)}"
    return f"In your data {seen}. {_CONCLUSIONS[rates.differ]}"
