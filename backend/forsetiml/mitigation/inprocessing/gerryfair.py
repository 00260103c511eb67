"""GerryFair: fairness for subgroups, by fictitious play."""

from typing import Annotated

import numpy as np
from pydantic import Field

from forsetiml.mitigation.groups import adjustable_groups, sampling_weights, unadjusted_note
from forsetiml.mitigation.inprocessing.inprocessor import InProcessor
from forsetiml.mitigation.inprocessing.posteriors import (
    favorable_probability,
    fit_posteriors,
    shifted_scores,
)
from forsetiml.mitigation.limits import Limit, expected_gap
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.tuning import DEFAULT_MAX_GAP
from forsetiml.models.encoding import row_products
from forsetiml.schema import Floats, Ints

_DECIDED_AT_ONCE = 2000


class GerryFair(InProcessor):
    """Lets an auditor seek the worst-treated combination of groups, and the model answer, in turns.

    Kearns et al. 2018, "Preventing Fairness Gerrymandering". With FP the rate of favorable
    decisions among the rows of outcome 0 (for equal opportunity, outcome 1), each subgroup g needs

        P(g, outcome) |FP - FP(g)| <= gamma

    Each round the learner takes the decisions of least estimated cost against the auditor's past
    plays, and the auditor plays the subgroup that the learner's past plays treat worst. A subgroup
    is any union of groups; cross several sensitive columns to cover their intersections.

    The result is a mixture, which decides favorably where the row's draw is below the share of
    members that would. It fits two models a group, so its time grows with the number of groups.

    Departures from the paper:

    - The paper's auditor fits linear thresholds. Over unions of groups, its best play is exact.
    - The learner's costs are estimated from your learner's models of the outcome and the groups,
      fitted once. The paper regresses the costs anew in every round.
    - The mixture leaves out the first half of the rounds.
    - `max_gap` sets gamma to what two even halves, or the largest group and the rest, would show at
      that gap. With more than two groups the largest gap can be wider, and the run says so.
    """

    id = "gerryfair"
    title = "GerryFair"
    traits = Traits(
        stage="in",
        aims={"classification": ("predictive_equality", "equal_opportunity")},
        infers_group=True,
        randomizes=True,
    )

    max_gap: Annotated[
        float,
        Field(
            ge=0,
            le=1,
            title="Largest gap",
            description="The gap allowed between the most even split of the groups into two. "
            "A smaller subgroup is allowed more, in proportion.",
        ),
    ] = DEFAULT_MAX_GAP
    auditor_budget: Annotated[
        float,
        Field(
            gt=0,
            le=100,
            title="Auditor's budget",
            description="The most error that a unit of unfairness is worth (C).",
        ),
    ] = 5.0
    rounds: Annotated[
        int,
        Field(ge=10, le=20_000, title="Rounds", description="More rounds settle the game further."),
    ] = 2000

    @property
    def _audited_outcome(self) -> int:
        return int(self.aim == "equal_opportunity")

    def _fit(self, train: TrainingRows) -> None:
        adjusted = adjustable_groups(train, (self._audited_outcome,))
        self.chosen_ |= unadjusted_note(train, adjusted)
        groups = np.flatnonzero(adjusted)
        self.posteriors_, unseen = fit_posteriors(self, train, groups)
        self.base_cutoff_ = self.cutoff_for(train, favorable_probability(unseen))
        compared = (train.outcome == self._audited_outcome) & adjusted[train.groups]
        places = np.searchsorted(groups, train.groups[compared])
        weights = sampling_weights(train)[compared]
        plays = self._play(unseen[compared], places, weights, len(groups), len(train))
        # The early plays are wild, and would give every row a chance of either decision.
        self.prices_ = plays[self.rounds // 2 :]
        validated = expected_gap(train, self.aim, self._chances(unseen), adjusted)
        self.limit_ = Limit(self.max_gap, validated)

    def score_rows(self, rows: Rows) -> Floats:
        table = self.posteriors_.table(rows)
        thresholds = self._thresholds(table, self.prices_.mean(axis=0))
        return shifted_scores(favorable_probability(table), thresholds, self.base_cutoff_)

    def decide_rows(self, rows: Rows) -> Floats:
        return (rows.draws < self._chances(self.posteriors_.table(rows))).astype(np.float64)

    def _chances(self, table: Floats) -> Floats:
        favorable = [
            (favorable_probability(part)[:, None] >= self._thresholds(part, self.prices_.T)).mean(1)
            for part in np.array_split(table, 1 + len(table) // _DECIDED_AT_ONCE)
        ]
        return np.concatenate(favorable)

    def _thresholds(self, table: Floats, prices: Floats) -> Floats:
        """The probability from which a favorable decision is the cheaper one."""
        return self.base_cutoff_ + row_products(table[:, self._audited_outcome, :-1], prices)

    def _play(
        self, table: Floats, places: Ints, weights: Floats, group_count: int, row_count: int
    ) -> Floats:
        """Each round's price of a favorable decision in each group: the learner's plays."""
        counts = np.bincount(places, weights, group_count)
        shares = counts / counts.sum()
        larger_side = max(shares.max(), 0.5)
        gamma = self.max_gap * larger_side * (1 - larger_side) * counts.sum() / row_count
        gains = favorable_probability(table) - self.base_cutoff_
        membership = np.ascontiguousarray(table[:, self._audited_outcome, :-1].T)
        selected, charged = np.zeros(group_count), np.zeros(group_count)
        plays = np.zeros((self.rounds, group_count))
        for turn in range(self.rounds):
            plays[turn] = charged / (turn + 1)
            selected += np.bincount(
                places, weights * (gains >= plays[turn] @ membership), group_count
            )
            excess = (selected - shares * selected.sum()) / ((turn + 1) * row_count)
            # The worst union is that of all groups above the overall rate, or its complement.
            favored = excess > 0
            if excess[favored].sum() > gamma:
                charged += self.auditor_budget * (favored - shares[favored].sum()) / 2
        return plays
