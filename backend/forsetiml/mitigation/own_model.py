"""A caller's scikit-learn estimator, given rows as their frame spells them."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.base import clone

from forsetiml.errors import InputError
from forsetiml.mitigation.wrapped import fit_estimator, is_frozen
from forsetiml.models.configurable import Configurable
from forsetiml.models.encoding import DenseEncoder, FeatureSchema
from forsetiml.schema import Floats, ProblemKind, Result


@dataclass(frozen=True)
class Spelling:
    """The way back from a feature to the caller's own values and type."""

    dtype: Any
    values: dict[str, Any] | None
    """For categories, the caller's value of each."""
    blank: Any
    """What the caller writes for a blank, such as a question mark."""
    usual: Any
    """Stands in for the whole column where a method or a search leaves it out."""

    @classmethod
    def learn(cls, ours: pd.Series, theirs: pd.Series) -> Self:
        known, values = ours.notna().to_numpy(), None
        if ours.dtype == "category":
            first = known & ~ours.duplicated().to_numpy()
            values = dict(zip(ours[first].astype(str), theirs[first], strict=True))
        blank, usual = (
            part.value_counts(dropna=False).idxmax() if len(part) else np.nan
            for part in (theirs[~known], theirs)
        )
        return cls(theirs.dtype, values, blank, usual)

    def restore(self, column: pd.Series) -> pd.Series:
        if self.values is not None:
            if column.dtype != "category":  # a method has made numbers of it
                return column
            own = [self.values.get(name, self.blank) for name in column.cat.categories]
            cells = np.array([*own, self.blank], dtype=object)[column.cat.codes]
            column = pd.Series(cells, column.index, dtype=object)
        elif not pd.isna(self.blank):
            column = column.where(column.notna(), self.blank)
        # Whole numbers take neither a blank nor a changed value's fraction.
        if self.dtype.kind in "iub" and not (column.astype("float64") % 1 == 0).all():
            return column.astype("float64")
        return column.astype(self.dtype)


class OwnModelUse(Result):
    """How a caller's estimator was used."""

    name: str
    stands: bool
    frozen: bool
    named: bool
    encodes: bool
    has_probabilities: bool
    favorable: list[str]
    """Of a fitted classifier, the classes that were read as favorable."""


class OwnModel(Configurable):
    """A fitted one stands as it is for all training rows, and any other fit is a fresh copy's."""

    title = "Your model"

    estimator: Any
    problem: ProblemKind
    schema: FeatureSchema
    """Of the whole table, so that no category that the estimator knows is lost on the way."""
    spellings: Mapping[str, Spelling]
    """The columns that it reads, in its order."""
    named: bool = True
    """False where it was fitted on an array."""
    encodes: bool = False
    """Whether it gets standardized numbers and one-hot categories, as it cannot take the table."""
    stands: bool = False
    favorable: tuple[int, ...] = (1,)
    """The places of the favorable classes among its own."""
    slope: float = 1.0
    """Turns a decision function into log odds, where it has no probabilities."""
    encoder: DenseEncoder | None = None

    def __sklearn_clone__(self) -> Self:
        return copy.copy(self)

    @property
    def name(self) -> str:
        own = self.estimator.estimator if is_frozen(self.estimator) else self.estimator
        return type(own).__name__

    @property
    def frozen(self) -> bool:
        return is_frozen(self.estimator)

    def use(self) -> OwnModelUse:
        classes = getattr(self.estimator, "classes_", None) if self.stands else None
        return OwnModelUse(
            **{name: getattr(self, name) for name in ("name", "stands", "frozen", "named")},
            encodes=self.encodes,
            has_probabilities=not self._has_margins_only,
            favorable=[] if classes is None else [str(classes[at]) for at in self.favorable],
        )

    @property
    def _has_margins_only(self) -> bool:
        return self.problem == "classification" and not hasattr(self.estimator, "predict_proba")

    def fitted_on(self, features: pd.DataFrame, outcome: Floats, weights: Floats | None) -> Self:
        if self.frozen:
            return self
        fresh = replace(self, estimator=clone(self.estimator), stands=False, favorable=(1,))
        labels: np.ndarray = outcome if self.problem == "regression" else outcome.astype(np.int64)
        if len(classes := getattr(self.estimator, "classes_", ())) == 2:
            # Its settings may name its classes, as class weights do.
            fresh.favorable = self.favorable
            labels = np.asarray(classes)[labels if self.favorable == (1,) else 1 - labels]
        if self.encodes:
            fresh.encoder = DenseEncoder().fit(features)
        fit_estimator(fresh.estimator, fresh.inputs(features), labels, weights)
        return fresh.with_slope(features, outcome)

    def with_slope(self, features: pd.DataFrame, outcome: Floats) -> Self:
        """A curve through the estimator's own boundary, so that its decisions stay."""
        if not self._has_margins_only:
            return self
        right = self._margins(features) * (2 * outcome - 1)
        unit = float(right.std()) or 1.0
        best = minimize_scalar(
            lambda slope: np.logaddexp(0, -slope * right / unit).mean(), bounds=(0.01, 10)
        )
        return replace(self, slope=best.x / unit)

    def inputs(self, features: pd.DataFrame) -> Any:
        if self.encoder is not None:
            return self.encoder.transform(features)
        if all(name in self.schema.categories for name in features.columns):
            features = pd.DataFrame(
                {
                    name: spelling.restore(features[name])
                    if name in features
                    else pd.Series(spelling.usual, features.index, spelling.dtype)
                    for name, spelling in self.spellings.items()
                }
            )
        return features if self.named else features.to_numpy()

    def scores(self, features: pd.DataFrame) -> Floats:
        """The chance of the favorable outcome; for regression the prediction."""
        if self.problem == "regression":
            return self._output("predict", features).ravel()
        if not self._has_margins_only:
            chances = self._output("predict_proba", features)[:, self.favorable].sum(axis=1)
            return np.asarray(np.clip(chances, 0, 1))
        return np.asarray(expit(self.slope * self._margins(features)))

    def _margins(self, features: pd.DataFrame) -> Floats:
        margins = self._output("decision_function", features).ravel()
        return margins if self.favorable == (1,) else -margins

    def _output(self, method: str, features: pd.DataFrame) -> Floats:
        try:
            return np.asarray(getattr(self.estimator, method)(self.inputs(features)), np.float64)
        except (TypeError, ValueError, KeyError) as error:
            raise InputError(f"{self.name} could not score these rows: {error}", "model") from error
