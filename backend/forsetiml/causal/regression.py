"""The regressions behind the effects: a linear model, then trees for what it missed."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import xgboost
from scipy import sparse
from scipy.special import expit

from forsetiml.causal.layout import is_nominal
from forsetiml.causal.linear import Regressors, fit_scaled, quickest_form
from forsetiml.causal.precision import effective_n, fitting_weights
from forsetiml.causal.sample import standardized
from forsetiml.causal.screening import reliance
from forsetiml.metrics.design import Design
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.cells import categorical

_MANY_CATEGORIES = 40
_LEAST_CATEGORY_ROWS = 5
_MOST_TRAINING_ROWS = 40_000
_LEAST_ROWS_FOR_TREES = 500
_HELD_OUT_EVERY = 5
_TREES = {"max_depth": 4, "eta": 0.25, "min_child_weight": 10, "lambda": 10, "max_bin": 64}


@dataclass(frozen=True)
class Encoded:
    """The same rows for the two models."""

    linear: Regressors
    """An intercept, standardized numbers, and indicators of categories and of missing numbers."""
    sources: Ints
    """A number for each of those, which the indicators of one column's categories share."""
    trees: Floats
    kinds: list[str]

    def __len__(self) -> int:
        return len(self.trees)

    def take(self, rows: Ints) -> Self:
        return type(self)(self.linear[rows], self.sources, self.trees[rows], self.kinds)

    @property
    def of_many_categories(self) -> Bools:
        return np.asarray(np.bincount(self.sources)[self.sources] > _MANY_CATEGORIES)

    def reliance(self, values: Floats, binary: bool, design: Design) -> Floats:
        return reliance(self.linear, self.sources, values, binary, design)


class Encoder:
    """Ranks categories by frequency, so that their names decide nothing."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.names = list(frame.columns)
        self.ranks: dict[str, _Ranks] = {}
        self.scales: dict[str, tuple[float, float, bool]] = {}
        for name in self.names:
            column = frame[name]
            if is_nominal(column):
                self.ranks[name] = _Ranks(categorical(column))
            else:
                varies = column.nunique() > 1
                center, spread = (column.mean(), column.std()) if varies else (0.0, np.inf)
                self.scales[name] = (center, spread, column.hasnans)

    def __call__(self, frame: pd.DataFrame) -> Encoded:
        rows, trees = len(frame), np.empty((len(self.names), len(frame)))
        # Every row has one entry in each block of columns: its value, and its place in the block.
        first = np.zeros(rows, np.int32)
        entries: list[Floats | Bools] = [np.ones(rows)]
        places, widths = [first], [1]
        for values, name in zip(trees, self.names, strict=True):
            if (ranks := self.ranks.get(name)) is not None:
                values[:] = ranks(frame[name])
                if ranks.count:
                    entries.append(indicated := ~np.isnan(values))
                    places.append(np.where(indicated, values, 0).astype(np.int32))
                    widths.append(ranks.count)
            else:
                center, spread, incomplete = self.scales[name]
                values[:] = ((frame[name].to_numpy(float) - center) / spread).round(6)
                entries += [np.nan_to_num(values), np.isnan(values)][: 1 + incomplete]
                places += [first] * (1 + incomplete)
                widths += [1] * (1 + incomplete)
        starts = np.cumsum([0, *widths], dtype=np.int32)
        columns = (np.array(places) + starts[:-1, None]).T.ravel()
        ends = np.arange(rows + 1, dtype=sparse.get_index_dtype(maxval=columns.size)) * len(widths)
        linear = sparse.csr_array(
            (np.array(entries, np.float64).T.ravel(), columns, ends), (rows, starts[-1])
        )
        kinds = ["c" if name in self.ranks else "q" for name in self.names]
        sources = np.repeat(np.arange(len(widths)), widths)
        return Encoded(quickest_form(linear), sources, np.ascontiguousarray(trees.T), kinds)


class _Ranks:
    """Each category's rank by frequency. A blank, a rare and an unseen one have none."""

    def __init__(self, values: pd.Categorical) -> None:
        self.categories = values.categories
        counts = np.bincount(values.codes.astype(np.int64) + 1, minlength=len(self.categories) + 1)[
            1:
        ]
        # Among many categories, such as postal codes, the rare ones can hold most of the rows.
        least = 2 if np.count_nonzero(counts) > _MANY_CATEGORIES else _LEAST_CATEGORY_ROWS
        self.count = int((counts >= least).sum())
        self.by_code = np.full(len(counts) + 1, np.nan)
        self.by_code[np.argsort(-counts, kind="stable")[: self.count]] = np.arange(self.count)

    def __call__(self, column: pd.Series) -> Floats:
        values = categorical(column if is_nominal(column) else column.astype("category"))
        by_code = self.by_code
        if values.categories is not self.categories:
            ranks = dict(zip(map(str, self.categories.tolist()), by_code[:-1], strict=True))
            texts = map(str, values.categories.tolist())
            by_code = np.array([*(ranks.get(text, np.nan) for text in texts), np.nan])
        return np.asarray(by_code.take(values.codes))


def encode(frame: pd.DataFrame) -> Encoded:
    return Encoder(frame)(frame)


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
        scales = inputs.reliance(values, binary, design)
        values = values if binary else standardized(values, design).round(9)
        self.coefficients = fit_scaled(inputs.linear, scales, values, binary, weights)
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
