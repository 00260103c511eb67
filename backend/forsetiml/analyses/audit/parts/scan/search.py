"""A beam search for the conditions under which a value is highest."""

import numpy as np

from forsetiml.analyses.audit.parts.scan.conditions import ConditionSpace
from forsetiml.metrics.design import Design
from forsetiml.schema import Bools, Floats, Ints

MOST_CONDITIONS = 3
LEAST_ROWS = 20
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


class Search:
    """Ranks subgroups by size times squared excess over the mean, less a price for each bound."""

    def __init__(self, space: ConditionSpace, bins: Ints, values: Floats, design: Design) -> None:
        self.space = space
        self.bins = bins
        self.excess, self.weights = np.zeros_like(values), None
        if len(values) and np.ptp(values):
            self.excess = (values - design.mean(values)) / np.sqrt(design.variance(values))
            self.weights = design.effective_weights(values)
        self.quality: dict[Chosen, float] = {}
        self.extended: set[Chosen] = set()

    def best(self, required: Bools | None = None) -> Chosen | None:
        """With `required`, the best that joins one of those conditions with some other."""
        self._extend((), required)
        for size in range(1, MOST_CONDITIONS):
            beam = [chosen for chosen in self._ranked() if len(chosen) == size]
            for chosen in beam[:BEAM_WIDTH]:
                self._extend(chosen)

        def eligible() -> list[Chosen]:
            if required is None:
                return self._ranked()
            return [each for each in self._ranked() if len(each) > 1 and required[[*each]].any()]

        # A bound chosen early was placed without knowing the later conditions: place it again.
        for _ in range(MOST_CONDITIONS):
            for chosen in eligible()[:REFINED]:
                for others in without_each(chosen):
                    self._extend(others)
        return next(filter(self._needs_every_condition, eligible()[: BEAM_WIDTH * 4]), None)

    def _ranked(self) -> list[Chosen]:
        return sorted(self.quality, key=self.quality.__getitem__, reverse=True)

    def _extend(self, chosen: Chosen, allowed: Bools | None = None) -> None:
        if chosen in self.extended:
            return
        self.extended.add(chosen)
        space = self.space
        inside = space.holds(chosen, self.bins)
        bins = self.bins[inside]
        sizes = mass = space.totals(bins)
        excess = self.excess[inside]
        if self.weights is not None:
            mass, excess = space.totals(bins, self.weights[inside]), excess * self.weights[inside]
        sums = space.totals(bins, excess)
        usable = (sizes >= LEAST_ROWS) & (sizes <= len(bins) - LEAST_ROWS) & (sums > 0)
        for index in chosen:
            usable &= space.column != space.column[index]
        options = np.flatnonzero(usable if allowed is None else usable & allowed)
        bounds = space.bounds[options] + space.bounds[[*chosen]].sum()
        quality = sums[options] ** 2 / mass[options] - BOUND_PENALTY * bounds
        # Neighboring bounds on one column would otherwise crowd all others out of the beam.
        order = np.lexsort((-quality, space.column[options]))
        columns = space.column[options][order]
        for at in order[np.arange(len(order)) - np.searchsorted(columns, columns) < PER_COLUMN]:
            self.quality[tuple(sorted((*chosen, int(options[at]))))] = float(quality[at])

    def _needs_every_condition(self, chosen: Chosen) -> bool:
        inside = self.space.holds(chosen, self.bins)
        weights = np.ones(len(inside)) if self.weights is None else self.weights
        for others in without_each(chosen):
            near = self.space.holds(others, self.bins) & ~inside
            if near.sum() < LEAST_ROWS:
                return False
            own, other = (
                np.average(self.excess[side], weights=weights[side]) for side in (inside, near)
            )
            noise = np.sqrt(1 / weights[inside].sum() + 1 / weights[near].sum())
            if own - other < LEAST_CONTRAST * noise:
                return False
        return True
