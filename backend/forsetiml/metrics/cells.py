"""The rows of one group in one bin, and how far chance moves their mean."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from forsetiml.metrics.design import Domains
from forsetiml.metrics.intervals import divide
from forsetiml.metrics.ranking import dense_ranks
from forsetiml.schema import Bools, Floats, Ints

_DRAWS = 399
_DRAWN_AT_ONCE = 2_000_000
_BORROWED_ROWS = 10


class Cells:
    """The occupied cells in order of bin, for the bins that hold at least `least_groups`."""

    def __init__(self, bins: Ints, groups: Domains, among: Bools, least_groups: int) -> None:
        self.groups, codes = len(among), groups.codes
        rows = np.flatnonzero(among[codes])
        keys, inverse = np.unique(bins[rows] * self.groups + codes[rows], return_inverse=True)
        owners = dense_ranks(keys // self.groups)
        kept = np.bincount(owners)[owners] >= least_groups
        self.rows = rows[kept[inverse]]
        self.of_row = (np.cumsum(kept) - 1)[inverse[kept[inverse]]]
        self.bin = dense_ranks(owners[kept])
        self.group = keys[kept] % self.groups
        self.starts = np.flatnonzero(np.diff(self.bin, prepend=-1))
        self.design = groups.design.take(self.rows)
        self.domains = self.design.by(self.of_row, len(self.bin))
        self.bins = self.design.by(self.bin[self.of_row], len(self.starts))
        self.weights: Floats = divide(self.bins.mass, self.bins.mass.sum())

    def means(self, values: Floats) -> Floats:
        """From values of the kept rows."""
        return self.domains.means(values)

    def pooled(self, means: Floats) -> Floats:
        """For each cell, the mean of its whole bin."""
        return divide(np.bincount(self.bin, means * self.domains.mass), self.bins.mass)[self.bin]

    def highest(self, means: Floats) -> Floats:
        return np.maximum.reduceat(means, self.starts, axis=-1)

    def lowest(self, means: Floats) -> Floats:
        return np.minimum.reduceat(means, self.starts, axis=-1)

    def matrix(self, values: Floats) -> sparse.csr_array:
        """Groups by bins."""
        return sparse.csr_array((values, (self.group, self.bin)), (self.groups, len(self.starts)))

    def rate_variances(self, flags: Floats) -> Floats:
        """With two rows of each kind added, so that a small cell of one kind is not certain."""
        sizes = self.domains.effective_n(flags)
        smoothed = (self.means(flags) * sizes + 2) / (sizes + 4)
        return smoothed * (1 - smoothed) / sizes

    def mean_variances(self, values: Floats) -> Floats:
        """A small cell borrows the spread of all rows, raised if its group's or bin's is wider."""
        sizes = self.domains.effective_n(values)
        squares, free = self.means(self.domains.residuals(values) ** 2) * sizes, sizes - 1
        overall = squares.sum() / free.sum() if free.any() else self.design.variance(values)
        group_free = np.bincount(self.group, free) + 1
        of_group = np.maximum((np.bincount(self.group, squares) + overall) / group_free, overall)
        relative = np.nan_to_num(divide(squares, of_group[self.group]))
        of_bin = (np.bincount(self.bin, relative) + 1) / (np.bincount(self.bin, free) + 1)
        borrowed = _BORROWED_ROWS * of_group[self.group] * np.maximum(of_bin[self.bin], 1)
        # A few rows of a skewed group usually understate its spread.
        allowance = 1 + 4 / np.sqrt(group_free[self.group])
        return np.asarray(allowance * (squares + borrowed) / (free + _BORROWED_ROWS) / sizes)

    def noise(
        self, values: Floats, variances: Floats, draws: int, rng: np.random.Generator
    ) -> Floats:
        """Normal errors of the cells' means, which move together where cells share people."""
        errors = self.domains.noise(self.bins.residuals(values), draws, rng)
        return np.asarray(errors * np.sqrt(variances))

    def linkage(self, values: Floats) -> tuple[Floats, Floats | float]:
        """What people with rows in several cells do to each group's average over its cells.

        That is the factor on its variance, and its correlations with the other groups' averages.
        """
        if self.design.people is None:
            return np.ones(self.groups), 0.0
        parts = (
            self.bins.residuals(values) * (self.weights[self.bin] / self.domains.mass)[self.of_row]
        )
        groups = self.design.by(self.group[self.of_row], self.groups)
        apart = np.bincount(self.group, self.domains.variances(parts), self.groups)
        linked = groups.correlations(parts)
        factors = np.fmax(divide(groups.variances(parts), apart), 1)
        return factors, 0.0 if linked is None else np.minimum(linked, 0)

    def shuffled_rates(self, rates: Floats, draws: int, rng: np.random.Generator) -> Floats:
        """The rates after dealing each bin's independent rows out to its groups at random."""
        sizes = self.domains.rows.astype(np.int64)
        hits = np.rint(np.bincount(self.bin, rates * sizes)).astype(np.int64)
        hits_left, rows_left = np.tile(hits, (draws, 1)), self.bins.rows.astype(np.int64)
        widths = np.bincount(self.bin)
        dealt = np.empty((draws, len(rates)))
        for turn in range(widths.max()):
            bins = np.flatnonzero(widths > turn)
            cells, left = self.starts[bins] + turn, hits_left[:, bins]
            hand = rng.hypergeometric(left, rows_left[bins] - left, sizes[cells])
            dealt[:, cells] = hand
            hits_left[:, bins] -= hand
            rows_left[bins] -= sizes[cells]
        return dealt / sizes

    def chance_limit(self, simulate: Callable[[int], Floats], alpha: float) -> float:
        """What a simulated statistic exceeds with probability at most `alpha`."""
        batches = -(-_DRAWS * len(self.bin) // _DRAWN_AT_ONCE)
        drawn = np.concatenate([simulate(-(-_DRAWS // batches)) for _ in range(batches)])
        return float(np.sort(drawn)[-max(int(alpha * (len(drawn) + 1)), 1)])
