"""The user's own test rows, by a column or a date."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

import forsetiml
from forsetiml.analyses.experiment.split import Split
from forsetiml.errors import InputError
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.splitting import covering_splits, fold_splits, validation_split
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.samples.lending import simulate_lending

ROLES = {
    "target": "loan_status",
    "favorable": "approved",
    "sensitive": "gender",
    "ignore": ["model_score", "model_decision"],
    "model": "logistic_regression",
}


@pytest.fixture(scope="module")
def loans() -> pd.DataFrame:
    day = np.random.default_rng(0).integers(0, 730, 1200)
    applied = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
    return simulate_lending(1200, 3).assign(
        day=day,
        applied=applied.strftime("%d/%m/%Y"),
        year=applied.year,
        part=np.where(day % 4, "train", "holdout"),
    )


def sides(frame: pd.DataFrame, **options):
    done = forsetiml.experiment(frame, **ROLES | options)
    split = Split.of(table_from_frame(frame), done.spec)
    return done, frame.iloc[split.train.positions], frame.iloc[split.test.positions]


def test_a_value_names_the_test_rows_and_its_column_is_no_feature(loans):
    done, train, test = sides(loans, test={"part": "holdout"})
    assert test.equals(loans[loans["part"] == "holdout"])
    assert len(train) + len(test) == len(loans)
    assert "part" not in done.plan.features
    decided = done.pipelines[0].predict(test.drop(columns="part"))["decision"]
    right = (decided == test["loan_status"]).mean()
    assert done.runs[0].utility["accuracy"].value == pytest.approx(right)


@pytest.mark.parametrize(
    ("time", "first", "day"),
    [
        ("applied", "2025-07-01", 547),
        ("applied", "01/07/2025", 547),
        ("year", 2025, 366),
        ("day", 600, 600),
    ],
)
def test_the_rows_from_a_date_on_are_the_test_rows(loans, time, first, day):
    done, train, test = sides(loans, time=time, test_from=first)
    assert test.equals(loans[loans["day"] >= day])
    assert train.equals(loans[loans["day"] < day])
    assert time not in done.plan.features


def test_a_time_alone_tests_on_the_latest_share(loans):
    _, train, test = sides(loans, time="applied", test_share=0.3)
    assert train["day"].max() < test["day"].min()
    assert len(test) == pytest.approx(360, abs=3)


def test_a_person_on_both_sides_and_a_row_without_a_date_are_accounted_for(loans):
    frame = loans.assign(applicant_id=[f"P{at % 900}" for at in range(len(loans))])
    frame.loc[:9, "applied"] = None
    done, train, test = sides(frame, time="applied", test_from="2025-07-01")
    late = frame["applied"].notna() & (frame["day"] >= 547)
    again = frame["applied"].notna() & ~late & frame["applicant_id"].isin(test["applicant_id"])
    assert test.equals(frame[late])
    assert not set(train["applicant_id"]) & set(test["applicant_id"])
    assert list(done.plan.rows.dropped.values()) == [10, again.sum()]
    assert done.plan.rows.used == len(train) + len(test)
    assert any("rows on both sides" in each.message for each in done.plan.notices)


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"test": {"part": "holdot"}}, "test"),
        ({"test": {"part": ["train", "holdout"]}}, "test"),
        ({"test": {"gender": "Female"}}, "test"),
        ({"test_from": "2025-01-01"}, "time"),
        ({"time": "purpose"}, "time"),
        ({"time": "applied", "test_from": "2030-01-01"}, "test_from"),
        ({"time": "applied", "test_from": "soon"}, "test_from"),
        ({"time": "day", "test_from": "2025-01-01"}, "test_from"),
        ({"time": "year", "test_from": "2025", "person": "age"}, "no_person"),
    ],
)
def test_a_split_that_cannot_work_is_refused_by_name(loans, options, field):
    frame = loans.assign(age=loans["age"] // 100) if "person" in options else loans
    with pytest.raises(InputError) as refusal:
        forsetiml.experiment(frame, **ROLES | options)
    assert refusal.value.field == field


class Witness(ClassifierMixin, BaseEstimator):
    """Notes whether it was asked about a day before the last that it learned from."""

    asked_about_the_past: list[bool] = []  # noqa: RUF012

    def fit(self, X, y, sample_weight=None):
        self.last_, self.classes_ = X["day"].max(), np.array([0, 1])
        return self

    def predict_proba(self, X):
        self.asked_about_the_past.append(X["day"].min() < self.last_)
        chance = 1 / (1 + np.exp((56_000 - X["income"].to_numpy()) / 15_000))
        return np.column_stack([1 - chance, chance])


@pytest.fixture(scope="module")
def in_time(loans):
    spec = forsetiml.experiment(loans, **ROLES, time="applied").spec
    return Split.of(table_from_frame(loans), spec).train.for_training(0)


@pytest.mark.parametrize("method", [None, "reweighing", "group_thresholds", "reject_option"])
def test_no_fit_is_validated_on_its_past(in_time, method):
    Witness.asked_about_the_past.clear()
    (METHODS[method] if method else Unmitigated)(estimator=Witness()).fit_rows(in_time)
    assert Witness.asked_about_the_past
    assert not any(Witness.asked_about_the_past)


def test_the_shared_splits_go_forward_and_can_still_cover_every_row(in_time):
    days = in_time.features["day"].to_numpy()
    for kept, held in [validation_split(in_time, 0), *fold_splits(in_time, 0)]:
        assert days[kept].max() <= days[held].min()
    held = np.concatenate([held for _, held in covering_splits(in_time, 0)])
    assert np.array_equal(np.sort(held), np.arange(len(days)))


def test_a_study_honors_a_column_and_refuses_a_time(loans):
    done = forsetiml.study(loans, **ROLES, folds=2, test={"part": "holdout"})
    assert done.result.plan.test_rows == (loans["part"] == "holdout").sum()
    with pytest.raises(InputError, match="time"):
        forsetiml.study(loans, **ROLES, folds=2, time="applied")
