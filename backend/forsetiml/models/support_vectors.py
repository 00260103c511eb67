"""A support vector machine with a Gaussian kernel and calibrated scores."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.special import expit

from forsetiml.models.encoding import DenseEncoder, row_products
from forsetiml.models.learner import MatrixLearner
from forsetiml.schema import Floats, Ints

# The exact solver's time grows with the square of the rows.
EXACT_UP_TO = 3000
# The finished machine is copied from its margins on this many rows.
_MOST_COPIED = 20_000
_COPIED_AT_ONCE = 200
_COPY_PENALTY = 1e-8


@dataclass(frozen=True)
class _KernelSum:
    """A row's margin: the weighted sum of its similarity to some points."""

    anchors: Floats
    weights: Floats
    intercept: float
    gamma: float

    def margins(self, matrix: Floats) -> Floats:
        return row_products(self._similarities(matrix), self.weights) + self.intercept

    def without_rows(self, matrix: Floats, count: int, seed: int) -> Self:
        """Nearly the same margins from invented points, since support vectors are people's rows.

        The points are drawn from a normal distribution with the rows' mean and covariance.
        """
        from sklearn.linear_model import Ridge

        rng = np.random.default_rng(seed)
        rows = matrix[rng.permutation(len(matrix))[:_MOST_COPIED]]
        mean = rows.mean(axis=0)
        points = mean + rng.standard_normal((count, len(rows))) @ (rows - mean) / len(rows) ** 0.5
        invented = replace(self, anchors=points)
        # In parts, since an exact machine has about as many anchors as rows.
        parts = np.array_split(rows, 1 + len(rows) // _COPIED_AT_ONCE)
        margins = np.concatenate([self.margins(part) for part in parts])
        fit = Ridge(_COPY_PENALTY * len(rows)).fit(invented._similarities(rows), margins)
        return replace(invented, weights=fit.coef_, intercept=float(fit.intercept_))

    def _similarities(self, matrix: Floats) -> Floats:
        distances = row_products(matrix, -2 * self.anchors.T)
        distances += np.square(self.anchors).sum(axis=1)
        distances += np.square(np.ascontiguousarray(matrix)).sum(axis=1, keepdims=True)
        return np.asarray(np.exp(-self.gamma * distances))


class SupportVectorMachine(MatrixLearner):
    """Draws a smooth boundary with the widest margin, and calibrates its scores to probabilities.

    The kernel is Gaussian. Up to 3,000 training rows the machine is solved exactly. Above that,
    `landmarks` random rows stand in for the kernel (the Nyström approximation), and the loss is
    squared so that a Newton solver applies.

    The two classes get equal total weight in the fit, since a plain machine ignores a rare class.
    Platt scaling under the real weights then turns margins into probabilities. It is fitted on
    three-fold margins for the exact machine, and on the training margins for the approximate one,
    which has too few parameters to memorize rows. Where people have several rows, both use three
    folds of people.

    Support vectors are people's rows, so the finished model does not keep them. Its margins are
    copied by least squares onto `landmarks` invented points, drawn from a normal distribution with
    the rows' mean and covariance.
    """

    id = "svm"
    title = "Support vector machine"
    validation_folds = 3

    cost: Annotated[
        float,
        Field(
            ge=1e-3,
            le=100,
            title="Cost of an error",
            description="Higher values follow the training rows more closely (C).",
        ),
    ] = 1.0
    kernel_width: Annotated[
        float,
        Field(
            ge=0.01,
            le=100,
            title="Kernel width",
            description="In units of the table's total variance. Wider is smoother.",
        ),
    ] = 2.0
    landmarks: Annotated[
        int,
        Field(
            ge=10,
            le=2000,
            title="Landmarks",
            description="How many points stand in for the rows. More are closer, and slower.",
        ),
    ] = 300
    keeps_rows: bool = False
    """Whether the fitted model holds its support vectors, as those of stored format 1 did."""

    def _fit_with_folds(
        self, frame: pd.DataFrame, outcome: Floats, weights: Floats, folds: Ints | None
    ) -> None:
        self.encoder_ = DenseEncoder().fit(frame)
        matrix = self.encoder_.transform(frame)
        gamma = 1 / (self.kernel_width * (matrix.var(axis=0).sum() or 1.0))
        self.machine_ = self._machine(matrix, outcome, weights, gamma, len(matrix) <= EXACT_UP_TO)
        if self.problem == "classification":
            margins = self._calibration_margins(matrix, outcome, weights, folds)
            held = ~np.isnan(margins)
            self.slope_, self.offset_ = _platt_scaling(margins[held], outcome[held], weights[held])
        if not self.keeps_rows:
            self.machine_ = self.machine_.without_rows(matrix, self.landmarks, self.random_state)

    def _score_matrix(self, matrix: Floats) -> Floats:
        margins = self.machine_.margins(matrix)
        if self.problem == "regression":
            return margins
        return np.asarray(expit(self.slope_ * margins + self.offset_))

    def _machine(
        self, matrix: Floats, outcome: Floats, weights: Floats, gamma: float, exactly: bool
    ) -> _KernelSum:
        from sklearn import kernel_approximation, svm

        classifies = self.problem == "classification"
        if classifies:
            # Against a rare class the widest margin is to ignore it. Calibration undoes this.
            classes = outcome.astype(np.int64)
            weights = weights * len(weights) / (2 * np.bincount(classes, weights)[classes])
        if exactly:
            exact = (svm.SVC if classifies else svm.SVR)(C=self.cost, gamma=gamma)
            # Unset, libsvm draws a seed that it never uses from NumPy's global generator.
            exact.random_state = self.random_state
            exact.fit(matrix, outcome, sample_weight=weights)
            return _KernelSum(
                exact.support_vectors_, exact.dual_coef_[0], exact.intercept_[0], gamma
            )
        kernel = kernel_approximation.Nystroem(
            gamma=gamma,
            n_components=min(self.landmarks, len(matrix)),
            random_state=self.random_state,
        )
        settings = {"C": self.cost, "dual": False, "tol": 1e-3, "random_state": self.random_state}
        linear = (
            svm.LinearSVC(**settings)
            if classifies
            else svm.LinearSVR(loss="squared_epsilon_insensitive", **settings)
        ).fit(kernel.fit_transform(matrix), outcome, sample_weight=weights)
        anchor_weights = kernel.normalization_.T @ np.ravel(linear.coef_)
        return _KernelSum(kernel.components_, anchor_weights, linear.intercept_[0], gamma)

    def _calibration_margins(
        self, matrix: Floats, outcome: Floats, weights: Floats, folds: Ints | None
    ) -> Floats:
        """Margins as new rows get them. A machine is too sure of the rows or people it saw."""
        from sklearn.model_selection import PredefinedSplit, StratifiedKFold

        if folds is None:
            rarer = min(outcome.sum(), (1 - outcome).sum())
            validates = len(matrix) <= EXACT_UP_TO and rarer >= self.validation_folds
            parts = StratifiedKFold(
                self.validation_folds, shuffle=True, random_state=self.random_state
            )
        else:
            validates = all(len(np.unique(folds[outcome == side])) > 1 for side in (0, 1))
            parts = PredefinedSplit(folds)
        if not validates:
            return self.machine_.margins(matrix)
        margins = np.full(len(matrix), np.nan)
        for kept, held in parts.split(matrix, outcome):
            exact, gamma = len(matrix) <= EXACT_UP_TO, self.machine_.gamma
            machine = self._machine(matrix[kept], outcome[kept], weights[kept], gamma, exact)
            margins[held] = machine.margins(matrix[held])
        return margins


def _platt_scaling(margins: Floats, outcome: Floats, weights: Floats) -> tuple[float, float]:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=100).fit(margins[:, None], outcome, sample_weight=weights)
    return float(model.coef_[0, 0]), float(model.intercept_[0])
