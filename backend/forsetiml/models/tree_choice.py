"""Choosing XGBoost's depth, rounds and start by the error on held-out rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from forsetiml.schema import Floats

Start = Literal["mean", "linear"]

SMALL_TABLE = 10_000
"""Below this, one validation split is too noisy, and a linear start often wins."""
_DEPTHS = (2, 4, 6, 8)
_STRIDE = 5
_PATIENCE = 15
_MOST_ROUNDS = 300
"""At the default learning rate. A lower rate gets more, and more patience."""
_USUAL_RATE = 0.3
_MOST_TREES = 5000
_LEAST_GAIN = 1e-3
"""The share by which a costlier model must lower the error."""


class Growing(Protocol):
    """One fold's model."""

    def grow(self, rounds: int) -> None: ...

    def errors(self) -> Floats:
        """The weighted squared errors of its held-out rows."""


@dataclass(frozen=True)
class _Tried:
    error: float
    depth: int
    rounds: int
    start: Start

    def beats(self, other: "_Tried") -> bool:
        return self.error < other.error * (1 - _LEAST_GAIN)


@dataclass(frozen=True)
class TreeChoice:
    """What is not None is the user's, and stays."""

    depth: int | None
    rounds: int | None
    start: Start | None
    learning_rate: float
    begin: Callable[[int, Start], Sequence[Growing]]
    """Each fold's model of this depth and start, before its first round."""

    def choose(self, rows: int, fitted: float, tries_linear: bool) -> dict[str, Any]:
        """For a fit on `rows`, where a fold fits on `fitted`. Deeper is tried while it pays."""
        small = rows < SMALL_TABLE
        first, *deeper = [self.depth] if self.depth else _DEPTHS[not small :]
        best = self._tried(first, self.start or "mean")
        if small and tries_linear and (self.start, self.depth, self.rounds) == (None, None, None):
            linear = self._tried(first, "linear")
            best = linear if linear.beats(best) else best
        for depth in deeper:
            if not (tried := self._tried(depth, best.start)).beats(best):
                break
            best = tried
        # More rows bear more rounds.
        rounds = self.rounds or min(round(best.rounds * np.sqrt(rows / fitted)), _MOST_TREES)
        return {"n_estimators": rounds, "max_depth": best.depth, "start": best.start}

    def _tried(self, depth: int, start: Start) -> _Tried:
        folds, slower = self.begin(depth, start), max(_USUAL_RATE / self.learning_rate, 1)
        stride = self.rounds or min(round(_STRIDE * slower), _MOST_TREES)
        most = self.rounds or min(round(_MOST_ROUNDS * slower), _MOST_TREES)
        best = _Tried(np.inf, depth, stride, start)
        for rounds in range(stride, most + 1, stride):
            for fold in folds:
                fold.grow(stride)
            error = float(sum(fold.errors().sum() for fold in folds))
            if error < best.error * (1 - _LEAST_GAIN / 10):
                best = _Tried(error, depth, rounds, start)
            elif rounds - best.rounds >= _PATIENCE * slower:
                break
        return best
