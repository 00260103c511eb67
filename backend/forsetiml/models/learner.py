"""What every learner offers: fit on a frame with weights, then score."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.metaestimators import available_if

from forsetiml.errors import InputError
from forsetiml.models.encoding import (
    FEWEST_HOLDERS,
    MAX_CATEGORIES,
    MAX_ONE_HOT_CATEGORIES,
    Coded,
    DenseEncoder,
    FeatureSchema,
    OutcomeScale,
)
from forsetiml.models.estimator import TableEstimator
from forsetiml.models.inputs import as_frame, check_monotone, outcome_column, training_frame
from forsetiml.schema import Direction, Floats, Ints, ProblemKind

ALWAYS_FITTED = -1
"""The fold number of rows that are never held out, as in scikit-learn's PredefinedSplit."""
# Bounds the memory that scoring takes, whatever the number of rows.
_SCORED_AT_ONCE = 20_000
_FITTED = """\
classes_ : ndarray
    After `fit`, the two classes in sorted order. `predict` gives one of them for each row,
    and `predict_score` the probability of the second; for regression both give the amount.
feature_names_in_ : ndarray
    The columns that it reads."""


class Learner(TableEstimator):
    """Takes numbers, categories and missing values as they are. It tells two classes apart."""

    problems: ClassVar[tuple[ProblemKind, ...]] = ("classification", "regression")
    exports: ClassVar[bool] = False
    """Whether `analyses/export/learners.py` can write it as ONNX."""
    most_categories: ClassVar[int] = MAX_CATEGORIES
    """How many of a column's categories it reads."""
    validation_folds: ClassVar[int] = 0
    """Into how many folds it parts its own training rows, if it does."""
    keeps_monotone: ClassVar[bool] = False

    problem: ProblemKind = "classification"
    monotone: Mapping[str, Direction] | None = None
    """For columns of numbers, the only way that the score may move as the column rises."""
    random_state: int = 0
    """Seeds the fit."""

    @classmethod
    def _usage(cls) -> dict[str, str]:
        return {
            "Attributes": _FITTED,
            "Notes": f"It serves {' and '.join(cls.problems)}. Its id is `{cls.id}`.",
            "Examples": cls._example("models"),
        }

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.problem not in self.problems:
            raise InputError(f"{self.title} does not serve {self.problem}.", field="model")
        self.check_promises()

    def check_promises(self) -> None:
        if self.monotone and (reason := self.not_monotone()):
            raise InputError(reason, field="monotone")

    @classmethod
    def not_monotone(cls) -> str | None:
        """Why it takes no monotone columns, if it does not."""
        able = "Boosted trees, a linear model, a tree and a forest can."
        return None if cls.keeps_monotone else f"{cls.title} cannot keep a score monotone. {able}"

    @property
    def undecided(self) -> bool:
        """Whether some parameters are left to be chosen on the training rows."""
        return False

    def choose_parameters(
        self,
        frame: pd.DataFrame,
        outcome: Floats,
        weights: Floats,
        splits: Sequence[tuple[Ints, Ints]],
    ) -> dict[str, Any]:
        """Values for those parameters, by the kept and the held-out positions of some folds."""
        return {}

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, folds: Any = None) -> Self:
        """Learn `y` from `X`: a pandas, Polars or Arrow frame, an array or a sparse matrix.

        `folds` gives each row's fold number, for a learner with `validation_folds`. A row of fold
        -1 is never held out.
        """
        self.check_parameters()
        frame = training_frame(X)
        check_monotone(self.monotone, frame)
        classes, outcome = _coded(outcome_column(y, len(frame)), self.problem)
        weights = np.ones(len(frame)) if sample_weight is None else np.asarray(sample_weight, float)
        if weights.shape != outcome.shape:
            raise InputError(f"sample_weight must hold one number for each of {len(frame)} rows.")
        if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
            raise InputError("Row weights must be finite, not negative, and not all zero.")
        if not (counted := weights > 0).all():
            frame, outcome, weights = as_frame(frame[counted]), outcome[counted], weights[counted]
        self.learn_scales(frame, outcome, weights)
        self.classes_ = classes
        if self.constant_ is not None:
            return self
        # Regularization is relative to the total weight, so its scale must not matter.
        self._fit_with_folds(
            self.schema_.conform(frame),
            self.outcome_scale_.apply(outcome),
            weights / weights.mean(),
            None if folds is None else np.asarray(folds)[counted],
        )
        return self

    def learn_scales(self, frame: pd.DataFrame, outcome: Floats, weights: Floats) -> None:
        """The start of a fit: how the columns and the outcome are read."""
        self._set_schema(FeatureSchema.learn(frame, FEWEST_HOLDERS, self.most_categories))
        self.classes_ = np.array([0, 1])
        self.outcome_scale_ = OutcomeScale.learn(outcome, self.problem)
        self.constant_: float | None = None
        """The one score of every row where there is nothing to learn, as in a one-class fold."""
        if np.ptp(outcome) == 0 or all(kinds == [] for kinds in self.schema_.categories.values()):
            self.constant_ = float(np.average(outcome, weights=weights))

    def monotone_signs(self) -> Ints:
        """For each column 1 where the score may only rise with it, -1 only fall, and else 0."""
        signs = {name: 1 if way == "up" else -1 for name, way in (self.monotone or {}).items()}
        return np.array([signs.get(name, 0) for name in self.schema_.categories])

    def predict_score(self, X: Any) -> Floats:
        """The probability of the second of `classes_`; for regression the prediction."""
        rows = X if isinstance(X, Coded) else self._read(X)
        if self.constant_ is not None:
            return np.full(len(rows), self.constant_)
        scores = np.empty(len(rows))
        for start in range(0, len(rows), _SCORED_AT_ONCE):
            at = slice(start, start + _SCORED_AT_ONCE)
            part = Coded(rows.schema, rows.values[at]) if isinstance(rows, Coded) else rows.iloc[at]
            scores[at] = self._score(self.schema_.code(part))
        return self.outcome_scale_.restore(scores)

    @available_if(is_classifier)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        scores = self.predict_score(X)
        return np.column_stack([1 - scores, scores])

    def predict(self, X: Any) -> np.ndarray:
        scores = self.predict_score(X)
        if self.problem == "regression":
            return scores
        return np.asarray(self.classes_[(scores >= 0.5).astype(np.int64)])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, or R² for regression."""
        measure = r2_score if self.problem == "regression" else accuracy_score
        return float(measure(y, self.predict(X), sample_weight=sample_weight))

    def contributions(self, rows: Coded) -> Floats | None:
        """[rows, columns] that sum to the score, or its log odds, but for a constant.

        None where the learner cannot split its score.
        """
        return None

    def columns_read(self) -> set[str]:
        """The columns that can move its score."""
        return set(self.schema_.categories)

    def _fit_with_folds(
        self, frame: pd.DataFrame, outcome: Floats, weights: Floats, folds: Ints | None
    ) -> None:
        self._fit(frame, outcome, weights)

    def _fit(self, frame: pd.DataFrame, outcome: Floats, weights: Floats) -> None:
        raise NotImplementedError

    def _score(self, rows: Coded) -> np.ndarray:
        raise NotImplementedError


class MatrixLearner(Learner):
    """A learner that reads standardized numbers and one-hot categories."""

    most_categories = MAX_ONE_HOT_CATEGORIES

    def _fit(self, frame: pd.DataFrame, outcome: Floats, weights: Floats) -> None:
        self.encoder_ = DenseEncoder().fit(frame)
        self._fit_matrix(self.encoder_.transform(frame), outcome, weights)

    def _score(self, rows: Coded) -> np.ndarray:
        return self._score_matrix(self.encoder_.transform(rows))

    def _by_column(self, parts: Floats) -> Floats:
        """Sums what belongs to one column, from one entry for each of the matrix's."""
        spans = pairwise(self.encoder_.starts)
        return np.column_stack([parts[:, start:end].sum(axis=1) for start, end in spans])

    def _matrix_signs(self) -> Ints:
        """As `monotone_signs`, for the matrix. The marker of a blank number is free."""
        starts, own = self.encoder_.starts, self.monotone_signs()
        signs = np.zeros(starts[-1], np.int64)
        signs[starts[:-1][own != 0]] = own[own != 0]
        return signs

    def _fit_matrix(self, matrix: Floats, outcome: Floats, weights: Floats) -> None:
        raise NotImplementedError

    def _score_matrix(self, matrix: Floats) -> Floats:
        raise NotImplementedError


def _coded(labels: np.ndarray, problem: ProblemKind) -> tuple[np.ndarray, Floats]:
    """The two classes in sorted order, and each row's outcome as a number."""
    numbers = np.asarray(pd.to_numeric(labels, errors="coerce"), dtype=np.float64)
    if problem == "regression" or np.isin(numbers, (0, 1)).all():
        if not np.isfinite(numbers).all():
            raise InputError("y must hold a number for every row.")
        return np.array([0, 1]), numbers
    codes, classes = pd.factorize(labels, sort=True)
    if (codes < 0).any() or np.isinf(numbers).any():
        raise InputError("y must hold a class for every row.")
    if len(classes) != 2:
        raise InputError(
            f"Only binary classification is supported, and y holds {len(classes)} class"
            f"{'es' * (len(classes) > 1)}. For a continuous amount, set problem='regression'."
        )
    return np.asarray(classes), codes.astype(np.float64)
