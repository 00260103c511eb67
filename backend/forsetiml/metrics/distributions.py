"""The largest Kolmogorov-Smirnov distance between two groups, in n log n for any number."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from forsetiml.metrics.comparison import Extent, Finding, scaled_score
from forsetiml.metrics.intervals import TAIL, Band, critical_z, pair_tail
from forsetiml.schema import Bools, Floats, Ints

_GRID_POINTS = 256


@dataclass(frozen=True)
class DistributionComparison:
    values: Floats
    codes: Ints
    lack: str = "no rows"

    def judged(self, among: Bools) -> Bools:
        return among & (np.bincount(self.codes, minlength=len(among)) > 0)

    def gap(self, among: Bools) -> float:
        judged = self.judged(among)
        return _widest(*self._sorted(judged))[0] if judged.sum() >= 2 else np.nan

    def finding(self, among: Bools, alpha: float, rng: np.random.Generator) -> Finding:
        judged = self.judged(among)
        values, codes = self._sorted(judged)
        distance, widest_at = _widest(values, codes)
        sizes = np.bincount(codes)
        # Each pair is compared on a grid, which falls short of its distance by at most one step.
        grid = np.union1d(values[:: -(-len(values) // _GRID_POINTS)], [widest_at, values[-1]])
        cells = codes * len(grid) + np.searchsorted(grid, values)
        steps = np.bincount(cells, minlength=len(sizes) * len(grid)).reshape(len(sizes), -1)
        curves = steps.cumsum(axis=1) / sizes[:, None]
        on_grid = cdist(curves, curves, "chebyshev")
        step = steps.max(axis=1) / sizes
        at_most = np.minimum(on_grid + np.maximum.outer(step, step), distance)
        noise = np.sqrt(np.add.outer(1 / sizes, 1 / sizes))
        others = ~np.eye(len(sizes), dtype=bool)
        # Chance may widen the distance anywhere, but narrows it only at its true widest point.
        kolmogorov = np.sqrt(-np.log(pair_tail(alpha, len(sizes))) / 2)
        low = on_grid - kolmogorov * noise
        high = (at_most + critical_z(TAIL) / 2 * noise)[others].max()
        gap = Band.of(distance, low[others].max(), high).clip(0, 1)
        real = on_grid[low > 0].max(initial=0)
        order = np.flatnonzero(judged)[np.argsort(-curves[:, np.searchsorted(grid, widest_at)])]
        ends = (int(order[0]), int(order[-1]))
        return Finding(gap, scaled_score(gap, 1), ends=ends, significant=Extent(real, 1 - real))

    def _sorted(self, judged: Bools) -> tuple[Floats, Ints]:
        """The judged groups' values in rising order, with those groups numbered from 0."""
        rows = np.flatnonzero(judged[self.codes])
        rows = rows[np.argsort(self.values[rows])]
        return self.values[rows], (np.cumsum(judged) - 1)[self.codes[rows]]


def _widest(values: Floats, codes: Ints) -> tuple[float, float]:
    """The greatest spread of the groups' cumulative shares, and the value at which it lies."""
    sizes = np.bincount(codes)
    earlier = np.empty(len(codes))
    starts = np.repeat(np.cumsum(sizes) - sizes, sizes)
    earlier[np.argsort(codes, kind="stable")] = np.arange(len(codes)) - starts
    # Shares only rise: the highest is the most that any row so far has reached, and the lowest
    # is the least that any later row starts from.
    highest = np.maximum.accumulate((earlier + 1) / sizes[codes])
    lowest = np.minimum.accumulate((earlier / sizes[codes])[::-1])[::-1]
    spread = np.append(np.where(np.diff(values) > 0, highest[:-1] - lowest[1:], 0), 0)
    widest = int(spread.argmax())
    return float(spread[widest]), float(values[widest])
