"""Small runs whose right answers are known."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.restoring import RestoredRun
from forsetiml.analyses.experiment.spec import TrainingSpec
from forsetiml.analyses.experiment.split import Split
from forsetiml.analyses.individuals import cohort_of
from forsetiml.mitigation.registry import find_method
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.spec import Roles


class Formula(BaseEstimator):
    """A model that is a given function of the feature frame."""

    def __init__(self, score):
        self.score = score

    def fit(self, X, y, sample_weight=None):
        return self

    def predict(self, X):
        return np.asarray(self.score(X), dtype=float)

    def predict_proba(self, X):
        return np.column_stack([1 - self.predict(X), self.predict(X)])


def workers(count=1500, groups=("F", "M")):
    """Men work ten hours more, and nothing else differs between the groups."""
    random = np.random.default_rng(0)
    sex = random.choice(groups, count)
    hours = random.integers(10, 51, count) + 10 * (sex == "M")
    rate = random.integers(0, 101, count) / 100
    pay = (hours + 20 * rate + random.normal(0, 4, count)).round(1)
    return pd.DataFrame(
        {
            "sex": sex,
            "age": random.integers(18, 70, count),
            "hours": hours,
            "rate": rate,
            "job": random.choice(["clerk", "nurse", "smith", "?"], count),
            "pay": pay,
            "hired": np.where(pay > 48, "yes", "no"),
        }
    )


def cohort(estimator, *methods, frame=None, problem="classification", **roles):
    """`estimator` is a learner or a function; `methods` wrap it, the innermost first."""
    judged = {"target": "hired", "favorable": ["yes"], "ignore": ["pay"]}
    if problem == "regression":
        judged = {"target": "pay", "ignore": ["hired"]}
    given = {"sensitive": ["sex"], "static": ["age"], **judged, **roles}
    table = table_from_frame(workers() if frame is None else frame)
    split = Split.of(table, TrainingSpec(roles=Roles(problem=problem, **given), test_share=0.3))
    settings = {"problem": problem, "cutoff": 0.5 if problem == "classification" else None}
    decider = Formula(estimator) if callable(estimator) else estimator
    for method in [find_method(name) for name in methods] or [Unmitigated]:
        decider = method(estimator=decider, **settings)
    decider.fit_rows(split.train.for_training(0))
    pipeline = FittedPipeline.of(table, split.train, decider)
    run = RestoredRun(pipeline, split, Predictions.of(decider, split.test), None)
    return cohort_of(table, run, 0)
