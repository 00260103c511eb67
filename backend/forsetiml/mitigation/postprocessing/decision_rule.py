"""Post-processors that keep the scores and change the decisions, without starving either."""

from typing import Self

import numpy as np

from forsetiml.mitigation.groups import adjustable_groups
from forsetiml.mitigation.postprocessing.base import PostProcessor, Scored
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.models.learner import Learner
from forsetiml.schema import Floats, Ints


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
        return self.scores_and_decisions(rows)[1]

    def scores_and_decisions(self, rows: Rows) -> tuple[Floats, Floats]:
        scores, decisions = self.inner_.scores_and_decisions(rows.for_inner())
        chances = self.all_chances(self._rule_groups(rows), scores, decisions)
        return scores, (rows.draws < chances).astype(np.float64)

    def plain_learner(self) -> Learner | None:
        return self.inner_.plain_learner()

    def all_chances(self, groups: Ints, scores: Floats, decisions: Floats) -> Floats:
        chances = decisions.copy()
        for group in np.flatnonzero(self.adjusted_):
            if (inside := groups == group).any():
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
