"""The rows of one group in one bin, and how far chance moves their mean."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from forsetiml.metrics.intervals import divide
from forsetiml.metrics.ranking import dense_ranks
from forsetiml.schema import Bools, Floats, Ints

_DRAWS = 399
_DRAWN_AT_ONCE = 2_000_000
_BORROWED_ROWS = 10


class Cells:
    """The occupied cells in order of bin, for the bins that hold at least `least_groups`."""

    def __init__(self, bins: Ints, codes: Ints, among: Bools, least_groups: int) -> None:
        self.groups = len(among)
        rows = np.flatnonzero(among[codes])
        keys, inverse = np.unique(bins[rows] * self.groups + codes[rows], return_inverse=True)
        owners = dense_ranks(keys // self.groups)
        kept = np.bincount(owners)[owners] >= least_groups
        self.rows = rows[kept[inverse]]
        self.of_row = (np.cumsum(kept) - 1)[inverse[kept[inverse]]]
        self.bin = dense_ranks(owners[kept])
        self.group = keys[kept] % self.groups
        self.sizes = np.bincount(self.of_row)
        self.starts = np.flatnonzero(np.diff(self.bin, prepend=-1))
        self.bin_sizes = np.bincount(self.bin, self.sizes)
        self.weights: Floats = divide(self.bin_sizes, len(self.rows))

    def means(self, values: Floats) -> Floats:
        """From values of the kept rows."""
        return divide(np.bincount(self.of_row, values), self.sizes)

    def pooled(self, means: Floats) -> Floats:
        """For each cell, the mean of its whole bin."""
        return divide(np.bincount(self.bin, means * self.sizes), self.bin_sizes)[self.bin]

    def highest(self, means: Floats) -> Floats:
        return np.maximum.reduceat(means, self.starts, axis=-1)

    def lowest(self, means: Floats) -> Floats:
        return np.minimum.reduceat(means, self.starts, axis=-1)

    def matrix(self, values: Floats) -> sparse.csr_array:
        """Groups by bins."""
        return sparse.csr_array((values, (self.group, self.bin)), (self.groups, len(self.starts)))

    def rate_variances(self, rates: Floats) -> Floats:
        """With two rows of each kind added, so that a small cell of one kind is not certain."""
        smoothed = (rates * self.sizes + 2) / (self.sizes + 4)
        return smoothed * (1 - smoothed) / self.sizes

    def mean_variances(self, values: Floats) -> Floats:
        """A small cell borrows the spread of all rows, raised if its group's or bin's is wider."""
        squares = np.bincount(self.of_row, (values - self.means(values)[self.of_row]) ** 2)
        free = self.sizes - 1
        overall = squares.sum() / free.sum() if free.any() else values.var()
        group_free = np.bincount(self.group, free) + 1
        of_group = np.maximum((np.bincount(self.group, squares) + overall) / group_free, overall)
        relative = np.nan_to_num(divide(squares, of_group[self.group]))
        of_bin = (np.bincount(self.bin, relative) + 1) / (np.bincount(self.bin, free) + 1)
        borrowed = _BORROWED_ROWS * of_group[self.group] * np.maximum(of_bin[self.bin], 1)
        # A few rows of a skewed group usually understate its spread.
        allowance = 1 + 4 / np.sqrt(group_free[self.group])
        return np.asarray(allowance * (squares + borrowed) / (free + _BORROWED_ROWS) / self.sizes)

    def shuffled_rates(self, rates: Floats, draws: int, rng: np.random.Generator) -> Floats:
        """The rates after dealing each bin's rows out to its groups at random."""
        hits = np.rint(np.bincount(self.bin, rates * self.sizes)).astype(np.int64)
        hits_left, rows_left = np.tile(hits, (draws, 1)), self.bin_sizes.astype(np.int64)
        widths = np.bincount(self.bin)
        dealt = np.empty((draws, len(rates)))
        for turn in range(widths.max()):
            bins = np.flatnonzero(widths > turn)
            cells, left = self.starts[bins] + turn, hits_left[:, bins]
            hand = rng.hypergeometric(left, rows_left[bins] - left, self.sizes[cells])
            dealt[:, cells] = hand
            hits_left[:, bins] -= hand
            rows_left[bins] -= self.sizes[cells]
        return dealt / self.sizes

    def chance_limit(self, simulate: Callable[[int], Floats], alpha: float) -> float:
        """What a simulated statistic exceeds with probability at most `alpha`."""
        batches = -(-_DRAWS * len(self.sizes) // _DRAWN_AT_ONCE)
        drawn = np.concatenate([simulate(-(-_DRAWS // batches)) for _ in range(batches)])
        return float(np.sort(drawn)[-max(int(alpha * (len(drawn) + 1)), 1)])
