"""What every post-processor shares: an inner model, and its scores of rows it has not seen."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from forsetiml.errors import InputError
from forsetiml.mitigation.cutoff import choose_cutoff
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
        report_progress(0.3, f"{self.title}: scoring held-out folds")
        splits = fold_splits(train, self.random_state)[: self._needed_folds(train)]
        outputs = cross_fitted(splits, train.for_inner(), self._fold_outputs)
        rows = np.sort(np.concatenate([held for _, held in splits]))
        sampled = len(rows) < len(train)
        self.fit_scores(train.take(rows) if sampled else train, outputs[:, 0], outputs[:, 1])
        if sampled:
            self.chosen_["rule_fitted_on"] = f"a sample of {len(rows):,} of {len(train):,} rows"

    def _needed_folds(self, train: TrainingRows) -> int:
        """On a large table, folds are scored only until every group has plenty of each outcome."""
        if len(train) <= LARGE_TABLE_ROWS:
            return FOLDS
        adjusted = adjustable_groups(train, self.needed_outcomes())[train.groups]
        sizes = np.bincount((train.groups * OUTCOME_BINS + outcome_bins(train.outcome))[adjusted])
        return ceil(FOLDS * _PLENTY_OF_ROWS / int(sizes[sizes > 0].min()))

    def _model_cutoff(self, train: TrainingRows, scores: Floats) -> float:
        cutoff = self.inner_.cutoff_ if hasattr(self, "inner_") else None
        return cutoff or self.cutoff or choose_cutoff(scores, train.outcome, train.weights)

    def _fold_outputs(self, kept: TrainingRows, held: TrainingRows) -> Floats:
        """Each fold repeats the inner model's own choices, so its scores resemble the model's."""
        model = self.inner().set_params(cutoff=self.inner_.cutoff_ or self.cutoff)
        if isinstance(self.inner_, Method):
            names = self.inner_.parameter_model().model_fields.keys() & self.inner_.chosen_.keys()
            model.set_params(**{name: self.inner_.chosen_[name] for name in names})
        return np.column_stack(scores_and_decisions(model.fit_rows(kept), held))


class DecisionRule(PostProcessor):
    """Keeps the model's scores and gives each row a chance of the favorable decision."""

    def chances(self, group: int, scores: Floats, decisions: Floats) -> Floats:
        """For rows of a group that has a rule."""
        raise NotImplementedError

    def fit_scores(
        self, train: TrainingRows, scores: Floats, decisions: Floats | None = None
    ) -> Self:
        self.adjusted_ = adjustable_groups(train, self.needed_outcomes())
        return super().fit_scores(train, scores, decisions)

    def decide_rows(self, rows: Rows) -> Floats:
        scores, decisions = scores_and_decisions(self.inner_, rows.for_inner())
        chances = self.all_chances(self._rule_groups(rows), scores, decisions)
        return (rows.draws < chances).astype(np.float64)

    def all_chances(self, groups: Ints, scores: Floats, decisions: Floats) -> Floats:
        chances = decisions.copy()
        for group in np.flatnonzero(self.adjusted_):
            inside = groups == group
            chances[inside] = self.chances(int(group), scores[inside], decisions[inside])
        return chances

    def _rule_groups(self, rows: Rows) -> Ints:
        return rows.groups


class PricedRule(DecisionRule):
    """A randomized rule of least cost, where a false positive costs c and a false negative 1 - c.

    c is the model's cutoff, so 0.5 maximizes accuracy. Under a constraint the cheapest rule can
    be to give everyone one decision; c then moves toward the base rate, where that never pays.
    """

    def _fit_priced(self, scored: Scored, price: float) -> None:
        raise NotImplementedError

    def _fit_rule(self, scored: Scored) -> None:
        base_rate = scored.mean(scored.rows.outcome)
        for price in np.linspace(self.model_cutoff_, base_rate, 4):
            self._fit_priced(scored, float(price))
            self.chosen_["false_positive_cost"] = float(price)
            chances = self.all_chances(scored.rows.groups, scored.scores, scored.decisions)
            if not collapses(scored, scored.mean(chances)):
                return


def selection_bounds(scored: Scored) -> tuple[float, float]:
    """The selection rates between which each decision keeps half of its outcome's share.

    Where the user's cutoff already gives a decision less, it keeps half of that.
    """

    def least(by_outcome: float, by_model: float) -> float:
        return (by_outcome if by_model >= by_outcome / 2 else by_model) / 2

    base_rate, selection_rate = scored.mean(scored.rows.outcome), scored.mean(scored.decisions)
    return least(base_rate, selection_rate), 1 - least(1 - base_rate, 1 - selection_rate)


def collapses(scored: Scored, selection_rate: Floats | float) -> np.ndarray:
    least, most = selection_bounds(scored)
    return np.asarray((selection_rate < least) | (selection_rate > most))


def scores_and_decisions(model: Decider, rows: Rows) -> tuple[Floats, Floats]:
    scores = model.score_rows(rows)
    if model.cutoff_ is not None:
        return scores, (scores >= model.cutoff_).astype(np.float64)
    return scores, scores if model.problem == "regression" else model.decide_rows(rows)
