"""A beam search for the conditions under which a group's gap to the others is widest."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from forsetiml.analyses.audit.parts.scan.conditions import ConditionSpace, Options, Singles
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


def _price(bounds: Ints) -> Singles:
    return bounds.astype(np.float32) * np.float32(BOUND_PENALTY)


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
        self.levels: list[float] = np.unique(self.excess)[:3].tolist()
        """The first few different values, which tell whether there are just two."""
        self.all_counted: dict[tuple[int, float], Floats] = {}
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
        taken, paid = space.column[[*chosen]], float(_price(space.bounds[[*chosen]]).sum())
        free = np.ones(len(space.binned), bool)
        free[taken] = False

        def qualities(options: Options) -> Singles:
            quality = np.empty(len(options.places), np.float32)
            for start in range(0, len(quality), _CONDITIONS_AT_ONCE):
                part = slice(start, start + _CONDITIONS_AT_ONCE)
                merit = self._merits(options.totals(running, part), most)
                quality[part] = merit - _price(options.bounds[part]) - (merit == 0) * _NEVER
            return quality

        def leading(options: Options, quality: Singles, count: int) -> Ints:
            """Which of the columns of `options` have the best of them."""
            best = np.maximum.reduceat(quality, options.edges[:-1])
            best[~free[options.columns]] = -_NEVER
            ahead = np.sort(np.argsort(-best, kind="stable")[:count])
            return np.asarray(ahead[best[ahead] > -_NEVER])

        if chosen and len(space.column) > _MOST_ALWAYS_TRIED:
            rough = space.outline
            if not len(promising := leading(rough, qualities(rough), _PROMISING)):
                return
            options = space.on(rough.columns[promising])
        else:
            options = space.everything
        quality, edges = qualities(options), options.edges.tolist()
        # No condition of a column behind so many others can be among the finalists.
        for column in leading(options, quality, _FINALISTS).tolist():
            stretch = slice(edges[column], edges[column + 1])
            own, added = quality[stretch], options.places[stretch]
            # Neighboring bounds on one column would otherwise crowd all others out of the beam.
            for _ in range(PER_COLUMN):
                if own[at := own.argmax()] > -_NEVER:
                    self.quality[tuple(sorted((*chosen, int(added[at]))))] = float(own[at]) - paid
                    own[at] = -_NEVER

    def _running(self, inside: Bools) -> Singles:
        """Before each bin: rows, any weights, and excess; each by group, then of all."""
        by_group = [self._lines(inside, code) for code in range(self.width)]
        own = 1 if self.mirrored else self.searched
        running = np.empty((self.space.first_bins[-1] + 1, len(by_group[0]), own + 1), np.float32)
        for kind, lines in enumerate(zip(*by_group, strict=True)):
            for code, line in enumerate([*lines[:own], sum(lines[1:], lines[0])]):
                running[:, kind, code] = line
        return running

    def _lines(self, inside: Bools, group: int) -> list[Floats]:
        """One group's running totals."""
        if self.weights is None and len(self.levels) == 2:
            # Counting the rows of each value is several times quicker than adding values up.
            low, high = (self._counted(inside, group, level) for level in self.levels)
            return [low + high, self.levels[0] * low + self.levels[1] * high]
        summed = [self.excess] if self.weights is None else [self.weights, self.excess]
        bins = self.bins.take(rows := np.flatnonzero(inside & (self.groups == group)), 0)
        return [self.space.running(bins, each) for each in (None, *(v[rows] for v in summed))]

    def _counted(self, inside: Bools, group: int, level: float) -> Floats:
        """Where most rows are inside, the others are counted and taken off."""
        alike = (self.groups == group) & (self.excess == level)
        if 2 * np.count_nonzero(alike & inside) <= np.count_nonzero(alike):
            return self.space.running(self.bins.compress(alike & inside, 0))
        if (group, level) not in self.all_counted:
            self.all_counted[group, level] = self.space.running(self.bins.compress(alike, 0))
        outside = self.space.running(self.bins.compress(alike & ~inside, 0))
        return self.all_counted[group, level] - outside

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
