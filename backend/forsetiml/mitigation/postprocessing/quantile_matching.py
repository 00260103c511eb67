from typing import Annotated

import numpy as np
from pydantic import Field

from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.postprocessing.base import PostProcessor, Scored
from forsetiml.mitigation.quantiles import LEVELS, level_of, quantile_table
from forsetiml.mitigation.rows import Rows
from forsetiml.schema import Floats, ProblemKind


class QuantileMatching(PostProcessor):
    """Gives people of the same rank within their groups the same prediction.

    Chzhen et al. 2020. A prediction f in group a becomes sum_b P(b) Q_b(F_a(f)), where F and Q
    are a group's distribution and quantile functions of predictions. All groups then follow the
    Wasserstein barycenter, the common distribution that costs the least squared error.

    Equal predictions get their mid-rank. `random_ties` spreads them as the paper does, and the
    method then decides by chance.
    """

    id = "quantile_matching"
    title = "Quantile matching"
    traits = Traits(
        stage="post",
        keeps_monotone=True,
        aims={"regression": ("statistical_parity",)},
        needs_group_at_decision=True,
    )

    problem: ProblemKind = "regression"
    random_ties: Annotated[
        bool,
        Field(
            title="Break ties at random",
            description="Closes the gap further where many rows share one prediction, "
            "but equal predictions no longer stay equal.",
        ),
    ] = False

    @property
    def randomizes(self) -> bool:
        return self.random_ties or super().randomizes

    def score_rows(self, rows: Rows) -> Floats:
        predictions = super().score_rows(rows)
        within_ties = 1 - rows.draws if self.random_ties else np.full(len(rows), 0.5)
        matched = predictions.copy()
        for group, table in self.tables_.items():
            inside = rows.groups == group
            levels = level_of(table, predictions[inside], within_ties[inside])
            matched[inside] = np.interp(levels, LEVELS, self.barycenter_)
        return matched

    def _fit_rule(self, scored: Scored) -> None:
        weights = scored.rows.weights
        self.tables_ = {
            group: quantile_table(scored.scores[rows], weights[rows])
            for group, rows in scored.members.items()
        }
        sizes = [weights[rows].sum() for rows in scored.members.values()]
        self.barycenter_ = np.average(list(self.tables_.values()), axis=0, weights=sizes)
