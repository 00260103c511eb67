"""A compact run of the simulations in benchmarks/uncertainty.py, and the known hard cases."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import binom

from benchmarks.simulation import COVERED, Survey, World, simulate
from forsetiml.metrics.assessment import Tolerances
from forsetiml.metrics.design import PLAIN
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import wilson
from forsetiml.metrics.notions import NOTIONS
from forsetiml.metrics.samples import NON_NEGATIVE, Means
from forsetiml.metrics.verdict import evaluate_notion

LAYOUTS = [
    (Survey((30, 30)), 40),
    (Survey((300, 300)), 30),
    (Survey((30,) * 14), 12),
    (Survey((500, 5000)), 8),
    (Survey((5000,) * 10), 1),
    (Survey((60, 60), rows=(1, 20)), 20),
    (Survey((40,) * 5, rows=(5, 5), weights="random"), 10),
    (Survey((200, 200), weights="by outcome"), 20),
]


@pytest.fixture(scope="module", params=["classification", "regression"])
def checks(request):
    worlds = [World(request.param), World(request.param, awkward=True, disparity=True)]
    runs = [
        simulate(world, survey, samples, seed).assign(rows=min(survey.sizes))
        for seed, (survey, samples) in enumerate(LAYOUTS)
        for world in worlds
    ]
    return pd.concat(runs)


def test_intervals_cover_the_truth(checks):
    covered = checks[checks["family"].isin(COVERED)]
    assert (covered.groupby("family")["true"].mean() >= 0.93).all()
    # One id has too few samples here to measure 93%, so it must not be clearly under that.
    each = covered.groupby(["family", "id"])["true"].agg(["sum", "count"])
    assert each[binom.cdf(each["sum"], each["count"], 0.93) < 0.01].empty


def test_verdicts_are_rarely_wrong(checks):
    rates = checks.groupby("family")["true"].mean()
    assert rates["false disparity"] <= 0.06
    assert rates["false pass"] <= 0.025


def test_real_disparities_are_found(checks):
    power = checks[checks["family"] == "power"]
    assert power[power["rows"] >= 300]["true"].mean() >= 0.8
    assert power[power["rows"] == 5000]["true"].mean() >= 0.9


@pytest.mark.parametrize("size", [5, 10, 30, 100, 1000])
def test_the_exact_coverage_of_a_rate(size):
    hits, truths = np.arange(size + 1), np.linspace(0.001, 0.999, 999)[:, None]
    band = wilson(hits, size)
    coverage = (binom.pmf(hits, size, truths) * (band.low <= truths) * (truths <= band.high)).sum(1)
    assert round(coverage.mean(), 3) >= 0.95
    # The plain Wilson interval falls to 84% on rare events.
    assert coverage.min() >= 0.9


@pytest.mark.parametrize("size", [5, 30, 300])
def test_the_mean_of_a_long_tailed_loss_is_covered(size):
    losses = np.random.default_rng(0).normal(size=size * 2000) ** 2
    band = Means.of(losses, PLAIN.by(np.repeat(np.arange(2000), size), 2000), NON_NEGATIVE).band()
    assert np.mean((band.low <= 1) & (band.high >= 1)) >= 0.93


def test_none_of_five_is_never_certain(counted, assessed):
    result = assessed(counted(A=(0, 0, 0, 5), B=(0, 0, 0, 5)))
    assert result.groups[0].rates["selection_rate"].high > 0.4
    for name, metric in result.metrics.items():
        assert metric.value is None or metric.high > 0.01, name


def real_gaps(notion, draw, samples):
    rng = np.random.default_rng(0)
    found = []
    for seed in range(samples):
        grouped = GroupedRows(draw(rng))
        parts = NOTIONS[grouped.given.kind][notion](grouped)
        found.append(evaluate_notion(parts, grouped, Tolerances(), seed).gap.low > 0)
    return np.mean(found)


@pytest.mark.parametrize("kind", ["classification", "regression"])
def test_calibrated_groups_with_different_scores_pass(rows, kind):
    """Inside a pooled bin the lower group sits lower, which a plain comparison calls a gap."""
    codes = np.repeat([0, 1], 5000)

    def draw(rng):
        merit = rng.normal(size=len(codes)) + 2 * codes
        if kind == "regression":
            return rows(codes, merit + 0.2 * rng.normal(size=len(codes)), merit, kind=kind)
        scores = expit(2 * merit - 6)
        return rows(codes, rng.random(len(codes)) < scores, scores=scores)

    assert real_gaps("test_fairness", draw, 200) <= 0.06


def test_strata_of_two_people_raise_no_false_alarm(rows):
    def draw(rng):
        return rows("AB" * 200, decisions=rng.random(400) < 0.5, strata=np.arange(400) // 2)

    assert real_gaps("conditional_statistical_parity", draw, 200) <= 0.06


def test_many_small_groups_with_a_rare_decision_raise_no_false_alarm(rows):
    codes = np.repeat(np.arange(101), [5000] + [30] * 100)

    def draw(rng):
        return rows(codes, decisions=rng.random(len(codes)) < 0.01)

    assert real_gaps("statistical_parity", draw, 100) <= 0.06
