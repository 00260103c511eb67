"""A beam search for the conditions under which a group's gap to the others is widest."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from forsetiml.analyses.audit.parts.scan.conditions import ConditionSpace, Singles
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
_FINALISTS = 4 * BEAM_WIDTH
_MOST_ALWAYS_TRIED = 100_000
_PROMISING = 40
"""With more conditions than that, a second or third is sought in so many columns: those that
lead in the outline. The first is always sought among all."""
_CONDITIONS_AT_ONCE = 16_000
"""So few that their arrays stay in the processor's cache."""
_TINY = 1e-30
_NEVER = np.float32(1e30)
"""The price of a condition that is of no use."""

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
        # A gap that merely repeats the overall one is no news, and nor is a narrower lead.
        overall = self._among(np.ones(len(values), bool)).value[:searched]
        self.usual = np.fmax(overall, 0).astype(np.float32)
        self.mirrored = searched == self.width == 2
        """Of two groups, one's gap is the other's with the opposite sign."""
        self.prices = (BOUND_PENALTY * space.bounds).astype(np.float32)
        self.quality: dict[Chosen, float] = {}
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
        ranked = (Found(each, self._worst_group(each)) for each in self._ranked()[:_FINALISTS])
        return next(filter(self._needs_every_condition, ranked), None)

    def _ranked(self) -> list[Chosen]:
        return sorted(self.quality, key=self.quality.__getitem__, reverse=True)

    def _worst_group(self, chosen: Chosen) -> int:
        gaps, searched = self._among(self.space.holds(chosen, self.bins)), slice(self.searched)
        z = (gaps.value[searched] - self.usual) * np.sqrt(gaps.precision[searched])
        return int(np.where(gaps.rows[searched] >= LEAST_ROWS, z, -np.inf).argmax())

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
        running, most = self._running(inside), int(inside.sum()) - 2 * LEAST_ROWS
        taken, paid = space.column[[*chosen]], float(self.prices[[*chosen]].sum())

        def qualities(options: Ints) -> Singles:
            parts = np.array_split(options, 1 + len(options) // _CONDITIONS_AT_ONCE)
            merit = np.concatenate([self._merits(space.totals(running, p), most) for p in parts])
            return np.asarray(merit - self.prices[options] - (merit == 0) * _NEVER)

        def leading(options: Ints, quality: Singles, count: int) -> list[slice]:
            """The stretches of `options` on the columns with the best of them."""
            starts = np.unique(options.searchsorted(space.first_conditions))
            best = np.maximum.reduceat(quality, starts[:-1])
            best[np.isin(space.column[options[starts[:-1]]], taken)] = -_NEVER
            ahead = np.sort(np.argsort(-best, kind="stable")[:count])
            return [slice(starts[at], starts[at + 1]) for at in ahead[best[ahead] > -_NEVER]]

        if chosen and len(space.column) > _MOST_ALWAYS_TRIED:
            rough = space.outline
            promising = [rough[each.start] for each in leading(rough, qualities(rough), _PROMISING)]
            if not promising:
                return
            options = space.on(space.column[promising])
        else:
            options = np.arange(len(space.column))
        quality = qualities(options)
        # No condition of a column behind so many others can be among the finalists.
        for stretch in leading(options, quality, _FINALISTS):
            own, added = quality[stretch], options[stretch]
            # Neighboring bounds on one column would otherwise crowd all others out of the beam.
            for _ in range(PER_COLUMN):
                if own[at := own.argmax()] > -_NEVER:
                    self.quality[tuple(sorted((*chosen, int(added[at]))))] = float(own[at]) - paid
                    own[at] = -_NEVER

    def _running(self, inside: Bools) -> Singles:
        """The rows, their weights if they have any, and their excess; by group, then of all."""
        summed = [self.excess] if self.weights is None else [self.weights, self.excess]
        by_group = []
        for code in range(self.width):
            bins = self.bins[rows := np.flatnonzero(inside & (self.groups == code))]
            weights = [None, *(values[rows] for values in summed)]
            by_group.append([self.space.running(bins, each) for each in weights])
        lines = [*by_group[: 1 if self.mirrored else self.searched], np.sum(by_group, axis=0)]
        return np.stack(lines, axis=1, dtype=np.float32)

    def _merits(self, totals: Singles, most_rows: int) -> Singles:
        """For each condition, the highest squared z value of a group's excess gap, or else 0."""
        rows, mass, sums = totals[0], totals[-2], totals[-1]
        # The gap is that of `_Gaps` times both sides' masses, which leaves a single division.
        both = mass[:-1] * (mass[-1] - mass[:-1])
        gap = sums[:-1] * mass[-1] - sums[-1] * mass[:-1]
        excess = gap - self.usual[: len(gap), None] * both
        if self.mirrored:
            excess = np.maximum(excess, -self.usual[1] * both - gap)
        usable = (rows[:-1] >= LEAST_ROWS) & (rows[:-1] <= rows[-1] - LEAST_ROWS)
        usable &= (excess > 0) & (rows[-1] <= most_rows)
        merits = (usable * excess) ** 2 / (np.abs(both * mass[-1]) + _TINY)
        return np.asarray(merits.max(axis=0))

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
