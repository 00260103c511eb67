import warnings
from typing import Any, Self

import numpy as np
from pandas.errors import PerformanceWarning
from sklearn.base import BaseEstimator

from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.postprocessing.base import Scored
from forsetiml.mitigation.postprocessing.decision_rule import PricedRule
from forsetiml.schema import Floats, Ints

CONSTRAINTS = {
    "equalized_odds": "equalized_odds",
    "statistical_parity": "demographic_parity",
    "equal_opportunity": "true_positive_rate_parity",
}
_MOST_ROWS = 200_000


class ThresholdOptimizer(PricedRule):
    """Gives each group two cutoffs and draws between them, which closes the gap exactly.

    Hardt et al. 2016. Fairlearn finds the best point that the convex hulls of all groups' ROC
    curves can reach under the constraint, as a mixture of two thresholds and, for equalized odds,
    of a decision that ignores the score. The row's own draw then picks from that mixture.

    Rows are repeated or skipped to give Fairlearn the weights and the errors' prices.
    """

    id = "threshold_optimizer"
    title = "Threshold optimizer"
    traits = Traits(
        stage="post",
        aims={"classification": tuple(CONSTRAINTS)},
        needs_group_at_decision=True,
        randomizes=True,
    )

    def needed_outcomes(self) -> tuple[int, ...]:
        return (0, 1)

    def chances(self, group: int, scores: Floats, decisions: Floats) -> Floats:
        thresholds, shares = self.mixtures_[group]
        return np.asarray(((scores[:, None] > thresholds) @ shares).round(12))

    def _fit_priced(self, scored: Scored, price: float) -> None:
        # Fairlearn is slow to import.
        from fairlearn import postprocessing

        parts = [self._plain_rows(scored, rows, price) for rows in scored.members.values()]
        rows, labels = (np.concatenate(part) for part in zip(*parts, strict=True))
        optimizer = postprocessing.ThresholdOptimizer(
            estimator=_GivenScores(), constraints=CONSTRAINTS[self.aim], predict_method="predict"
        )
        groups = scored.rows.groups[rows]
        with warnings.catch_warnings():
            # Fairlearn adds a column to a frame for each group, and pandas objects after 100.
            warnings.filterwarnings("ignore", "DataFrame is highly fragmented", PerformanceWarning)
            optimizer.fit(scored.scores[rows, None], labels, sensitive_features=groups)
        found = optimizer.interpolated_thresholder_.interpolation_dict
        self.mixtures_ = {group: _mixture(found[group]) for group in scored.members}
        """For each group, thresholds and the chance that each is the one applied."""

    def _plain_rows(self, scored: Scored, rows: Ints, price: float) -> tuple[Ints, Ints]:
        """Rows and labels whose plain accuracy ranks rules as the weighted cost does.

        Fairlearn takes neither weights nor costs. Rows are repeated or skipped along the score,
        so that the count above any threshold is within one row of its weight.
        """
        rows = rows[np.argsort(scored.scores[rows], kind="stable")]
        outcome = scored.rows.outcome[rows]
        weights = scored.rows.weights[rows] / _weight_of_a_row(scored)
        if self.aim == "statistical_parity":
            # This constraint counts rows and not labels, so here the labels carry the price.
            favorable = 0.5 + (outcome - price) / (2 * max(price, 1 - price))
            by_label = weights * np.array([1 - favorable, favorable])
        else:
            base_rate = scored.mean(scored.rows.outcome)
            scale = price * (1 - base_rate) + (1 - price) * base_rate
            by_label = weights * np.array([price * (1 - outcome), (1 - price) * outcome]) / scale
        # Rounding up keeps at least one row of each label, without which Fairlearn refuses.
        copies = np.diff(np.ceil(by_label.cumsum(axis=1).round(6)), prepend=0).astype(np.int64)
        return np.tile(rows, 2).repeat(copies.ravel()), np.repeat([0, 1], copies.sum(axis=1))


def _weight_of_a_row(scored: Scored) -> float:
    """Small enough that a group of light rows, as a survey oversamples it, keeps their number."""
    weights = scored.rows.weights
    if scored.rows.design.weights is None:
        return float(weights.mean())
    lightest = min(weights[rows].mean() for rows in scored.members.values())
    return float(max(lightest, min(weights.sum() / _MOST_ROWS, weights.mean())))


def _mixture(found: Any) -> tuple[Floats, Floats]:
    ignored = found.get("p_ignore", 0.0)
    thresholds = [found.operation0.threshold, found.operation1.threshold, -np.inf]
    shares = [(1 - ignored) * found.p0, (1 - ignored) * found.p1]
    return np.array(thresholds), np.array([*shares, ignored * found.get("prediction_constant", 0)])


class _GivenScores(BaseEstimator):  # type: ignore[misc]
    """Presents a column of scores to Fairlearn as a model."""

    def fit(self, X: Floats, y: Ints) -> Self:
        self.n_features_in_ = 1
        return self

    def predict(self, X: Floats) -> Floats:
        return X[:, 0]
