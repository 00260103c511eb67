"""Whether the two groups have rows that can be compared, and which column is to blame if not."""

from collections.abc import Sequence

import numpy as np

from forsetiml.causal.layout import is_nominal
from forsetiml.causal.precision import group_sizes
from forsetiml.causal.sample import Sample, has_few_values, levels
from forsetiml.schema import Floats, Result

_REVEALING_RATIO = 100.0
_SHARE_BY_ONE_COLUMN = 0.05
_SHARE_BY_ALL_COLUMNS = 0.25
_LEAST_EXPECTED_ROWS = 10
_SHARE_IN_SPARSE_CATEGORIES = 0.15
_BEYOND_CHANCE = 3.0
"""In standard errors."""


class Revealing(Result):
    """A column that all but tells which group a row is in."""

    column: str
    share: float
    """The share of one group's rows that have almost no counterpart in the other."""
    alone: bool
    """False where it takes several columns together, of which this one tells the most."""
    sparse: bool = False
    """Whether it has too few rows for each of its categories, as a postal code may."""

    @property
    def reason(self) -> str:
        if self.sparse:
            return (
                f"{self.column!r} goes with the group, and has too few rows for each category to "
                f"be adjusted for: {self.share:.0%} of one group's rows have no counterpart in the "
                "other. Replace it with a coarser column."
            )
        how = "" if self.alone else ", together with other columns,"
        return (
            f"{self.column!r}{how} all but reveals the group: {self.share:.0%} of one group's rows "
            "have almost no counterpart in the other to be compared with."
        )


def revealing_alone(sample: Sample, names: Sequence[str]) -> Revealing | None:
    """A column with values that many in one group have and hardly anyone in the other."""
    found = []
    for name in names:
        if has_few_values(sample.columns[name]):
            shares, sizes = _shares(sample, name)
            exclusive = shares > _REVEALING_RATIO * shares[::-1]
            # A rare value is often absent from a small group by chance.
            telling = shares * sizes.min() >= _LEAST_EXPECTED_ROWS
            share = (shares * (exclusive & telling)).sum(axis=1).max()
            if share > _SHARE_BY_ONE_COLUMN:
                found.append(Revealing(column=name, share=share, alone=True))
        if is_nominal(sample.columns[name]) and (share := _unmatched_share(sample, name)):
            found.append(Revealing(column=name, share=share, alone=True, sparse=True))
    return max(found, key=lambda found: (not found.sparse, found.share), default=None)


def _unmatched_share(sample: Sample, name: str) -> float | None:
    """Of a group's people, in categories without the other, where that biases an effect.

    A column that is unrelated to the group has such categories by chance, and does no harm.
    """
    rows = np.flatnonzero(sample.unprivileged | sample.privileged)
    if sample.design.people is not None:
        rows = rows[np.unique(sample.design.people[rows], return_index=True)[1]]
    codes, member = levels(sample.columns[name])[rows], sample.unprivileged[rows]
    sizes, members = np.bincount(codes), np.bincount(codes, member)
    unmatched = (sizes > 0) & ((members == 0) | (members == sizes))
    # Of the population: a survey's few rural rows may stand for most of it.
    share = sample.design.take(rows).by(member, 2).means(unmatched[codes]).max()
    if share <= _SHARE_IN_SPARSE_CATEGORIES:
        return None
    chances = (member.mean() ** sizes + (1 - member.mean()) ** sizes)[sizes > 0]
    excess = unmatched.sum() - chances.sum()
    return float(share) if excess > _BEYOND_CHANCE * np.sqrt(chances @ (1 - chances) + 1) else None


def revealing_together(
    sample: Sample, names: Sequence[str], odds_ratio: Floats
) -> Revealing | None:
    own_ratio = np.where(sample.unprivileged, odds_ratio, 1 / odds_ratio)
    share = sample.design.by(sample.unprivileged, 2).means(own_ratio > _REVEALING_RATIO).max()
    if share <= _SHARE_BY_ALL_COLUMNS:
        return None
    distance = {name: _distance_beyond_chance(sample, name) for name in names}
    column = max(names, key=distance.__getitem__)
    return Revealing(column=column, share=share, alone=len(names) == 1 or distance[column] > 0.8)


def _shares(sample: Sample, name: str) -> tuple[Floats, Floats]:
    """Each level's share of each group, and how many independent rows each group is worth."""
    codes = levels(sample.columns[name])
    column = sample.design.by(codes, codes.max() + 1)
    totals = np.array([column.totals(group) for group in (sample.privileged, sample.unprivileged)])
    sizes = group_sizes(sample.design, sample.unprivileged, sample.unprivileged.astype(float))
    return totals / totals.sum(axis=1, keepdims=True), sizes


def _distance_beyond_chance(sample: Sample, name: str) -> float:
    """Total variation, less what sampling alone gives a column of many categories."""
    (own, other), sizes = _shares(sample, name)
    noise = (own + other) / 2 * (1 / sizes).sum()
    return float(np.sqrt(np.maximum((own - other) ** 2 - noise, 0)).sum() / 2)
