"""Methods that change a trained model's scores or decisions."""

from forsetiml.mitigation.method import Method
from forsetiml.mitigation.postprocessing.calibrated_equalized_odds import CalibratedEqualizedOdds
from forsetiml.mitigation.postprocessing.deterministic_reranking import DeterministicReranking
from forsetiml.mitigation.postprocessing.equalized_odds import EqualizedOdds
from forsetiml.mitigation.postprocessing.group_calibration import GroupCalibration
from forsetiml.mitigation.postprocessing.group_thresholds import GroupThresholds
from forsetiml.mitigation.postprocessing.quantile_matching import QuantileMatching
from forsetiml.mitigation.postprocessing.reject_option import RejectOption
from forsetiml.mitigation.postprocessing.threshold_optimizer import ThresholdOptimizer

METHODS: tuple[type[Method], ...] = (
    EqualizedOdds,
    ThresholdOptimizer,
    CalibratedEqualizedOdds,
    RejectOption,
    GroupThresholds,
    DeterministicReranking,
    GroupCalibration,
    QuantileMatching,
)
