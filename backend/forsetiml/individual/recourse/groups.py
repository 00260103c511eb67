"""Whether recourse is as common and as easy in one group as in another."""

import numpy as np

from forsetiml.individual.recourse.planner import Planner
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.samples import NON_NEGATIVE, Means, Proportions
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
        searched = own[:_MOST_ROWS_PER_GROUP]
        efforts = np.array([least.get(row, np.nan) for row in cohort.problem.positions[searched]])
        helped, design = ~np.isnan(efforts), cohort.design.take(searched)
        share = effort = Estimate.undefined("Nobody in this group needs recourse.")
        if len(own):
            share = Proportions.of(helped * 1.0, design.whole(len(helped))).band().estimates("")[0]
            effort = Estimate.undefined("No option was found.")
        if helped.any():
            effort = Means.overall(efforts[helped], NON_NEGATIVE, design.take(helped)).estimate("")
        compared.append(
            GroupRecourse(
                group=name,
                rejected=len(own),
                searched=len(searched),
                found=helped.sum(),
                share=share,
                effort=effort,
            )
        )
    cut_short = sum(row.cut_short for row in rows)
    return RecourseComparison(groups=compared, cut_short=cut_short, notes=planner.notes)
