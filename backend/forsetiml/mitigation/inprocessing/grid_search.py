"""The grid search reduction."""

from typing import Annotated

import numpy as np
from pydantic import Field

from forsetiml.mitigation.inprocessing.inprocessor import InProcessor
from forsetiml.mitigation.inprocessing.lagrangian import AIMS, VIOLATION_PRICE, Lagrangian
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.tuning import MaxGap
from forsetiml.models.learner import Learner
from forsetiml.schema import Floats

_STEPS = np.array([0.5, 1.0, 2.0])
_FIRST_RATE_STEP = 4.0
# A group's loss answers to its weight far more weakly than its rate does to its costs.
_FIRST_LOSS_STEP = 40.0


class GridSearch(InProcessor):
    """Trains the model under a range of costs, and keeps the most accurate fit within a gap.

    Agarwal et al. 2018, "A Reductions Approach to Fair Classification", section 3.4: each point l
    of a grid gives the one model that minimizes error + l . gamma. A full grid grows exponentially
    with the groups, so each grid here is a line from the best point so far along its violations.

    It has the constraints of `exponentiated_gradient`, and likewise keeps a plain model that
    already meets the limit.
    """

    id = "grid_search"
    title = "Grid search"
    traits = Traits(stage="in", exports=True, keeps_monotone=True, aims=AIMS)

    max_gap: MaxGap = None
    rounds: Annotated[
        int,
        Field(
            ge=1,
            le=50,
            title="Most grids",
            description="Each grid has three points. It stops at the first that meets the limit.",
        ),
    ] = 6

    def _fit(self, train: TrainingRows) -> None:
        lagrangian = Lagrangian(self, train, self.max_gap, fits=len(_STEPS) * self.rounds)
        multipliers = np.zeros(len(lagrangian.constraints.bounds))
        if not lagrangian.already_met:
            multipliers = self._search(lagrangian, multipliers)
        self.model_ = lagrangian.best_response(multipliers)
        if self.problem == "classification":
            self.cutoff_ = lagrangian.cutoff
        self.limit_ = lagrangian.limit(lagrangian.values_at(multipliers))
        self.chosen_ |= lagrangian.notes()
        self.chosen_["largest_multiplier"] = float(multipliers.max(initial=0))

    def score_rows(self, rows: Rows) -> Floats:
        return self.model_.score_rows(rows)

    def plain_learner(self) -> Learner | None:
        return self.model_.plain_learner()

    def _search(self, lagrangian: Lagrangian, best: Floats) -> Floats:
        from forsetiml.mitigation.inprocessing.fairlearn_solvers import grid_search

        bounds = lagrangian.constraints.bounds
        errors, values = grid_search(lagrangian, best[None])
        step = _FIRST_LOSS_STEP if lagrangian.bounds_loss else _FIRST_RATE_STEP
        for _ in range(self.rounds):
            if (values[0] <= bounds).all():
                break
            # Heading for the middle of the allowed range gets inside it, not just ever closer.
            line = np.maximum(best + np.outer(step * _STEPS, values[0] - bounds / 2), 0)
            line_errors, line_values = grid_search(lagrangian, line)
            errors, values = np.r_[errors, line_errors], np.r_[values, line_values]
            excess = np.maximum(values - bounds, 0).max(axis=1)
            pick = np.lexsort((errors + VIOLATION_PRICE * excess, excess > 0))[0]
            best, errors, values = np.r_[best[None], line][pick], errors[[pick]], values[[pick]]
            step *= _STEPS[pick - 1] if pick else _STEPS[0] ** len(_STEPS)
        return best
