"""The methods that change weights, labels or which rows there are."""

import numpy as np
import pandas as pd
import pytest

from forsetiml.mitigation.preprocessing.prevalence_sampling import PrevalenceSampling
from forsetiml.mitigation.preprocessing.relabeling import Relabeling
from forsetiml.mitigation.preprocessing.reweighing import Reweighing
from forsetiml.mitigation.splitting import outcome_bins
from forsetiml.models.registry import LEARNERS
from tests.mitigation.planted import (
    TWO_GROUPS,
    Sample,
    applicants,
    build,
    fit,
    group_means,
    score,
    training_rows,
)

SAMPLE = applicants(3000, seed=0)
TRAIN = training_rows(SAMPLE)


def test_reweighing_gives_three_groups_six_weights_and_equal_base_rates():
    weighted = Reweighing().prepare(TRAIN).train
    assert len(np.unique(weighted.weights)) == fit(build(Reweighing), SAMPLE).weights_.size == 6
    rates = group_means(weighted.outcome, weighted, weighted.weights)
    assert rates == pytest.approx(TRAIN.outcome.mean())


def test_reweighing_builds_on_given_weights():
    train = training_rows(SAMPLE, weights=np.exp(SAMPLE.features["skill"]))
    weighted = Reweighing().prepare(train).train
    rates = group_means(weighted.outcome, weighted, weighted.weights)
    assert rates == pytest.approx(np.average(train.outcome, weights=train.weights))


def test_reweighing_leaves_a_group_of_one_outcome_at_full_weight():
    groups = np.where((SAMPLE.outcome == 0) & (np.arange(3000) < 200), "never", SAMPLE.groups)
    train = training_rows(Sample(SAMPLE.features, SAMPLE.outcome, groups))
    assert Reweighing().prepare(train).train.weights[groups == "never"] == pytest.approx(1)


def test_reweighing_evens_out_the_bands_of_a_numeric_outcome():
    train = training_rows(applicants(3000, seed=0, problem="regression"), "regression")
    weights = Reweighing(problem="regression").prepare(train).train.weights
    for band in range(5):
        shares = group_means(outcome_bins(train.outcome) == band, train, weights)
        assert shares == pytest.approx(0.2, abs=0.001)


@pytest.mark.parametrize(
    "learner", [name for name in LEARNERS if "classification" in LEARNERS[name].problems]
)
def test_reweighing_takes_effect_with_each_learner(learner):
    """The one feature is the group, so a learner that heeds the weights has nothing to learn."""
    sample = Sample(pd.DataFrame({"group": SAMPLE.groups}), SAMPLE.outcome, SAMPLE.groups)
    model = fit(Reweighing(estimator=LEARNERS[learner](), cutoff=0.5), sample)
    assert np.ptp(score(model, sample)) < np.ptp(group_means(TRAIN.outcome, TRAIN)) / 3


@pytest.mark.parametrize("variant", Relabeling.variants())
def test_relabeling_changes_as_many_labels_as_the_paper_says(variant):
    train = training_rows(applicants(3000, seed=0, shares=TWO_GROUPS))
    prepared = build(Relabeling, variant=variant).prepare(train)
    each_way = np.ptp(group_means(train.outcome, train)) * np.prod(np.bincount(train.groups)) / 3000
    assert prepared.distortion * 3000 == pytest.approx(2 * each_way, abs=2)
    rates = group_means(prepared.train.outcome, prepared.train, prepared.train.weights)
    assert rates == pytest.approx(train.outcome.mean(), abs=0.001)


def test_massaging_promotes_the_best_rejected_and_demotes_the_worst_approved():
    change = build(Relabeling).prepare(TRAIN).train.outcome - TRAIN.outcome
    skill = SAMPLE.features["skill"]
    south, north = SAMPLE.groups == "south", SAMPLE.groups == "north"
    assert set(change[south]) == {0, 1}
    assert set(change[north]) == {0, -1}
    assert skill[change == 1].mean() > skill[south & (TRAIN.outcome == 0)].mean() + 0.5
    assert skill[change == -1].mean() < skill[north & (TRAIN.outcome == 1)].mean() - 0.5


@pytest.mark.parametrize("balance", ["prevalence", "group_shares", "both"])
@pytest.mark.parametrize("variant", PrevalenceSampling.variants())
def test_sampling_equalizes_what_is_asked_and_only_in_its_own_way(variant, balance):
    sampled = PrevalenceSampling(variant=variant, balance=balance).prepare(TRAIN).train
    wanted = (
        group_means(TRAIN.outcome, TRAIN) if balance == "group_shares" else TRAIN.outcome.mean()
    )
    assert group_means(sampled.outcome, sampled) == pytest.approx(wanted, abs=0.002)
    assert (np.ptp(np.bincount(sampled.groups)) <= 2) == (balance != "prevalence")
    before, after = TRAIN.features["skill"], sampled.features["skill"]
    assert before.isin(after).all() == (variant in ("over", "smote"))
    assert after.isin(before).all() == (variant != "smote")
    assert after.is_unique == (variant in ("under", "smote"))


def test_smote_stays_inside_each_cell():
    offsets = 10 * (2 * TRAIN.groups + TRAIN.outcome)
    train = training_rows(SAMPLE.with_columns(cell=offsets + TRAIN.draws))
    sampled = PrevalenceSampling(variant="smote").prepare(train).train
    assert (sampled.features["cell"] // 10 == 2 * sampled.groups + sampled.outcome).all()
