from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from forsetiml.analyses.search.margin import gap_bound
from forsetiml.metrics.design import Design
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


def of_people(random, people, heavy=None):
    """Ten like rows for each person, or one that weighs ten where the `heavy` column is 0."""
    drawn = sample(random, [0.3, 0.45], people)
    if heavy:
        return replace(drawn, design=Design(weights=10 - 9 * getattr(drawn, heavy)))
    rows = np.repeat(np.arange(people), 10)
    return replace(drawn.take(rows), design=Design(people=rows))


@pytest.mark.parametrize(("heavy", "most"), [(None, 0.98), ("outcome", 0.98), ("decisions", 1)])
def test_the_promise_holds_for_people_and_weights(heavy, most):
    """Weights that follow the decisions gain precision, for which no credit is taken."""
    random, new_rows = np.random.default_rng(2), 100 if heavy else 1000
    kept = [
        notion_gap(of_people(random, 100, heavy), "statistical_parity")
        <= gap_bound(of_people(random, 400, heavy), "statistical_parity", new_rows, 0.9, seed)
        for seed in range(200)
    ]
    assert 0.85 <= np.mean(kept) <= most


def test_a_margin_drawn_from_rows_counts_people():
    observed = of_people(np.random.default_rng(0), 2000)
    notion, error = "balance_positive_class", np.sqrt((0.21 + 0.25) * (1 / 500 + 1 / 250))
    margin = gap_bound(observed, notion, 10_000, 0.9, 0) - notion_gap(observed, notion)
    assert margin == pytest.approx(stats.norm.ppf(0.9) * error, rel=0.2)
