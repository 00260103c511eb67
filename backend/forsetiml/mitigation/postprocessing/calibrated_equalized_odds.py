from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from forsetiml.errors import InputError
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.postprocessing.base import PostProcessor, Scored
from forsetiml.mitigation.rows import Rows
from forsetiml.schema import Floats

AIM_OF_COST = {
    "false_negatives": "balance_positive_class",
    "false_positives": "balance_negative_class",
    "weighted": "equal_loss",
}


class CalibratedEqualizedOdds(PostProcessor):
    """Replaces some scores of the better-served groups by their average, to even out one error.

    Pleiss et al. 2017. A group's cost g is its mean of 1 - S where Y = 1 (false negatives), of S
    where Y = 0 (false positives), or both weighted by their outcome's share. Each group's score
    is replaced by its base rate with the chance (max g - g) / (g of the base rate alone - g),
    which raises its cost to the highest and leaves calibrated scores calibrated.

    It keeps calibration but does not create it, so nest `group_calibration` inside it for that.
    Unlike the paper, it replaces at most the share `max_withheld` of a group's scores. Where more
    would be needed, part of the gap stays.
    """

    id = "calibrated_equalized_odds"
    title = "Calibrated equalized odds"
    traits = Traits(
        stage="post",
        aims={"classification": tuple(AIM_OF_COST.values())},
        needs_group_at_decision=True,
        randomizes=True,
    )

    variant: Annotated[
        Literal["false_negatives", "false_positives", "weighted"] | None,
        Field(
            title="Cost to equalize",
            description="Follows the notion unless set, which by default is false negatives.",
        ),
    ] = None
    max_withheld: Annotated[
        float,
        Field(
            ge=0,
            le=1,
            title="Most scores withheld",
            description="The largest share of a group whose scores are replaced. "
            "At 1 a whole group can get the same decision.",
        ),
    ] = 0.5

    @property
    def aim(self) -> str:
        return self.notion or AIM_OF_COST[self.variant or "false_negatives"]

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.variant and AIM_OF_COST[self.variant] != self.aim:
            raise InputError(
                f"{self.title} with the cost {self.variant} aims at "
                f"{AIM_OF_COST[self.variant]}, not at {self.aim}.",
                field="notion",
            )

    def score_rows(self, rows: Rows) -> Floats:
        scores = super().score_rows(rows)
        share, base_rate = self.withheld_[rows.groups], self.base_rates_[rows.groups]
        # Counted from the end that makes a low draw the favorable one, as in every other method.
        withheld = np.where(base_rate > scores, rows.draws < share, rows.draws >= 1 - share)
        return np.where(withheld, base_rate, scores)

    def _fit_rule(self, scored: Scored) -> None:
        names = scored.rows.group_names
        # The last entry serves UNKNOWN_GROUP.
        self.base_rates_, self.withheld_ = np.zeros((2, len(names) + 1))
        costs = {}
        for group, rows in scored.members.items():
            outcome, weights = scored.rows.outcome[rows], scored.rows.weights[rows]
            self.base_rates_[group] = np.average(outcome, weights=weights)
            counted = weights * np.isin(outcome, self.needed_outcomes() or (0, 1))
            costs[group] = [
                np.average(np.abs(outcome - scores), weights=counted)
                for scores in (scored.scores[rows], self.base_rates_[group])
            ]
        highest = max(own for own, _ in costs.values())
        for group, (own, trivial) in costs.items():
            if trivial > own:
                self.withheld_[group] = min((highest - own) / (trivial - own), self.max_withheld)
            self.chosen_[f"withheld in {names[group]}"] = float(self.withheld_[group])
        self.cutoff_ = self.model_cutoff_
