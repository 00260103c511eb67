"""A fitted model holds no training row, and no text that it does not read."""

import pickle

import numpy as np
import pytest

from forsetiml.mitigation import PrevalenceSampling
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.linear import LogisticRegression
from forsetiml.models.registry import LEARNERS
from forsetiml.models.support_vectors import SupportVectorMachine
from tests.mitigation.planted import applicants, build, fit

ROWS = 300
NOTES = [f"remark {row}" if row < 60 else "none" for row in range(ROWS)]
QUICK = {"hidden_units": 4, "epochs": 1, "n_estimators": 5, "rounds": 10, "max_iterations": 5}


def noted(problem):
    sample = applicants(ROWS, seed=0, problem=problem)
    features = sample.features[["skill", "district"]].assign(note=NOTES)
    return type(sample)(features, sample.outcome, sample.groups)


def quick(kind):
    return {name: value for name, value in QUICK.items() if hasattr(kind, name)}


def rows_held(model, sample):
    """Rows found side by side or one after another, as they are or standardized."""
    stored, numbers = pickle.dumps(model), sample.features[["skill", "district"]]
    found = np.zeros(ROWS, bool)
    for table in (numbers, (numbers - numbers.mean()) / numbers.std(ddof=0)):
        for matrix in (table.to_numpy(np.float64), table.to_numpy(np.float32)):
            found |= [row.tobytes() in stored for row in matrix]
            found[:-3] |= [matrix[at : at + 4, 0].tobytes() in stored for at in range(ROWS - 3)]
    return found.sum()


def assert_impersonal(model, sample):
    assert b"remark" not in pickle.dumps(model)
    assert rows_held(model, sample) == 0


def test_the_search_finds_support_vectors():
    sample = noted("classification")
    assert (
        rows_held(fit(build(estimator=SupportVectorMachine(keeps_rows=True)), sample), sample) > 100
    )


@pytest.mark.parametrize(
    ("name", "problem"), [(name, each) for name in LEARNERS for each in LEARNERS[name].problems]
)
def test_learners(name, problem):
    sample, weights = noted(problem), np.random.default_rng(0).uniform(0.5, 2, ROWS)
    learner = LEARNERS[name](problem=problem, **quick(LEARNERS[name]))
    model = fit(build(estimator=learner, problem=problem), sample, sample_weight=weights)
    assert_impersonal(model, sample)
    scaled = weights / weights.mean()
    assert (scaled / scaled.mean()).tobytes() not in pickle.dumps(model)


@pytest.mark.parametrize(
    ("name", "variant"),
    [(name, each) for name in METHODS for each in METHODS[name].variants() or [None]],
)
def test_methods(name, variant):
    method = METHODS[name]
    problem, settings = next(iter(method.traits.aims)), {"variant": variant} if variant else {}
    sample = noted(problem)
    assert_impersonal(
        fit(build(method, problem=problem, **settings, **quick(method)), sample), sample
    )


def test_a_note_on_all_of_one_persons_rows_is_still_one_persons():
    people = np.repeat(np.arange(ROWS), 3)
    model = fit(build(PrevalenceSampling), noted("classification").take(people), person=people)
    assert b"remark" not in pickle.dumps(model)


def test_categories_that_the_learner_does_not_read_are_not_kept():
    towns = [f"town {row % 150:03}" for row in range(ROWS)]
    model = fit(
        build(estimator=LogisticRegression()), noted("classification").with_columns(town=towns)
    )
    assert sum(town.encode() in pickle.dumps(model) for town in set(towns)) == 100
