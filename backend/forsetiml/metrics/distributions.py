"""The largest Kolmogorov-Smirnov distance between two groups, in n log n for any number."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from forsetiml.metrics.comparison import Extent, GapBounds, scaled_score
from forsetiml.metrics.design import Domains
from forsetiml.metrics.intervals import TAIL, Interval, critical_z, pair_tail
from forsetiml.schema import Bools, Floats

_GRID_POINTS = 256


@dataclass(frozen=True)
class DistributionComparison:
    values: Floats
    groups: Domains
    undefined_with: str = "no rows"

    def judged(self, among: Bools) -> Bools:
        return among & (self.groups.rows > 0)

    def gap(self, among: Bools) -> float:
        judged = self.judged(among)
        return _widest(*self._sorted(judged))[0] if judged.sum() >= 2 else np.nan

    def bounds(self, among: Bools, alpha: float, rng: np.random.Generator) -> GapBounds:
        judged = self.judged(among)
        values, groups = self._sorted(judged)
        distance, widest_at = _widest(values, groups)
        design, sizes, rows = groups.design, groups.mass, int(groups.rows.sum())
        # Each pair is compared on a grid, which falls short of its distance by at most one step.
        marks = design.locate(np.arange(0, rows, -(-rows // _GRID_POINTS)))
        grid = np.union1d(values[marks], [widest_at, values[-1]])
        cells = groups.codes * len(grid) + np.searchsorted(grid, values)
        steps = design.by(cells, len(sizes) * len(grid)).mass.reshape(len(sizes), -1)
        curves = steps.cumsum(axis=1) / sizes[:, None]
        on_grid = cdist(curves, curves, "chebyshev")
        step = steps.max(axis=1) / sizes
        at_most = np.minimum(on_grid + np.maximum.outer(step, step), distance)
        spread = 1 / effective_n_of_distribution(values, groups)
        linked = groups.correlations(groups.residuals((values > widest_at).astype(float)))
        opposed = 0 if linked is None else np.minimum(linked, 0) * np.sqrt(np.outer(spread, spread))
        noise = np.sqrt(np.add.outer(spread, spread) - 2 * opposed)
        others = ~np.eye(len(sizes), dtype=bool)
        # Chance may widen the distance anywhere, but narrows it only at its true widest point.
        kolmogorov = np.sqrt(-np.log(pair_tail(alpha, len(sizes))) / 2)
        low = on_grid - kolmogorov * noise
        high = (at_most + critical_z(TAIL) / 2 * noise)[others].max()
        gap = Interval.of(distance, low[others].max(), high).clip(0, 1)
        real = on_grid[low > 0].max(initial=0)
        order = np.flatnonzero(judged)[np.argsort(-curves[:, np.searchsorted(grid, widest_at)])]
        ends = (int(order[0]), int(order[-1]))
        return GapBounds(gap, scaled_score(gap, 1), ends=ends, significant=Extent(real, 1 - real))

    def _sorted(self, judged: Bools) -> tuple[Floats, Domains]:
        """The judged groups' values in rising order, with those groups numbered from 0."""
        rows = np.flatnonzero(judged[self.groups.codes])
        rows = rows[np.argsort(self.values[rows])]
        codes = (np.cumsum(judged) - 1)[self.groups.codes[rows]]
        return self.values[rows], self.groups.design.take(rows).by(codes, int(judged.sum()))


def effective_n_of_distribution(values: Floats, groups: Domains) -> Floats:
    """The least of those of each group's shares above the quartiles."""
    if groups.design.independent:
        return groups.rows
    marks = groups.design.quantiles(values, [0.25, 0.5, 0.75])
    return np.asarray(np.min([groups.effective_n(1.0 * (values > at)) for at in marks], axis=0))


def _widest(values: Floats, groups: Domains) -> tuple[float, float]:
    """The greatest spread of the groups' cumulative shares, and the value at which it lies."""
    codes, sizes = groups.codes, groups.mass
    mass = np.ones(len(codes)) if groups.design.mass is None else groups.design.mass
    by_group, reached = np.argsort(codes, kind="stable"), np.empty(len(codes))
    reached[by_group] = np.cumsum(mass[by_group])
    earlier = reached - mass - (np.cumsum(sizes) - sizes)[codes]
    # Shares only rise: the highest is the most that any row so far has reached, and the lowest
    # is the least that any later row starts from.
    highest = np.maximum.accumulate((earlier + mass) / sizes[codes])
    lowest = np.minimum.accumulate((earlier / sizes[codes])[::-1])[::-1]
    spread = np.append(np.where(np.diff(values) > 0, highest[:-1] - lowest[1:], 0), 0)
    widest = int(spread.argmax())
    return float(spread[widest]), float(values[widest])
