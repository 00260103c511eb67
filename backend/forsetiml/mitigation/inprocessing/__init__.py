"""Methods that change how the model is trained.

They close a gap through the features that reveal the group, and by default none needs the group to
decide. Where the features reveal little, a tight limit costs more accuracy than a threshold for
each group would. Their scores are probabilities of the favorable outcome that the mitigation has
shifted, so they are no longer calibrated within groups.

An in-processing method is the innermost of a chain. Weights from a pre-processor count in its loss,
while its gaps count only the sampling weights.

The constrained methods are `exponentiated_gradient`, `grid_search`, `gerryfair` and `meta_fair`.
They share these departures from their papers:

- Constraints are measured out of fold, on two folds, or three below 10,000 rows. The chosen
  multipliers are then applied to a fit on all rows. The reason is that boosted trees meet any
  constraint on rows that they have memorized, and miss it on new ones.
- The cutoff c prices the errors. A false positive costs c and a false negative 1 - c, so a rare
  outcome is not answered by rejecting everyone.
- No group is held closer than its own standard error, which allows for weights and people.
  GerryFair instead weights each subgroup by its size, as its paper does.

The four methods that bring a network first train the plain one, and then train on with their own
objective for `epochs` more passes of at most 25 batches. Their own parameters set the network, and
the chosen learner has no effect on them. A strength of 0 gives the plain network.
"""

from forsetiml.mitigation.inprocessing.adversarial_debiasing import AdversarialDebiasing
from forsetiml.mitigation.inprocessing.adversarially_robust_training import (
    AdversariallyRobustTraining,
)
from forsetiml.mitigation.inprocessing.exponentiated_gradient import ExponentiatedGradient
from forsetiml.mitigation.inprocessing.fair_boosting import FairBoosting
from forsetiml.mitigation.inprocessing.fairvic import FairVic
from forsetiml.mitigation.inprocessing.gerryfair import GerryFair
from forsetiml.mitigation.inprocessing.grid_search import GridSearch
from forsetiml.mitigation.inprocessing.meta_fair import MetaFair
from forsetiml.mitigation.inprocessing.prejudice_remover import PrejudiceRemover
from forsetiml.mitigation.inprocessing.representation_neutralization import (
    RepresentationNeutralization,
)
from forsetiml.mitigation.method import Method

METHODS: tuple[type[Method], ...] = (
    AdversarialDebiasing,
    PrejudiceRemover,
    ExponentiatedGradient,
    GridSearch,
    GerryFair,
    MetaFair,
    AdversariallyRobustTraining,
    RepresentationNeutralization,
    FairVic,
    FairBoosting,
)
