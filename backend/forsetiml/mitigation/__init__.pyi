# Written by `python -m tools.stubs`.
from .inprocessing.adversarial_debiasing import AdversarialDebiasing as AdversarialDebiasing
from .inprocessing.adversarially_robust_training import (
    AdversariallyRobustTraining as AdversariallyRobustTraining,
)
from .inprocessing.exponentiated_gradient import ExponentiatedGradient as ExponentiatedGradient
from .inprocessing.fair_boosting import FairBoosting as FairBoosting
from .inprocessing.fairvic import FairVic as FairVic
from .inprocessing.gerryfair import GerryFair as GerryFair
from .inprocessing.grid_search import GridSearch as GridSearch
from .inprocessing.meta_fair import MetaFair as MetaFair
from .inprocessing.prejudice_remover import PrejudiceRemover as PrejudiceRemover
from .inprocessing.representation_neutralization import (
    RepresentationNeutralization as RepresentationNeutralization,
)
from .postprocessing.calibrated_equalized_odds import (
    CalibratedEqualizedOdds as CalibratedEqualizedOdds,
)
from .postprocessing.deterministic_reranking import DeterministicReranking as DeterministicReranking
from .postprocessing.equalized_odds import EqualizedOdds as EqualizedOdds
from .postprocessing.group_calibration import GroupCalibration as GroupCalibration
from .postprocessing.group_thresholds import GroupThresholds as GroupThresholds
from .postprocessing.quantile_matching import QuantileMatching as QuantileMatching
from .postprocessing.reject_option import RejectOption as RejectOption
from .postprocessing.threshold_optimizer import ThresholdOptimizer as ThresholdOptimizer
from .preprocessing.disparate_impact_remover import DisparateImpactRemover as DisparateImpactRemover
from .preprocessing.feature_suppression import FeatureSuppression as FeatureSuppression
from .preprocessing.learning_fair_representations import (
    LearningFairRepresentations as LearningFairRepresentations,
)
from .preprocessing.optimized_preprocessing import OptimizedPreprocessing as OptimizedPreprocessing
from .preprocessing.prevalence_sampling import PrevalenceSampling as PrevalenceSampling
from .preprocessing.relabeling import Relabeling as Relabeling
from .preprocessing.reweighing import Reweighing as Reweighing
