import pickle

import numpy as np
import pandas as pd
import pytest

from forsetiml.causal.structural import StructuralModel
from forsetiml.errors import InputError
from tests.causal.worlds import WORLDS, problem_of

WORLD = WORLDS["categorical mediator"]
ROWS = 10_000


@pytest.fixture(scope="module")
def problem():
    frame = WORLD.draw(ROWS, 0)
    frame["bonus"] = np.maximum(frame.skill * 300, 0).round(-1)
    frame["title"] = frame.job.str.upper() + "!"
    frame["hours"] = frame.hours.mask(frame.noise > 2)
    return problem_of(frame)


@pytest.fixture(scope="module")
def model(problem):
    return StructuralModel.fit(problem)


@pytest.fixture(scope="module")
def moved(problem, model):
    return model.counterfactual(problem.columns, problem.groups, "p")


def test_rows_become_what_the_true_model_makes_them(problem, moved):
    truth = WORLD.draw(ROWS, 0, in_skill=0, in_job=0)
    members = np.asarray(problem.groups == "u")
    for name, scale in (("skill", 1), ("hours", 4)):
        assert (moved[name] - truth[name])[members].abs().mean() < 0.07 * scale
    shares = [rows.job[members].astype(str).value_counts(normalize=True) for rows in (moved, truth)]
    assert (shares[0] - shares[1]).abs().max() < 0.025
    changed = [
        (rows.job.astype(str) != problem.columns.job.astype(str)).mean() for rows in (moved, truth)
    ]
    assert changed[0] <= changed[1] + 0.01
    assert (moved.bonus == 0)[members].mean() == pytest.approx(
        (truth.skill <= 0)[members].mean(), abs=0.03
    )


def test_what_the_group_does_not_affect_stays(problem, moved):
    others = np.asarray(problem.groups == "p")
    pd.testing.assert_frame_equal(moved[others], problem.columns[others])
    pd.testing.assert_frame_equal(moved[["age", "noise"]], problem.columns[["age", "noise"]])
    assert moved.hours.isna().equals(problem.columns.hours.isna())


def test_values_can_exist(problem, moved):
    assert set(moved.group) == {"p"}
    for name in ("bonus", "job", "skill"):
        assert moved[name].isin(problem.columns[name]).all()
    assert (moved.title.astype(str) == moved.job.str.upper() + "!").all()


def test_a_row_changes_the_same_way_alone_and_after_a_reload(problem, model, moved):
    for copy in (pickle.loads(pickle.dumps(model)), StructuralModel.fit(problem)):
        for rows in ([0], [7], list(range(60, 0, -1))):
            again = copy.counterfactual(problem.features.iloc[rows], problem.groups[rows], "p")
            pd.testing.assert_frame_equal(again, moved[problem.feature_names].iloc[rows])


def test_switching_the_group_alone_changes_nothing_else(problem, model):
    switched = model.switch_group(problem.columns, problem.groups, "u")
    assert set(switched.group) == {"u"}
    pd.testing.assert_frame_equal(switched.drop(columns="group"), problem.features)


def test_bands_of_a_number_and_unknown_groups():
    roles = {"sensitive": ["age"], "cuts": {"age": [30, 50]}, "static": [], "unprivileged": None}
    problem = problem_of(WORLD.draw(900, 0), **roles)
    model = StructuralModel.fit(problem, unaffected=["hours"])
    moved = model.counterfactual(problem.columns, problem.groups, ">50")
    assert (moved.age > 50).all()
    assert moved.skill.mean() > problem.columns.skill.mean() + 0.4
    assert moved.hours.equals(problem.columns.hours)
    with pytest.raises(InputError, match="'C'"):
        model.counterfactual(problem.columns, problem.groups, "C")
