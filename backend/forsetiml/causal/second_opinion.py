"""Which pairs of columns the PC algorithm links."""

import warnings
from collections.abc import Sequence
from math import atanh, erfc, sqrt

import numpy as np

from forsetiml.schema import Bools, Floats

_ALPHA = 0.01
_Z_AT_ALPHA = 2.576
_DEEPEST = 5
_MOST_TESTS = 120_000


def pc_skeleton(
    correlation: Floats, rows: int, linkable: Bools, weakest: float
) -> tuple[Bools, int]:
    """The links, and the most columns that a test held fixed within the budget of tests.

    On a large table every trace of a link is significant, so the test is given only the rows that
    it needs to detect a partial correlation of `weakest`.
    """
    # causal-learn takes seconds to import, and only discovery needs it.
    with warnings.catch_warnings():
        # In a notebook it asks for widgets, for a progress bar that is never shown.
        warnings.filterwarnings("ignore", "IProgress not found")
        from causallearn.utils.PCUtils.SkeletonDiscovery import skeleton_discovery

    test = _FisherZ(correlation, min(rows, round((_Z_AT_ALPHA / weakest) ** 2)), linkable)
    depth = _DEEPEST
    while True:
        try:
            found = skeleton_discovery(correlation, _ALPHA, test, show_progress=False, max_k=depth)
        except _OutOfTestsError as stop:
            depth, test.calls = stop.depth - 1, 0
        else:
            return np.asarray(found.G.graph != 0), depth


class _OutOfTestsError(Exception):
    def __init__(self, depth: int) -> None:
        self.depth = depth


class _FisherZ:
    """Works on the correlations alone. Counting tests, not seconds, keeps the result repeatable."""

    method = "fisherz"

    def __init__(self, correlation: Floats, rows: int, linkable: Bools) -> None:
        self.rows, self.linkable = rows, linkable
        self.calls = 0
        self._residuals: dict[tuple[int, ...], Floats] = {(): correlation}

    def __call__(self, first: int, second: int, given: Sequence[int]) -> float:
        self.calls += 1
        if self.calls > _MOST_TESTS:
            raise _OutOfTestsError(len(given))
        if not self.linkable[first, second]:
            return 1.0
        # Most sets of given columns come up once, so the last is held fixed in three entries only.
        entry = self._residual(tuple(given[:-1])).item
        own, other, shared = entry(first, first), entry(second, second), entry(first, second)
        if len(given):
            last = given[-1]
            with_first, with_second = entry(last, first), entry(last, second)
            variance = max(entry(last, last), 1e-12)
            own -= with_first * (with_first / variance)
            other -= with_second * (with_second / variance)
            shared -= with_first * (with_second / variance)
        partial = min(abs(shared) / sqrt(max(own * other, 1e-18)), 1 - 1e-9)
        return erfc(atanh(partial) * sqrt(max(self.rows - len(given) - 3, 0) / 2))

    def _residual(self, given: tuple[int, ...]) -> Floats:
        """The covariance that is left when the given columns are held fixed."""
        if given not in self._residuals:
            before = self._residual(given[:-1])
            last = before[given[-1]]
            self._residuals[given] = before - np.outer(last, last / max(last[given[-1]], 1e-12))
        return self._residuals[given]
