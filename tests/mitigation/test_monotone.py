"""A monotone column never moves the result the other way, whatever the data says."""

import numpy as np
import pytest
from scipy.optimize import lsq_linear

import forsetiml
from forsetiml.errors import InputError
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.models.registry import LEARNERS
from forsetiml.models.ridge import linear_weights
from tests.mitigation.planted import applicants, build, decide, fit, score

# The rows say the opposite of the first, and in one group of the second.
PROMISES = {"district": "down", "savings": "up"}


def assert_monotone(outputs, sample):
    for name, way in PROMISES.items():
        steps = np.linspace(-1.5, 1.5, 7)
        moved = [outputs(sample.with_columns(**{name: sample.features[name] + at})) for at in steps]
        assert (np.diff(moved, axis=0) * (1 if way == "up" else -1) >= -1e-9).all(), name


@pytest.mark.parametrize(
    ("learner", "problem"), [(each, kind) for each in LEARNERS.values() for kind in each.problems]
)
def test_a_learner_keeps_the_promise_or_refuses(learner, problem):
    sample, model = applicants(600, 1, problem), learner(problem=problem, monotone=PROMISES)
    if not learner.keeps_monotone:
        with pytest.raises(InputError, match=learner.title):
            model.check_promises()
        return
    model.fit(sample.features, sample.outcome)
    assert_monotone(lambda rows: model.predict_score(rows.features), sample)
    assert model.score(sample.features, sample.outcome) > 0.4


@pytest.mark.parametrize(
    ("method", "variant"),
    [(each, name) for each in METHODS.values() for name in each.variants() or [None]],
)
def test_a_method_keeps_the_promise_or_refuses(method, variant):
    problem = next(iter(method.traits.aims))
    learner = XGBoost(n_estimators=8, max_depth=3, start="linear", monotone=PROMISES)
    chosen = {"variant": variant} if variant else {}
    model, sample = (
        build(method, estimator=learner, problem=problem, **chosen),
        applicants(500, 1, problem),
    )
    if not model.keeps_monotone:
        with pytest.raises(InputError, match=f"{method.title} cannot keep the result monotone"):
            fit(model, sample)
        return
    fit(model, sample)
    assert_monotone(lambda rows: np.append(score(model, rows), decide(model, rows)), sample)


def test_bounded_slopes_are_the_least_squares_ones():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(200, 3)) + random.normal(size=(200, 1))
    outcome = matrix @ [2, -1, 1] + random.normal(size=200)
    slopes, level = linear_weights(matrix, outcome, np.ones(200), 1e-4, False, np.array([0, 1, 1]))
    bounds = ([-np.inf, 0, 0, -np.inf], np.inf)
    expected = lsq_linear(np.column_stack([matrix, np.ones(200)]), outcome, bounds).x
    np.testing.assert_allclose([*slopes, level], expected, atol=1e-4)


@pytest.fixture(scope="module")
def rows():
    sample = applicants(900, 1)
    return sample.features.assign(ok=sample.outcome.astype(int), region=sample.groups)


ROLES = {"target": "ok", "favorable": "1", "sensitive": "region"}


def test_a_search_skips_by_name_and_chooses_a_monotone_model(rows):
    limit = {"notion": "statistical_parity", "max_gap": 0.1, "budget": 8}
    result = forsetiml.search(rows, **ROLES, **limit, monotone=PROMISES)
    skipped = {each.title for each in result.plan.left_out if "monotone" in each.reason}
    assert {LEARNERS["svm"].title, METHODS["exponentiated_gradient"].title} <= skipped
    assert not [one.failure for one in result.candidates if one.failure]
    assert_monotone(
        lambda moved: result.pipeline.predict(moved.features.assign(region=rows["region"]))[
            "score"
        ],
        applicants(900, 1),
    )


def test_the_command_takes_directions_and_refuses_other_columns(cli, rows, tmp_path):
    rows.to_csv(file := tmp_path / "rows.csv", index=False)
    asked = ["experiment", file, "--target", "ok", "--favorable", "1", "--sensitive", "region"]
    for promise, reason in [
        ("job=up", "holds categories"),
        ("Skill=up", "no column that the model reads"),
        ("skill=sideways", "'up' or 'down'"),
    ]:
        done = cli(*map(str, asked), "--monotone", promise)
        assert (done.status, reason in " ".join(done.err.split())) == (2, True)
