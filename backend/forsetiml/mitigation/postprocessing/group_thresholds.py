from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.postprocessing.base import Scored
from forsetiml.mitigation.postprocessing.decision_rule import collapses
from forsetiml.mitigation.postprocessing.inferred_groups import GroupGuesser
from forsetiml.mitigation.postprocessing.threshold_search import (
    NARROWEST_WINDOW,
    Options,
    best_by_descent,
    best_in_window,
)
from forsetiml.mitigation.postprocessing.thresholds import (
    ThresholdRule,
    compared_rates,
    cost_of,
    counts_at,
    selected_in,
)
from forsetiml.mitigation.rows import Rows
from forsetiml.mitigation.tuning import MaxGap, gap_limit
from forsetiml.schema import Floats, Ints

QUANTILES = 200
# The search over inferred groups is quadratic in the thresholds.
INFERRED_QUANTILES = 50
# Per unit of gap over the limit; a unit of cost is every row decided wrongly.
EXCESS_PRICE = 10.0


class GroupThresholds(ThresholdRule):
    """Gives each group its own cutoff: the most accurate ones that keep the gap within a limit.

    After Jang et al. 2022. It minimizes c FP + (1 - c) FN, where c is the model's cutoff, over one
    threshold a group, such that the notion's rates differ by at most `max_gap`. The inferred
    variant sets thresholds by a guess at the group, and holds the true groups to the limit.

    Departures from the paper:

    - The paper fits parametric score distributions and penalizes the gap. This searches the
      observed scores, about 600 thresholds a group, under a hard limit.
    - A group in which one row moves a rate by more than the limit is held to that step instead.
    - One threshold a group cannot always match two rates. The limit is then widened until it can,
      and `chosen_["gap_widened_to"]` says how far.
    - `inferred` guesses the group with a logistic regression. Its search is local for more than two
      groups, and it can miss the limit, or lose much accuracy, where the guess is poor. It keeps no
      monotone column and cannot be exported.
    """

    id = "group_thresholds"
    title = "Group thresholds"
    traits = Traits(
        stage="post",
        exports=True,
        keeps_monotone=True,
        aims={"classification": tuple(NOTION_RATES)},
        needs_group_at_decision=True,
    )

    max_gap: MaxGap = None
    variant: Annotated[
        Literal["known", "inferred"],
        Field(
            title="Groups",
            description="Known reads each row's group when deciding. "
            "Inferred guesses it from the features, and so needs it only in training.",
        ),
    ] = "known"

    @property
    def needs_group_at_decision(self) -> bool:
        return self.variant == "known" or self.inner().needs_group_at_decision

    @property
    def infers_group(self) -> bool:
        return self.variant == "inferred" or super().infers_group

    @property
    def exports(self) -> bool:
        return self.variant == "known"

    def _rule_groups(self, rows: Rows) -> Ints:
        return rows.groups if self.variant == "known" else self.guesser_(rows)

    def _fit_rule(self, scored: Scored) -> None:
        fit = self._known_thresholds if self.variant == "known" else self._inferred_thresholds
        self._set_thresholds(scored, fit(scored))
        self._measure(scored, gap_limit(self, scored.rows, self.max_gap))

    def _known_thresholds(self, scored: Scored) -> list[float]:
        candidates, options = [], []
        for rows in scored.members.values():
            thresholds = self._candidates(scored, rows, QUANTILES)
            counts = counts_at(scored, rows, thresholds)
            sizes = [np.sum(scored.rows.outcome[rows] == y) for y in self.needed_outcomes()]
            candidates.append(thresholds)
            options.append(
                Options(
                    rates=compared_rates(counts, self.aim),
                    costs=cost_of(counts, self.model_cutoff_),
                    selected=selected_in(counts),
                    resolution=1 / min(sizes, default=len(rows)),
                )
            )
        total = sum(scored.rows.weights[rows].sum() for rows in scored.members.values())
        limit = gap_limit(self, scored.rows, self.max_gap)
        found = best_in_window(options, limit, lambda n: ~collapses(scored, n / total))
        picks, width = found or (None, 1.0)
        if picks is None or width > max(limit, NARROWEST_WINDOW):
            self.chosen_["gap_widened_to"] = width
        if picks is None:
            return [self.model_cutoff_] * len(options)
        return [thresholds[pick] for thresholds, pick in zip(candidates, picks, strict=True)]

    def _inferred_thresholds(self, scored: Scored) -> list[float]:
        compared = np.concatenate(list(scored.members.values()))
        self.guesser_ = GroupGuesser.learn(scored.rows.take(compared))
        # Every row is guessed to be in a group that has a threshold.
        self.chosen_.pop("groups_left_unadjusted", None)
        guessed = self.guesser_(scored.rows)
        thresholds = self._candidates(scored, compared, INFERRED_QUANTILES)
        counts = np.array(
            [
                [
                    counts_at(scored, rows[guessed[rows] == guess], thresholds)
                    for rows in scored.members.values()
                ]
                for guess in scored.members
            ]
        ).swapaxes(1, 2)
        shares = counts / scored.rows.weights[compared].sum()
        start = int(np.searchsorted(thresholds, self.model_cutoff_))
        return list(thresholds[best_by_descent(shares, start, lambda s: self._penalty(scored, s))])

    def _penalty(self, scored: Scored, shares: Floats) -> Floats:
        """The cost of [..., group, outcome, decision], plus a price on rates outside the window."""
        rates = compared_rates(shares, self.aim)
        middle = (rates.max(axis=-2, keepdims=True) + rates.min(axis=-2, keepdims=True)) / 2
        limit = gap_limit(self, scored.rows, self.max_gap)
        excess = np.maximum(np.abs(rates - middle) - limit / 2, 0).sum(axis=(-2, -1))
        overall = shares.sum(axis=-3)
        penalty = cost_of(overall, self.model_cutoff_) + EXCESS_PRICE * excess
        return np.where(
            np.isnan(penalty) | collapses(scored, selected_in(overall)), np.inf, penalty
        )

    def _candidates(self, scored: Scored, rows: Ints, count: int) -> Floats:
        """Thresholds midway between scores, spread over all rows and over each outcome's."""
        scores, outcome = scored.scores[rows], scored.rows.outcome[rows]
        distinct = np.unique(scores)
        just_below = np.append(0.0, (distinct[:-1] + distinct[1:]) / 2)
        marks = [
            np.quantile(part, np.linspace(0, 1, count), method="lower")
            for part in (scores, scores[outcome == 0], scores[outcome == 1])
            if len(part)
        ]
        thresholds = just_below[np.searchsorted(distinct, np.concatenate(marks))]
        return np.unique(np.append(thresholds, [self.model_cutoff_, np.nextafter(1.0, 2.0)]))
