"""Whether recourse is as common and as easy in one group as in another."""

import numpy as np

from forsetiml.individual.recourse.planner import Planner
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.intervals import wilson
from forsetiml.metrics.samples import NON_NEGATIVE, Means
from forsetiml.schema import Result

_MOST_ROWS_PER_GROUP = 10_000


class GroupRecourse(Result):
    group: str
    rejected: int
    """The group's test rows without the wanted result."""
    searched: int
    """All of those, or a seeded sample in a very large group."""
    found: int
    share: Estimate
    effort: Estimate
    """The mean of each row's least effort, among the rows that have an option."""


class RecourseComparison(Result):
    groups: list[GroupRecourse]
    cut_short: int
    """How many searches the time budget ended."""
    notes: list[str]


def compare_groups(planner: Planner) -> RecourseComparison:
    cohort = planner.cohort
    groups = cohort.problem.groups
    random = np.random.default_rng(cohort.seed)
    rejected = random.permutation(cohort.test[~planner.is_wanted(cohort.decisions)])
    members = {
        name: rejected[groups[rejected] == name]
        for name in groups[cohort.test].remove_unused_categories().categories
    }
    places = np.concatenate([rows[:_MOST_ROWS_PER_GROUP] for rows in members.values()])
    rows = planner.for_places(places).rows if len(places) else []
    least = {row.row: min(option.effort for option in row.options) for row in rows if row.options}
    compared = []
    for name, own in members.items():
        searched = cohort.problem.positions[own[:_MOST_ROWS_PER_GROUP]]
        efforts = np.array([least[row] for row in searched if row in least])
        nobody = "Nobody in this group needs recourse."
        effort = Estimate.undefined("No option was found." if len(own) else nobody)
        if len(efforts):
            effort = Means.overall(efforts, NON_NEGATIVE).estimate("")
        compared.append(
            GroupRecourse(
                group=name,
                rejected=len(own),
                searched=len(searched),
                found=len(efforts),
                share=wilson([len(efforts)], [len(searched)]).estimates(nobody)[0],
                effort=effort,
            )
        )
    cut_short = sum(row.cut_short for row in rows)
    return RecourseComparison(groups=compared, cut_short=cut_short, notes=planner.notes)
