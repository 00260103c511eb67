"""Gradient-boosted trees with native categories."""

from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from forsetiml.models.encoding import Coded
from forsetiml.models.learner import Learner
from forsetiml.models.trees import TreeCount
from forsetiml.schema import Floats

if TYPE_CHECKING:
    import xgboost


class XGBoost(Learner):
    """Many small trees, each correcting those before it. Usually the most accurate on tables."""

    id = "xgboost"
    title = "XGBoost"
    exports = True

    n_estimators: TreeCount = 100
    max_depth: Annotated[
        int, Field(ge=1, le=20, title="Tree depth", description="Deeper trees fit finer patterns.")
    ] = 6
    learning_rate: Annotated[
        float,
        Field(gt=0, le=1, title="Learning rate", description="A lower rate needs more trees."),
    ] = 0.3
    min_child_weight: Annotated[
        float,
        Field(
            ge=0,
            le=10_000,
            title="Least weight in a leaf",
            description="Higher values keep trees from fitting a few rows.",
        ),
    ] = 1.0
    subsample: Annotated[
        float,
        Field(
            gt=0,
            le=1,
            title="Share of rows per tree",
            description="Below 1, each tree sees a random part of the rows.",
        ),
    ] = 1.0
    reg_lambda: Annotated[
        float,
        Field(ge=0, le=10_000, title="L2 penalty", description="Higher values shrink each leaf."),
    ] = 1.0

    def settings(self) -> dict[str, Any]:
        """Its parameters in XGBoost's own words."""
        return {
            "objective": "reg:squarederror" if self.problem == "regression" else "binary:logistic",
            "max_depth": self.max_depth,
            "eta": self.learning_rate,
            "min_child_weight": self.min_child_weight,
            "subsample": self.subsample,
            "lambda": self.reg_lambda,
            "seed": self.random_state,
        }

    def codes(self, frame: pd.DataFrame) -> np.ndarray:
        return self.schema_.code(frame).with_nan()

    def matrix(self, codes: np.ndarray, outcome: Floats, weights: np.ndarray) -> "xgboost.DMatrix":
        import xgboost

        kinds = ["q" if kind is None else "c" for kind in self.schema_.categories.values()]
        return xgboost.QuantileDMatrix(
            codes, outcome, weight=weights, feature_types=kinds, enable_categorical=True
        )

    def _fit(self, frame: pd.DataFrame, outcome: Floats, weights: Floats) -> None:
        import xgboost

        rows = self.matrix(self.codes(frame), outcome, weights)
        self.booster_ = xgboost.train(self.settings(), rows, self.n_estimators)

    def columns_read(self) -> set[str]:
        names = list(self.schema_.categories)
        split = self.booster_.get_score() if self.constant_ is None else ()
        return {names[int(feature[1:])] for feature in split}

    def contributions(self, rows: Coded) -> Floats:
        """Its own Shapley values."""
        import xgboost

        kinds = self.booster_.feature_types
        matrix = xgboost.DMatrix(rows.with_nan(), feature_types=kinds, enable_categorical=True)
        return np.asarray(self.booster_.predict(matrix, pred_contribs=True)[:, :-1], np.float64)

    def _score(self, rows: Coded) -> np.ndarray:
        return np.asarray(self.booster_.inplace_predict(rows.with_nan()))
