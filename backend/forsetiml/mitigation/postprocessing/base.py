"""What every post-processor shares: an inner model, and its scores of rows it has not seen."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from forsetiml.errors import InputError
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.groups import adjustable_groups, members, unadjusted_note
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.splitting import (
    FOLDS,
    OUTCOME_BINS,
    cross_fitted,
    fold_splits,
    outcome_bins,
)
from forsetiml.progress import report_progress
from forsetiml.schema import Floats, Ints
from forsetiml.tables.sampling import LARGE_TABLE_ROWS

# A rate on this many rows has a standard error of at most 0.003.
_PLENTY_OF_ROWS = 25_000

NEEDED_OUTCOMES: dict[str, tuple[int, ...]] = {
    "equal_opportunity": (1,),
    "balance_positive_class": (1,),
    "predictive_equality": (0,),
    "balance_negative_class": (0,),
    "equalized_odds": (0, 1),
    "treatment_equality": (0, 1),
    "predictive_parity": (0, 1),
    "negative_predictive_parity": (0, 1),
    "conditional_use_accuracy_equality": (0, 1),
}
"""The outcomes without which a group cannot be brought in line on a notion."""


@dataclass(frozen=True)
class Scored:
    """Training rows with the outputs of models that were not fitted on them."""

    rows: TrainingRows
    scores: Floats
    decisions: Floats
    members: dict[int, Ints]
    """The positions of each group that gets a rule."""

    def mean(self, values: Floats) -> float:
        return float(np.average(values, weights=self.rows.weights))


class _KnownScores(Decider):
    """Stands in for a fitted model, on the one set of rows whose scores are known."""

    scores: Floats

    def score_rows(self, rows: Rows) -> Floats:
        assert len(rows) == len(self.scores)
        return self.scores


class PostProcessor(Method):
    """Subclasses implement `_fit_rule`. Groups too small for a rule keep the model's outputs."""

    def needed_outcomes(self) -> tuple[int, ...]:
        return NEEDED_OUTCOMES.get(self.aim, ())

    def check_rows(self, train: TrainingRows) -> None:
        super().check_rows(train)
        needed = self.needed_outcomes()
        if adjustable_groups(train, needed).sum() < 2:
            kinds = " and ".join("favorable" if outcome else "unfavorable" for outcome in needed)
            raise InputError(
                f"{self.title} needs two groups with {kinds or 'known'} outcomes "
                f"to aim at {self.aim}, and the training rows have fewer.",
                field="mitigation",
            )

    def fit_scores(
        self, train: TrainingRows, scores: Floats, decisions: Floats | None = None
    ) -> Self:
        """Fit the rule alone, on scores of a model that was not fitted on `train`."""
        adjusted = adjustable_groups(train, self.needed_outcomes())
        self.chosen_ = {**unadjusted_note(train, adjusted)}
        if self.problem == "classification":
            self.model_cutoff_ = self._model_cutoff(train, scores)
            """The cutoff before mitigation, which also prices the two errors."""
            if decisions is None:
                decisions = (scores >= self.model_cutoff_).astype(np.float64)
        outputs = scores if decisions is None else decisions
        self._fit_rule(Scored(train, scores, outputs, members(train, adjusted)))
        return self

    def fit_around_scores(
        self, train: TrainingRows, scores: Floats, new_scores: Floats, cutoff: float | None
    ) -> Self:
        """Fit without training a model, to decide only the rows that it gave `new_scores`."""
        self._start_fit(train)
        self.inner_: Decider = _KnownScores(problem=self.problem, scores=new_scores)
        self.inner_.cutoff_ = cutoff
        return self.fit_scores(train, scores)

    def score_rows(self, rows: Rows) -> Floats:
        return self.inner_.score_rows(rows.for_inner())

    def _fit_rule(self, scored: Scored) -> None:
        raise NotImplementedError

    def _fit(self, train: TrainingRows) -> None:
        report_progress(0.0, f"{self.title}: training")
        self.inner_ = self.inner().fit_rows(train.for_inner())
        if not self.inner_.overfits:
            self.fit_scores(train, *self.inner_.scores_and_decisions(train.for_inner()))
            return
        report_progress(0.3, f"{self.title}: scoring held-out folds")
        splits = fold_splits(train, self.random_state)[: self._needed_folds(train)]
        outputs = cross_fitted(splits, train.for_inner(), self._fold_outputs)
        rows = np.sort(np.concatenate([held for _, held in splits]))
        sampled = len(rows) < len(train)
        self.fit_scores(train.take(rows) if sampled else train, outputs[:, 0], outputs[:, 1])
        if sampled:
            part = f"{len(rows):,} of {len(train):,} rows"
            if train.times is None:
                self.chosen_["rule_fitted_on"] = f"a sample of {part}"
            else:
                self.chosen_["rule_validated_on"] = f"the latest {part}"

    def _needed_folds(self, train: TrainingRows) -> int:
        """On a large table, folds are scored only until every group has plenty of each outcome."""
        if len(train) <= LARGE_TABLE_ROWS or not train.design.independent:
            return FOLDS
        adjusted = adjustable_groups(train, self.needed_outcomes())[train.groups]
        sizes = np.bincount((train.groups * OUTCOME_BINS + outcome_bins(train.outcome))[adjusted])
        return ceil(FOLDS * _PLENTY_OF_ROWS / int(sizes[sizes > 0].min()))

    def _model_cutoff(self, train: TrainingRows, scores: Floats) -> float:
        model = getattr(self, "inner_", None)
        cutoff = model and (model.cutoff_ or getattr(model, "implied_cutoff_", None))
        return cutoff or self.cutoff_for(train, scores)

    def _fold_outputs(self, kept: TrainingRows, held: TrainingRows) -> Floats:
        """Each fold repeats the inner model's own choices, so its scores resemble the model's."""
        model = self.inner().set_params(cutoff=self.inner_.cutoff_ or self.cutoff)
        if isinstance(self.inner_, Method):
            names = self.inner_.parameter_model().model_fields.keys() & self.inner_.chosen_.keys()
            model.set_params(**{name: self.inner_.chosen_[name] for name in names})
        return np.column_stack(model.fit_rows(kept).scores_and_decisions(held))
