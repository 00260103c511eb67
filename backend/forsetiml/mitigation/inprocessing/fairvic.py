"""FairVIC: fairness through variance, invariance and covariance."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from forsetiml.mitigation.inprocessing.network_method import GapNetworkMethod
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import TrainingRows

if TYPE_CHECKING:
    from forsetiml.models.training import Batch, Trainee


class FairVic(GapNetworkMethod):
    """Trains a network to keep rich features, ignore a change of group and not track the group.

    Barker et al. 2024, "Learning Fairer Representations with FairVIC", adds to the log loss

        variance:    mean over the last hidden units of max(0, 1 - their standard deviation)
        invariance:  mean of (p(x) - p(x with its group flipped))^2
        covariance:  |cov(p, group)|, weighted by the strength

    The paper flips a column of the group, which a model here usually does not read. So a flip moves
    a row by the difference between the other groups' mean features and its own group's. That swaps
    a sensitive column exactly, and also works where the model reads none.
    """

    id = "fairvic"
    title = "FairVIC"
    traits = Traits(
        stage="in", aims={"classification": ("statistical_parity",)}, uses_learner=False
    )
    strengths = (1.0, 2.0, 4.0, 8.0)

    variance_weight: Annotated[
        float,
        Field(
            ge=0,
            le=100,
            title="Variance weight",
            description="How strongly the network is kept from narrowing to a few features.",
        ),
    ] = 0.1
    invariance_weight: Annotated[
        float,
        Field(
            ge=0,
            le=100,
            title="Invariance weight",
            description="How strongly a score is kept the same when the group is flipped.",
        ),
    ] = 0.1

    def _gradients(
        self, trainee: "Trainee", train: TrainingRows, strength: float
    ) -> Callable[["Batch"], None]:
        from forsetiml.mitigation.inprocessing.networks.vic import VicLoss

        weights = (self.variance_weight, self.invariance_weight, strength)
        return VicLoss(trainee, train, weights).set_gradients
