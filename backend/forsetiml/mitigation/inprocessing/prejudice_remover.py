"""The prejudice remover: a linear model that pays for what its output reveals of the group."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.special import expit

from forsetiml.mitigation.groups import group_totals, stated_groups
from forsetiml.mitigation.inprocessing.inprocessor import InProcessor
from forsetiml.mitigation.inprocessing.prejudice import PrejudiceLoss, with_intercept
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.tuning import MaxGap, tune
from forsetiml.models.encoding import DenseEncoder, OutcomeScale, row_products
from forsetiml.models.linear import Penalty
from forsetiml.schema import Floats

_STRENGTHS = (0.0, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 128.0, 512.0)


class PrejudiceRemover(InProcessor):
    """Fits a linear model that is penalized for what its output reveals about the group.

    Kamishima et al. 2012, "Fairness-Aware Classifier with Prejudice Remover Regularizer":

        minimize  log loss + eta I(output; group) + lambda |w|^2 / (2 n)

    where the mutual information I comes from each group's mean probability. For regression the
    loss is squared error, and I is that of normal outputs with each group's mean and variance.

    Departures from the paper:

    - The default variant has one set of weights for everyone. The paper's model is `per_group`.
    - The paper has no regression form. Here each group's variance includes that of the residuals,
      and the penalty evens out the groups' means and spreads.
    """

    id = "prejudice_remover"
    title = "Prejudice remover"
    traits = Traits(
        stage="in",
        aims={"classification": ("statistical_parity",), "regression": ("statistical_parity",)},
        uses_learner=False,
    )

    strength: Annotated[
        float | None,
        Field(
            ge=0,
            le=10_000,
            title="Strength",
            description="The weight of the penalty (eta). Empty chooses it on validation rows.",
        ),
    ] = None
    max_gap: MaxGap = None
    variant: Annotated[
        Literal["shared", "per_group"],
        Field(
            title="Variant",
            description="One set of weights for everyone, or one for each group as in the paper, "
            "which needs the group at decision time.",
        ),
    ] = "shared"
    penalty: Penalty = 1.0

    @property
    def needs_group_at_decision(self) -> bool:
        return self.variant == "per_group"

    def _fit(self, train: TrainingRows) -> None:
        self.encoder_ = DenseEncoder().fit(train.features)
        self.outcome_scale_ = OutcomeScale.learn(train.outcome, self.problem)
        paths: dict[int, tuple[PrejudiceLoss, Floats]] = {}

        def fit_and_score(strength: float, kept: TrainingRows, held: TrainingRows) -> Floats:
            if id(kept) not in paths:
                paths[id(kept)] = self._loss(kept), self._design(held)
            loss, design = paths[id(kept)]
            return self._scores(design, held, self._for_everyone(loss.minimize(strength), kept))

        strengths = _STRENGTHS if self.strength is None else (self.strength,)
        strength, trial = tune(
            self, train, strengths, fit_and_score, self.max_gap, weakest_first=True
        )
        self.coefficients_ = self._for_everyone(self._loss(train).minimize(strength), train)
        self.cutoff_ = trial.cutoff
        self.chosen_["strength"] = strength

    def score_rows(self, rows: Rows) -> Floats:
        return self._scores(self._design(rows), rows, self.coefficients_)

    def _for_everyone(self, coefficients: Floats, train: TrainingRows) -> Floats:
        """A blank group gets the known groups' mean weights. The last row serves UNKNOWN_GROUP."""
        if not self.needs_group_at_decision:
            return coefficients
        stated = stated_groups(train)
        mean = np.average(coefficients, axis=0, weights=stated * group_totals(train))
        return np.vstack([np.where(stated[:, None], coefficients, mean), mean])

    def _design(self, rows: Rows) -> Floats:
        return with_intercept(self.encoder_.transform(rows.inputs))

    def _loss(self, train: TrainingRows) -> PrejudiceLoss:
        return PrejudiceLoss(
            self._design(train),
            self.outcome_scale_.apply(train.outcome),
            train,
            regression=self.problem == "regression",
            per_group=self.needs_group_at_decision,
            penalty=self.penalty,
        )

    def _scores(self, design: Floats, rows: Rows, coefficients: Floats) -> Floats:
        own = rows.groups if self.needs_group_at_decision else 0
        outputs = row_products(design, coefficients.T)[np.arange(len(rows)), own]
        if self.problem == "regression":
            return self.outcome_scale_.restore(outputs)
        return np.asarray(expit(outputs))
