"""What every learner offers: fit on a frame with weights, then score."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.utils.metaestimators import available_if

from forsetiml.errors import InputError
from forsetiml.models.configurable import Configurable
from forsetiml.models.encoding import DenseEncoder, FeatureSchema, OutcomeScale, as_frame
from forsetiml.schema import Floats, ProblemKind

MAX_CATEGORIES = 1000
# Bounds the memory that scoring takes, whatever the number of rows.
_SCORED_AT_ONCE = 20_000


class Learner(Configurable):
    """Takes numbers, categories and missing values as they are. Classes are 0 and 1."""

    problems: ClassVar[tuple[ProblemKind, ...]] = ("classification", "regression")

    problem: ProblemKind = "classification"
    random_state: int = 0

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.problem not in self.problems:
            raise InputError(f"{self.title} does not serve {self.problem}.", field="model")

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.check_parameters()
        frame, outcome = as_frame(X), np.asarray(y, float)
        weights = np.ones(len(frame)) if sample_weight is None else np.asarray(sample_weight, float)
        if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
            raise InputError("Row weights must be finite, not negative, and not all zero.")
        if not (counted := weights > 0).all():
            frame, outcome, weights = as_frame(frame[counted]), outcome[counted], weights[counted]
        # One row's category can only be memorized, and free text would cost a branch for each row.
        self.schema_ = FeatureSchema.learn(frame, least_rows=2, most=MAX_CATEGORIES)
        self.classes_ = np.array([0, 1])
        self.outcome_scale_ = OutcomeScale.learn(outcome, self.problem)
        self.constant_: float | None = None
        """The one score of every row where there is nothing to learn, as in a one-class fold."""
        if np.ptp(outcome) == 0 or all(kinds == [] for kinds in self.schema_.categories.values()):
            self.constant_ = float(np.average(outcome, weights=weights))
            return self
        # Regularization is relative to the total weight, so its scale must not matter.
        self._fit(
            self.schema_.conform(frame),
            self.outcome_scale_.apply(outcome),
            weights / weights.mean(),
        )
        return self

    def predict_score(self, X: Any) -> Floats:
        """The probability of class 1; for regression the prediction."""
        frame = self.schema_.conform(as_frame(X))
        if self.constant_ is not None:
            return np.full(len(frame), self.constant_)
        scores = np.empty(len(frame))
        for start in range(0, len(frame), _SCORED_AT_ONCE):
            part = slice(start, start + _SCORED_AT_ONCE)
            scores[part] = self._score(frame.iloc[part])
        return self.outcome_scale_.restore(scores)

    @available_if(is_classifier)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        scores = self.predict_score(X)
        return np.column_stack([1 - scores, scores])

    def predict(self, X: Any) -> np.ndarray:
        scores = self.predict_score(X)
        return scores if self.problem == "regression" else (scores >= 0.5).astype(np.int64)

    def _fit(self, frame: pd.DataFrame, outcome: Floats, weights: Floats) -> None:
        raise NotImplementedError

    def _score(self, frame: pd.DataFrame) -> np.ndarray:
        raise NotImplementedError


class MatrixLearner(Learner):
    """A learner that reads standardized numbers and one-hot categories."""

    def _fit(self, frame: pd.DataFrame, outcome: Floats, weights: Floats) -> None:
        self.encoder_ = DenseEncoder().fit(frame)
        self._fit_matrix(self.encoder_.transform(frame), outcome, weights)

    def _score(self, frame: pd.DataFrame) -> np.ndarray:
        return self._score_matrix(self.encoder_.transform(frame))

    def _fit_matrix(self, matrix: Floats, outcome: Floats, weights: Floats) -> None:
        raise NotImplementedError

    def _score_matrix(self, matrix: Floats) -> Floats:
        raise NotImplementedError
