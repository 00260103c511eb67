"""`forsetiml.recommend`: advice that needs no stored data, and so no home folder."""

from collections.abc import Sequence
from contextlib import closing

from forsetiml.errors import checking_input
from forsetiml.knowledge.advice import Advice
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.opening import open_graph
from forsetiml.knowledge.recommender import advise
from forsetiml.schema import ProblemKind
from forsetiml.settings import Settings
from forsetiml.tables.keywords import as_list


def recommend(
    goal: str | Sequence[str],
    avoid: str | Sequence[str] = (),
    *,
    problem: ProblemKind = "classification",
    notion: str | None = None,
) -> Advice:
    """The methods and metrics that serve a `goal` and have none of the drawbacks in `avoid`."""
    with checking_input():
        intent = Intent(problem=problem, goals=as_list(goal), avoid=as_list(avoid), notion=notion)
    with closing(open_graph(Settings())) as store:
        return advise(store, intent)
