"""Pre- and post-processors against AIF360 and Fairlearn, and on public data."""

import numpy as np
import pandas as pd
import pytest
from aif360.algorithms.postprocessing import (
    CalibratedEqOddsPostprocessing,
    RejectOptionClassification,
)
from aif360.algorithms.preprocessing import Reweighing
from aif360.datasets import BinaryLabelDataset
from fairlearn.postprocessing import ThresholdOptimizer
from sklearn.linear_model import LogisticRegression

from forsetiml.mitigation.postprocessing.threshold_optimizer import CONSTRAINTS
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.splitting import stratified_split
from tests.mitigation.planted import TWO_GROUPS, Sample, chances, decide, fit, gap, scored_rows

TRAIN, SCORES = scored_rows(3000, seed=0, shares=TWO_GROUPS)
SIDES = {"privileged_groups": [{"group": 0}], "unprivileged_groups": [{"group": 1}]}


def aif360_rows(scores=None):
    frame = pd.DataFrame({"group": TRAIN.groups, "outcome": TRAIN.outcome})
    rows = BinaryLabelDataset(
        df=frame, label_names=["outcome"], protected_attribute_names=["group"]
    )
    if scores is not None:
        rows.scores = scores[:, None]
    return rows


def test_reweighing_matches_aif360():
    expected = Reweighing(**SIDES).fit_transform(aif360_rows()).instance_weights
    assert METHODS["reweighing"]().prepare(TRAIN).train.weights == pytest.approx(expected)


def test_reject_option_matches_aif360():
    peer = RejectOptionClassification(**SIDES)
    peer.classification_threshold, peer.ROC_margin = 0.5, 0.1
    rule = METHODS["reject_option"](band=0.1).fit_scores(TRAIN, SCORES)
    expected = peer.predict(aif360_rows(SCORES)).labels.ravel()
    np.testing.assert_array_equal(chances(rule, TRAIN, SCORES), expected)


@pytest.mark.parametrize(
    ("variant", "cost"), [("false_negatives", "fnr"), ("false_positives", "fpr")]
)
def test_calibrated_equalized_odds_matches_aif360(variant, cost):
    peer = CalibratedEqOddsPostprocessing(**SIDES, cost_constraint=cost)
    peer.fit(aif360_rows(), aif360_rows(SCORES))
    rule = METHODS["calibrated_equalized_odds"](variant=variant, max_withheld=1.0)
    expected = np.clip([peer.priv_mix_rate, peer.unpriv_mix_rate], 0, 1)
    # The last entry is for people of unknown group, from whom nothing is withheld.
    assert rule.fit_scores(TRAIN, SCORES).withheld_ == pytest.approx([*expected, 0])


@pytest.mark.parametrize(("notion", "constraint"), CONSTRAINTS.items())
def test_threshold_optimizer_gives_fairlearns_chances(notion, constraint):
    matrix = TRAIN.features[["skill", "district"]].to_numpy()
    model = LogisticRegression().fit(matrix, TRAIN.outcome)
    peer = ThresholdOptimizer(estimator=model, constraints=constraint, prefit=True)
    peer.fit(matrix, TRAIN.outcome, sensitive_features=TRAIN.groups)
    scores = model.predict_proba(matrix)[:, 1]
    rule = METHODS["threshold_optimizer"](notion=notion).fit_scores(TRAIN, scores)
    expected = peer._pmf_predict(matrix, sensitive_features=TRAIN.groups)[:, 1]
    assert chances(rule, TRAIN, scores) == pytest.approx(expected, abs=1e-9)


def ten_held_out_fits(method, sample, **settings):
    for seed in range(10):
        kept, held = stratified_split(sample.outcome, pd.factorize(sample.groups)[0], 0.2, seed)
        model = METHODS[method](random_state=seed, **settings)
        yield fit(model, sample.take(kept)), sample.take(held)


def test_group_thresholds_on_adult(shared_data):
    adult = pd.read_csv(shared_data / "adult.csv", na_filter=False)
    outcome, sex = (adult.pop("income") == ">50K").to_numpy(float), adult.pop("sex").to_numpy()
    fits = ten_held_out_fits("group_thresholds", Sample(adult, outcome, sex), max_gap=0.01)
    accuracy, parity_gap = np.mean(
        [
            (np.mean(decide(model, test) == test.outcome), gap(model, test, "statistical_parity"))
            for model, test in fits
        ],
        axis=0,
    )
    print(f"accuracy {accuracy:.4f}, parity gap {parity_gap:.4f}")
    assert accuracy >= 0.849
    assert parity_gap <= 0.015


def test_quantile_matching_on_law_school(shared_data):
    law = pd.read_csv(shared_data / "law_school.csv")
    features = law[["lsat", "ugpa", "fulltime", "fam_inc", "male", "tier"]]
    sample = Sample(features, law["zfygpa"].to_numpy(), law["race"].to_numpy())
    fits = ten_held_out_fits("quantile_matching", sample, problem="regression")
    distance = np.mean([gap(model, test, "statistical_parity") for model, test in fits])
    print(f"Kolmogorov-Smirnov gap {distance:.4f}")
    assert distance < 0.08
