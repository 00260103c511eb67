"""Gradient-boosted trees with native categories."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field
from sklearn.base import clone

from forsetiml.models.boosters import (
    USUAL_BINS,
    BoostedRows,
    Boosting,
    ValidatedBoosting,
    affordable_bins,
)
from forsetiml.models.encoding import Coded
from forsetiml.models.learner import ALWAYS_FITTED, Learner
from forsetiml.models.tree_choice import SMALL_TABLE, Start, TreeChoice
from forsetiml.schema import Floats, Ints

_CHOICE_FOLDS = 3
_CHOSEN_ON = 100_000
"""The most rows that a fold of the choice fits on, or judges."""
_MOST_LINEAR_COLUMNS = 100
_FEWEST_BINS = 48
_NOTHING_TO_CHOOSE_BY = {"n_estimators": 20, "max_depth": 2, "start": "mean"}


class XGBoost(Learner):
    """Many small trees, each correcting those before it. Usually the most accurate on tables.

    A fixed number of deep trees overfits a small table, which hides what a mitigation costs and
    spoils calibration. So whichever of `max_depth` and `n_estimators` you leave open is chosen by
    the squared error on held-out training rows: on three folds, or from 10,000 rows on one quarter.
    People stay together, weights count, and with a time column the held-out rows are the later
    ones.

    - Trees are added until the error stops falling. The depth starts at 2, or at 4 on a large
      table, and grows by two while that pays.
    - On a small table with both left open, it also tries to start from a linear model of the
      numeric columns. That model is written as one more tree for each column, so the result is
      still an ordinary XGBoost model.
    - On a small table with over 100 numeric columns, it cuts each into fewer bins, down to 48.
    - The choice is made once for an experiment, a search, a study's fold or a method's `fit`, and
      every fit inside reuses it. The report shows it, and the baseline's `learner_choices` hold it.
    """

    id = "xgboost"
    title = "XGBoost"
    exports = True
    keeps_monotone = True

    n_estimators: Annotated[
        int | None,
        Field(
            ge=1,
            le=5000,
            title="Trees",
            description="More trees take longer. Empty chooses the number on the training rows.",
        ),
    ] = None
    max_depth: Annotated[
        int | None,
        Field(
            ge=1,
            le=20,
            title="Tree depth",
            description="Deeper trees fit finer patterns. Empty chooses it on the training rows.",
        ),
    ] = None
    start: Annotated[
        Start | None,
        Field(
            title="Starts from",
            description="What the first tree corrects: the mean outcome, or a linear model of the "
            "numbers. Empty tries both on a small table, unless trees or depth are set.",
        ),
    ] = None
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
    max_bin: Annotated[
        int | None,
        Field(
            ge=2,
            le=1024,
            title="Bins of a number",
            description="Fewer are faster. Empty means 256, or fewer on a small, wide table.",
        ),
    ] = None

    @property
    def undecided(self) -> bool:
        return self.n_estimators is None or self.max_depth is None

    def choose_parameters(
        self,
        frame: pd.DataFrame,
        outcome: Floats,
        weights: Floats,
        splits: Sequence[tuple[Ints, Ints]],
    ) -> dict[str, Any]:
        trial: XGBoost = clone(self)
        trial.learn_scales(frame, outcome, weights)
        rows = trial.boosted_rows(frame, trial.outcome_scale_.apply(outcome), weights)
        return trial._choose(rows, splits)

    def settings(self) -> dict[str, Any]:
        """Its parameters in XGBoost's own words."""
        signs = self.monotone_signs()
        return {
            "objective": "reg:squarederror" if self.problem == "regression" else "binary:logistic",
            "max_depth": self.max_depth,
            "eta": self.learning_rate,
            "min_child_weight": self.min_child_weight,
            "subsample": self.subsample,
            "lambda": self.reg_lambda,
            "seed": self.random_state,
            **({"monotone_constraints": tuple(signs.tolist())} if signs.any() else {}),
        }

    def boosted_rows(self, frame: pd.DataFrame, outcome: Floats, weights: Floats) -> BoostedRows:
        codes = self.schema_.code(frame).with_nan()
        is_category, bins = self.schema_.is_category, USUAL_BINS
        if self.undecided and len(frame) < SMALL_TABLE:
            bins = affordable_bins(int((~is_category).sum()), _FEWEST_BINS)
        return BoostedRows(
            codes, outcome, weights / weights.mean(), is_category, self.max_bin or bins
        )

    def _fit_with_folds(
        self, frame: pd.DataFrame, outcome: Floats, weights: Floats, folds: Ints | None
    ) -> None:
        rows = self.boosted_rows(frame, outcome, weights)
        self.chosen_ = self._choose(rows, self._splits(len(frame), folds)) if self.undecided else {}
        """The parameters that were left to it."""
        settled = self.get_params() | self.chosen_
        settings = self.settings() | {"max_depth": settled["max_depth"]}
        boosting = Boosting(rows, settings, settled["start"] or "mean")
        boosting.grow(settled["n_estimators"])
        self.booster_ = boosting.booster.reset()

    def _splits(self, count: int, folds: Ints | None) -> list[tuple[Ints, Ints]]:
        if folds is None:
            folds = np.random.default_rng(self.random_state).permutation(count) % _CHOICE_FOLDS
            folds = folds if count < SMALL_TABLE else np.where(folds, ALWAYS_FITTED, 0)
        held = np.setdiff1d(folds, [ALWAYS_FITTED])
        return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in held]

    def _choose(self, rows: BoostedRows, splits: Sequence[tuple[Ints, Ints]]) -> dict[str, Any]:
        sample = np.random.default_rng(self.random_state).choice
        folds = []
        for split in splits if self.constant_ is None else ():
            kept, held = (
                rows.take(part if len(part) <= _CHOSEN_ON else sample(part, _CHOSEN_ON, False))
                for part in split
            )
            if len(held.outcome) and len(np.unique(kept.outcome)) > 1:
                folds.append((kept, held))

        def begin(depth: int, start: Start) -> list[ValidatedBoosting]:
            settings = self.settings() | {"max_depth": depth}
            return [ValidatedBoosting(*fold, settings, start) for fold in folds]

        chosen = _NOTHING_TO_CHOOSE_BY
        if folds:
            choice = TreeChoice(
                self.max_depth, self.n_estimators, self.start, self.learning_rate, begin
            )
            fitted = float(np.mean([len(kept.outcome) for kept, *_ in folds]))
            tries_linear = 0 < (~rows.is_category).sum() <= _MOST_LINEAR_COLUMNS
            chosen = choice.choose(len(rows.outcome), fitted, bool(tries_linear))
        if rows.bins != USUAL_BINS:
            chosen = chosen | {"max_bin": rows.bins}
        return {name: value for name, value in chosen.items() if getattr(self, name) is None}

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
