import numpy as np
import pandas as pd
import pytest
from scipy import stats

from forsetiml.experiments.search.margin import gap_bound
from forsetiml.metrics.gaps import notion_gap
from forsetiml.metrics.observations import Observations


def sample(random, rates, rows):
    codes = np.arange(rows) % len(rates)
    decisions = (random.random(rows) < np.array(rates)[codes]).astype(float)
    outcome = (random.random(rows) < 0.5).astype(float)
    groups = pd.Categorical.from_codes(codes, list("ABCD"[: len(rates)]))
    return Observations("classification", groups, outcome, decisions, decisions, True)


@pytest.mark.parametrize("notion", ["statistical_parity", "balance_positive_class"])
def test_the_margin_adds_the_noise_of_both_samples(notion):
    observed = sample(np.random.default_rng(0), [0.3, 0.5], 4000)
    counted = 1 if notion == "statistical_parity" else 0.5
    error = np.sqrt((0.21 + 0.25) * (1 / 2000 + 1 / 1000) / counted)
    margin = gap_bound(observed, notion, 2000, 0.9, 0) - notion_gap(observed, notion)
    assert margin == pytest.approx(stats.norm.ppf(0.9) * error, rel=0.2)


@pytest.mark.parametrize(
    ("rates", "notion", "most"),
    [([0.3, 0.45], "statistical_parity", 0.96), ([0.3, 0.3, 0.33], "equalized_odds", 1)],
)
def test_new_rows_stay_under_the_bound_as_often_as_promised(rates, notion, most):
    random = np.random.default_rng(1)
    kept = [
        notion_gap(sample(random, rates, 400), notion)
        <= gap_bound(sample(random, rates, 1600), notion, 400, 0.9, seed)
        for seed in range(200)
    ]
    assert 0.85 <= np.mean(kept) <= most


def test_a_gap_that_new_rows_often_lack_has_no_bound():
    observed = sample(np.random.default_rng(0), [0.002, 0.5], 2000)
    assert gap_bound(observed, "predictive_parity", 100, 0.9, 0) is None
