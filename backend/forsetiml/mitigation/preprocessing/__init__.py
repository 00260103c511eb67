"""Methods that change the training rows.

They all aim at statistical parity. Those that do not need the group at decision time can only act
through the features that reveal it, so where the features say little about the group, they move the
gap little.
"""

from forsetiml.mitigation.method import Method
from forsetiml.mitigation.preprocessing.disparate_impact_remover import DisparateImpactRemover
from forsetiml.mitigation.preprocessing.feature_suppression import FeatureSuppression
from forsetiml.mitigation.preprocessing.learning_fair_representations import (
    LearningFairRepresentations,
)
from forsetiml.mitigation.preprocessing.optimized_preprocessing import OptimizedPreprocessing
from forsetiml.mitigation.preprocessing.prevalence_sampling import PrevalenceSampling
from forsetiml.mitigation.preprocessing.relabeling import Relabeling
from forsetiml.mitigation.preprocessing.reweighing import Reweighing

METHODS: tuple[type[Method], ...] = (
    Reweighing,
    DisparateImpactRemover,
    LearningFairRepresentations,
    Relabeling,
    FeatureSuppression,
    PrevalenceSampling,
    OptimizedPreprocessing,
)
