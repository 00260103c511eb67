"""A support vector machine with a Gaussian kernel and calibrated scores."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import expit

from forsetiml.models.encoding import row_products
from forsetiml.models.learner import MatrixLearner
from forsetiml.schema import Floats

# The exact solver's time grows with the square of the rows.
EXACT_UP_TO = 3000
_CALIBRATION_FOLDS = 3


@dataclass(frozen=True)
class _KernelSum:
    """A row's margin: the weighted sum of its similarity to some training rows."""

    anchors: Floats
    weights: Floats
    intercept: float
    gamma: float

    def margins(self, matrix: Floats) -> Floats:
        distances = row_products(matrix, -2 * self.anchors.T)
        distances += np.square(self.anchors).sum(axis=1)
        distances += np.square(np.ascontiguousarray(matrix)).sum(axis=1, keepdims=True)
        return row_products(np.exp(-self.gamma * distances), self.weights) + self.intercept


class SupportVectorMachine(MatrixLearner):
    """Draws a smooth boundary with the widest margin, and calibrates its scores to probabilities.

    Large tables use a Nystroem approximation of the kernel and a squared loss.
    """

    id = "svm"
    title = "Support vector machine"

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
            title="Landmark rows",
            description="How many rows stand in for a large table. More are closer, and slower.",
        ),
    ] = 300

    def _fit_matrix(self, matrix: Floats, outcome: Floats, weights: Floats) -> None:
        gamma = 1 / (self.kernel_width * (matrix.var(axis=0).sum() or 1.0))
        self.machine_ = self._machine(matrix, outcome, weights, gamma)
        if self.problem == "classification":
            margins = self._calibration_margins(matrix, outcome, weights)
            self.slope_, self.offset_ = _platt_scaling(margins, outcome, weights)

    def _score_matrix(self, matrix: Floats) -> Floats:
        margins = self.machine_.margins(matrix)
        if self.problem == "regression":
            return margins
        return np.asarray(expit(self.slope_ * margins + self.offset_))

    def _machine(
        self, matrix: Floats, outcome: Floats, weights: Floats, gamma: float
    ) -> _KernelSum:
        from sklearn import kernel_approximation, svm

        classifies = self.problem == "classification"
        if classifies:
            # Against a rare class the widest margin is to ignore it. Calibration undoes this.
            classes = outcome.astype(np.int64)
            weights = weights * len(weights) / (2 * np.bincount(classes, weights)[classes])
        if len(matrix) <= EXACT_UP_TO:
            exact = (svm.SVC if classifies else svm.SVR)(C=self.cost, gamma=gamma)
            # Unset, libsvm draws a seed that it never uses from NumPy's global generator.
            exact.random_state = self.random_state
            exact.fit(matrix, outcome, sample_weight=weights)
            return _KernelSum(
                exact.support_vectors_, exact.dual_coef_[0], exact.intercept_[0], gamma
            )
        kernel = kernel_approximation.Nystroem(
            gamma=gamma, n_components=self.landmarks, random_state=self.random_state
        )
        settings = {"C": self.cost, "dual": False, "tol": 1e-3, "random_state": self.random_state}
        linear = (
            svm.LinearSVC(**settings)
            if classifies
            else svm.LinearSVR(loss="squared_epsilon_insensitive", **settings)
        ).fit(kernel.fit_transform(matrix), outcome, sample_weight=weights)
        anchor_weights = kernel.normalization_.T @ np.ravel(linear.coef_)
        return _KernelSum(kernel.components_, anchor_weights, linear.intercept_[0], gamma)

    def _calibration_margins(self, matrix: Floats, outcome: Floats, weights: Floats) -> Floats:
        """Margins as new rows get them. The exact machine is too sure of its own rows."""
        from sklearn.model_selection import StratifiedKFold

        if (
            len(matrix) > EXACT_UP_TO
            or min(outcome.sum(), (1 - outcome).sum()) < _CALIBRATION_FOLDS
        ):
            return self.machine_.margins(matrix)
        margins = np.empty(len(matrix))
        folds = StratifiedKFold(_CALIBRATION_FOLDS, shuffle=True, random_state=self.random_state)
        for kept, held in folds.split(matrix, outcome):
            machine = self._machine(matrix[kept], outcome[kept], weights[kept], self.machine_.gamma)
            margins[held] = machine.margins(matrix[held])
        return margins


def _platt_scaling(margins: Floats, outcome: Floats, weights: Floats) -> tuple[float, float]:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=100).fit(margins[:, None], outcome, sample_weight=weights)
    return float(model.coef_[0, 0]), float(model.intercept_[0])
