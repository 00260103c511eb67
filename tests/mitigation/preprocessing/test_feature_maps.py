"""The methods that change features, in training and in new rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.stats.contingency import association

from forsetiml.errors import InputError
from forsetiml.mitigation.preprocessing.association import associations
from forsetiml.mitigation.preprocessing.disparate_impact_remover import DisparateImpactRemover
from forsetiml.mitigation.preprocessing.feature_suppression import FeatureSuppression
from forsetiml.mitigation.preprocessing.learning_fair_representations import (
    LearningFairRepresentations,
    PrototypeLoss,
)
from forsetiml.mitigation.preprocessing.optimized_preprocessing import OptimizedPreprocessing
from forsetiml.mitigation.preprocessing.transport import LABEL_DISTORTION, solve_map
from tests.mitigation.planted import (
    TWO_GROUPS,
    Sample,
    applicants,
    build,
    fit,
    group_means,
    training_rows,
)

SAMPLE = applicants(6000, seed=0)
TRAIN = training_rows(SAMPLE)


def repaired(sample, level):
    return DisparateImpactRemover(repair_level=level).prepare(training_rows(sample)).train.features


def test_full_repair_gives_every_group_the_median_distribution_in_its_own_order():
    before, after = SAMPLE.features["district"], repaired(SAMPLE, 1.0)["district"]
    levels = [0.1, 0.5, 0.9]
    middle = before[SAMPLE.groups == "east"].quantile(levels).to_numpy()
    for _, values in after.groupby(SAMPLE.groups):
        assert values.quantile(levels).to_numpy() == pytest.approx(middle, abs=0.02)
        assert values[before[values.index].sort_values().index].is_monotonic_increasing


def test_partial_repair_goes_part_of_the_way():
    gaps = [np.ptp(group_means(repaired(SAMPLE, x)["district"], TRAIN)) for x in (0.0, 0.5, 1.0)]
    assert gaps == pytest.approx([2.4, 1.1, 0], abs=0.15)


def test_repair_evens_out_categories_and_tied_numbers_and_keeps_blanks():
    sample = SAMPLE.with_columns(member=(SAMPLE.features["club"] == "golf").astype(float))
    after = repaired(sample, 1.0)
    assert np.ptp(group_means(sample.features["member"], TRAIN)) > 0.4
    assert np.ptp(group_means(after["member"], TRAIN)) < 0.01
    assert np.ptp(group_means(after["club"] == "golf", TRAIN)) < 0.01
    assert after.isna().equals(sample.features.isna())


def test_a_new_row_is_repaired_alone_as_in_a_batch():
    model, new = fit(build(DisparateImpactRemover, repair_level=1.0), SAMPLE), applicants(50, 1)
    batch = model.transform(new.features, sensitive_features=new.groups)
    alone = model.transform(new.features[7:8], sensitive_features=new.groups[7:8])
    pd.testing.assert_frame_equal(alone, batch[7:8].reset_index(drop=True))
    assert (batch["district"] != new.features["district"]).all()


def test_associations_match_their_textbook_values():
    found, district = associations(TRAIN), SAMPLE.features["district"]
    table = pd.crosstab(SAMPLE.features["club"], SAMPLE.groups).to_numpy()
    means = district.groupby(SAMPLE.groups).transform("mean")
    assert found["club"] == pytest.approx(association(table), abs=0.001)
    assert found["district"] == pytest.approx(means.std() / district.std())


def test_many_categories_are_no_proxy_but_a_telling_blank_is():
    noise = np.random.default_rng(0).integers(1500, size=6000).astype(str)
    telling = np.where(SAMPLE.groups == "south", np.nan, 1.0)
    found = associations(training_rows(SAMPLE.with_columns(code=noise, telling=telling)))
    assert found["code"] < 0.1
    assert found["telling"] > 0.99


def test_nullify_drops_the_proxies_and_never_every_feature():
    prepared = FeatureSuppression(threshold=0.2).prepare(TRAIN)
    assert prepared.chosen == {"suppressed": ["district", "club"]}
    assert list(prepared.train.features) == ["skill", "savings", "job"]
    assert FeatureSuppression(threshold=0.0).prepare(TRAIN).train.features.shape[1] >= 1
    with pytest.raises(InputError, match="two features"):
        fit(FeatureSuppression(), Sample(SAMPLE.features[["skill"]], SAMPLE.outcome, SAMPLE.groups))


def test_penalize_weakens_a_proxy_to_the_threshold():
    blurred = FeatureSuppression(variant="penalize", threshold=0.2).prepare(TRAIN).train
    assert associations(blurred)[["district", "club"]].to_numpy() == pytest.approx(0.2, abs=0.04)


def test_project_out_equalizes_the_means_and_keeps_what_is_unrelated():
    sample = applicants(6000, seed=0, shares=TWO_GROUPS)
    train = training_rows(sample.with_columns(pay=sample.features.eval("skill + 2 * district")))
    features = (
        FeatureSuppression(variant="project_out", threshold=0.2).prepare(train).train.features
    )
    for name in ("district", "club", "pay"):
        assert np.ptp(group_means(features[name], train)) < 1e-5
    assert features["pay"].corr(features["skill"]) > 0.8


def test_the_prototype_loss_is_the_papers_and_its_gradient_is_right():
    train = training_rows(applicants(200, seed=0, shares=TWO_GROUPS))
    x, y = train.features[["skill", "district"]].to_numpy(), train.outcome
    loss = PrototypeLoss(x, train, reconstruction=0.3, parity=2.0)
    point = loss.start(3, seed=0)[0] * np.random.default_rng(0).uniform(0.9, 1.1, 11)
    centers, importance, outcomes = loss.unpack(point)
    shares = np.exp(-((x[:, None] - centers) ** 2) @ importance)
    shares /= shares.sum(axis=1, keepdims=True)
    predicted = shares @ outcomes
    by_the_paper = (
        0.3 * ((x - shares @ centers) ** 2).sum(axis=1).mean()
        - np.mean(y * np.log(predicted) + (1 - y) * np.log(1 - predicted))
        + 2 * np.abs(shares[train.groups == 0].mean(0) - shares[train.groups == 1].mean(0)).sum()
    )
    assert loss(point)[0] == pytest.approx(by_the_paper, abs=0.005)
    assert loss(point)[1] == pytest.approx(approx_fprime(point, lambda p: loss(p)[0]), abs=1e-5)


def test_the_groups_share_the_prototypes_equally():
    shares = LearningFairRepresentations(parity_weight=3.0).prepare(TRAIN).map_features(TRAIN)
    assert shares.sum(axis=1).to_numpy() == pytest.approx(1)
    assert shares.groupby(TRAIN.groups).mean().agg(np.ptp).max() < 0.01


@pytest.mark.parametrize("max_distortion", [0.0, 0.3, 2.0])
def test_the_optimized_map_keeps_its_limits(max_distortion):
    mass = np.array([[10, 2, 10, 8, 4, 16], [24, 3, 10, 6, 2, 5]]) / 100
    chances = solve_map(mass, np.arange(3)[:, None], 0.02, max_distortion)
    cell, label = np.divmod(np.arange(6), 2)
    distortion = abs(cell[:, None] - cell) + LABEL_DISTORTION * abs(label[:, None] - label)
    assert (chances * distortion).sum(axis=2).max() <= max_distortion + 1e-6
    after = np.einsum("gs,gst->gt", mass, chances)
    if max_distortion == 0:
        assert after == pytest.approx(mass)
    if max_distortion == 2:
        assert np.ptp(after @ label / 0.5) <= 0.02 + 1e-6
        assert after.sum(axis=0) == pytest.approx(mass.sum(axis=0), abs=1e-6)


def test_optimized_preprocessing_maps_the_proxies_and_keeps_the_other_columns():
    prepared = OptimizedPreprocessing(columns=2, discrimination_limit=0.02).prepare(TRAIN)
    assert prepared.chosen == {"mapped": ["district", "club"]}
    others = ["skill", "savings", "job"]
    assert prepared.train.features[others].equals(TRAIN.features[others])
    assert np.ptp(group_means(prepared.train.outcome, TRAIN)) < 0.05
    with pytest.raises(InputError, match="fewer columns or bins"):
        OptimizedPreprocessing(columns=5, bins=5).check_parameters()
