"""Methods that change how the model is trained."""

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
