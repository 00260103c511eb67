"""The default learner fits the size and the shape of its table, and is chosen once."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import forsetiml
from forsetiml.mitigation.postprocessing.group_thresholds import GroupThresholds
from forsetiml.mitigation.preprocessing.reweighing import Reweighing
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.models.tree_choice import TreeChoice
from tests.mitigation.planted import applicants, fit

ROLES = {"target": "ok", "favorable": "1", "sensitive": "region"}


def drawn(count, seed, truth):
    random = np.random.default_rng(seed)
    X = random.normal(size=(count, 6))
    chances = expit(truth(X))
    return X, (random.random(count) < chances).astype(int), chances


@pytest.mark.parametrize(
    ("truth", "start", "most_error"),
    [
        (lambda X: X @ [0.6, -0.6, 0.6, 0.6, -0.6, 0.6], "linear", 0.004),
        (lambda X: 5 * ((X[:, :3] > -0.5).all(axis=1) - 0.5), None, 0.008),
        (lambda X: 0 * X[:, 0], None, 0.004),
    ],
    ids=["linear", "interaction", "noise"],
)
def test_it_comes_near_the_true_chances(truth, start, most_error):
    (X, y, _), (new, _, chances) = drawn(1500, 0, truth), drawn(5000, 1, truth)
    model, fixed = XGBoost().fit(X, y), XGBoost(n_estimators=100, max_depth=6).fit(X, y)
    errors = [np.mean((each.predict_score(new) - chances) ** 2) for each in (model, fixed)]
    assert errors[0] < most_error < errors[1]
    assert start in (None, model.chosen_["start"])
    assert fixed.chosen_ == {}


def test_a_wide_table_gets_fewer_bins_and_its_choices_give_the_same_model():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 200))
    y = (X[:, 0] > 0).astype(int)
    model = XGBoost(max_depth=1).fit(X, y)
    assert model.chosen_["max_bin"] == 128
    again = XGBoost(max_depth=1, **model.chosen_).fit(X, y)
    assert np.array_equal(again.predict_score(X), model.predict_score(X))
    new = random.normal(size=(500, 200))
    assert np.mean(model.predict(new) == (new[:, 0] > 0)) > 0.97


def test_what_the_user_sets_stays():
    X, y, _ = drawn(400, 0, lambda X: X[:, 0])
    few = XGBoost(n_estimators=3).fit(X, y)
    assert few.booster_.num_boosted_rounds() == 3
    flat = XGBoost(max_depth=1).fit(X, y)
    assert all(tree.count("leaf") <= 2 for tree in flat.booster_.get_dump())


def test_repeated_people_do_not_buy_more_trees():
    random, people = np.random.default_rng(0), np.repeat(np.arange(150), 8)
    X, y = random.normal(size=(150, 4))[people], random.integers(2, size=150)[people]
    as_rows, as_people = (
        Unmitigated().fit(X, y, sensitive_features=people % 2, person=person).learner_choices_
        for person in (None, people)
    )
    assert as_people["n_estimators"] <= 12 < 50 < as_rows["n_estimators"]


@pytest.fixture
def choices(monkeypatch):
    made, choose = [], TreeChoice.choose

    def watched(self, rows, *others):
        chosen = choose(self, rows, *others)
        made.extend([chosen] * (rows > 10))  # loading the libraries fits on four rows
        return chosen

    monkeypatch.setattr(TreeChoice, "choose", watched)
    return made


@pytest.fixture(scope="module")
def rows():
    sample = applicants(600, 1)
    return pd.DataFrame(sample.features).assign(ok=sample.outcome.astype(int), region=sample.groups)


def test_a_chain_chooses_once(choices):
    model = fit(GroupThresholds(estimator=Reweighing()), applicants(600, 1))
    assert choices == [model.learner_choices_]


def test_an_experiment_chooses_once_and_says_what(choices, rows):
    result = forsetiml.experiment(rows, **ROLES, mitigation="reweighing")
    assert result.runs[0].across_folds is not None
    assert choices == [result.runs[0].learner_choices]
    mitigated = result.pipelines[1].decider.plain_learner()
    assert choices[0].items() <= mitigated.get_params().items()
    assert f"Trees: {choices[0]['n_estimators']}" in str(result._report())


def test_a_search_chooses_once(choices, rows):
    limit = {"notion": "statistical_parity", "max_gap": 0.1, "budget": 10}
    result = forsetiml.search(rows, **ROLES, **limit, model="xgboost")
    assert len(choices) == 1
    plain = [one.recipe.parameters for one in result.candidates if not one.recipe.step]
    assert choices[0].items() <= plain[0].items()
    assert plain[1] != plain[0]


def test_a_study_chooses_once_in_each_fold(choices, rows):
    forsetiml.study(rows, **ROLES, model="xgboost", folds=2)
    assert len(choices) == 2
