"""Synthetic applicants whose outcomes favor one group, and ways to fit and measure on them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from forsetiml.metrics.gaps import notion_gap
from forsetiml.metrics.observations import Observations
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.gradient_boosting import XGBoost

NAMES = np.array(["north", "east", "south"])


@dataclass(frozen=True)
class Sample:
    features: pd.DataFrame
    outcome: np.ndarray
    groups: np.ndarray

    def take(self, positions):
        return Sample(
            self.features.iloc[positions], self.outcome[positions], self.groups[positions]
        )

    def with_columns(self, **columns):
        return replace(self, features=self.features.assign(**columns))


def applicants(count, seed, problem="classification", shift=0.0, shares=(0.45, 0.3, 0.25)):
    """North is favored over east, and east over south; `district` and `club` reveal the group."""
    random = np.random.default_rng(seed)
    group = random.choice(3, count, p=shares)
    side = 1.0 - group
    skill, savings = random.normal(size=(2, count))
    job = random.integers(4, size=count)
    features = pd.DataFrame(
        {
            "skill": skill,
            "savings": np.where(random.random(count) < 0.1, np.nan, savings),
            "district": 1.2 * side + random.normal(scale=0.7, size=count),
            "job": pd.Series(np.array(["cook", "clerk", "nurse", "pilot"])[job]).mask(
                random.random(count) < 0.05
            ),
            "club": np.where(random.random(count) < expit(side), "golf", "none"),
        }
    )
    merit = 1.8 * skill + 0.4 * (job - 1.5) + 1.1 * side + shift
    # Savings count the other way in the south, so one model serves that group worse.
    merit += np.where(group == 2, -0.8, 0.8) * savings
    if problem == "regression":
        outcome = merit + random.normal(scale=0.5, size=count)
    else:
        outcome = (random.random(count) < expit(merit)).astype(float)
    return Sample(features, outcome, NAMES[group])


def surveyed(sample):
    """A sample that hides the favor by missing most who show it, and the weights that undo that."""
    high = sample.outcome > sample.outcome.mean()
    missed = np.where(high, sample.groups == "north", sample.groups == "south")
    weights = np.where(missed, 5.0, 1.0)
    kept = np.flatnonzero(np.random.default_rng(0).random(len(weights)) < 1 / weights)
    return sample.take(kept), weights[kept]


def small_learner():
    return XGBoost(n_estimators=20, max_depth=3)


def build(method=Unmitigated, **settings):
    return method(**{"estimator": small_learner(), **settings})


def fit(model, sample, **options):
    return model.fit(sample.features, sample.outcome, sensitive_features=sample.groups, **options)


def training_rows(sample, problem="classification", weights=None):
    model = Unmitigated(problem=problem)
    return model.training_rows(sample.features, sample.outcome, sample.groups, weights)


def decide(model, sample, **options):
    return model.predict(sample.features, sensitive_features=sample.groups, **options)


def score(model, sample, **options):
    return model.predict_score(sample.features, sensitive_features=sample.groups, **options)


def gap(model, sample, notion):
    if notion == "local_lipschitz":
        nudged = sample.with_columns(skill=sample.features["skill"] + 0.05)
        return np.abs(score(model, nudged) - score(model, sample)).max() / 0.05
    classifies = model.problem == "classification"
    observations = Observations(
        kind=model.problem,
        groups=pd.Categorical(sample.groups),
        outcome=sample.outcome,
        decisions=decide(model, sample).astype(float),
        scores=score(model, sample) if classifies else None,
        scores_are_probabilities=classifies,
    )
    return notion_gap(observations, notion)


def scored_rows(count, seed, shares=(0.45, 0.3, 0.25)):
    """Training rows, and scores from a fixed formula that never saw them."""
    sample = applicants(count, seed, shares=shares)
    scores = expit(1.6 * sample.features["skill"] + 0.7 * sample.features["district"])
    return training_rows(sample), scores.to_numpy()


def group_means(values, train, weights=None):
    weights = np.ones(len(train)) if weights is None else weights
    return np.bincount(train.groups, weights * values) / np.bincount(train.groups, weights)


def chances(rule, train, scores):
    """Each row's chance of a favorable decision under a fitted post-processing rule."""
    return rule.all_chances(train.groups, scores, (scores >= rule.model_cutoff_).astype(float))


TWO_GROUPS = (0.6, 0, 0.4)
