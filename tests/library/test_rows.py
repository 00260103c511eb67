"""Frames of any library, files and single rows read as a pandas frame does."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import forsetiml
from forsetiml.mitigation import GroupThresholds
from forsetiml.models import LogisticRegression

ROLES = {"target": "hired", "favorable": True, "sensitive": "sex"}
QUICK = {"scan": False, "proxies": False}
FEATURES = ["years", "children", "team", "grade", "start", "remote", "licensed", "city"]


@pytest.fixture(scope="module")
def columns():
    """Plain lists, from which each library builds its own types. Every column moves the outcome."""
    random, rows = np.random.default_rng(0), 600
    days = [day.date() for day in pd.date_range("2026-01-05", periods=3)]
    values = {
        "sex": ["f", "m"],
        "years": [0.5, 2.25, 7.0, None],
        "children": [0, 1, 3, None],
        "team": ["red", "None", "blue", None],
        "grade": ["low", "high"],
        "start": [*days, None],
        "remote": [True, False],
        "licensed": [True, False, None],
        "city": ["Köln", "Oslo", None],
    }
    codes = {name: random.integers(len(some), size=rows) for name, some in values.items()}
    merit = sum(each % 2 for each in codes.values()) + random.normal(size=rows)
    drawn = {name: [values[name][code] for code in each] for name, each in codes.items()}
    return drawn | {"hired": (merit > 4).tolist()}


@pytest.fixture(scope="module")
def frame(columns):
    kinds = {"team": "category", "grade": "category", "start": "datetime64[s]"}
    return pd.DataFrame(columns).astype(kinds)


@pytest.fixture(scope="module", params=["polars", "arrow"])
def other(request, columns):
    if request.param == "polars":
        kinds = {"team": pl.Categorical, "grade": pl.Enum(["low", "high"])}
        return pl.DataFrame(columns, schema_overrides=kinds)
    coded = {name: pa.array(columns[name]).dictionary_encode() for name in ("team", "grade")}
    return pa.table(columns | coded)


@pytest.fixture(scope="module")
def trained(frame):
    return forsetiml.experiment(frame, **ROLES, model="logistic_regression")


def test_calls_and_pipelines_read_other_frames_alike(frame, other, trained):
    again = forsetiml.experiment(other, **ROLES, model="logistic_regression")
    assert again.flat_metrics() == trained.flat_metrics()
    assert not forsetiml.compare(again, trained).difference.decided_differently  # the same table
    decided = trained.pipelines[0].predict(other)
    assert_frame_equal(decided, trained.pipelines[0].predict(frame))
    assert decided.attrs["unseen"] == {}


def test_estimators_read_other_frames_alike(frame, other):
    def fitted(X, rows):
        method = GroupThresholds(estimator=LogisticRegression())
        return method.fit(X, rows["hired"], sensitive_features=rows["sex"])

    X = other.select(FEATURES)
    own, foreign = fitted(frame[FEATURES], frame), fitted(X, other)
    assert foreign.schema_ == own.schema_
    assert list(foreign.feature_names_in_) == FEATURES
    for method in ("predict", "predict_score"):
        expected = getattr(own, method)(frame, sensitive_features=frame["sex"])
        for model in (own, foreign):
            given = other.select(FEATURES[::-1])
            found = getattr(model, method)(given, sensitive_features=other.select(["sex"]))
            assert found == pytest.approx(expected)


def test_a_dict_is_one_row(frame, columns, trained):
    method = GroupThresholds().fit(frame[FEATURES], frame["hired"], sensitive_features=frame["sex"])
    scores = method.predict_score(frame, sensitive_features=frame["sex"])
    decided = trained.pipelines[0].predict(frame)
    for at in range(12):
        row = {name: values[at] for name, values in columns.items()}
        alone = trained.pipelines[0].predict(row)
        assert_frame_equal(alone, decided.iloc[[at]].reset_index(drop=True))
        row = frame.iloc[at].to_dict()
        assert method.predict_score(row, sensitive_features=row["sex"]) == [scores[at]]


def test_a_file_is_read_with_its_options(frame, trained, tmp_path):
    file, reading = tmp_path / "staff.csv", {"encoding": "cp850"}
    frame.to_csv(file, sep=";", decimal=",", index=False, encoding="cp850")
    roles = ROLES | {"sensitive": "city"}
    result = forsetiml.audit(str(file), **roles, **QUICK, reading=reading)
    assert result.groups == forsetiml.audit(frame, **roles, **QUICK).groups
    assert "staff.csv" in result.to_html()
    pipeline = trained.pipelines[0]
    assert_frame_equal(pipeline.predict(file, reading=reading), pipeline.predict(frame))


def test_a_saved_study_reads_its_sheet_again(frame, tmp_path):
    file, saved = tmp_path / "staff.xlsx", tmp_path / "study.toml"
    with pd.ExcelWriter(file) as book:
        frame.to_excel(book, sheet_name="all", index=False)
        frame.head(300).to_excel(book, sheet_name="some", index=False)
    quick = {"model": "logistic_regression", "folds": 2}
    first = forsetiml.study(file, **ROLES, **quick, reading={"sheet": "some"})
    first.save(saved)
    assert forsetiml.rerun_study(file, saved).arms == first.arms


def test_skipped_rows_of_a_file_are_warned_of(frame, tmp_path):
    file = tmp_path / "staff.csv"
    file.write_text("Staff report\n" + frame.to_csv(index=False), encoding="utf-8")
    with pytest.warns(UserWarning, match="staff.csv: Skipped title rows: 1"):
        assert forsetiml.audit(file, **ROLES, **QUICK).rows.read == len(frame)


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        (None, "not None"),
        ([["f", 3]], "not list"),
        (np.ones((3, 2)), "not numpy.ndarray"),
        ({"sex": ["f", "m"]}, "not dict of columns"),
        (pd.Series([1]), "not pandas.Series"),
        (pl.Series([1]), "not polars.Series"),
        (pl.LazyFrame({"sex": ["f"]}), "not polars.LazyFrame. Call its collect"),
    ],
)
def test_anything_else_is_refused_by_name(rows, named, trained):
    calls = [
        lambda: forsetiml.audit(rows, **ROLES),
        lambda: forsetiml.causal_analysis(rows, **ROLES),
        lambda: forsetiml.experiment(rows, **ROLES),
        lambda: forsetiml.study(rows, **ROLES),
        lambda: forsetiml.search(rows, **ROLES, notion="statistical_parity", max_gap=0.1),
        lambda: forsetiml.recourse(trained.runs[0], rows, mutable="years"),
        lambda: trained.pipelines[0].predict(rows),
    ]
    for call in calls:
        with pytest.raises(forsetiml.InputError, match=f"pandas, Polars or Arrow .*{named}"):
            call()


@pytest.mark.parametrize("X", [None, "staff.csv", 3, pl.LazyFrame({"years": [1]})])
def test_estimators_refuse_what_is_no_table(X):
    with pytest.raises(forsetiml.InputError, match="X must be a pandas, Polars or Arrow frame"):
        LogisticRegression().fit(X, [1])


def test_what_cannot_be_read_is_refused(frame, tmp_path):
    for rows, reading, cause in [
        ({"sex": "f", "hired": True}, None, "not dict"),
        (tmp_path / "absent.csv", None, "absent.csv' cannot be read"),
        (tmp_path, None, "holds no Parquet or CSV file"),
        (tmp_path, {"shet": "a"}, "shet"),
        (frame, {"sheet": "a"}, "no path"),
    ]:
        with pytest.raises(forsetiml.InputError, match=cause):
            forsetiml.audit(rows, **ROLES, reading=reading)
