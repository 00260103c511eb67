"""How far the groups' recorded outcomes lie apart, which decides whether goals conflict."""

from typing import Literal

from forsetiml.knowledge.advice import BaseRates, GroupOutcome
from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import Verdict
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair
from forsetiml.metrics.problems import design_of
from forsetiml.tables.roles.problem import Problem

_DIFFER: dict[Verdict, Literal["yes", "no", "unsure"]] = {
    "disparity": "yes",
    "within_tolerance": "no",
    "inconclusive": "unsure",
}


def base_rates(problem: Problem) -> BaseRates | None:
    """Judged like an audit of the outcomes alone, so the wizard and the audit agree."""
    outcome = problem.outcome
    if outcome is None:
        return None
    groups, design = problem.groups, design_of(problem)
    recorded = Observations(
        kind=problem.roles.problem, groups=groups, outcome=outcome, design=design
    )
    pair = choose_pair(recorded)
    means = design.by(groups.codes, len(groups.categories)).means(outcome)
    lowest, highest = (
        GroupOutcome(group=name, value=means[groups.categories.get_loc(name)])
        for name in (pair.unprivileged, pair.privileged)
    )
    verdict = assess(recorded, pair).notions["statistical_parity"].verdict
    return BaseRates(lowest=lowest, highest=highest, differ=_DIFFER[verdict])
