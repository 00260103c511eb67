"""The cost-sensitive problems of the two reductions, and the learner's answers to them."""

from dataclasses import replace

import numpy as np

from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.groups import unadjusted_note
from forsetiml.mitigation.inprocessing.constraints import loss_constraints, rate_constraints
from forsetiml.mitigation.inprocessing.refitting import cross_fitting_splits, fit_scorer, log_losses
from forsetiml.mitigation.limits import Limit, expected_gap
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import cross_fitted
from forsetiml.mitigation.tuning import gap_limit
from forsetiml.progress import report_progress
from forsetiml.schema import Floats, ProblemKind

AIMS: dict[ProblemKind, tuple[str, ...]] = {
    "classification": ("statistical_parity", "equalized_odds", "equal_opportunity", "equal_loss"),
    "regression": ("equal_loss",),
}
# The most error that a unit of violation is worth: B in Agarwal et al.
VIOLATION_PRICE = 5.0


class Lagrangian:
    """Error plus priced constraints, over one value a row: its decision, or its loss.

    Values come from fits that left the row out. A flexible learner meets any constraint on the
    rows that it has memorized, and none on new ones.
    """

    def __init__(
        self, method: Method, train: TrainingRows, max_gap: float | None, fits: int
    ) -> None:
        self.method, self.train, self._expected_fits = method, train, fits
        self.bounds_loss = method.aim == "equal_loss"
        self._splits = cross_fitting_splits(method, train)
        self._answers: dict[int, Floats] = {}
        self._weights = train.weights / train.weights.mean()
        scores = self._unseen_scores(replace(train, weights=self._weights))
        classifies = method.problem == "classification"
        self.cutoff = method.cutoff_for(train, scores) if classifies else DEFAULT_CUTOFF
        self._error_costs = 2 * np.array([self.cutoff, 1 - self.cutoff])
        self._max_gap = max_gap = gap_limit(method, train, max_gap)
        if self.bounds_loss:
            self._loss_unit = train.design.mean(self._losses(scores)) or 1.0
            self.gains = self._weights
            self.constraints = loss_constraints(train, max_gap, self._values(scores))
        else:
            self.gains = 2 * self._weights * (train.outcome - self.cutoff)
            self.constraints = rate_constraints(train, method.aim, max_gap, self._values(scores))
        self.plain_values = self._values(scores)
        plain = self.constraints.measure(self.plain_values)
        self.already_met = bool((plain <= self.constraints.bounds).all())
        """Whether the unconstrained model will do, so that a search could only pick up noise."""

    def notes(self) -> dict[str, str | list[str]]:
        """Entries for `chosen_` on what the constraints leave as it was."""
        kept = {"model_kept": "as trained without the method"} if self.already_met else {}
        return {**unadjusted_note(self.train, self.constraints.adjusted), **kept}

    def limit(self, values: Floats) -> Limit:
        """How a solution with these out-of-fold values fares."""
        train, adjusted = self.train, self.constraints.adjusted
        if not self.bounds_loss:
            return Limit(self._max_gap, expected_gap(train, self.method.aim, values, adjusted))
        losses = train.design.by(train.groups, len(adjusted)).means(values)[adjusted]
        return Limit(self._max_gap, float(losses.max(initial=0) - 1), "excess_loss")

    def __len__(self) -> int:
        return len(self.train)

    def error(self, values: Floats) -> float:
        if self.bounds_loss:
            return float(np.mean(self._weights * values))
        return float(np.mean(np.abs(self.gains * (values - self.train.outcome))))

    def constraint_gains(self, multipliers: Floats) -> Floats:
        """What the constraints add to `gains`: the worth of deciding 1, or of a lower loss."""
        prices = self.constraints.row_prices(multipliers)
        return prices if self.bounds_loss else -prices

    def unseen_values(self, labels: Floats, weights: Floats) -> Floats:
        return self._values(self._unseen_scores(self._relabeled(labels, weights)))

    def best_response(self, multipliers: Floats) -> Decider:
        """The learner's answer to these multipliers, fitted on all rows."""
        return fit_scorer(self.method, self._relabeled(*self._costs(multipliers)))

    def values_at(self, multipliers: Floats) -> Floats:
        """The out-of-fold values of that answer."""
        return (
            self.unseen_values(*self._costs(multipliers))
            if multipliers.any()
            else self.plain_values
        )

    def _costs(self, multipliers: Floats) -> tuple[Floats, Floats]:
        gains = self.gains + self.constraint_gains(multipliers)
        labels = self.train.outcome if self.bounds_loss else (gains > 0).astype(np.float64)
        return labels, np.abs(gains)

    def _relabeled(self, labels: Floats, weights: Floats) -> TrainingRows:
        if not self.bounds_loss:
            # The cutoff applies the two errors' costs, so that scores stay probabilities.
            weights = weights / self._error_costs[labels.astype(np.int64)]
        # Rounding lets equal problems share one answer.
        return replace(self.train, outcome=labels, weights=np.round(weights / weights.mean(), 9))

    def _unseen_scores(self, rows: TrainingRows) -> Floats:
        key = hash((rows.outcome.tobytes(), rows.weights.tobytes()))
        if key not in self._answers:
            done = min(len(self._answers) / self._expected_fits, 0.95)
            report_progress(done, f"{self.method.title}: fitting candidates")
            self._answers[key] = cross_fitted(
                self._splits,
                rows,
                lambda kept, held: fit_scorer(self.method, kept).score_rows(held),
            )
        return self._answers[key]

    def _values(self, scores: Floats) -> Floats:
        if self.bounds_loss:
            return self._losses(scores) / self._loss_unit
        return (scores >= self.cutoff).astype(np.float64)

    def _losses(self, scores: Floats) -> Floats:
        outcome = self.train.outcome
        if self.method.problem == "regression":
            return (scores - outcome) ** 2
        return log_losses(scores, outcome)
