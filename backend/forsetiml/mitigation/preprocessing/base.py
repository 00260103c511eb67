"""What every pre-processor shares: prepare the rows, choose a strength, fit the inner model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NoReturn

import numpy as np
import pandas as pd
from sklearn.utils import Tags, TransformerTags

from forsetiml.errors import InputError
from forsetiml.mitigation.limits import Limit
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.tuning import MaxGap, tune
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.learner import Learner
from forsetiml.schema import Floats


@dataclass(frozen=True)
class Prepared:
    train: TrainingRows
    distortion: float
    map_features: Callable[[Rows], pd.DataFrame] | None = None
    """What new rows go through as well. It is pickled, so it must hold no training rows."""
    chosen: Mapping[str, float | str | list[str]] = field(default_factory=dict)


class PreProcessor(Method):
    """Subclasses implement `prepare`."""

    __metadata_request__transform: ClassVar = {"sensitive_features": True, "identifiers": True}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def prepare(self, train: TrainingRows) -> Prepared:
        """The changed training rows under the present parameters; fits no inner model."""
        raise NotImplementedError

    def transform(
        self, X: Any, *, sensitive_features: Any = None, identifiers: Any = None
    ) -> pd.DataFrame:
        """New rows' features as the inner model reads them."""
        return _mapped(
            self._rows_to_decide(X, sensitive_features, None, identifiers), self.map_features_
        ).features

    def fit_transform(self, X: Any, y: Any = None, **metadata: Any) -> NoReturn:
        """A pipeline hands on features alone, and would silently lose new weights and labels."""
        raise InputError(
            f"{self.title} trains the model that it wraps, so it must be a pipeline's last step: "
            f"{type(self).__name__}(estimator=your_model)."
        )

    def score_rows(self, rows: Rows) -> Floats:
        return self.inner_.score_rows(_mapped(rows, self.map_features_))

    def decide_rows(self, rows: Rows) -> Floats:
        return self.inner_.decide_rows(_mapped(rows, self.map_features_))

    def plain_learner(self) -> Learner | None:
        keeps_values = self.map_features_ is None or self.keeps_values
        return self.inner_.plain_learner() if keeps_values else None

    @property
    def keeps_values(self) -> bool:
        """Whether its map of new rows does no more than leave columns out."""
        return False

    def _with_soft_labels(self, train: TrainingRows, probabilities: Floats) -> TrainingRows:
        """Each uncertain row once with each label and its weight split, which any learner fits."""
        if isinstance(self.estimator, Method):
            # A chained method validates on these rows, and there each must have one label.
            drawn = np.random.default_rng(self.random_state).random(len(train)) < probabilities
            return replace(train, outcome=drawn.astype(np.float64))
        shares = np.column_stack([1 - probabilities, probabilities])
        positions, labels = np.nonzero(shares)
        rows = train.take(positions)
        weights = rows.weights * shares[positions, labels]
        return replace(rows, outcome=labels.astype(np.float64), weights=weights)

    def _candidates(self, train: TrainingRows) -> Sequence[dict[str, float]]:
        """The parameter values to choose between, weakest first."""
        return [{}]

    def _gap_limit(self) -> float | None:
        return None

    def _fit(self, train: TrainingRows) -> None:
        model = self.inner()
        # Changed rows cannot validate a cutoff: they hold copies, other labels or other weights.
        lacks_cutoff = (
            isinstance(model, Unmitigated)
            and self.problem == "classification"
            and self.cutoff is None
        )
        candidates = self._candidates(train)
        setting = candidates[0]
        if lacks_cutoff or len(candidates) > 1:
            setting, trial = tune(
                self, train, candidates, self._trial_scores, self._gap_limit(), weakest_first=True
            )
            if lacks_cutoff:
                model.set_params(cutoff=trial.cutoff)
        elif (limit := self._gap_limit()) is not None:
            self.limit_ = Limit(limit, None)
        prepared = self._prepared_with(setting, train)
        self.inner_ = model.fit_rows(prepared.train.for_inner())
        self.map_features_ = prepared.map_features
        self.cutoff_ = self.inner_.cutoff_
        self.distortion_ = prepared.distortion
        self.chosen_ = {**setting, **prepared.chosen}

    def _prepared_with(self, setting: dict[str, float], train: TrainingRows) -> Prepared:
        changes: dict[str, Any] = setting
        return replace(self, **changes).prepare(train)

    def _trial_scores(
        self, setting: dict[str, float], kept: TrainingRows, held: TrainingRows
    ) -> Floats:
        prepared = self._prepared_with(setting, kept)
        return self.core().held_out_scores(prepared.train, _mapped(held, prepared.map_features))


class TunedPreProcessor(PreProcessor):
    """A pre-processor with one strength parameter, chosen on validation rows while it is None."""

    strength_name: ClassVar[str]

    max_gap: MaxGap = None

    def strengths(self, train: TrainingRows) -> Sequence[float]:
        """The values to try, weakest first."""
        raise NotImplementedError

    @property
    def strength(self) -> float:
        value = getattr(self, self.strength_name)
        if value is None:
            raise ValueError(f"Set {self.strength_name}, or call fit to have it chosen.")
        return float(value)

    def _candidates(self, train: TrainingRows) -> Sequence[dict[str, float]]:
        if getattr(self, self.strength_name) is not None:
            return [{}]
        return [{self.strength_name: float(value)} for value in self.strengths(train)]

    def _gap_limit(self) -> float | None:
        return self.max_gap


def changed_cells(before: pd.DataFrame, after: pd.DataFrame) -> float:
    """The share of cells that differ between two frames of the same columns and types."""
    same = (before == after) | (before.isna() & after.isna())
    return float(1 - same.to_numpy().mean())


def _mapped(rows: Rows, map_features: Callable[[Rows], pd.DataFrame] | None) -> Rows:
    mapped = rows if map_features is None else Rows(map_features(rows), rows.groups, rows.draws)
    return mapped.for_inner()
