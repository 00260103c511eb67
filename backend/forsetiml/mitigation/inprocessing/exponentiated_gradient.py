"""The exponentiated gradient reduction."""

from typing import Annotated

import numpy as np
from pydantic import Field

from forsetiml.mitigation.inprocessing.inprocessor import InProcessor
from forsetiml.mitigation.inprocessing.lagrangian import AIMS, Lagrangian
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.tuning import MaxGap
from forsetiml.schema import Floats

_FITS_PER_ROUND = 3


class ExponentiatedGradient(InProcessor):
    """Trains the model many times with changing costs, and mixes the fits to stay within a gap.

    Agarwal et al. 2018, "A Reductions Approach to Fair Classification", finds the saddle point of

        min over mixtures Q, max over multipliers l >= 0 of  error(Q) + l . (gamma(Q) - bound)

    where gamma holds each group's rate minus the overall one. For equal loss gamma holds each
    group's loss (Agarwal et al. 2019, "Fair Regression"), and the members are averaged, which a
    convex loss never punishes.

    For the other notions the mixture has no single cutoff. It decides favorably where the row's
    draw is below the share of members that would. Where the plain model already meets the limit, it
    is kept as it is, and the run says so.

    Departures from the papers:

    - Fairlearn's solver runs on ForsetiML's own constraints, which take row weights and a bound for
      each group. `max_gap` is the largest difference between two groups, and not from the mean.
    - Equal loss is the bounded group loss: no group's loss may exceed the plain model's overall
      loss by more than the share `max_gap`. Where that cannot be met, the worst group's loss is
      lowered as far as it pays. It never adds error to a group on purpose, so a gap that comes from
      noise in one group's outcomes stays.
    """

    id = "exponentiated_gradient"
    title = "Exponentiated gradient"
    traits = Traits(stage="in", aims=AIMS, randomizes=True)

    max_gap: MaxGap = None
    rounds: Annotated[
        int,
        Field(
            ge=2,
            le=100,
            title="Most rounds",
            description="Each round tries about three sets of costs. It stops once none helps.",
        ),
    ] = 8

    @property
    def randomizes(self) -> bool:
        return self.aim != "equal_loss"

    @property
    def keeps_monotone(self) -> bool:
        return not self.randomizes

    def _fit(self, train: TrainingRows) -> None:
        from forsetiml.mitigation.inprocessing.fairlearn_solvers import exponentiated_gradient

        lagrangian = Lagrangian(self, train, self.max_gap, fits=_FITS_PER_ROUND * self.rounds)
        if lagrangian.already_met:
            mixture = [(1.0, np.zeros(len(lagrangian.constraints.bounds)))]
        else:
            mixture = exponentiated_gradient(lagrangian, self.rounds)
        self.members_ = [(share, lagrangian.best_response(prices)) for share, prices in mixture]
        self.member_cutoff_ = lagrangian.cutoff
        if self.problem == "classification" and lagrangian.bounds_loss:
            self.cutoff_ = lagrangian.cutoff
        values = [share * lagrangian.values_at(prices) for share, prices in mixture]
        self.limit_ = lagrangian.limit(np.sum(values, axis=0))
        self.chosen_ |= lagrangian.notes()
        self.chosen_["models_mixed"] = len(mixture)

    def score_rows(self, rows: Rows) -> Floats:
        scores = np.asarray(sum(share * member.score_rows(rows) for share, member in self.members_))
        return scores if self.problem == "regression" else np.minimum(scores, 1.0)

    def decide_rows(self, rows: Rows) -> Floats:
        if self.aim == "equal_loss":
            return super().decide_rows(rows)
        favorable = sum(
            share * (member.score_rows(rows) >= self.member_cutoff_)
            for share, member in self.members_
        )
        return (rows.draws < np.round(favorable, 12)).astype(np.float64)
