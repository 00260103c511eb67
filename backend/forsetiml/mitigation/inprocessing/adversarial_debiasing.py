"""Adversarial debiasing."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from forsetiml.mitigation.inprocessing.network_method import GapNetworkMethod
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import TrainingRows

if TYPE_CHECKING:
    from forsetiml.models.training import Batch, Trainee

_AIMS = ("statistical_parity", "equalized_odds")


class AdversarialDebiasing(GapNetworkMethod):
    """Trains a network so that a second model cannot tell the group from its output.

    Zhang et al. 2018, "Mitigating Unwanted Biases with Adversarial Learning". With Lp the
    predictor's loss, La the adversary's and alpha the strength, the predictor descends along

        grad Lp - (projection of grad Lp on grad La) - alpha grad La

    For equalized odds the adversary also sees the true outcome.

    Departures from the paper:

    - The adversary reads the decision, softened at a fixed sharpness around the cutoff. The paper
      learns the sharpness, which evens out mean scores and overshoots the gap in decisions.
    - The adversary takes near-Newton steps on standardized inputs, so that the game settles.
    - For regression it reads three soft thresholds of the prediction, and for equalized odds five
      bands of the outcome.
    """

    id = "adversarial_debiasing"
    title = "Adversarial debiasing"
    traits = Traits(
        stage="in", aims={"classification": _AIMS, "regression": _AIMS}, uses_learner=False
    )
    strengths = (0.3, 1.0, 3.0, 10.0)

    def _gradients(
        self, trainee: "Trainee", train: TrainingRows, strength: float
    ) -> Callable[["Batch"], None]:
        from forsetiml.mitigation.inprocessing.networks.adversary import Adversary

        sees_outcome = self.aim == "equalized_odds"
        return Adversary(trainee, train, strength, sees_outcome, self.cutoff).set_gradients
