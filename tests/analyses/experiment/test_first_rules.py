"""A run of stored format 1 refits to the predictions that it was stored with."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.running import fit_pipeline, split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, MitigationStep, RunSpec
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.spec import Roles

# The learner, each method's variant, and the test rows' approvals and sum of scores at 128e740.
STORED = [
    ("svm", {}, 155, 153.8711),
    ("xgboost", {"disparate_impact_remover": None}, 140, 151.1452),
    ("xgboost", {"feature_suppression": "nullify"}, 148, 152.0500),
    ("xgboost", {"prejudice_remover": "per_group"}, 159, 153.6189),
    ("xgboost", {"equalized_odds": None}, 147, 150.5545),
    ("xgboost", {"group_thresholds": "known"}, 143, 150.5545),
    (
        "logistic_regression",
        {"prevalence_sampling": "smote", "prejudice_remover": None},
        157,
        153.7351,
    ),
]


@pytest.fixture(scope="module")
def table():
    """With a large blank group, one-off notes and an identifier that repeats."""
    random, count = np.random.default_rng(0), 1500
    group, skill = random.choice(3, count, p=[0.45, 0.35, 0.2]), random.normal(size=count)
    side, notes = 1.0 - group, [f"note {row}" for row in range(count)]
    columns = {
        "skill": skill.round(2),
        "district": (side + random.normal(size=count)).round(1),
        "job": random.choice(list("abcd"), count),
        "g": np.array(["north", "east", ""])[group],
        "note": np.where(random.random(count) < 0.05, notes, random.choice(["x", "y"], count)),
        "patient_id": np.arange(count) // 3,
        "y": (random.random(count) < expit(1.8 * skill + side)) * 1,
    }
    return read_table(pd.DataFrame(columns).to_csv(index=False).encode())[0]


@pytest.mark.parametrize(("model", "variants", "approvals", "scores"), STORED)
def test_refits_as_it_was_stored(table, model, variants, approvals, scores):
    spec = ExperimentSpec(
        roles=Roles(target="y", favorable=["1"], sensitive=["g"], rules=1),
        model=model,
        parameters={"n_estimators": 15, "max_depth": 3} if model == "xgboost" else {},
    )
    steps = [
        MitigationStep(method=method, parameters={"variant": variant} if variant else {})
        for method, variant in variants.items()
    ]
    split = split_for(table, spec)
    pipeline = fit_pipeline(table, split, RunSpec(experiment=spec, steps=steps))
    refitted = Predictions.of(pipeline.decider, split.test)
    assert refitted.decisions.sum() == approvals
    assert refitted.scores.sum() == pytest.approx(scores, abs=1e-3)
