"""What every learner must do."""

import pickle
import subprocess
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone

from forsetiml.errors import InputError
from forsetiml.models import support_vectors
from forsetiml.models.registry import LEARNERS, find_learner

SMALL = {"xgboost": {"n_estimators": 20, "max_depth": 3}, "random_forest": {"n_estimators": 20}}
CASES = [(name, problem) for name, learner in LEARNERS.items() for problem in learner.problems]
every_learner = pytest.mark.parametrize(("name", "problem"), CASES)


def simulated(count, problem, seed=0):
    """Features, outcomes, and the true mean of each outcome."""
    random = np.random.default_rng(seed)
    size, noise = random.normal(size=(2, count))
    kind = random.choice(["a", "b", None], count)
    signal = 1.5 * size + 1.5 * (kind == "a") - 0.5
    features = pd.DataFrame(
        {"size <cm>": 1000 * size, "noise": np.where(noise > 1, np.nan, noise), "kind": kind}
    )
    if problem == "regression":
        return features, signal + random.normal(scale=0.5, size=count), signal
    return features, (random.random(count) < expit(signal)).astype(float), expit(signal)


def build(name, problem):
    return LEARNERS[name](problem=problem, **SMALL.get(name, {}))


@cache
def fitted(name, problem):
    return build(name, problem).fit(*simulated(800, problem)[:2])


@every_learner
def test_scores_come_close_to_the_true_mean(name, problem):
    features, _, truth = simulated(2000, problem, seed=1)
    error = fitted(name, problem).predict_score(features) - truth
    # A single tree averages only a leaf's 20 outcomes, whose noise alone is a tenth of this.
    assert np.mean(error**2) < (0.3 if name == "decision_tree" else 0.15) * truth.var()


@pytest.mark.parametrize("problem", ["classification", "regression"])
def test_the_kernel_approximation_comes_as_close(problem, monkeypatch):
    monkeypatch.setattr(support_vectors, "EXACT_UP_TO", 500)
    model = LEARNERS["svm"](problem=problem, landmarks=40).fit(*simulated(1500, problem)[:2])
    features, _, truth = simulated(2000, problem, seed=1)
    assert len(model.machine_.anchors) == 40
    assert np.mean((model.predict_score(features) - truth) ** 2) < 0.1 * truth.var()


@every_learner
def test_a_row_scores_the_same_alone_reordered_and_reloaded(name, problem):
    model, features = fitted(name, problem), simulated(67, problem, seed=1)[0]
    scores = model.predict_score(features)
    alone = [model.predict_score(features.iloc[[row]])[0] for row in range(0, 67, 11)]
    assert alone == list(scores[::11])
    assert list(model.predict_score(features.iloc[::-1, ::-1])) == list(scores[::-1])
    assert list(pickle.loads(pickle.dumps(model)).predict_score(features)) == list(scores)
    assert model.predict_score(features.head(0)).shape == (0,)


@every_learner
def test_an_unseen_category_is_missing(name, problem):
    model, features = fitted(name, problem), simulated(20, problem, seed=1)[0]
    unseen, blank = (model.predict_score(features.assign(kind=kind)) for kind in ("new", None))
    assert list(unseen) == list(blank)


@every_learner
def test_weights_settle_which_of_two_contradicting_halves_is_learned(name, problem):
    features, outcome, truth = simulated(300, problem)
    both = pd.concat([features, features]), np.r_[outcome, 1 - outcome]
    for sign, weights in ((1, [9e-6, 1e-6]), (-1, [1, 9])):
        model = build(name, problem).fit(*both, np.repeat(weights, 300))
        assert sign * np.corrcoef(model.predict_score(features), truth)[0, 1] > 0.6


@pytest.mark.parametrize("name", [name for name, problem in CASES if problem == "regression"])
@pytest.mark.parametrize(("unit", "offset"), [(2.0**-30, 0), (2.0**20, 2.0**45)])
def test_the_scale_of_a_target_does_not_matter(name, unit, offset):
    features, outcome, _ = simulated(800, "regression")
    scaled = build(name, "regression").fit(features, outcome * unit + offset)
    expected = fitted(name, "regression").predict_score(features)
    assert np.abs((scaled.predict_score(features) - offset) / unit - expected).mean() < 0.01


@every_learner
def test_free_text_changes_no_score_and_is_not_stored(name, problem):
    features, outcome, _ = simulated(800, problem)
    noted = features.assign(note=[f"remark number {row}" for row in range(800)])
    model = build(name, problem).fit(noted, outcome)
    expected = fitted(name, problem).predict_score(features)
    np.testing.assert_allclose(model.predict_score(noted), expected, atol=1e-6)
    assert b"remark" not in pickle.dumps(model)


@every_learner
def test_one_class_or_no_usable_column_gives_the_mean(name, problem):
    features = simulated(4, problem)[0]
    one_class = build(name, problem).fit(features, [1, 1, 1, 0], [1, 1, 1, 0])
    assert list(one_class.predict_score(features)) == [1] * 4
    names = pd.DataFrame({"name": list("wxyz")})
    assert list(build(name, problem).fit(names, [1, 0, 0, 0]).predict_score(names)) == [0.25] * 4


@pytest.mark.parametrize("name", ["random_forest", "svm", "mlp"])
def test_a_refit_is_equal_and_leaves_the_global_generators_alone(name):
    import torch

    features, outcome, _ = simulated(800, "classification")
    model = fitted(name, "classification")
    before = pickle.dumps(np.random.get_state()), torch.get_rng_state()  # noqa: NPY002
    twin = clone(model).fit(features, outcome)
    assert list(twin.predict_score(features)) == list(model.predict_score(features))
    assert pickle.dumps(np.random.get_state()) == before[0]  # noqa: NPY002
    assert torch.equal(torch.get_rng_state(), before[1])


def test_loading_and_scoring_a_network_imports_no_slow_library():
    code = (
        "import pickle, sys, forsetiml.models.registry;"
        "model, rows = pickle.load(sys.stdin.buffer); model.predict(rows); print(*sys.modules)"
    )
    stored = pickle.dumps((fitted("mlp", "classification"), simulated(3, "classification")[0]))
    loaded = subprocess.run(
        [sys.executable, "-c", code], input=stored, capture_output=True, check=True
    )
    assert not {b"torch", b"xgboost", b"sklearn.ensemble"} & set(loaded.stdout.split())


@pytest.mark.parametrize("weights", [[1, -1], [0, 0], [1, np.nan]])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(InputError, match="weights"):
        LEARNERS["xgboost"]().fit([[0], [1]], [0, 1], weights)


def test_a_learner_refuses_the_problem_that_it_does_not_serve():
    with pytest.raises(InputError, match="linear_regression"):
        find_learner("logistic_regression", "regression")
    with pytest.raises(InputError, match="does not serve regression"):
        LEARNERS["logistic_regression"](problem="regression").fit([[0], [1]], [0.5, 2])


@pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)
def test_every_parameter_is_described_and_bounded(learner):
    for name, schema in learner.parameter_model().model_json_schema()["properties"].items():
        assert {"title", "description"} <= schema.keys(), name
        assert schema.get("anyOf", [schema])[0].keys() & {"maximum", "enum"}, name
        with pytest.raises(InputError, match=name):
            learner.checked_parameters({name: -1})
