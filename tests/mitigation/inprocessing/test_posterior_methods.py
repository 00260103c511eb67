"""GerryFair and the meta-fair classifier, on data whose best fair rule is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize
from scipy.special import expit

from forsetiml.mitigation.inprocessing import GerryFair, MetaFair
from forsetiml.mitigation.inprocessing.posteriors import Posteriors, shifted_scores
from forsetiml.models.linear import LogisticRegression
from tests.mitigation.planted import Sample, build, decide, fit

SKILLS = np.linspace(-2, 2, 201)


def simulated(count, seed, advantages):
    """The group can be read from `area`, and adds its advantage to the log odds."""
    random = np.random.default_rng(seed)
    skill, group = random.choice(SKILLS, count), random.integers(len(advantages), size=count)
    outcome = random.random(count) < expit(2 * skill + np.array(advantages)[group])
    names = group.astype(str)
    return Sample(pd.DataFrame({"skill": skill, "area": names}), outcome.astype(float), names)


def fitted(method, sample, **settings):
    return fit(build(method, estimator=LogisticRegression(), **settings), sample)


def test_posteriors_recover_the_true_joint_chances():
    sample = simulated(4000, 0, (1, 0, -1))
    method = build(MetaFair, estimator=LogisticRegression())
    train = method.training_rows(sample.features, sample.outcome, sample.groups)
    favorable = expit(2 * sample.features["skill"].to_numpy() + 1 - train.groups)
    truth = np.c_[1 - favorable, favorable][:, :, None] * np.eye(3)[train.groups][:, None]
    everyone = Posteriors.fit(method, train, np.arange(3)).table(train)
    assert np.abs(everyone[:, :, :3] - truth).max() < 0.06
    third_left_out = Posteriors.fit(method, train, np.arange(2)).table(train)
    assert np.abs(third_left_out - truth).max() < 0.06


def test_shifted_scores_pass_the_cutoff_exactly_where_rows_pass_their_thresholds():
    probability, thresholds = np.meshgrid([0, 1e-9, 0.2, 0.3, 1], [-1, 0, 1e-8, 0.3, 1, 2])
    scores = shifted_scores(probability, thresholds, 0.3)
    assert ((scores >= 0.3) == (probability >= thresholds)).all()
    assert scores[3, 2] == pytest.approx(0.2)


def test_meta_fair_is_as_accurate_as_the_best_rule_with_its_ratio():
    advantages = (1.0, -1.0)
    model = fitted(MetaFair, simulated(8000, 0, advantages), min_ratio=0.8)
    everyone = pd.DataFrame({"skill": np.tile(SKILLS, 2), "area": np.repeat(["0", "1"], 201)})
    gains = 2 * expit(2 * everyone["skill"].to_numpy() + np.repeat(advantages, 201)) - 1
    high, low = np.repeat(np.eye(2), 201, axis=1) / 201
    limits = [0.8 * high - low, high - 0.8 * low], [0, 0.2]
    best = -optimize.linprog(-gains, *limits, bounds=(0, 1)).fun
    decisions = model.predict(everyone)
    assert gains @ decisions / 402 == pytest.approx(best / 402, abs=0.01)
    assert (low @ decisions) / (high @ decisions) == pytest.approx(0.8, abs=0.04)


def test_meta_fair_evens_out_false_discovery_rates():
    train, new = simulated(8000, 0, (1.5, -1.5)), simulated(40_000, 1, (1.5, -1.5))

    def ratio(model):
        chosen = decide(model, new) == 1
        rates = pd.Series(1 - new.outcome[chosen]).groupby(new.groups[chosen]).mean()
        return rates.min() / rates.max()

    assert ratio(fit(build(estimator=LogisticRegression()), train)) < 0.5
    assert ratio(fitted(MetaFair, train, notion="predictive_parity")) > 0.8


def test_gerryfair_repairs_a_bias_that_neither_column_shows_alone():
    checkerboard = (2, -2, -2, 2)
    train, new = simulated(8000, 0, checkerboard), simulated(40_000, 1, checkerboard)

    def rates(model):
        wrong = new.outcome == 0
        return pd.Series(decide(model, new)[wrong]).groupby(new.groups[wrong]).mean().to_numpy()

    before = rates(fit(build(estimator=LogisticRegression()), train))
    assert before[:2].mean() == pytest.approx(before[2:].mean(), abs=0.02)
    assert np.ptp(before) > 0.15
    assert np.ptp(rates(fitted(GerryFair, train))) < 0.06
