"""Which measure of fairness runs are judged by: the one that the user chose."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Protocol

from forsetiml.metrics.glossary import GLOSSARY

CONSISTENCY, COUNTERFACTUAL = "consistency", "counterfactual_fairness"
GOAL_METRICS = {"individual": CONSISTENCY, "causal": COUNTERFACTUAL}
"""These goals have no group notion, so a metric stands for each."""
GAP_MEANINGS = {
    CONSISTENCY: "1 minus consistency: how far a person's result is from those of the most similar "
    "people, on average.",
    COUNTERFACTUAL: "How much results would change had people been in the other group: for "
    "decisions, the share that would flip.",
}


class Aims(Protocol):
    @property
    def goals(self) -> Sequence[str]: ...

    @property
    def notion(self) -> str | None: ...


class Judged(Protocol):
    @property
    def aims(self) -> Sequence[str]: ...

    @property
    def gaps(self) -> Mapping[str, float | None]: ...


def chosen_measures(aims: Aims | Sequence[Aims], runs: Sequence[Judged]) -> list[str]:
    """Ids for `run.gap`, the leading one first.

    The notion that the user singled out leads, then comes a measure for each goal, then what the
    methods aimed at, and last statistical parity.
    """
    stated = aims if isinstance(aims, Sequence) else [aims]
    measured = list(dict.fromkeys(name for run in runs for name in run.gaps))
    counted = Counter(aim for run in runs for aim in run.aims if aim in measured)
    aimed = [name for name, _ in counted.most_common()]
    notions = [each.notion for each in stated if each.notion in measured]
    for goal in (goal for each in stated for goal in each.goals):
        notions += [name for name in (*notions, *aimed, *measured) if _serves(name, goal)][:1]
    return list(dict.fromkeys([*filter(None, notions), *aimed, "statistical_parity"]))


def _serves(measure: str | None, goal: str) -> bool:
    term = GLOSSARY.get(measure or "")
    return term is not None and (term.goal == goal or term.id == GOAL_METRICS.get(goal))
