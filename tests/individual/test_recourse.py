import itertools

import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.individual.recourse import search, trials
from forsetiml.individual.recourse.groups import compare_groups
from forsetiml.individual.recourse.planner import Planner
from forsetiml.individual.recourse.spec import RecourseSpec
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.models.registry import find_learner
from forsetiml.tables.reading.reader import read_table
from tests.individual.cohorts import cohort, workers

FRAME = workers()
ALL = ("hours", "rate", "job")


def planner(run, *mutable, **more):
    columns = [{"column": one} if isinstance(one, str) else one for one in mutable]
    return Planner(run, RecourseSpec(mutable=columns, **more))


def plan(run, *mutable, rows=30, **more):
    found = planner(run, *mutable, **more).for_places(np.arange(rows)).rows
    assert found
    return found


def applied(rows, frame=FRAME):
    options = [(row.row, option.changes) for row in rows for option in row.options]
    return pd.DataFrame([{**frame.loc[row], **changes} for row, changes in options])


@pytest.fixture(scope="module")
def linear():
    return cohort(lambda x: (x.hours + 20 * x.rate + 5 * (x.job == "smith")) / 100.5)


def test_where_only_hours_may_change_nothing_else_does(linear):
    for row in plan(linear, "hours"):
        person = FRAME.loc[row.row]
        needed = np.ceil(50.25 - 20 * person.rate - 5 * (person.job == "smith"))
        assert [option.changes for option in row.options] == [{"hours": needed}]
        assert type(row.options[0].changes["hours"]) is int


def test_a_model_that_always_rejects_ends_in_none_found():
    rows = plan(cohort(lambda x: np.full(len(x), 0.1)), *ALL, rows=3)
    assert [(row.options, row.cut_short) for row in rows] == [([], False)] * 3


def test_a_search_says_when_time_cut_it_short():
    [row] = plan(cohort(lambda x: np.full(len(x), 0.1)), *ALL, rows=1, seconds=1e-9)
    assert (row.options, row.cut_short) == ([], True)


def test_a_search_is_bounded_by_evaluations(monkeypatch):
    scored = []
    run = cohort(lambda x: scored.append(len(x)) or np.full(len(x), 0.1))
    monkeypatch.setattr(trials, "MOST_EVALUATIONS", 10)
    scored.clear()
    [row] = plan(run, *ALL, rows=1)
    assert not row.cut_short
    assert sum(scored) < 100


@pytest.mark.parametrize(("sign", "shown"), [(1, 0.51), (-1, 0.5)])
def test_an_option_is_not_rounded_away(sign, shown):
    for row in plan(cohort(lambda x: 0.5 + sign * (x.rate - 0.504) / 2), "rate"):
        [option] = row.options
        assert option.changes == {"rate": shown}
        assert option.score == pytest.approx(0.5 + abs(shown - 0.504) / 2)


def test_the_first_option_is_close_to_the_cheapest_of_all(linear):
    grid = itertools.product(range(10, 61), np.arange(101) / 100, FRAME.job.unique())
    every = pd.DataFrame(grid, columns=ALL)
    every = every[every.hours + 20 * every.rate + 5 * (every.job == "smith") >= 50.25]
    deviations = FRAME.iloc[linear.train][["hours", "rate"]].std(ddof=0)
    for row in plan(linear, *ALL):
        person = FRAME.loc[row.row]
        sizes = (every[["hours", "rate"]] - [person.hours, person.rate]).abs() / deviations
        least = (sizes.sum(axis=1) + (every.job != person.job)).min()
        assert least - 1e-9 <= row.options[0].effort <= least + 0.25
        sets = [frozenset(option.changes) for option in row.options]
        assert 1 <= len(set(sets)) == len(sets) <= 3


def test_directions_bounds_and_categories_hold(linear):
    limits = (
        {"column": "hours", "direction": "up", "high": 38.5},
        {"column": "rate", "direction": "down"},
        {"column": "job", "categories": ["Smith"]},
    )
    rows = plan(linear, *limits, rows=80)
    for row in rows:
        person = FRAME.loc[row.row]
        assert bool(row.options) == (max(person.hours, 38) + 20 * person.rate + 5 >= 50.25)
        for option in row.options:
            assert "rate" not in option.changes
            assert option.changes.get("job", "smith") == "smith"
            assert "hours" not in option.changes or person.hours < option.changes["hours"] <= 38
    assert {bool(row.options) for row in rows} == {True, False}


def test_no_option_is_a_missing_value_or_out_of_range():
    run = cohort(lambda x: 1.0 * ((x.job == "?") | (x.hours > 60) | (x.rate < 0)))
    assert not any(row.options for row in plan(run, *ALL, rows=6))


def test_a_flat_model_that_needs_three_changes_at_once():
    run = cohort(lambda x: 1.0 * ((x.job == "nurse") & (x.hours >= 50) & (x.rate >= 0.8)))
    for row in plan(run, *ALL, rows=10):
        person = FRAME.loc[row.row]
        lacking = [person.hours < 50, person.rate < 0.8, person.job != "nurse"]
        needed = itertools.compress(zip(ALL, (50, 0.8, "nurse"), strict=True), lacking)
        assert [option.changes for option in row.options] == [dict(needed)]


def test_a_column_of_few_values_takes_only_those():
    frame = FRAME.assign(term=np.resize([12, 24, 36, 60], len(FRAME)))
    rows = plan(cohort(lambda x: x.term / 80, frame=frame), "term", rows=4)
    assert [row.options[0].changes for row in rows] == [{"term": 60}] * 3


def test_columns_that_repeat_each_other_move_together():
    years = np.resize([9, 12, 16], len(FRAME))
    frame = FRAME.assign(years=years, degree=pd.Series(years).map({9: "c", 12: "a", 16: "b"}))
    run = cohort(lambda x: x.years / 30, frame=frame)
    assert plan(run, "degree", "years")[0].options[0].changes == {"years": 16, "degree": "b"}
    assert "'years' repeats 'degree'" in planner(run, "years").notes[0]


def test_a_row_gets_the_same_options_alone_and_from_a_file_with_decimal_commas():
    run = cohort(XGBoost(n_estimators=20))
    together = plan(run, *ALL, rows=12)
    helper = planner(run, *ALL)
    assert helper.for_places(np.array([together[-1].row])).rows == together[-1:]
    data = FRAME.head(12).to_csv(index=False, sep=";", decimal=",").encode()
    assert helper.for_table(read_table(data, run.pipeline.reader.read_options)[0]).rows == together


@pytest.mark.parametrize(
    "methods",
    [
        ("threshold_optimizer",),
        ("calibrated_equalized_odds",),
        ("exponentiated_gradient",),
        ("disparate_impact_remover",),
        ("optimized_preprocessing",),
        ("reweighing", "group_thresholds"),
    ],
)
@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
def test_options_do_not_owe_their_success_to_a_draw(methods):
    run = cohort(find_learner("logistic_regression", "classification")(), *methods)
    changed = applied(plan(run, *ALL, rows=12))
    assert set(run.pipeline.predict(changed).decision) == {"yes"}
    repeated = changed.loc[changed.index.repeat(200)]
    draws = np.random.default_rng(1).random(len(repeated))
    approved = run.decider.predict(repeated, sensitive_features=repeated.sex, draws=draws).mean()
    # These two spread one draw over the columns, so no draw is the worst and none can prove it.
    scrambles = methods[0] in ("disparate_impact_remover", "optimized_preprocessing")
    assert approved >= (0.997 if scrambles else 1)


def test_a_group_that_is_never_surely_approved_has_no_recourse():
    run = cohort(lambda x: x.hours / 80, "equalized_odds")
    run.decider.chances_ = {0: np.array([0.1, 1.0]), 1: np.array([0.0, 0.99])}
    for row in plan(run, "hours"):
        assert bool(row.options) == (FRAME.sex[row.row] == "F")


def test_a_row_is_not_given_up_because_each_trimmed_change_meets_a_bad_draw(monkeypatch):
    run = cohort(lambda x: x.hours / 80, "equalized_odds")

    def decide(rows):
        unlucky = np.abs(rows.draws - 0.5) < 0.01  # none of the draws that are tried first
        return 1.0 * (rows.features.hours.to_numpy() >= 45 + 10 * unlucky)

    run.decider.scores_and_decisions = lambda rows: (run.decider.score_rows(rows), decide(rows))
    expected = plan(run, "hours", rows=8)
    assert {row.options[0].changes["hours"] for row in expected} == {55}
    monkeypatch.setattr(search, "_ATTEMPTS", 1)
    assert plan(run, "hours", rows=8) == expected


def test_regression_reaches_a_wanted_range_from_both_sides():
    run = cohort(lambda x: x.hours, problem="regression")
    rows = plan(run, "hours", at_least=29.5, at_most=33)
    assert [row.row for row in rows] == list(FRAME.head(30).query("not 30 <= hours <= 33").index)
    for row in rows:
        assert row.options[0].changes == {"hours": np.clip(FRAME.hours[row.row], 30, 33)}
    with pytest.raises(InputError, match="wanted prediction"):
        planner(run, "hours")


def test_groups_are_compared_on_all_their_rejected_rows():
    run = cohort(lambda x: (x.hours + 20 * x.rate) / 100.5)
    compared = compare_groups(planner(run, {"column": "hours", "high": 40}))
    rejected = FRAME.iloc[run.test].query("hours + 20 * rate < 50.25")
    needed = np.ceil(50.25 - 20 * rejected.rate)
    efforts = ((needed - rejected.hours) / FRAME.hours[run.train].std(ddof=0)).where(needed <= 40)
    for group, (name, own) in zip(compared.groups, efforts.groupby(rejected.sex), strict=True):
        assert (group.group, group.searched, group.found) == (name, len(own), own.count())
        assert group.share.value == pytest.approx(own.notna().mean())
        assert group.effort.value == pytest.approx(own.mean())


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("sex", "it is sensitive"),
        ("age", "it is static"),
        ("hired", "does not read it"),
        ("huors", "Did you mean 'hours'"),
        ({"column": "hours", "low": 70}, "have 10 to 60"),
        ({"column": "job", "direction": "up"}, "no direction"),
        ({"column": "job", "categories": ["pilot"]}, "'pilot'"),
    ],
)
def test_what_cannot_change_is_refused(linear, column, message):
    with pytest.raises(InputError, match=message):
        planner(linear, column)


def test_a_method_that_decides_a_batch_gives_no_recourse():
    with pytest.raises(InputError, match="whole batch"):
        planner(cohort(lambda x: x.hours / 80, "deterministic_reranking"), "hours")


def test_age_is_static_unless_the_run_was_trained_with_it_as_changeable():
    learner = find_learner("logistic_regression", "classification")()
    with pytest.raises(InputError, match="static by its name"):
        planner(cohort(learner, static=[]), "age")
    assert plan(cohort(learner, static=[], changeable=["age"]), "age", "hours")


def test_among_many_categories_the_one_that_helps_is_found():
    frame = FRAME.assign(job=[f"job {at % 150}" for at in range(len(FRAME))])
    run = cohort(lambda x: np.where(x.job == "job 77", 0.9, x.hours / 1000), frame=frame)
    assert len(planner(run, "job").levers[0].landmarks) == 30
    assert {row.options[0].changes["job"] for row in plan(run, "job")} == {"job 77"}


def test_more_levers_than_a_number_has_bits():
    names = [f"course {at:02}" for at in range(70)]
    points = np.random.default_rng(1).integers(0, 10, (len(FRAME), len(names)))
    frame = FRAME.join(pd.DataFrame(points, columns=names))
    helpful = [names[0], names[64], names[69]]
    run = cohort(lambda x: 1.0 * (x[helpful].max(axis=1) == 9), frame=frame)
    for row in plan(run, *names, rows=5):
        found = sorted(tuple(option.changes.items()) for option in row.options)
        assert found == [((name, 9),) for name in helpful]
