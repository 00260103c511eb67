"""Methods that change a trained model's scores or decisions.

Each rule is fitted on out-of-fold scores, and applied to a model that was fitted on all training
rows. Only reranking fits no rule. All of them need the group at decision time, except the
`inferred` variant of `group_thresholds`.

`equalized_odds`, `threshold_optimizer` and `group_thresholds` price a false positive at the cutoff
c and a false negative at 1 - c, which at 0.5 maximizes accuracy. They avoid a rule that leaves
either decision under half of its share: the first two move c toward the base rate, and the third
skips such thresholds.
"""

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
