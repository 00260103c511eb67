"""`forsetiml.recommend`: advice that needs no stored data, and so no home folder."""

from collections.abc import Sequence
from contextlib import closing

from pydantic import ValidationError

from forsetiml.errors import input_error_from
from forsetiml.knowledge.advice import Advice
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.opening import open_graph
from forsetiml.knowledge.recommender import advise
from forsetiml.schema import ProblemKind
from forsetiml.settings import Settings


def recommend(
    goals: Sequence[str],
    avoid: Sequence[str] = (),
    *,
    problem: ProblemKind = "classification",
    notion: str | None = None,
) -> Advice:
    """The methods and metrics that serve `goals` and have none of the drawbacks in `avoid`."""
    try:
        intent = Intent(problem=problem, goals=goals, avoid=avoid, notion=notion)
    except ValidationError as error:
        raise input_error_from(error) from None
    with closing(open_graph(Settings())) as store:
        return advise(store, intent)
