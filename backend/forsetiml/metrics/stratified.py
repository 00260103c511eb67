"""Gaps inside bins or strata, averaged by their size and judged against chance.

Noise alone gives every bin a gap, so the lower bound is the better of two: the average less
what chance gives, and the clearest difference that keeps its sign across the bins.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forsetiml.metrics.cells import Cells
from forsetiml.metrics.comparison import Finding, scaled_score
from forsetiml.metrics.intervals import TAIL, Band, critical_z, divide, pair_tail
from forsetiml.schema import Bools, Floats, Ints


@dataclass(frozen=True)
class StratifiedComparison:
    """Compares the groups' mean values within bins."""

    values: Floats
    bins: Ints
    codes: Ints
    kind: Literal["rate", "share", "mean"]
    """Rates and shares are of 0/1 values; only a rate's score is a ratio."""
    binned: Floats | None = None
    """What the bins were cut from. Its trend inside each bin is taken out of the values."""
    scale: float = 1
    lack: str = "too few rows that are comparable with another group's"

    def judged(self, among: Bools) -> Bools:
        """The groups that have most of their rows in bins shared with another."""
        cells = Cells(self.bins, self.codes, among, 2)
        shared = np.bincount(cells.group, cells.sizes, len(among))
        return np.asarray(2 * shared > np.bincount(self.codes, minlength=len(among)))

    def gap(self, among: Bools) -> float:
        cells = Cells(self.bins, self.codes, among, 2)
        if not len(cells.rows):
            return np.nan
        return float(_ranges(cells, cells.means(self._levelled(cells))) @ cells.weights)

    def finding(self, among: Bools, alpha: float, rng: np.random.Generator) -> Finding:
        cells = Cells(self.bins, self.codes, among, 2)
        values = self._levelled(cells)
        means, rates = cells.means(values), cells.means(self.values[cells.rows])
        continuous = self.kind == "mean"
        variances = cells.mean_variances(values) if continuous else cells.rate_variances(rates)

        def by_chance(draws: int) -> Floats:
            if continuous:
                noise = rng.standard_normal((draws, len(means))) * np.sqrt(variances)
            else:
                noise = cells.shuffled_rates(rates, draws, rng)
            return _ranges(cells, noise) @ cells.weights

        two_noisiest = np.minimum(2 * cells.highest(variances), np.bincount(cells.bin, variances))
        gap = _average(
            cells,
            _ranges(cells, means),
            two_noisiest,
            chance=cells.chance_limit(by_chance, alpha / 2),
            steady=_steady_difference(cells, means, variances, alpha / 2),
        ).clip(0, np.inf if continuous else 1)
        if self.kind != "rate":
            return Finding(gap, scaled_score(gap, self.scale), scale=self.scale)
        top, bottom = cells.highest(means) @ cells.weights, cells.lowest(means) @ cells.weights
        return Finding(gap, _ratio_below(gap, float(top)), _ratio_below(gap, float(1 - bottom)))

    def _levelled(self, cells: Cells) -> Floats:
        """A group that sits higher inside a bin would otherwise seem to be treated differently."""
        values = self.values[cells.rows]
        if self.binned is None:
            return values
        bins = cells.bin[cells.of_row]
        # Measured from a row of the bin, a bin of one value has offsets of exactly zero.
        anchors = np.zeros(len(cells.starts))
        anchors[bins] = self.binned[cells.rows]
        offsets = self.binned[cells.rows] - anchors[bins]
        offsets -= cells.pooled(cells.means(offsets))[cells.of_row]
        slopes = divide(np.bincount(bins, offsets * values), np.bincount(bins, offsets**2))
        return np.asarray(values - np.nan_to_num(slopes)[bins] * offsets)


@dataclass(frozen=True)
class CalibrationComparison:
    """In each bin, how far the worst group's outcome rate lies from its mean probability."""

    outcome: Floats
    probabilities: Floats
    bins: Ints
    codes: Ints
    lack: str = "no rows"

    def judged(self, among: Bools) -> Bools:
        return among & (np.bincount(self.codes, minlength=len(among)) > 0)

    def gap(self, among: Bools) -> float:
        cells, rates, promised = self._cells(among)
        return float(cells.highest(np.abs(rates - promised)) @ cells.weights)

    def finding(self, among: Bools, alpha: float, rng: np.random.Generator) -> Finding:
        cells, rates, promised = self._cells(among)
        pooled = cells.pooled(rates)
        noisier = np.where(np.abs(pooled - 0.5) < np.abs(promised - 0.5), pooled, promised)

        def by_chance(draws: int) -> Floats:
            drawn = rng.binomial(cells.sizes, noisier, (draws, len(rates))) / cells.sizes
            return cells.highest(np.abs(drawn - noisier)) @ cells.weights

        variances = np.maximum(cells.rate_variances(rates), noisier * (1 - noisier) / cells.sizes)
        weights = cells.weights[cells.bin]
        drift = np.abs(np.bincount(cells.group, weights * (rates - promised)))
        error = np.sqrt(np.bincount(cells.group, weights**2 * variances))
        gap = _average(
            cells,
            cells.highest(np.abs(rates - promised)),
            cells.highest(variances),
            chance=cells.chance_limit(by_chance, alpha / 2),
            steady=float((drift - critical_z(alpha / 4 / among.sum()) * error).max()),
        ).clip(0, 1)
        return Finding(gap, scaled_score(gap, 1))

    def _cells(self, among: Bools) -> tuple[Cells, Floats, Floats]:
        cells = Cells(self.bins, self.codes, among, 1)
        rows = cells.rows
        return cells, cells.means(self.outcome[rows]), cells.means(self.probabilities[rows])


def _ranges(cells: Cells, means: Floats) -> Floats:
    return cells.highest(means) - cells.lowest(means)


def _average(cells: Cells, gaps: Floats, variances: Floats, chance: float, steady: float) -> Band:
    value = float(gaps @ cells.weights)
    from_weights = (gaps - value) ** 2 @ cells.weights / len(cells.rows)
    error = np.sqrt(variances @ cells.weights**2 + from_weights)
    return Band.of(value, max(value - chance, steady), value + critical_z(TAIL) * error)


def _steady_difference(cells: Cells, means: Floats, variances: Floats, alpha: float) -> float:
    """The highest lower bound of any pair's signed difference over the bins that it shares."""
    weights = cells.weights[cells.bin]
    present = cells.matrix(np.ones(len(means))).T
    sums = (cells.matrix(weights * means) @ present).toarray()
    noise = (cells.matrix(weights**2 * variances) @ present).toarray()
    z = critical_z(pair_tail(alpha, len(np.unique(cells.group))))
    return float((sums - sums.T - z * np.sqrt(noise + noise.T)).max())


def _ratio_below(gap: Band, highest: float) -> Band:
    """The lowest rate over the highest, with all of the gap's doubt laid on the lowest."""
    if highest < 1e-12:
        return Band(np.array(np.nan), np.array(0.0), np.array(1.0))
    return scaled_score(gap, highest)
