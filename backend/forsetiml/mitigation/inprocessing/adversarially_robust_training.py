"""Adversarially robust training."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from forsetiml.mitigation.groups import sampling_weights
from forsetiml.mitigation.inprocessing.network_method import NetworkMethod
from forsetiml.mitigation.inprocessing.refitting import log_losses
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import validation_split
from forsetiml.progress import report_progress

if TYPE_CHECKING:
    from forsetiml.models.training import Batch, Trainee

_EPSILONS = (0.1, 0.2, 0.4, 0.8)
_ASCENT_STEPS = {"fgm": 1, "pgd": 3}
# How much more validation loss than the plain network's robustness may cost.
_LOSS_ALLOWED = 1.05
# Where the features say little, flat scores cost hardly any loss and yet stop crossing the cutoff.
_SKILL_KEPT = 0.9


class AdversariallyRobustTraining(NetworkMethod):
    """Trains a network on each row and its worst small change, so that like rows get like scores.

    It minimizes, over standardized numbers and one-hot categories x,

        loss(x) / 2 + max over |d| <= epsilon of loss(x + d) / 2

    which flattens the score around every training row. The size of a change d is its Euclidean
    length. It does not look at the groups, and does not lower their gaps.
    """

    id = "adversarially_robust_training"
    title = "Adversarially robust training"
    traits = Traits(stage="in", aims={"classification": ("local_lipschitz",)}, uses_learner=False)

    epsilon: Annotated[
        float | None,
        Field(
            gt=0,
            le=10,
            title="Size of a change",
            description="In standard deviations. Empty takes the largest that, on validation "
            "rows, adds at most 5% to the loss and keeps 90% of the decisions' skill.",
        ),
    ] = None
    variant: Annotated[
        Literal["fgm", "pgd"],
        Field(
            title="Variant",
            description="Find the worst change in one gradient step (fgm), or in three (pgd).",
        ),
    ] = "fgm"

    def _fit(self, train: TrainingRows) -> None:
        kept, held = map(train.take, validation_split(train, self.random_state))
        retrain = self._retraining(kept)

        def validated(epsilon: float) -> tuple[float, float, float]:
            """The cutoff, the loss, and the covariance of decisions and outcomes."""
            scores = retrain(epsilon).predict_score(held.features)
            cutoff = self.cutoff_for(held, scores)
            loss = held.weights @ log_losses(scores, held.outcome)
            centered = sampling_weights(held) * (held.outcome - held.design.mean(held.outcome))
            return cutoff, float(loss), float((scores >= cutoff) @ centered)

        epsilon, *larger = _EPSILONS if self.epsilon is None else (self.epsilon,)
        cutoff = validated(epsilon)[0]
        _, plain_loss, plain_skill = validated(0.0)
        for done, candidate in enumerate(larger, 1):
            report_progress(done / (len(_EPSILONS) + 1), f"{self.title}: validating")
            candidate_cutoff, loss, skill = validated(candidate)
            if loss > _LOSS_ALLOWED * plain_loss or skill < _SKILL_KEPT * plain_skill:
                break
            epsilon, cutoff = candidate, candidate_cutoff
        self._fit_final(train, epsilon, cutoff)
        self.chosen_["epsilon"] = epsilon

    def _gradients(
        self, trainee: "Trainee", train: TrainingRows, strength: float
    ) -> Callable[["Batch"], None]:
        from forsetiml.mitigation.inprocessing.networks.perturbation import set_robust_gradients

        steps = _ASCENT_STEPS[self.variant]
        return functools.partial(set_robust_gradients, trainee, strength, steps)
