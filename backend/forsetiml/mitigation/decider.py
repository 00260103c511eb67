"""The one interface of a baseline and of every mitigated model."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.metaestimators import available_if

from forsetiml.errors import InputError
from forsetiml.metrics.design import Design
from forsetiml.mitigation.cutoff import choose_cutoff
from forsetiml.mitigation.inputs import (
    ROUTING_HINT,
    checked_identifiers,
    checked_outcome,
    checked_weights,
    group_names,
)
from forsetiml.mitigation.rows import HIGHEST_DRAW, UNKNOWN_GROUP, Rows, TrainingRows, row_draws
from forsetiml.models.configurable import Configurable
from forsetiml.models.encoding import FeatureSchema, as_frame
from forsetiml.schema import Floats, Ints, ProblemKind


class Decider(Configurable):
    """Scores and decides rows. In classification 1 is the favorable outcome and decision.

    The public methods check and convert their input. Subclasses implement `_fit` and
    `score_rows`, and `decide_rows` where the decision is not the score against `cutoff_`.
    """

    # With scikit-learn's metadata routing on, the groups reach these without being requested.
    __metadata_request__fit: ClassVar = {"sensitive_features": True}
    __metadata_request__predict: ClassVar = {"sensitive_features": True}
    __metadata_request__predict_proba: ClassVar = {"sensitive_features": True}
    __metadata_request__score: ClassVar = {"sensitive_features": True, "sample_weight": True}

    estimator: Any = None
    """A learner, any scikit-learn estimator, or another method to chain; XGBoost by default."""
    problem: ProblemKind = "classification"
    cutoff: float | None = None
    """The lowest favorable score; None chooses it on validation rows."""
    random_state: int = 0

    @property
    def needs_group_at_decision(self) -> bool:
        return False

    @property
    def infers_group(self) -> bool:
        """Whether the fitted model holds a model of the group."""
        return False

    @property
    def randomizes(self) -> bool:
        return False

    def fit(
        self,
        X: Any,
        y: Any,
        *,
        sensitive_features: Any,
        sample_weight: Any = None,
        person: Any = None,
        identifiers: Any = None,
    ) -> Self:
        """Rows with one `person` stay on one side of every validation split.

        A method that randomizes draws from a row's entry in `identifiers`, or else from its values.
        """
        return self.fit_rows(
            self.training_rows(X, y, sensitive_features, sample_weight, person, identifiers)
        )

    def training_rows(
        self,
        X: Any,
        y: Any,
        sensitive_features: Any,
        sample_weight: Any = None,
        person: Any = None,
        identifiers: Any = None,
    ) -> TrainingRows:
        frame = as_frame(X)
        if frame.empty:
            raise InputError("X must hold at least one row and one column.")
        features = FeatureSchema.learn(frame).conform(frame)
        groups = group_names(sensitive_features, len(frame))
        if len(groups.categories) < 2:
            raise InputError("sensitive_features must hold at least two groups.")
        weights = checked_weights(sample_weight, len(frame))
        return TrainingRows(
            features=features,
            groups=groups.codes.astype(np.int64),
            draws=self._draws(features, identifiers),
            outcome=checked_outcome(y, len(frame), self.problem),
            weights=weights,
            group_names=tuple(groups.categories),
            design=Design(
                weights=weights if np.ptp(weights) else None,
                people=None if person is None else pd.factorize(np.ravel(person), sort=True)[0],
            ),
        )

    def predict_score(
        self, X: Any, *, sensitive_features: Any = None, draws: Any = None, identifiers: Any = None
    ) -> Floats:
        """The probability of the favorable outcome; for regression the prediction."""
        return self.score_rows(self.rows(X, sensitive_features, draws, identifiers))

    @available_if(is_classifier)  # type: ignore[untyped-decorator]
    def predict_proba(
        self, X: Any, *, sensitive_features: Any = None, identifiers: Any = None
    ) -> Floats:
        scores = self.predict_score(
            X, sensitive_features=sensitive_features, identifiers=identifiers
        )
        return np.column_stack([1 - scores, scores])

    def predict(
        self, X: Any, *, sensitive_features: Any = None, draws: Any = None, identifiers: Any = None
    ) -> np.ndarray:
        """Decisions, or regression predictions. `draws` replaces the rows' own random draws."""
        decisions = self.decide_rows(self.rows(X, sensitive_features, draws, identifiers))
        return decisions if self.problem == "regression" else decisions.astype(np.int64)

    def score(
        self,
        X: Any,
        y: Any,
        *,
        sensitive_features: Any = None,
        sample_weight: Any = None,
        identifiers: Any = None,
    ) -> float:
        """Accuracy, or R² for regression, as scikit-learn's model selection expects."""
        measure = r2_score if self.problem == "regression" else accuracy_score
        decisions = self.predict(X, sensitive_features=sensitive_features, identifiers=identifiers)
        return float(measure(y, decisions, sample_weight=sample_weight))

    def rows(
        self, X: Any, sensitive_features: Any = None, draws: Any = None, identifiers: Any = None
    ) -> Rows:
        features = self.schema_.conform(as_frame(X))
        if draws is None:
            draws = self._draws(features, identifiers)
        return Rows(
            features=features,
            groups=self._group_codes(sensitive_features, len(features)),
            draws=np.broadcast_to(np.clip(draws, 0.0, HIGHEST_DRAW), len(features)),
        )

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.cutoff is not None and not 0 < self.cutoff < 1:
            raise InputError("The cutoff must lie between 0 and 1.", field="cutoff")

    def fit_rows(self, train: TrainingRows) -> Self:
        self.check_parameters()
        self._start_fit(train)
        self._fit(train)
        return self

    def _start_fit(self, train: TrainingRows) -> None:
        self.schema_ = FeatureSchema.learn(train.features)
        self.groups_ = train.group_names
        self.classes_ = np.array([0, 1])
        self.cutoff_: float | None = None
        """None for regression, and where no single cutoff decides."""

    def _fit(self, train: TrainingRows) -> None:
        raise NotImplementedError

    def score_rows(self, rows: Rows) -> Floats:
        raise NotImplementedError

    def decide_rows(self, rows: Rows) -> Floats:
        scores = self.score_rows(rows)
        return scores if self.cutoff_ is None else (scores >= self.cutoff_).astype(np.float64)

    def scores_and_decisions(self, rows: Rows) -> tuple[Floats, Floats]:
        """Scores the rows only once where a cutoff decides."""
        scores = self.score_rows(rows)
        if self.cutoff_ is not None:
            return scores, (scores >= self.cutoff_).astype(np.float64)
        return scores, scores if self.problem == "regression" else self.decide_rows(rows)

    def cutoff_for(self, rows: TrainingRows, unseen_scores: Floats) -> float:
        """The user's cutoff, or the one that suits scores from fits that left these rows out."""
        return self.cutoff or choose_cutoff(unseen_scores, rows.outcome, rows.weights)

    def _draws(self, features: pd.DataFrame, identifiers: Any) -> Floats:
        return row_draws(
            features, self.random_state, checked_identifiers(identifiers, len(features))
        )

    def _group_codes(self, sensitive_features: Any, count: int) -> Ints:
        if not self.needs_group_at_decision:
            return np.full(count, UNKNOWN_GROUP)
        if sensitive_features is None:
            raise InputError(f"{self.title} needs each row's group. {ROUTING_HINT}")
        groups = group_names(sensitive_features, count)
        unseen = [repr(name) for name in groups.categories if name not in self.groups_]
        if unseen:
            raise InputError(
                f"{self.title} needs each row's group, and no training row was in "
                f"{', '.join(unseen[:10])}."
            )
        return groups.set_categories(self.groups_).codes.astype(np.int64)
