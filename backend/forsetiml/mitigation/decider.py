"""The one interface of a baseline and of every mitigated model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.metaestimators import available_if

from forsetiml.errors import InputError
from forsetiml.metrics.design import Design
from forsetiml.metrics.grouping import known_groups
from forsetiml.mitigation.cutoff import choose_cutoff, shifted
from forsetiml.mitigation.inputs import (
    ROUTING_HINT,
    checked_identifiers,
    checked_outcome,
    checked_people,
    checked_weights,
    group_names,
)
from forsetiml.mitigation.own_model import OwnModel
from forsetiml.mitigation.rows import HIGHEST_DRAW, UNKNOWN_GROUP, Rows, TrainingRows, row_draws
from forsetiml.models.encoding import FEWEST_HOLDERS, MAX_CATEGORIES, FeatureSchema
from forsetiml.models.estimator import TableEstimator
from forsetiml.models.inputs import check_monotone, column_names, training_frame
from forsetiml.models.learner import Learner
from forsetiml.schema import Direction, Floats, Ints, ProblemKind

_OF_NEW_ROWS = {"sensitive_features": True, "identifiers": True}


class Decider(TableEstimator):
    """Scores and decides rows. In classification 1 is the favorable outcome and decision.

    The public methods check and convert their input. Subclasses implement `_fit` and
    `score_rows`, and `decide_rows` where the decision is not the score against `cutoff_`.
    """

    # With scikit-learn's metadata routing on, these arrive without being requested.
    __metadata_request__fit: ClassVar = _OF_NEW_ROWS | {"sample_weight": True, "person": True}
    __metadata_request__predict: ClassVar = _OF_NEW_ROWS
    __metadata_request__predict_proba: ClassVar = _OF_NEW_ROWS
    __metadata_request__score: ClassVar = _OF_NEW_ROWS | {"sample_weight": True}

    overfits: ClassVar[bool] = True
    """False where its training rows get the outputs that new rows would, and so need no folds."""

    estimator: Any = None
    """A learner, any scikit-learn estimator, or another method to chain; XGBoost by default."""
    problem: ProblemKind = "classification"
    cutoff: float | None = None
    """The lowest favorable score; None chooses it on validation rows."""
    random_state: int = 0
    """Seeds the splits, the fit and the rows' draws."""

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

    @property
    def most_categories(self) -> int | None:
        """How many of a column's categories the model reads; None where that is not known."""
        return None

    @property
    def needs_identifiers(self) -> bool:
        """Whether the training rows were too much alike to draw from their values."""
        return getattr(self, "needs_identifiers_", False)

    def fit(
        self,
        X: Any,
        y: Any,
        *,
        sensitive_features: Any = None,
        sample_weight: Any = None,
        person: Any = None,
        identifiers: Any = None,
    ) -> Self:
        """Learn `y`, where 1 is favorable, from `X` and each row's `sensitive_features`.

        `X` is a pandas, Polars or Arrow frame, an array or a sparse matrix. Rows with one `person`
        stay on one side of every validation split. A method that randomizes draws from a row's
        entry in `identifiers`, or else from its values.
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
        rules: Literal[1, 2] = 2,
    ) -> TrainingRows:
        frame = training_frame(X)
        features = FeatureSchema.learn(frame).conform(frame)
        outcome = checked_outcome(y, len(frame), self.problem)
        if sensitive_features is None:
            raise InputError(f"Fitting needs each row's group. {ROUTING_HINT}")
        groups = group_names(sensitive_features, len(frame))
        if (known_groups(list(groups.categories)) | (rules == 1)).sum() < 2:
            raise InputError(
                "sensitive_features must hold at least two groups that are not blank "
                f"(n_samples={len(frame)})."
            )
        weights = checked_weights(sample_weight, len(frame))
        people = checked_people(person, len(frame))
        if rules == 1:
            draws = self.draws_of(features, None)
        else:
            # A one-off text tells no two new rows apart, since they read it as missing.
            shared = FeatureSchema.learn(features, FEWEST_HOLDERS, MAX_CATEGORIES, people)
            draws = self.draws_of(shared.conform(features), identifiers)
        return TrainingRows(
            features=features,
            groups=groups.codes.astype(np.int64),
            draws=draws,
            outcome=outcome,
            weights=weights,
            group_names=tuple(groups.categories),
            design=Design(weights=weights if np.ptp(weights) else None, people=people),
            group_columns=column_names(sensitive_features),
            rules=rules,
        )

    def predict_score(
        self, X: Any, *, sensitive_features: Any = None, draws: Any = None, identifiers: Any = None
    ) -> Floats:
        """The probability of the favorable outcome; for regression the prediction."""
        return self.score_rows(self._rows_to_decide(X, sensitive_features, draws, identifiers))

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
        decisions = self.decide_rows(
            self._rows_to_decide(X, sensitive_features, draws, identifiers)
        )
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
        if self.problem == "classification" and not np.isin(y, (0, 1)).all():
            raise InputError("y must hold 1 for the favorable outcome, and otherwise 0.")
        return float(measure(y, decisions, sample_weight=sample_weight))

    def rows(
        self, X: Any, sensitive_features: Any = None, draws: Any = None, identifiers: Any = None
    ) -> Rows:
        features = self._read(X)
        if draws is None:
            draws = self.draws_of(features, identifiers)
        return Rows(
            features=features,
            groups=self._group_codes(sensitive_features, len(features)),
            draws=np.broadcast_to(np.clip(draws, 0.0, HIGHEST_DRAW), len(features)),
        )

    def _rows_to_decide(
        self, X: Any, sensitive_features: Any, draws: Any, identifiers: Any
    ) -> Rows:
        if self.needs_identifiers and identifiers is None and draws is None:
            raise InputError(
                f"{self.title} decides by chance, and its rows are too much alike to draw from "
                "their values. Pass identifiers, as in fit."
            )
        return self.rows(X, sensitive_features, draws, identifiers)

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.cutoff is not None and not 0 < self.cutoff < 1:
            raise InputError("The cutoff must lie between 0 and 1.", field="cutoff")

    def fit_rows(self, train: TrainingRows) -> Self:
        self.check_parameters()
        self._start_fit(train)
        train = replace(train, features=self.schema_.conform(train.features))
        if train.learner_choices is None:
            check_monotone(self.monotone, train.features)
            train = replace(train, learner_choices=self.choose_learner_parameters(train))
        self.learner_choices_ = dict(train.learner_choices or {})
        """The parameters that the learner left open, as they were chosen."""
        self._fit(train)
        return self

    @property
    def innermost(self) -> Any:
        """The learner or estimator at the heart of the chain."""
        return self.estimator.innermost if isinstance(self.estimator, Decider) else self.estimator

    @property
    def monotone(self) -> Mapping[str, Direction] | None:
        return self.innermost.monotone if isinstance(self.innermost, Learner) else None

    def choose_learner_parameters(self, train: TrainingRows) -> dict[str, Any]:
        """Values for the parameters that the learner leaves open."""
        return {}

    def _start_fit(self, train: TrainingRows) -> None:
        if isinstance(own := self.innermost, OwnModel) and own.stands:
            self._set_schema(own.schema)
        elif train.rules == 1 or (most := self.most_categories) is None:
            self._set_schema(FeatureSchema.learn(train.features))
        else:
            # No part of the model sees, and so none keeps, a text that the learner would not read.
            people = train.design.people
            self._set_schema(FeatureSchema.learn(train.features, FEWEST_HOLDERS, most, people))
        self.rules_, self.group_columns_, self.needs_identifiers_ = (
            train.rules,
            train.group_columns,
            False,
        )
        self.groups_ = train.group_names
        self.classes_ = np.array([0, 1])
        self.cutoff_: float | None = None
        """None for regression, and where no single cutoff decides."""
        self.implied_cutoff_: float | None = None
        """Where decisions do not follow from the scores, the score that approves as many."""

    def _fit(self, train: TrainingRows) -> None:
        raise NotImplementedError

    def score_rows(self, rows: Rows) -> Floats:
        raise NotImplementedError

    def decide_rows(self, rows: Rows) -> Floats:
        scores = self.score_rows(rows)
        return scores if self.cutoff_ is None else (scores >= self.cutoff_).astype(np.float64)

    def plain_learner(self) -> Learner | None:
        """The fitted learner whose score of a row's own values is this model's, if there is one."""
        return None

    def columns_read(self) -> set[str]:
        """The columns that can move a score or a decision of the fitted model."""
        learner = None if self.infers_group or self.randomizes else self.plain_learner()
        return learner.columns_read() if learner else set(self.schema_.categories)

    def scores_and_decisions(self, rows: Rows) -> tuple[Floats, Floats]:
        """Scores the rows only once where a cutoff decides."""
        scores = self.score_rows(rows)
        if self.cutoff_ is not None:
            return scores, (scores >= self.cutoff_).astype(np.float64)
        return scores, scores if self.problem == "regression" else self.decide_rows(rows)

    def cutoffs(self, rows: Rows) -> Floats | None:
        """Each row's lowest favorable score; None where more than a cutoff decides."""
        return None if self.cutoff_ is None else np.full(len(rows), self.cutoff_)

    def shift_cutoffs(self, by_log_odds: float) -> None:
        """Make the fitted model stricter, or with a negative shift more lenient."""
        if self.cutoff_ is not None:
            self.cutoff_ = shifted(self.cutoff_, by_log_odds)
        if inner := getattr(self, "inner_", None):
            inner.shift_cutoffs(by_log_odds)

    def cutoff_for(self, rows: TrainingRows, unseen_scores: Floats) -> float:
        """The user's cutoff, or the one that suits scores from fits that left these rows out."""
        return self.cutoff or choose_cutoff(unseen_scores, rows.outcome, rows.weights)

    def draws_of(self, features: pd.DataFrame, identifiers: Any) -> Floats:
        return row_draws(
            features, self.random_state, checked_identifiers(identifiers, len(features))
        )

    def _group_codes(self, sensitive_features: Any, count: int) -> Ints:
        if not self.needs_group_at_decision:
            return np.full(count, UNKNOWN_GROUP)
        if sensitive_features is None:
            raise InputError(f"{self.title} needs each row's group. {ROUTING_HINT}")
        # Models of stored format 1 lack the attribute.
        groups = group_names(sensitive_features, count, getattr(self, "group_columns_", None))
        return self.group_places(groups.categories.tolist()).take(groups.codes)

    def group_places(self, names: Sequence[str]) -> Ints:
        """Each name's position in `groups_`. Refuses a known group that training lacked."""
        places = {name: place for place, name in enumerate(self.groups_)}
        new = sorted({name for name in names if name not in places})
        if unseen := [repr(name) for name in new if self.refuses_group(name)]:
            raise InputError(
                f"{self.title} needs each row's group, and no training row was in "
                f"{', '.join(unseen[:10])}."
            )
        return np.array([places.get(name, UNKNOWN_GROUP) for name in names], dtype=np.int64)

    def refuses_group(self, name: str) -> bool:
        """A model of stored format 1 has no rule for a blank that its training rows lacked."""
        strict = getattr(self, "rules_", 1) == 1
        return name not in self.groups_ and (strict or bool(known_groups([name])[0]))
