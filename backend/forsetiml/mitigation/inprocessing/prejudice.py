"""The prejudice remover's objective, with its gradient and its minimizer."""

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.special import expit, logit, rel_entr

from forsetiml.mitigation.groups import gap_weights
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Floats

_TINY = 1e-12


def with_intercept(matrix: Floats) -> Floats:
    return np.column_stack([matrix, np.ones(len(matrix))])


class PrejudiceLoss:
    """Over one row of coefficients, or one for each group. Each minimization starts at the last."""

    def __init__(
        self,
        design: Floats,
        outcome: Floats,
        train: TrainingRows,
        *,
        regression: bool,
        per_group: bool,
        penalty: float,
    ) -> None:
        self._outcome, self._regression = outcome, regression
        self._weights = train.weights / train.weights.sum()
        self._penalty = penalty / len(train)
        counted = gap_weights(train)
        self._counted = np.ones(len(train)) if counted is None else counted
        # Rows that do not count join any group that does, and add nothing to it.
        groups = np.where(self._counted > 0, train.groups, train.groups[self._counted.argmax()])
        self._groups = np.unique(groups, return_inverse=True)[1]
        self._sizes = np.bincount(self._groups, self._counted)
        owners = train.groups if per_group else np.zeros_like(train.groups)
        self._shape = (len(train.group_names) if per_group else 1, design.shape[1])
        rows, columns = np.nonzero(design)
        self._design = sparse.csr_array(
            (design[rows, columns], (rows, columns + owners[rows] * design.shape[1])),
            shape=(len(design), self._shape[0] * self._shape[1]),
        )
        self._noise = 1.0
        self._last = np.zeros(self._design.shape[1])
        self.minimize(0.0)
        if regression:
            self._noise = max(self._weights @ (self._outputs(self._last) - outcome) ** 2, 1e-3)

    def value_and_gradient(self, coefficients: Floats, strength: float) -> tuple[float, Floats]:
        outputs = self._outputs(coefficients)
        if self._regression:
            errors = outputs - self._outcome
            loss = self._weights @ errors**2 / (2 * self._noise)
            slopes = self._weights * errors / self._noise
            prejudice, prejudice_slopes = self._normal_information(outputs)
        else:
            chances = expit(outputs)
            loss = self._weights @ (np.logaddexp(0, outputs) - self._outcome * outputs)
            slopes = self._weights * (chances - self._outcome)
            prejudice, prejudice_slopes = self._binary_information(chances)
        value = loss + strength * prejudice + self._penalty * coefficients @ coefficients / 2
        gradient = self._design.T @ (slopes + strength * prejudice_slopes)
        return float(value), gradient + self._penalty * coefficients

    def minimize(self, strength: float) -> Floats:
        # In the coordinates that make the plain loss round, L-BFGS needs few steps.
        start, factors = self._last, self._whitening()

        def moved(step: Floats) -> Floats:
            return np.asarray(
                start + np.einsum("bji,bj->bi", factors, step.reshape(self._shape)).ravel()
            )

        def objective(step: Floats) -> tuple[float, Floats]:
            value, gradient = self.value_and_gradient(moved(step), strength)
            return value, np.einsum("bij,bj->bi", factors, gradient.reshape(self._shape)).ravel()

        found = optimize.minimize(
            objective,
            np.zeros_like(start),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": 200, "ftol": 1e-8},
        )
        self._last = moved(found.x)
        return self._last.reshape(self._shape)

    def _outputs(self, coefficients: Floats) -> Floats:
        return np.asarray(self._design @ coefficients)

    def _whitening(self) -> Floats:
        """For each row of coefficients, the inverse Cholesky factor of the loss's curvature."""
        chances = expit(self._outputs(self._last))
        curvature = self._weights * (
            1 / self._noise if self._regression else chances * (1 - chances)
        )
        hessian = (self._design.T @ (sparse.diags_array(curvature) @ self._design)).tocsr()
        width = self._shape[1]
        blocks = [
            hessian[at : at + width, at : at + width].toarray() + self._penalty * np.eye(width)
            for at in range(0, hessian.shape[0], width)
        ]
        return np.array([linalg.inv(linalg.cholesky(block, lower=True)) for block in blocks])

    def _group_means(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self._groups, self._counted * values) / self._sizes)

    def _binary_information(self, chances: Floats) -> tuple[float, Floats]:
        rates = np.clip(self._group_means(chances), _TINY, 1 - _TINY)
        overall = self._sizes @ rates / len(chances)
        information = self._sizes @ (rel_entr(rates, overall) + rel_entr(1 - rates, 1 - overall))
        slopes = (logit(rates) - logit(overall))[self._groups] * chances * (1 - chances)
        return float(information / len(chances)), self._counted * slopes / len(chances)

    def _normal_information(self, outputs: Floats) -> tuple[float, Floats]:
        """The model's output is its prediction plus the residual noise."""
        from_group = outputs - self._group_means(outputs)[self._groups]
        from_all = outputs - np.mean(self._counted * outputs)
        within = self._group_means(from_group**2) + self._noise
        total = np.mean(self._counted * from_all**2) + self._noise
        information = (np.log(total) - self._sizes @ np.log(within) / len(outputs)) / 2
        slopes = from_all / total - from_group / within[self._groups]
        return float(information), self._counted * slopes / len(outputs)
