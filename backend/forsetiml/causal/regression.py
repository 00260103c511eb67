"""The regressions behind the effects: a linear model, then trees for what it missed."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import xgboost
from scipy.special import expit

from forsetiml.causal.layout import is_nominal
from forsetiml.causal.precision import effective_n, fitting_weights
from forsetiml.causal.sample import standardized
from forsetiml.metrics.design import Design
from forsetiml.schema import Bools, Floats, Ints

_MOST_INDICATORS = 40
_LEAST_CATEGORY_ROWS = 5
_MOST_TRAINING_ROWS = 40_000
_LEAST_ROWS_FOR_TREES = 500
_HELD_OUT_EVERY = 5
_TREES = {"max_depth": 4, "eta": 0.25, "min_child_weight": 10, "lambda": 10, "max_bin": 64}


@dataclass(frozen=True)
class Encoded:
    """The same rows for the two models."""

    linear: Floats
    """An intercept, standardized numbers, and indicators of categories and of missing numbers."""
    trees: Floats
    kinds: list[str]

    def __len__(self) -> int:
        return len(self.linear)

    def take(self, rows: Ints) -> Self:
        return type(self)(self.linear[rows], self.trees[rows], self.kinds)


class Encoder:
    """Ranks categories by frequency, so that their names decide nothing."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.names = list(frame.columns)
        self.categories: dict[str, pd.Index] = {}
        self.scales: dict[str, tuple[float, float, bool]] = {}
        for name in self.names:
            column = frame[name]
            if is_nominal(column):
                counts = column.value_counts(sort=False).sort_values(ascending=False, kind="stable")
                self.categories[name] = counts.index[counts >= _LEAST_CATEGORY_ROWS].astype("str")
            else:
                varies = column.nunique() > 1
                center, spread = (column.mean(), column.std()) if varies else (0.0, np.inf)
                self.scales[name] = (center, spread, column.hasnans)

    def __call__(self, frame: pd.DataFrame) -> Encoded:
        linear, trees = [np.ones((len(frame), 1))], np.empty((len(frame), len(self.names)))
        for position, name in enumerate(self.names):
            if name in self.categories:
                known = self.categories[name]
                codes = frame[name].astype("category").cat.set_categories(known).cat.codes
                values = codes.where(codes >= 0).to_numpy(float)
                linear.append(values[:, None] == np.arange(min(len(known), _MOST_INDICATORS)))
            else:
                center, spread, incomplete = self.scales[name]
                values = ((frame[name].to_numpy(float) - center) / spread).round(6)
                linear.append(np.nan_to_num(values)[:, None])
                if incomplete:
                    linear.append(np.isnan(values)[:, None])
            trees[:, position] = values
        kinds = ["c" if name in self.categories else "q" for name in self.names]
        return Encoded(np.hstack(linear), trees, kinds)


def encode(frame: pd.DataFrame) -> Encoded:
    return Encoder(frame)(frame)


def fit_linear(
    matrix: Floats, values: Floats, binary: bool, weights: Floats
) -> tuple[Floats, Floats]:
    """Ridge or ridge-logistic coefficients and their Hessian; the first column is the intercept."""
    ridge = np.diag(np.r_[1e-3, np.ones(matrix.shape[1] - 1)])
    if not binary:
        scaled = matrix * np.sqrt(weights)[:, None]
        hessian = scaled.T @ scaled + ridge
        return np.linalg.solve(hessian, matrix.T @ (weights * values)), hessian

    def loss(candidate: Floats) -> float:
        margin = matrix @ candidate
        fit = weights @ (np.logaddexp(0, margin) - values * margin)
        return float(fit + candidate @ ridge @ candidate / 2)

    coefficients = np.zeros(matrix.shape[1])
    current = loss(coefficients)
    while True:
        chance = expit(matrix @ coefficients)
        scaled = matrix * np.sqrt(weights * chance * (1 - chance))[:, None]
        hessian = scaled.T @ scaled + ridge
        gradient = matrix.T @ (weights * (values - chance)) - ridge @ coefficients
        step = np.linalg.solve(hessian, gradient)
        # A full Newton step can overshoot where a column has extreme values.
        while (trial := loss(coefficients + step)) > current + 1e-9:
            step /= 2
        coefficients += step
        if current - trial < 1e-2:
            return coefficients, hessian
        current = trial


class Regression:
    """The mean of `values` given the columns. Trees stay only while held-out rows gain by them."""

    def __init__(self, inputs: Encoded, values: Floats, binary: bool, design: Design) -> None:
        shuffled = np.random.default_rng(0).permutation(len(inputs))[:_MOST_TRAINING_ROWS]
        # Trees that were judged on a person's other rows would learn who is who.
        held_out = design.folds(np.zeros(len(inputs), np.int64), _HELD_OUT_EVERY, 0)[shuffled] == 0
        inputs, values, design = inputs.take(shuffled), values[shuffled], design.take(shuffled)
        weights = fitting_weights(design, len(inputs))
        self.binary = binary
        self.center, self.spread = design.mean(values), np.sqrt(design.variance(values))
        values = values if binary else standardized(values, design).round(9)
        self.coefficients = fit_linear(inputs.linear, values, binary, weights)[0]
        self.booster: xgboost.Booster | None = None
        if inputs.kinds and effective_n(design, values) >= _LEAST_ROWS_FOR_TREES:
            self.booster = self._boost(inputs, values, weights, held_out)

    def __call__(self, inputs: Encoded) -> Floats:
        margin = inputs.linear @ self.coefficients
        if self.booster is not None and len(inputs):
            margin = self.booster.inplace_predict(
                inputs.trees, predict_type="margin", base_margin=margin
            ).astype(float)
        return np.asarray(expit(margin) if self.binary else self.center + self.spread * margin)

    def _boost(
        self, inputs: Encoded, values: Floats, weights: Floats, held_out: Bools
    ) -> xgboost.Booster | None:
        margin = inputs.linear @ self.coefficients
        training, validation = (
            xgboost.DMatrix(
                inputs.trees[rows],
                values[rows],
                weight=weights[rows],
                base_margin=margin[rows],
                feature_types=inputs.kinds,
                enable_categorical=True,
            )
            for rows in (~held_out, held_out)
        )
        objective = "binary:logistic" if self.binary else "reg:squarederror"
        booster = xgboost.train(
            {**_TREES, "objective": objective},
            training,
            num_boost_round=150,
            evals=[(validation, "held_out")],
            early_stopping_rounds=4,
            verbose_eval=False,
        )
        return booster[: booster.best_iteration + 1] if booster.best_iteration else None
