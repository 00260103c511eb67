"""`forsetiml.recommend`: advice that needs no stored data, and so no home folder."""

from collections.abc import Sequence
from contextlib import closing

from forsetiml.docstrings import documented
from forsetiml.errors import checking_input
from forsetiml.knowledge import advice
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.opening import open_graph
from forsetiml.knowledge.recommender import advise
from forsetiml.options import as_list
from forsetiml.schema import ProblemKind
from forsetiml.settings import Settings


@documented
class Advice(advice.Advice):
    """What `recommend` gives.

    Examples
    --------
    >>> import forsetiml
    >>> advice = forsetiml.recommend("independence")
    >>> "reweighing" in [method.id for method in advice.methods]
    True
    """


@documented
def recommend(
    goal: str | Sequence[str],
    avoid: str | Sequence[str] = (),
    *,
    problem: ProblemKind = "classification",
    notion: str | None = None,
) -> Advice:
    """The methods and metrics that serve a `goal` and have none of the drawbacks in `avoid`.

    Parameters
    ----------
    goal : str | Sequence[str]
        The ids of fairness goals.
    avoid : str | Sequence[str]
        The ids of limitations and conflicts that rule a method out.
    problem : Literal['classification', 'regression'], default 'classification'
        Whether the outcome is a class or an amount.
    notion : str | None
        One notion to single out within the goals.

    Returns
    -------
    Advice
        Its `methods` and `metrics`, best first, and what was `excluded` and why.

    Examples
    --------
    >>> import forsetiml
    >>> forsetiml.recommend("independence", problem="regression").intent.goals
    ['independence']
    """
    with checking_input():
        intent = Intent(problem=problem, goals=as_list(goal), avoid=as_list(avoid), notion=notion)
    with closing(open_graph(Settings())) as store:
        return Advice(**dict(advise(store, intent)))
