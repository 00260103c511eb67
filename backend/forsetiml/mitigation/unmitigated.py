"""A learner with a cutoff and nothing else: the baseline, and the core of every chain."""

from typing import Any

import numpy as np
from sklearn.base import clone

from forsetiml.errors import InputError
from forsetiml.extras import require_extra
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.own_model import OwnModel
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.splitting import fold_numbers, fold_splits, validation_split
from forsetiml.mitigation.wrapped import check_estimator, fit_estimator
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.models.learner import ALWAYS_FITTED, Learner
from forsetiml.models.support_vectors import SupportVectorMachine
from forsetiml.models.tree_choice import SMALL_TABLE
from forsetiml.schema import Floats

_CHOICE_FOLDS = 3


class Unmitigated(Decider):
    id = "unmitigated"
    title = "No mitigation"

    @property
    def most_categories(self) -> int | None:
        learner = XGBoost() if self.estimator is None else self.estimator
        return learner.most_categories if isinstance(learner, Learner) else None

    def check_parameters(self) -> None:
        super().check_parameters()
        if isinstance(self.estimator, Learner):
            require_extra(self.estimator.extra, self.estimator.title)
            self.estimator.check_promises()
        elif not (self.estimator is None or isinstance(self.estimator, OwnModel)):
            check_estimator(self.estimator, self.problem)

    def new_learner(self) -> Any:
        if self.estimator is None:
            return XGBoost(problem=self.problem, random_state=self.random_state)
        learner = clone(self.estimator)
        if isinstance(learner, Learner):
            learner.set_params(problem=self.problem)
        return learner

    def choose_learner_parameters(self, train: TrainingRows) -> dict[str, Any]:
        learner = self.new_learner()
        if not (isinstance(learner, Learner) and learner.undecided):
            return {}
        if len(train) < SMALL_TABLE:
            splits = fold_splits(train, self.random_state, _CHOICE_FOLDS)
        else:
            splits = [validation_split(train, self.random_state)]
        return learner.choose_parameters(train.features, train.outcome, train.weights, splits)

    def _fit(self, train: TrainingRows) -> None:
        self.learner_ = self._fitted_learner(train)
        if self.problem == "classification":
            self.cutoff_ = self._validated_cutoff(train) if self.cutoff is None else self.cutoff

    def score_rows(self, rows: Rows) -> Floats:
        return self._scores(self.learner_, rows)

    def plain_learner(self) -> Learner | None:
        return self.learner_ if isinstance(self.learner_, Learner) else None

    def held_out_scores(self, kept: TrainingRows, held: Rows) -> Floats:
        """The scores of `held` from a new learner fitted on `kept`."""
        if self.problem == "classification" and np.ptp(kept.outcome) == 0:
            raise InputError("The rarer outcome has too few rows to validate a model on.")
        return self._scores(self._fitted_learner(kept), held)

    def _validated_cutoff(self, train: TrainingRows) -> float:
        kept, held = validation_split(train, self.random_state)
        validation = train.take(held)
        scores = self.held_out_scores(train.take(kept), validation)
        return self.cutoff_for(validation, scores)

    def _fitted_learner(self, train: TrainingRows) -> Any:
        # Not every estimator takes weights, so pass them only where they say something.
        weights = train.weights if np.ptp(train.weights) > 0 else None
        learner = self.new_learner()
        if isinstance(learner, OwnModel):
            stands = learner.stands and not train.is_part
            return learner if stands else learner.fitted_on(train.features, train.outcome, weights)
        if not isinstance(learner, Learner):
            return fit_estimator(learner, train.features, train.outcome, weights)
        learner.set_params(**train.learner_choices or {})
        if learner.monotone:  # a method may have left such a column out
            read = {name: way for name, way in learner.monotone.items() if name in train.features}
            learner.set_params(monotone=read)
        if train.rules == 1 and isinstance(learner, SupportVectorMachine):
            learner.set_params(keeps_rows=True)
        if learner.validation_folds and train.times is not None:
            folds = np.full(len(train), ALWAYS_FITTED)
            folds[validation_split(train, self.random_state)[1]] = 0
            return learner.fit(train.features, train.outcome, weights, folds=folds)
        if learner.validation_folds and train.split_design.people is not None:
            folds = fold_numbers(train, self.random_state, learner.validation_folds)
            return learner.fit(train.features, train.outcome, weights, folds=folds)
        return learner.fit(train.features, train.outcome, weights)

    def _scores(self, learner: Any, rows: Rows) -> Floats:
        if isinstance(learner, Learner):
            return learner.predict_score(rows.inputs)
        if isinstance(learner, OwnModel):
            return learner.scores(rows.features)
        if self.problem == "regression":
            return np.asarray(learner.predict(rows.features), dtype=np.float64)
        return np.asarray(learner.predict_proba(rows.features)[:, 1], dtype=np.float64)
