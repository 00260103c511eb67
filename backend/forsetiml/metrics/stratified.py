"""Gaps inside bins or strata, averaged by their size and judged against chance.

Noise alone gives every bin a gap, so the lower bound is the better of two: the average less
what chance gives, and the clearest difference that keeps its sign across the bins.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forsetiml.metrics.cells import Cells
from forsetiml.metrics.comparison import Extent, GapBounds, scaled_score
from forsetiml.metrics.design import Domains
from forsetiml.metrics.intervals import FALSE_ALARM, TAIL, Interval, critical_z, divide, pair_tail
from forsetiml.schema import Bools, Floats, Ints


@dataclass(frozen=True)
class StratifiedComparison:
    """Compares the groups' mean values within bins."""

    values: Floats
    bins: Ints
    groups: Domains
    kind: Literal["rate", "share", "mean"]
    """Rates and shares are of 0/1 values; only a rate's score is a ratio."""
    binned: Floats | None = None
    """What the bins were cut from. Its trend inside each bin is taken out of the values."""
    scale: float = 1
    expected: Floats | None = None
    """Columns of what each value should be whatever the group. Their trend is taken out too."""
    undefined_with: str = "too few rows that are comparable with another group's"

    def judged(self, among: Bools) -> Bools:
        """The groups that have most of their rows in bins shared with another."""
        cells = Cells(self.bins, self.groups, among, 2)
        shared = np.bincount(cells.group, cells.domains.mass, len(among))
        return np.asarray(2 * shared > self.groups.mass)

    def gap(self, among: Bools) -> float:
        cells = Cells(self.bins, self.groups, among, 2)
        if not len(cells.rows):
            return np.nan
        return float(_ranges(cells, cells.means(self._levelled(cells))) @ cells.weights)

    def bounds(self, among: Bools, alpha: float, rng: np.random.Generator) -> GapBounds:
        cells = Cells(self.bins, self.groups, among, 2)
        raw, values = self.values[cells.rows], self._levelled(cells)
        means, variances = cells.means(values), self._variances(cells, values)
        continuous = self.kind == "mean"

        def by_chance(draws: int) -> Floats:
            if continuous or not cells.design.independent:
                noise = cells.noise(values, variances, draws, rng)
            else:
                noise = cells.shuffled_rates(cells.means(raw), draws, rng)
                if self.expected is not None:
                    # Levelled like the rows. In strata of two, levelling alone makes a gap.
                    noise -= cells.means(raw - values)
            return _ranges(cells, noise) @ cells.weights

        two_noisiest = np.minimum(2 * cells.highest(variances), np.bincount(cells.bin, variances))
        steady = _differences(cells, values, variances, alpha / 2)
        gap = _average(
            cells,
            _ranges(cells, means),
            two_noisiest * cells.linkage(values)[0].max(),
            chance=cells.chance_limit(by_chance, alpha / 2),
            steady=float(steady.low.max()),
        ).clip(0, np.inf if continuous else 1)
        if self.kind != "rate":
            return GapBounds(gap, scaled_score(gap, self.scale), scale=self.scale)
        top, bottom = cells.highest(means) @ cells.weights, cells.lowest(means) @ cells.weights
        return GapBounds(gap, _ratio_below(gap, float(top)), _ratio_below(gap, float(1 - bottom)))

    def clearest_difference(self, among: Bools) -> tuple[int, int, Interval]:
        """The lower and the higher group, and the second's lead over the bins that they share."""
        cells = Cells(self.bins, self.groups, among, 2)
        values = self._levelled(cells)
        sums = _differences(cells, values, self._variances(cells, values), FALSE_ALARM / 2)
        shared = _over_shared_bins(cells, cells.weights[cells.bin])
        np.fill_diagonal(shared, 0)
        standing = divide(sums.value, sums.high - sums.value)
        ends = np.unravel_index(np.nanargmax(np.where(shared > 0, standing, np.nan)), shared.shape)
        return int(ends[1]), int(ends[0]), Interval(*(part[ends] / shared[ends] for part in sums))

    def _variances(self, cells: Cells, levelled: Floats) -> Floats:
        if self.kind == "mean":
            return np.maximum(cells.mean_variances(levelled), np.finfo(float).tiny)
        return cells.rate_variances(self.values[cells.rows])

    def _levelled(self, cells: Cells) -> Floats:
        """A group that sits higher inside a bin would otherwise seem to be treated differently."""
        values, bins = self.values[cells.rows], cells.bins
        if self.binned is not None:
            offsets = _offsets(self.binned[cells.rows], bins)
            slopes = divide(bins.totals(offsets * values), bins.totals(offsets**2))
            return np.asarray(values - np.nan_to_num(slopes)[bins.codes] * offsets)
        if self.expected is not None:
            apart = np.column_stack([_offsets(each, bins) for each in self.expected[cells.rows].T])
            weighted = apart.T * (1.0 if cells.design.mass is None else cells.design.mass)
            trend = np.linalg.lstsq(weighted @ apart, weighted @ values, 1e-10)[0]
            return np.asarray(values - apart @ trend)
        return values


@dataclass(frozen=True)
class CalibrationComparison:
    """In each bin, how far the worst group's outcome rate lies from its mean probability."""

    outcome: Floats
    probabilities: Floats
    bins: Ints
    groups: Domains
    undefined_with: str = "no rows"

    def judged(self, among: Bools) -> Bools:
        return among & (self.groups.rows > 0)

    def gap(self, among: Bools) -> float:
        cells, rates, promised = self._cells(among)
        return float(cells.highest(np.abs(rates - promised)) @ cells.weights)

    def bounds(self, among: Bools, alpha: float, rng: np.random.Generator) -> GapBounds:
        cells, rates, promised = self._cells(among)
        pooled = cells.pooled(rates)
        noisier = np.where(np.abs(pooled - 0.5) < np.abs(promised - 0.5), pooled, promised)

        flags = self.outcome[cells.rows]
        sizes, errors = cells.domains.effective_n(flags), flags - self.probabilities[cells.rows]
        variances = np.maximum(cells.rate_variances(flags), noisier * (1 - noisier) / sizes)

        def by_chance(draws: int) -> Floats:
            if not cells.design.independent:
                return (
                    cells.highest(np.abs(cells.noise(errors, variances, draws, rng)))
                    @ cells.weights
                )
            drawn = rng.binomial(sizes.astype(np.int64), noisier, (draws, len(rates))) / sizes
            return cells.highest(np.abs(drawn - noisier)) @ cells.weights

        weights, linkage = cells.weights[cells.bin], cells.linkage(errors)[0]
        drift = np.abs(np.bincount(cells.group, weights * (rates - promised)))
        error = np.sqrt(np.bincount(cells.group, weights**2 * variances * linkage[cells.group]))
        gap = _average(
            cells,
            cells.highest(np.abs(rates - promised)),
            cells.highest(variances) * linkage.max(),
            chance=cells.chance_limit(by_chance, alpha / 2),
            steady=float((drift - critical_z(alpha / 4 / among.sum()) * error).max()),
        ).clip(0, 1)
        # Scores that are off alike for all, such as percentiles, set no group apart.
        off = Extent(float(gap.value), 1 - float(gap.value)) if gap.low > 0 else None
        return GapBounds(gap, scaled_score(gap, 1), significant=Extent(), shared=off)

    def _cells(self, among: Bools) -> tuple[Cells, Floats, Floats]:
        cells = Cells(self.bins, self.groups, among, 1)
        rows = cells.rows
        return cells, cells.means(self.outcome[rows]), cells.means(self.probabilities[rows])


def _ranges(cells: Cells, means: Floats) -> Floats:
    return cells.highest(means) - cells.lowest(means)


def _average(
    cells: Cells, gaps: Floats, variances: Floats, chance: float, steady: float
) -> Interval:
    value = float(gaps @ cells.weights)
    from_weights = cells.design.whole(len(cells.rows)).variances((gaps - value)[cells.bins.codes])
    from_weights = from_weights[0] / cells.bins.mass.sum() ** 2
    error = np.sqrt(variances @ cells.weights**2 + from_weights)
    return Interval.of(value, max(value - chance, steady), value + critical_z(TAIL) * error)


def _offsets(values: Floats, bins: Domains) -> Floats:
    """From each bin's mean. Measured from one of its rows, equal values give exactly zero."""
    anchors = np.zeros(bins.size)
    anchors[bins.codes] = values
    return bins.residuals(values - anchors[bins.codes])


def _over_shared_bins(cells: Cells, terms: Floats) -> Floats:
    """For each two groups, the sum of the first one's terms in the bins where both are."""
    return np.asarray((cells.matrix(terms) @ cells.matrix(np.ones(len(terms))).T).toarray())


def _differences(cells: Cells, values: Floats, variances: Floats, alpha: float) -> Interval:
    """Each pair's signed differences, weighted and summed over the bins that it shares."""
    weights, (factors, linked) = cells.weights[cells.bin], cells.linkage(values)
    sums = _over_shared_bins(cells, weights * cells.means(values))
    noise = _over_shared_bins(cells, weights**2 * variances * factors[cells.group])
    error = np.sqrt(noise + noise.T - 2 * linked * np.sqrt(noise * noise.T))
    margin = critical_z(pair_tail(alpha, len(np.unique(cells.group)))) * error
    return Interval(sums - sums.T, sums - sums.T - margin, sums - sums.T + margin)


def _ratio_below(gap: Interval, highest: float) -> Interval:
    """The lowest rate over the highest, with all of the gap's doubt laid on the lowest."""
    if highest < 1e-12:
        return Interval(np.array(np.nan), np.array(0.0), np.array(1.0))
    return scaled_score(gap, highest)
