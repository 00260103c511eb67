"""Whatever changes values leaves a row with one job."""

import numpy as np
import pandas as pd
import pytest

import forsetiml
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.restoring import RestoredRun
from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.individuals import cohort_of
from forsetiml.errors import InputError
from forsetiml.individual.counterfactuals import CausalKnowledge, Counterfactuals
from forsetiml.individual.inspection import RowEdit, edit_row, inspect_row
from forsetiml.individual.recourse.planner import Planner
from forsetiml.individual.recourse.spec import RecourseSpec
from forsetiml.individual.stability import individual_metrics
from forsetiml.tables.one_hot import indicators, is_on, sets_among
from forsetiml.tables.reading.frames import table_from_frame

from .cohorts import cohort, workers

JOBS = ["job_clerk", "job_cook", "job_nurse", "job_smith"]


def staff(**encoding):
    """A few women are smiths where men are clerks; the other jobs are even."""
    frame = workers()
    job = np.random.default_rng(1).choice(["clerk", "cook", "nurse"], len(frame), p=[0.6, 0.2, 0.2])
    smith = (job == "clerk") & (frame["sex"] == "F") & (frame["rate"] < 0.15)
    frame["job"] = np.where(smith, "smith", job)
    return pd.get_dummies(frame, columns=["job"], **encoding)


def on(frame, name):
    return frame[name].astype(object).map(is_on).to_numpy(float) if name in frame else 0


def by_job(frame):
    """Refuses a row with two jobs, wherever it comes from."""
    assert np.max(sum(on(frame, name) for name in JOBS)) <= 1
    return 0.1 + 0.5 * on(frame, "job_nurse") + 0.3 * on(frame, "job_cook") + frame["hours"] / 400


def mutable(*names, **limits):
    return RecourseSpec(mutable=[{"column": name, **limits} for name in names])


ENCODINGS = [{"dtype": int}, {"dtype": bool}, {"dtype": int, "drop_first": True}]


@pytest.mark.parametrize("encoding", [*ENCODINGS, {"prefix": "", "prefix_sep": ""}])
def test_sets_are_found_and_flags_are_not(encoding):
    frame, random = staff(**encoding), np.random.default_rng(2)
    jobs = list(frame.columns[6:])
    frame["has_car"], frame["has_loan"] = random.random((2, len(frame))) < 0.3
    frame["blind"], frame["twin"] = frame.index == 0, frame.index == 1
    (found,) = sets_among(table_from_frame(frame).values)
    assert (found.columns, found.dropped_reference) == (jobs, "drop_first" in encoding)


def test_recourse_for_the_file_of_dummies(cases):
    frame, new = (pd.read_csv(cases / name) for name in ("dummies.csv", "dummies-new-rows.csv"))
    done = forsetiml.experiment(frame, target="ok", favorable=1, sensitive="sex")
    table, pipeline = table_from_frame(frame), done.pipelines[0]
    split = split_for(table, done.spec)
    stored = Predictions.of(pipeline.decider, split.test)
    run = cohort_of(table, RestoredRun(pipeline, split, stored, None), 0)
    rows = Planner(run, mutable(*JOBS[:3])).for_table(table_from_frame(new)).rows
    changed = pd.DataFrame(
        [dict(new.iloc[row.row]) | option.changes for row in rows for option in row.options]
    )
    assert len(changed)
    assert (changed[JOBS[:3]].sum(axis=1) == 1).all()
    assert (pipeline.predict(changed)["decision"] == "1").all()
    assert {entry.column for entry in done.runs[0].importance} == {"hours", ", ".join(JOBS[:3])}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_recourse_moves_to_one_job_within_what_is_allowed(encoding):
    frame = staff(**encoding)
    run, jobs = cohort(by_job, frame=frame), [name for name in JOBS if name in frame]
    cooks = np.flatnonzero(on(frame, "job_cook") * (frame["hours"] < 40))[:5]
    for row in Planner(run, mutable(*jobs)).for_places(cooks).rows:
        (option,) = row.options
        assert {n: is_on(v) for n, v in option.changes.items()} == {
            "job_cook": False,
            "job_nurse": True,
        }
        assert option.effort == 1
    locked = Planner(run, mutable("job_nurse")).for_places(cooks)
    assert [row.options for row in locked.rows] == [[]] * 5
    assert "may not change" in locked.notes[0]
    if encoding["dtype"] is int:
        rising = Planner(run, mutable(*jobs, direction="up")).for_places(cooks)
        assert [row.options for row in rising.rows] == [[]] * 5


def test_recourse_can_move_to_the_dropped_reference():
    frame = staff(dtype=int, drop_first=True)
    run = cohort(lambda rows: 0.9 - 0.8 * rows[JOBS[1:]].sum(axis=1), frame=frame)
    (row,) = Planner(run, mutable(*JOBS[1:])).for_places(np.flatnonzero(frame["job_cook"])[:1]).rows
    assert [option.changes for option in row.options] == [{"job_cook": 0}]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("static", [[], ["job_cook"]])
def test_counterfactuals_keep_one_job(encoding, static):
    frame = staff(**encoding)
    run = cohort(by_job, frame=frame)
    model = Counterfactuals(run, CausalKnowledge(static=static)).model
    sex = frame["sex"].to_numpy()
    moved = model.counterfactual(run.problem.columns, sex, np.where(sex == "F", "M", "F"))
    jobs = sum(on(moved, name) for name in JOBS)
    assert set(jobs) == ({0, 1} if "drop_first" in encoding else {1})
    assert (on(moved, "job_smith") != on(frame, "job_smith")).any() == (not static)


def test_a_sensitive_column_takes_its_set_along():
    frame = pd.get_dummies(workers(groups=("F", "M", "X")), columns=["sex"], dtype=int)
    roles = {"frame": frame, "sensitive": ["sex_F"]}
    hidden = cohort(lambda rows: rows["hours"] / 100, **roles)
    assert not {"sex_M", "sex_X"} & set(hidden.problem.feature_names)
    run = cohort(lambda rows: 0.2 + 0.6 * rows["sex_M"], use_sensitive=True, **roles)
    counterfactuals = Counterfactuals(run, CausalKnowledge(static=[]))
    for row in range(12):
        found = counterfactuals.of_row(row)
        for way in (found.alone, found.carried):
            after = dict(frame.iloc[row]) | way.changes
            assert after["sex_F"] == 1 - frame["sex_F"][row]
            assert after["sex_F"] + after["sex_M"] + after["sex_X"] == 1


def test_edits_and_drivers_take_the_set_as_one():
    frame = staff(dtype=int)
    run, cook = cohort(by_job, frame=frame), int(frame["job_cook"].argmax())
    edited = edit_row(run, cook, RowEdit(changes={"job_nurse": 1}))
    assert edited.implied == {"job_cook": 0}
    assert edited.result.score == pytest.approx(0.6 + frame["hours"][cook] / 400)
    for changes in ({"job_cook": 0}, {"job_nurse": 1, "job_smith": 1}, {"job_cook": 0.5}):
        with pytest.raises(InputError, match="job_cook"):
            edit_row(run, cook, RowEdit(changes=changes))
    drivers = inspect_row(run, cook).drivers.columns
    assert [driver.column for driver in drivers if driver.column in JOBS] == ["job_cook"]


def test_sensitivity_takes_no_small_step_between_jobs():
    run = cohort(lambda rows: 0.5 * rows["job_nurse"] + rows["hours"] / 400, frame=staff(dtype=int))
    rows, fixed = run.rows(run.test), indicators(run.problem)
    found = individual_metrics(
        run.decider, rows, run.decisions, run.scores, sensitive=[], indicators=fixed
    )
    assert found["sensitivity"].value == pytest.approx(0.05 * np.ptp(rows.features["hours"]) / 400)
