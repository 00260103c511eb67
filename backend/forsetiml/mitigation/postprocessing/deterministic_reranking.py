from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from forsetiml.errors import InputError
from forsetiml.mitigation.method import Method, Traits
from forsetiml.mitigation.rows import Rows, TrainingRows, row_draws
from forsetiml.schema import Floats, Ints


class DeterministicReranking(Method):
    """Reorders a batch so that every top part of the shortlist mirrors the groups in the batch.

    Geyik et al. 2019. Among the first k, a group with the share p of the batch should have from
    floor(k p) to ceil(k p) places. A group under its floor goes first. Otherwise greedy takes the
    best score under a ceiling, conservative the group whose floor rises soonest, and relaxed the
    best score among those whose floor rises at the same place. Constrained adds each row when its
    group's floor rises, and moves it up by score as far as the floors of the others allow.

    A row's decision depends on the rest of the batch, so it cannot decide one person. Identical
    rows at the end of the list go by position, and `shortlist()` returns the list in order. It
    refuses weights, because the shortlist counts each row as one place.
    """

    id = "deterministic_reranking"
    title = "Deterministic reranking"
    traits = Traits(
        stage="post",
        aims={"classification": ("statistical_parity",)},
        needs_group_at_decision=True,
        decides_batch=True,
    )

    variant: Annotated[
        Literal["greedy", "conservative", "relaxed", "constrained"],
        Field(
            title="Variant",
            description="Constrained keeps every group's minimum with any number of groups; "
            "the others are only sure to with up to three.",
        ),
    ] = "constrained"
    shortlist_share: Annotated[
        float | None,
        Field(
            gt=0,
            le=1,
            title="Share shortlisted",
            description="The share of a batch that gets the favorable decision. "
            "Unless set, as many as the model would approve.",
        ),
    ] = None

    def check_rows(self, train: TrainingRows) -> None:
        super().check_rows(train)
        if train.design.weights is not None:
            raise InputError(
                f"{self.title} cannot honor weights: its shortlist counts each row as one place. "
                "Choose another method, such as group thresholds, or leave the weight out.",
                field="weight",
            )

    def shortlist(self, X: Any, *, sensitive_features: Any) -> Ints:
        """The positions of the shortlisted rows, first place first."""
        return self._shortlist(self.rows(X, sensitive_features))

    def score_rows(self, rows: Rows) -> Floats:
        return self.inner_.score_rows(rows)

    def decide_rows(self, rows: Rows) -> Floats:
        decisions = np.zeros(len(rows))
        decisions[self._shortlist(rows)] = 1
        return decisions

    def _fit(self, train: TrainingRows) -> None:
        self.inner_ = self.inner().fit_rows(train)

    def _shortlist(self, rows: Rows) -> Ints:
        scores, decisions = self.inner_.scores_and_decisions(rows)
        share = self.shortlist_share
        length = int(decisions.sum()) if share is None else round(share * len(rows))
        # Equal scores go by the rows' values, so that the order of the file favors nobody.
        by_merit = np.lexsort((rows.groups, row_draws(rows.features, self.random_state), -scores))
        return by_merit[rerank(rows.groups[by_merit], length, self.variant)]


def rerank(groups: Ints, length: int, variant: str) -> Ints:
    """The first `length` places for candidates who are given best first, as their positions."""
    queues = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    if length == 0:
        return np.empty(0, dtype=np.int64)
    if variant == "constrained":
        return _constrained_sort(queues, len(groups), length)
    # Shares stay whole numbers over `total`, since floor(k p) is fragile in floating point.
    total, sizes = len(groups), np.array([len(queue) for queue in queues])
    taken = np.zeros(len(queues), dtype=np.int64)
    ranking = np.empty(length, dtype=np.int64)
    for place in range(1, length + 1):
        floors, ceilings = place * sizes // total, -(-place * sizes // total)
        eligible = np.flatnonzero(taken < floors)
        if len(eligible) == 0:
            eligible = np.flatnonzero(taken < ceilings)
            if variant != "greedy":
                due = ceilings[eligible] * total / sizes[eligible]
                due = np.ceil(due) if variant == "relaxed" else due
                eligible = eligible[due == due.min()]
        ranking[place - 1], group = min((queues[g][taken[g]], g) for g in eligible)
        taken[group] += 1
    return ranking


def _constrained_sort(queues: list[Ints], total: int, length: int) -> Ints:
    candidates = np.concatenate(queues)
    # The last place at which each candidate still keeps the group at its floor.
    due = np.concatenate([-(-np.arange(1, len(q) + 1) * total // len(q)) for q in queues])
    order = np.lexsort((candidates, due))
    # Of the candidates that fall due together with the last one needed, any may make the list.
    order = order[due[order] <= due[order[length - 1]]]
    ranking: list[tuple[int, int]] = []
    for entry in zip(candidates[order].tolist(), due[order].tolist(), strict=True):
        place = len(ranking)
        while place > 0 and ranking[place - 1][0] > entry[0] and ranking[place - 1][1] > place:
            place -= 1
        ranking.insert(place, entry)
    return np.array([candidate for candidate, _ in ranking[:length]])
