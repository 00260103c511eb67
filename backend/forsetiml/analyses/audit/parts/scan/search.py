"""A beam search for the conditions under which a group's gap to the others is widest."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from forsetiml.analyses.audit.parts.scan.conditions import ConditionSpace
from forsetiml.metrics.design import Design
from forsetiml.metrics.intervals import divide
from forsetiml.schema import Bools, Floats, Ints

MOST_CONDITIONS = 3
LEAST_ROWS = 20
"""Of the group, and of the others, in a subgroup."""
BEAM_WIDTH = 30
PER_COLUMN = 3
REFINED = 4
BOUND_PENALTY = 8.0
"""What a bound must add to the squared z value: less is what trimming noise tends to add."""
LEAST_CONTRAST = 3.0
"""The z value by which each condition must set the subgroup apart from its near misses."""

Chosen = tuple[int, ...]


def without_each(chosen: Chosen) -> list[Chosen]:
    return [chosen[:at] + chosen[at + 1 :] for at in range(len(chosen))]


class Found(NamedTuple):
    chosen: Chosen
    group: int


@dataclass(frozen=True)
class _Gaps:
    """Each group against all the others. The last axis is that of the groups."""

    value: Floats
    precision: Floats
    rows: Floats
    """On the thinner side."""

    @classmethod
    def of(cls, rows: Floats, mass: Floats, sums: Floats) -> Self:
        other_rows, other_mass, other_sums = (
            each.sum(axis=-1, keepdims=True) - each for each in (rows, mass, sums)
        )
        return cls(
            divide(sums, mass) - divide(other_sums, other_mass),
            divide(mass * other_mass, mass + other_mass),
            np.minimum(rows, other_rows),
        )


class Search:
    """Ranks subgroups by the squared z value of their gap's excess, less a price for each bound.

    Higher values are worse. Of the `groups`, only the codes under `searched` are candidates.
    """

    def __init__(
        self,
        space: ConditionSpace,
        bins: Ints,
        values: Floats,
        groups: Ints,
        searched: int,
        design: Design,
    ) -> None:
        self.space, self.groups, self.searched = space, groups, searched
        self.bins, self.width = bins, max(searched, int(groups.max(initial=0)) + 1)
        self.excess, self.weights = np.zeros_like(values), None
        if len(values) and np.ptp(values):
            self.excess = (values - design.mean(values)) / np.sqrt(design.variance(values))
            self.weights = design.effective_weights(values)
        if self.weights is not None:
            self.excess *= self.weights
        self.overall = self._among(np.ones(len(values), bool))
        self.quality: dict[Chosen, tuple[float, int]] = {}
        self.extended: set[Chosen] = set()

    def best(self) -> Found | None:
        self._extend(())
        for size in range(1, MOST_CONDITIONS):
            beam = [chosen for chosen in self._ranked() if len(chosen) == size]
            for chosen in beam[:BEAM_WIDTH]:
                self._extend(chosen)
        # A bound chosen early was placed without knowing the later conditions: place it again.
        for _ in range(MOST_CONDITIONS):
            for chosen in self._ranked()[:REFINED]:
                for others in without_each(chosen):
                    self._extend(others)
        ranked = (Found(each, self.quality[each][1]) for each in self._ranked()[: BEAM_WIDTH * 4])
        return next(filter(self._needs_every_condition, ranked), None)

    def _ranked(self) -> list[Chosen]:
        return sorted(self.quality, key=self.quality.__getitem__, reverse=True)

    def _among(self, rows: Bools) -> _Gaps:
        def total(values: Floats | None) -> Floats:
            weights = None if values is None else values[rows]
            return np.bincount(self.groups[rows], weights, self.width).astype(float)

        return _Gaps.of(total(None), total(self.weights), total(self.excess))

    def _extend(self, chosen: Chosen) -> None:
        if chosen in self.extended:
            return
        self.extended.add(chosen)
        space = self.space
        inside = space.holds(chosen, self.bins)
        cells = self.bins[inside] * self.width + self.groups[inside, None]
        rows = space.totals(cells, self.width)
        mass = (
            rows if self.weights is None else space.totals(cells, self.width, self.weights[inside])
        )
        gaps = _Gaps.of(rows, mass, space.totals(cells, self.width, self.excess[inside]))
        # A gap that merely repeats the overall one is no news, and nor is a narrower lead.
        excess = gaps.value - np.fmax(self.overall.value, 0)
        merits = np.where((gaps.rows >= LEAST_ROWS) & (excess > 0), gaps.precision * excess**2, 0)
        merits = merits[:, : self.searched]
        usable = (merits.max(axis=1) > 0) & (rows.sum(axis=1) <= len(cells) - 2 * LEAST_ROWS)
        for index in chosen:
            usable &= space.column != space.column[index]
        options = np.flatnonzero(usable)
        bounds = space.bounds[options] + space.bounds[[*chosen]].sum()
        quality = merits[options].max(axis=1) - BOUND_PENALTY * bounds
        # Neighboring bounds on one column would otherwise crowd all others out of the beam.
        order = np.lexsort((-quality, space.column[options]))
        columns = space.column[options][order]
        for at in order[np.arange(len(order)) - np.searchsorted(columns, columns) < PER_COLUMN]:
            extended = tuple(sorted((*chosen, int(options[at]))))
            self.quality[extended] = float(quality[at]), int(merits[options[at]].argmax())

    def _needs_every_condition(self, found: Found) -> bool:
        inside, group = self.space.holds(found.chosen, self.bins), found.group
        own = self._among(inside)
        for others in without_each(found.chosen):
            near = self._among(self.space.holds(others, self.bins) & ~inside)
            if near.rows[group] < LEAST_ROWS:
                return False
            noise = np.sqrt(1 / own.precision[group] + 1 / near.precision[group])
            if own.value[group] - near.value[group] < LEAST_CONTRAST * noise:
                return False
        return True
