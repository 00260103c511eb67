"""What every learner offers: fit on a frame with weights, then score."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from forsetiml.models.configurable import Configurable
from forsetiml.models.encoding import FeatureSchema, as_frame
from forsetiml.schema import Floats, ProblemKind


class Learner(Configurable):
    """Takes numbers, categories and missing values as they are. Classes are 0 and 1."""

    problems: ClassVar[tuple[ProblemKind, ...]] = ("classification", "regression")

    problem: ProblemKind = "classification"
    random_state: int = 0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.check_parameters()
        frame = as_frame(X)
        self.schema_ = FeatureSchema.learn(frame)
        self.classes_ = np.array([0, 1])
        weights = np.ones(len(frame)) if sample_weight is None else np.asarray(sample_weight, float)
        # Regularization is relative to the total weight, so its scale must not matter.
        self._fit(self.schema_.conform(frame), np.asarray(y, float), weights / weights.mean())
        return self

    def predict_score(self, X: Any) -> Floats:
        """The probability of class 1; for regression the prediction."""
        return np.asarray(self._score(self.schema_.conform(as_frame(X))), dtype=np.float64)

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
