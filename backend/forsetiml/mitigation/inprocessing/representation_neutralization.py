"""Representation neutralization."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from forsetiml.mitigation.inprocessing.network_method import GapNetworkMethod
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import TrainingRows

if TYPE_CHECKING:
    from forsetiml.models.training import Batch, Trainee


class RepresentationNeutralization(GapNetworkMethod):
    """Retrains a network's last layers on blends of same-outcome rows from different groups.

    Du et al. 2021, "Fairness via Representation Neutralization". The encoder stays fixed. For two
    such rows with representations z1, z2 and softened probabilities p1, p2, the head c minimizes

        (c(z1/2 + z2/2) - (p1 + p2)/2)^2 + alpha sum over l |c(l z1 + (1-l) z2) - c(z1/2 + z2/2)|

    with l in 0.6, 0.7, 0.8, 0.9 and alpha the strength.

    Since it pairs rows of the same outcome, it cannot remove the part of a parity gap that comes
    from different base rates. Its aim only steers the choice of strength.

    Departures from the paper:

    - It uses the recorded groups, and not a proxy for them. The first hidden layer is the encoder.
    - The temperature softens the head's output as well as its targets, so scores stay
      probabilities.
    """

    id = "representation_neutralization"
    title = "Representation neutralization"
    traits = Traits(
        stage="in",
        aims={"classification": ("statistical_parity", "equalized_odds")},
        uses_learner=False,
    )
    strengths = (0.03, 0.06, 0.1, 0.15)
    learns_labels = False

    temperature: Annotated[
        float,
        Field(
            ge=1,
            le=20,
            title="Temperature",
            description="Higher values soften the probabilities that the head learns from.",
        ),
    ] = 2.0

    def _gradients(
        self, trainee: "Trainee", train: TrainingRows, strength: float
    ) -> Callable[["Batch"], None]:
        from forsetiml.mitigation.inprocessing.networks.neutralization import Neutralizer

        return Neutralizer(trainee, train, strength, self.temperature).set_gradients
