"""Least squares under a design, with an interval for any sum of its coefficients."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse, special

from forsetiml.metrics.adjusted.terms import indicators
from forsetiml.metrics.design import Design
from forsetiml.metrics.intervals import TAIL
from forsetiml.schema import Floats

_CELLS_AT_ONCE = 1_000_000
_MOST_DENSE = 400
"""Up to this many coefficients, dense products are quicker than sparse ones."""
_SINGULAR = 1e-11
_LEAST_ROOM = 1e-6
_CHANCE_FIT = 0.001


class Regression:
    """The matrix may have any rank: what it cannot tell apart is not `estimable`."""

    def __init__(self, matrix: sparse.csr_array, values: Floats, design: Design) -> None:
        self.matrix, self.design = matrix, design
        self.mass = np.ones(len(values)) if design.mass is None else design.mass
        gram = self._gram()
        self._scale = 1 / np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
        sizes, axes = np.linalg.eigh(gram * np.outer(self._scale, self._scale))
        kept = sizes > _SINGULAR * sizes.max()
        self._unseen = axes[:, ~kept]
        self._root = self._scale[:, None] * axes[:, kept] / np.sqrt(sizes[kept])
        self.freedom = design.rows(len(values)) - int(kept.sum())
        self.coefficients = self.solve(values)
        self.residuals = values - matrix @ self.coefficients
        self._everyone = design.whole(len(values))

    def solve(self, values: Floats) -> Floats:
        """The coefficients of other values on the same matrix."""
        return np.asarray(self._root @ (self._root.T @ (self.matrix.T @ (self.mass * values))))

    def estimable(self, contrast: Floats) -> bool:
        scaled = contrast * self._scale
        return bool(np.linalg.norm(scaled @ self._unseen) < 1e-4 * np.linalg.norm(scaled))

    def fits_better_than(self, simpler: "Regression") -> bool:
        """By the F test."""
        own, other = (self.design.mean(each.residuals**2) for each in (self, simpler))
        added = simpler.freedom - self.freedom
        if added < 1 or self.freedom < 1:
            return False
        limit = special.fdtri(added, self.freedom, 1 - _CHANCE_FIT)
        return bool((other - own) / added > limit * own / self.freedom)

    def loadings(self, contrast: Floats) -> Floats:
        """The contrast of the coefficients is the design's total of these times the values."""
        return np.asarray(self.matrix @ (self._root @ (self._root.T @ contrast)))

    @cached_property
    def noise(self) -> float:
        rows = self.design.rows(len(self.residuals))
        return float(np.sqrt(self.design.mean(self.residuals**2) * rows / max(self.freedom, 1)))

    def classical_error(self, loadings: Floats) -> float:
        """The textbook's standard error, for independent rows that vary alike."""
        apart = Design(self.design.weights, self.design.counts).whole(len(loadings))
        return self.noise * float(np.sqrt(apart.variances(loadings)[0]))

    def robust_error(self, loadings: Floats, also: Floats | float = 0) -> float:
        """Summed within people. `also` is each row's influence by other ways."""
        return float(np.sqrt(self._everyone.variances(loadings * self._unshrunk + also)[0]))

    def margin(self, loadings: Floats, tail: float = TAIL) -> float:
        """The wider of the two: a robust error alone is too small where few rows carry it."""
        carriers = self._everyone.carriers(np.abs(loadings))[0]
        robust = self.robust_error(loadings) * student(min(carriers - 1, self.freedom), tail)
        return max(robust, self.classical_error(loadings) * student(self.freedom, tail))

    @cached_property
    def _unshrunk(self) -> Floats:
        """The residuals, as large as they would be had the fit not been drawn toward each.

        That is HC2 for plain rows. Weights and people need the jackknife's HC3.
        """
        design, weights = self.design, self.design.weights
        power = 0.5 if design.independent else 1
        own = self._room(self.matrix, 1 if weights is None else weights)
        if design.people is None:
            return np.asarray(self.residuals / own**power)
        codes = np.unique(design.people, return_inverse=True)[1]
        people = design.by(codes, codes.max() + 1)
        totals = indicators(codes, people.size, self.mass).T.tocsr() @ self.matrix
        shared = people.means(self.residuals) / self._room(totals, 1 / people.mass)
        return np.asarray(people.residuals(self.residuals) / own + shared[codes])

    def _room(self, rows: sparse.csr_array, weights: Floats | float) -> Floats:
        """One minus the leverage of each."""
        squares = [np.square(block @ self._root).sum(axis=1) for _, block in _blocks(rows)]
        return np.asarray(np.maximum(1 - weights * np.concatenate(squares), _LEAST_ROOM))

    def _gram(self) -> Floats:
        if self.matrix.shape[1] > _MOST_DENSE:
            return np.asarray((self.matrix.T @ (self.matrix * self.mass[:, None])).toarray())
        roots = np.sqrt(self.mass[:, None])
        blocks = (block.toarray() * roots[rows] for rows, block in _blocks(self.matrix))
        return np.asarray(sum(block.T @ block for block in blocks))


def _blocks(matrix: sparse.csr_array) -> Iterator[tuple[slice, sparse.csr_array]]:
    step = max(_CELLS_AT_ONCE // matrix.shape[1], 1)
    for start in range(0, matrix.shape[0], step):
        rows = slice(start, start + step)
        yield rows, matrix[rows]


def student(freedom: float, tail: float = TAIL) -> float:
    return -float(special.stdtrit(max(freedom, 1), tail))
