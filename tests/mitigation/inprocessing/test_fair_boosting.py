"""Fair boosting against fresh rows of a population whose truth is known."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xgboost

from forsetiml.errors import InputError
from forsetiml.mitigation.inprocessing.fair_boosting import FairBoosting
from forsetiml.models.fold_trees import FoldTrees
from tests.mitigation.planted import TWO_GROUPS, applicants, decide, fit, gap, training_rows

FRESH = applicants(40_000, 100, shares=TWO_GROUPS)


def rates(model, sample=FRESH):
    return pd.Series(decide(model, sample)).groupby(sample.groups).mean()


@pytest.mark.parametrize("notion", FairBoosting.traits.aims["classification"])
def test_the_limit_holds_on_new_rows_and_is_not_far_overdone(notion):
    gaps = [
        gap(fit(FairBoosting(notion=notion, max_gap=0.08), rows), FRESH, notion)
        for rows in (applicants(6000, seed, shares=TWO_GROUPS) for seed in range(3))
    ]
    assert 0.03 < np.mean(gaps) <= 0.08


def test_a_ratio_holds_at_the_approval_rate_asked_for():
    sample = applicants(8000, 1, shares=TWO_GROUPS)
    model = fit(FairBoosting(min_impact_ratio=0.7, approval_rate=0.25), sample)
    assert decide(model, sample).mean() == pytest.approx(0.25, abs=0.002)
    assert 0.7 <= rates(model).min() / rates(model).max() < 0.9
    assert (model.limit_.measure, model.limit_.missed) == ("impact_ratio", False)


def test_predicted_amounts_come_within_the_limit():
    model = FairBoosting(problem="regression", max_gap=0.1)
    fit(model, applicants(6000, 1, "regression", shares=TWO_GROUPS))
    fresh = applicants(20_000, 100, "regression", shares=TWO_GROUPS)
    assert gap(model, fresh, "statistical_parity") <= 0.1
    assert model.score(fresh.features, fresh.outcome) > 0.6


def test_the_result_is_one_booster_that_needs_nothing_else():
    model = fit(FairBoosting(), applicants(1000, 1))
    booster = xgboost.Booster(model_file=model.learner_.booster_.save_raw("json"))
    codes = model.learner_.schema_.code(FRESH.features).with_nan()
    np.testing.assert_array_equal(
        booster.inplace_predict(codes) >= model.cutoff_, model.predict(FRESH.features)
    )
    assert b"RatePrices" not in pickle.dumps(model)


def test_many_groups_come_nearer():
    def split_up(sample):
        parts = np.random.default_rng(0).integers(4, size=len(sample.groups)).astype(str)
        return replace(sample, groups=np.char.add(sample.groups, parts))

    model = fit(FairBoosting(), split_up(applicants(6000, 1)))
    assert np.ptp(rates(model, split_up(applicants(40_000, 100)))) < 0.08


def test_in_the_order_of_time_only_the_latest_rows_validate(monkeypatch):
    seen, begin = [], FoldTrees.__init__

    def watched(self, *given):
        seen.extend(given[4])
        begin(self, *given)

    monkeypatch.setattr(FoldTrees, "__init__", watched)
    FairBoosting().fit_rows(replace(training_rows(applicants(800, 1)), times=np.arange(800.0)))
    assert all(kept.max() < held.min(initial=800) for kept, held in seen)
    assert max(len(kept) for kept, _ in seen) == 800


@pytest.mark.parametrize(
    "settings",
    [
        {"problem": "regression", "approval_rate": 0.5},
        {"notion": "equal_opportunity", "min_impact_ratio": 0.8},
    ],
)
def test_a_setting_that_cannot_apply_is_refused(settings):
    with pytest.raises(InputError, match=list(settings)[1]):
        FairBoosting(**settings).check_parameters()
