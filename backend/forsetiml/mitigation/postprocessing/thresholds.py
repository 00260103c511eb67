"""Rules of one threshold a group, and the confusion counts that each threshold gives."""

from collections.abc import Sequence

import numpy as np

from forsetiml.metrics.confusion import NOTION_RATES, rate
from forsetiml.mitigation.cutoff import shifted
from forsetiml.mitigation.limits import Limit, expected_gap
from forsetiml.mitigation.postprocessing.base import Scored
from forsetiml.mitigation.postprocessing.decision_rule import DecisionRule
from forsetiml.mitigation.rows import Rows
from forsetiml.schema import Floats, Ints


class ThresholdRule(DecisionRule):
    def chances(self, group: int, scores: Floats, decisions: Floats) -> Floats:
        return (scores >= self.thresholds_[group]).astype(np.float64)

    def cutoffs(self, rows: Rows) -> Floats | None:
        others = self.inner_.cutoffs(rows.for_inner())
        cutoffs = np.full(len(rows), np.nan) if others is None else others
        groups = self._rule_groups(rows)
        for group, threshold in self.thresholds_.items():
            cutoffs[groups == group] = threshold
        return None if np.isnan(cutoffs).any() else cutoffs

    def shift_cutoffs(self, by_log_odds: float) -> None:
        super().shift_cutoffs(by_log_odds)
        for group, threshold in self.thresholds_.items():
            self.thresholds_[group] = shifted(threshold, by_log_odds)
        self._note_thresholds(self.groups_)

    def _set_thresholds(self, scored: Scored, thresholds: Sequence[float]) -> None:
        self.thresholds_ = dict(zip(scored.members, map(float, thresholds), strict=True))
        """The lowest favorable score of each group that has a rule."""
        self._note_thresholds(scored.rows.group_names)

    def _note_thresholds(self, names: Sequence[str]) -> None:
        for group, threshold in self.thresholds_.items():
            self.chosen_[f"threshold for {names[group]}"] = threshold

    def _measure(self, scored: Scored, limit: float) -> None:
        chances = self.all_chances(self._rule_groups(scored.rows), scored.scores, scored.decisions)
        self.limit_ = Limit(limit, expected_gap(scored.rows, self.aim, chances, self.adjusted_))


def counts_at(scored: Scored, rows: Ints, thresholds: Floats) -> Floats:
    """These rows' weight as [threshold, outcome, decision]."""
    rows = rows[np.argsort(scored.scores[rows])]
    by_outcome = scored.rows.weights[rows, None] * (scored.rows.outcome[rows, None] == [0, 1])
    up_to = np.vstack([np.zeros(2), by_outcome.cumsum(axis=0)])
    rejected = up_to[np.searchsorted(scored.scores[rows], thresholds)]
    return np.stack([rejected, up_to[-1] - rejected], axis=-1)


def compared_rates(counts: Floats, notion: str) -> Floats:
    """The rates that a notion wants equal, along a new last axis."""
    return np.stack([rate(counts, name) for name in NOTION_RATES[notion]], axis=-1)


def cost_of(counts: Floats, price: float) -> Floats:
    """`price` for each false positive, and 1 - price for each false negative."""
    return price * counts[..., 0, 1] + (1 - price) * counts[..., 1, 0]


def selected_in(counts: Floats) -> Floats:
    return counts[..., 0, 1] + counts[..., 1, 1]
