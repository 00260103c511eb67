"""An XGBoost booster that is grown a few rounds at a time, from the mean or a linear model."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from forsetiml.models.encoding import FEWEST_HOLDERS, MAX_CATEGORIES, FeatureSchema
from forsetiml.models.ridge import linear_weights
from forsetiml.models.tree_choice import Start
from forsetiml.schema import Bools, Floats, Ints

if TYPE_CHECKING:
    import xgboost

# One tree copies one column's term of a linear model, in up to 64 steps.
_COPYING = {
    "max_depth": 6,
    "eta": 1,
    "lambda": 0,
    "min_child_weight": 0.5,
    "subsample": 1,
    "colsample_bytree": 1e-9,
}
USUAL_BINS = 256
_BINS_OF_ALL_COLUMNS = 100 * USUAL_BINS
_FEWEST_BINS_TO_SCREEN = 16
_MOST_UNBINNED_CELLS = 5_000_000
_ONLY = 1e12
"""The feature weight that makes a column the one that a tree samples."""


def affordable_bins(columns: int, fewest: int) -> int:
    """Every node tries every bin, which on a wide table costs more than the rows do."""
    return int(np.clip(_BINS_OF_ALL_COLUMNS // max(columns, 1), fewest, USUAL_BINS))


@dataclass(frozen=True)
class BoostedRows:
    codes: np.ndarray
    """Numbers and category codes as float32, with NaN for a blank."""
    outcome: Floats
    weights: Floats
    is_category: Bools
    bins: int = USUAL_BINS
    """Into which each number is cut."""

    def take(self, positions: Ints) -> Self:
        parts = (self.codes[positions], self.outcome[positions], self.weights[positions])
        return type(self)(*parts, self.is_category, self.bins)

    @cached_property
    def unbinned(self) -> "xgboost.DMatrix":
        import xgboost

        return xgboost.DMatrix(self.codes, **self._described())

    @cached_property
    def matrix(self) -> "xgboost.DMatrix":
        """Both kinds grow the same trees. Binning while reading saves memory, and costs time."""
        import xgboost

        if self.codes.size <= _MOST_UNBINNED_CELLS:
            return self.unbinned
        return xgboost.QuantileDMatrix(self.codes, max_bin=self.bins, **self._described())

    def _described(self) -> dict[str, Any]:
        return {
            "label": self.outcome,
            "weight": self.weights,
            "feature_types": ["c" if each else "q" for each in self.is_category],
            "enable_categorical": True,
        }


class Boosting:
    def __init__(self, rows: BoostedRows, settings: Mapping[str, Any], start: Start) -> None:
        import xgboost

        self._rows, self._settings = rows, {**settings, "max_bin": rows.bins}
        self.booster = xgboost.Booster(self._settings, [rows.matrix])
        self._rounds = 0
        if start == "linear":
            self._copy_linear_model()

    def grow(self, rounds: int) -> None:
        for _ in range(rounds):
            self.booster.update(self._rows.matrix, self._rounds)
            self._rounds += 1

    def _copy_linear_model(self) -> None:
        """Of the numbers alone. Written as trees, it leaves the model an ordinary booster."""
        rows, settings = self._rows, self._settings
        numbers = np.ma.masked_invalid(rows.codes.astype(np.float64))
        varies = np.ma.filled(numbers.max(axis=0) > numbers.min(axis=0), False)
        columns = np.flatnonzero(varies & ~rows.is_category)
        if not len(columns) or np.ptp(rows.outcome) == 0:
            return
        numbers = numbers[:, columns]
        standard = np.ma.filled((numbers - numbers.mean(axis=0)) / numbers.std(axis=0), 0.0)
        classifies = settings["objective"] == "binary:logistic"
        signs = np.array(settings.get("monotone_constraints", [0] * len(varies)))[columns]
        slopes, level = linear_weights(standard, rows.outcome, rows.weights, 1.0, classifies, signs)
        base = float(np.clip(expit(level), 1e-6, 1 - 1e-6)) if classifies else level
        self.booster.set_param({**_COPYING, "base_score": base})
        for column, terms in zip(columns, (standard * slopes).T, strict=True):
            if terms.any():
                sampled = np.where(np.arange(len(varies)) == column, _ONLY, 0.0)
                rows.matrix.set_info(feature_weights=sampled)
                self.booster.boost(rows.matrix, self._rounds, grad=-terms, hess=np.ones(len(terms)))
                self._rounds += 1
        self.booster.set_param({name: settings.get(name, 1) for name in _COPYING})


class ValidatedBoosting(Boosting):
    """Its booster keeps the held-out rows' scores, so a look at them costs the new trees alone."""

    def __init__(
        self, rows: BoostedRows, held: BoostedRows, settings: Mapping[str, Any], start: Start
    ) -> None:
        super().__init__(rows, settings, start)
        self._held = held

    def errors(self) -> Floats:
        scores = self.booster.predict(self._held.unbinned, validate_features=False)
        return np.asarray(self._held.weights * (scores - self._held.outcome) ** 2)


def held_out_chances(
    learned: pd.DataFrame,
    outcomes: Iterable[Floats],
    weights: Floats | None,
    held: pd.DataFrame,
    rounds: int,
    settings: Mapping[str, Any],
) -> Iterator[Floats]:
    """For each outcome of 0 and 1, its chance in the held rows. It needs no scikit-learn."""
    schema = FeatureSchema.learn(learned, FEWEST_HOLDERS, MAX_CATEGORIES)
    codes, held_codes = (schema.code(frame).with_nan() for frame in (learned, held))
    weights = np.ones(len(learned)) if weights is None else weights / weights.mean()
    bins = affordable_bins(codes.shape[1], _FEWEST_BINS_TO_SCREEN)
    settings = {"objective": "binary:logistic", "nthread": 1, **settings}
    for outcome in outcomes:
        if all(kinds == [] for kinds in schema.categories.values()):
            yield np.full(len(held), np.average(outcome, weights=weights))
            continue
        rows = BoostedRows(codes, outcome, weights, schema.is_category, bins)
        boosting = Boosting(rows, settings, "mean")
        boosting.grow(rounds)
        yield np.asarray(boosting.booster.inplace_predict(held_codes), np.float64)
