"""What a causal analysis assumed and left out, to be stated beside its first finding."""

from collections.abc import Iterator

from forsetiml.causal.layout import Layout
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.grouping import known_groups
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.spelling import listing


def assumptions(problem: Problem, layout: Layout, pair: GroupPair) -> Iterator[Notice]:
    yield from (notice for notice in problem.notices if notice.is_assumption)
    if assumed := [name for name in layout.static if name not in problem.roles.static]:
        message = (
            f"By name or values, {listing(assumed)} {'are' if assumed[1:] else 'is'} taken to be "
            "static: caused by no other column, and held fixed in the effects. Mark a column "
            "as changeable if that is wrong."
        )
        yield Notice(kind="static", column=assumed[0], message=message)
    groups = problem.groups
    unknown = groups.categories[~known_groups(list(groups.categories))]
    if rows := groups.isin(unknown.difference([pair.unprivileged, pair.privileged])).sum():
        message = f"The graph and the effects leave out the rows of unknown group: {rows:,}."
        yield Notice(kind="unknown_values", column=layout.sensitive[0], message=message)
