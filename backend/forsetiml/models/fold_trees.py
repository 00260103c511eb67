"""One XGBoost model that is the mean of several, each of which leaves a fold of the rows out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.schema import Floats, Ints


class FoldTrees:
    """The folds' trees take turns in one booster, each at a share of the learning rate.

    So every round gives honest margins for the held-out rows, and no last fit is needed.
    """

    def __init__(
        self,
        learner: XGBoost,
        frame: pd.DataFrame,
        outcome: Floats,
        weights: Floats,
        splits: Sequence[tuple[Ints, Ints]],
        settings: Mapping[str, Any],
    ) -> None:
        """`learner` has learned its scales. `settings` are further ones of XGBoost's."""
        import xgboost

        self._learner, self._held = learner, [held for _, held in splits]
        outcome = learner.outcome_scale_.apply(outcome)
        self._outcome = outcome.astype(np.float32)
        rows = learner.boosted_rows(frame, outcome, weights)
        self._rows, self._weights = rows.matrix, rows.weights.astype(np.float32)
        self._kept = [np.isin(np.arange(len(frame)), kept) for kept, _ in splits]
        own = {
            "eta": learner.learning_rate / len(splits),
            "max_bin": rows.bins,
            "base_score": float(np.average(outcome, weights=weights)),
        }
        self._booster = xgboost.Booster({**learner.settings(), **settings, **own}, [self._rows])
        self._mean = self._booster.predict(self._rows, output_margin=True)
        self._margins = np.tile(self._mean, (len(splits), 1))
        self._trees = 0

    def grow(self, penalty: Callable[[np.ndarray], Any]) -> Floats:
        """Adds a tree for each fold, and gives the margins of the held-out rows, fold after fold.

        `penalty` gives what each row adds to the loss's gradient at these margins.
        """
        for margins, kept in zip(self._margins, self._kept, strict=True):
            scores, curvature = margins, self._weights
            if self._learner.problem == "classification":
                scores = expit(margins)
                curvature = curvature * scores * (1 - scores)
            slope = self._weights * (scores - self._outcome) + penalty(margins)
            self._booster.boost(self._rows, self._trees, grad=slope * kept, hess=curvature * kept)
            self._trees += 1
            mean = self._booster.predict(self._rows, output_margin=True)
            margins += len(self._kept) * (mean - self._mean)
            self._mean = mean
        held = [margins[rows] for margins, rows in zip(self._margins, self._held, strict=True)]
        return np.concatenate(held, dtype=np.float64)

    def finish(self, rounds: int) -> None:
        """Gives the learner the trees of the first rounds."""
        self._learner.n_estimators = trees = rounds * len(self._kept)
        self._learner.booster_ = self._booster[:trees]
