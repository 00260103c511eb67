"""What preparing a table finds unasked: the person, non-answers, and columns that would leak."""

import io

import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.preparation import prepare, prepare_outcome
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.samples.lending import LENDING_ROLES, lending_sample

RNG = np.random.default_rng(0)
PEOPLE = pd.DataFrame(
    {
        "sex": RNG.choice(["F", "M"], 200),
        "hired": RNG.choice(["yes", "no"], 200),
        "age": RNG.integers(20, 66, 200),
    }
)
ROWS = PEOPLE.loc[PEOPLE.index.repeat(10)]
BASE = {"target": "hired", "favorable": ["yes"], "sensitive": ["sex"]}


def prepared(frame, **roles):
    return prepare(table_from_frame(frame), Roles(**BASE | roles))


def with_values(column, values, frame=PEOPLE):
    """The first rows hold these values."""
    cells = frame[column].astype(object).copy()
    cells.iloc[: len(values)] = values
    return frame.assign(**{column: cells})


def left_out(problem, kind):
    return [notice.column for notice in problem.notices if notice.kind == kind]


@pytest.mark.parametrize(
    "name", ["id", "patient_id", "CustomerID", "empid", "Employee No.", "patient", "loan_id"]
)
@pytest.mark.parametrize("format_value", [int, "P{:04}".format])
def test_an_identifier_that_repeats_is_the_person_and_no_feature(name, format_value):
    frame = ROWS.assign(**{name: ROWS.index.map(format_value)})
    for roles in ({}, {"ignore": [name]}):
        problem = prepared(frame, **roles)
        assert (problem.identifier, problem.account.people) == (name, 200)
        assert problem.feature_names == ["age"]
    apart = prepared(frame, no_person=True)
    assert (apart.sampling.people, apart.feature_names) == (None, ["age"])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("student", ["yes", "no"] * 100),
        ("dept_id", [1, 2, 3, 4] * 50),
        ("customer_type_id", [1, 2, 3, 4] * 50),
        ("household_size", np.arange(200) % 25),
        ("postal_code", 10_000 + np.arange(200) % 60),
    ],
)
def test_a_category_that_repeats_is_no_person(name, values):
    problem = prepared(PEOPLE.assign(**{name: values}))
    assert problem.sampling.people is None
    assert name in problem.feature_names


def test_the_widest_identifier_of_people_is_the_person_and_a_job_beside_it_is_not():
    frame = ROWS.assign(person_id=ROWS.index, household_id=ROWS.index // 2)
    assert prepared(frame).identifier == "household_id"
    assert prepared(frame).feature_names == ["age"]
    jobs = ROWS.assign(job_id=np.arange(2000) % 40)
    assert prepared(jobs).account.people == 40
    assert prepared(jobs.assign(applicant_id=np.arange(2000))).sampling.people is None


def test_rows_without_an_identifier_are_not_one_person():
    names = ROWS.index.map("P{}".format).to_series(index=ROWS.index)
    frame = with_values("user_id", [None] * 10 + ["unknown"] * 10, ROWS.assign(user_id=names))
    assert prepared(frame).account.people == 198 + 20


@pytest.mark.parametrize(
    "word",
    [
        "Pending",
        "WITHDRAWN",
        "in_progress",
        "Under review",
        "File closed for incompleteness",
        "TBD",
    ],
)
def test_words_for_no_decision_yet(word):
    assert prepared(with_values("hired", [word] * 9)).account.dropped == {"no decision yet": 9}


@pytest.mark.parametrize(
    "word",
    [
        "Declined",
        "Prefer not to say",
        "I do not wish to answer",
        "Sex Not Available",
        "?",
        "-",
        "unk",
    ],
)
def test_words_for_an_unknown_group(word):
    frame = with_values("sex", [word] * 9)
    assert prepared(frame).groups.value_counts()["(blank)"] == 9
    assert prepared(frame, answer={"sex": [word]}).groups.value_counts()[word] == 9


@pytest.mark.parametrize("word", ["None", "Other", "Non-binary", "Not Hispanic or Latino"])
def test_real_groups_that_sound_like_none(word):
    frame = with_values("sex", [word] * 9)
    assert word in prepared(frame).groups.categories
    assert word not in prepared(frame, unknown=[word]).groups.categories


def test_a_dash_is_a_no_where_nothing_else_is():
    assert prepared(PEOPLE.replace("no", "-")).account.used == 200
    assert prepared(with_values("hired", ["-"] * 9)).account.dropped == {"no outcome": 9}


@pytest.mark.parametrize(
    ("frame", "roles"),
    [
        (PEOPLE.replace("no", "Unknown"), {}),
        (PEOPLE.replace("M", "Unknown"), {}),
        (with_values("sex", ["Unknown"] * 9), {"unprivileged": "Unknown"}),
    ],
)
def test_a_refusal_names_the_non_answer_that_led_to_it(frame, roles):
    with pytest.raises(InputError, match="'Unknown' counts as no answer"):
        prepared(frame, **roles)


def test_declined_is_a_rejection_in_an_outcome():
    problem = prepared(with_values("hired", ["Declined"] * 9))
    assert (problem.account.used, problem.outcome[:9].sum()) == (200, 0)


@pytest.mark.parametrize(
    ("values", "code", "missing"),
    [
        (range(18, 70), 999, True),
        (range(0, 90), -1, True),
        (range(18, 96), 99, False),
        ([1, 2], 9, True),
        (range(1, 9), 9, False),
        (range(-3, 4), -1, False),
        ([1], -1, False),
    ],
)
def test_a_conventional_code_is_missing_only_far_outside_the_values(values, code, missing):
    frame = with_values("age", [code] * 9, PEOPLE.assign(age=np.resize(list(values), 200)))
    assert ("(blank)" in prepared(frame, sensitive=["age"]).groups.categories) == missing


def test_codes_are_missing_in_scores_amounts_and_legitimate_columns_but_not_in_features():
    frame = with_values("age", [-999] * 9)
    assert prepared(frame, score="age", favorable_score="high").account.dropped == {"no score": 9}
    assert prepared(frame, problem="regression", target="age", favorable=[]).account.used == 191
    assert prepared(frame, legitimate=["age"]).columns["age"].isna().sum() == 9
    assert prepared(frame).columns["age"].notna().all()
    assert prepared(frame, no_answer={"age": ["-999.0"]}).columns["age"].isna().sum() == 9


@pytest.mark.parametrize(
    ("frame", "column", "value", "roles"),
    [
        (with_values("hired", ["Cancelled"] * 9), "hired", "Cancelled", {}),
        (with_values("age", [99] * 60), "age", "99", {"sensitive": ["age"], "cuts": {"age": [40]}}),
        (PEOPLE.assign(hired=np.resize([1, 0, -1], 200)), "hired", "-1", {"favorable": ["1"]}),
    ],
)
def test_an_ambiguous_value_is_asked_about_and_either_answer_settles_it(
    frame, column, value, roles
):
    with pytest.raises(InputError, match=f"'{value}' could mean"):
        prepared(frame, **roles)
    assert not prepared(frame, answer={column: [value]}, **roles).scope.non_answers[column]
    blank = prepared(frame, no_answer={column: [value]}, **roles)
    assert blank.scope.non_answers[column] == [value]


def test_withdrawn_as_the_only_other_outcome_is_asked_about():
    frame = PEOPLE.replace("no", "withdrawn")
    with pytest.raises(InputError, match="'withdrawn' could mean"):
        prepared(frame)
    assert prepared(frame, answer={"hired": ["withdrawn"]}).account.used == 200
    assert prepared(PEOPLE.replace("no", "cancelled")).account.used == 200


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"no_answer": {"hired": ["maybe"]}}, "no value 'maybe'"),
        ({"where": {"sex": []}}, "which values"),
        ({"unknown": ["X"]}, "no value 'X'"),
        ({"no_answer": {"hired": ["no"]}, "answer": {"hired": ["no"]}}, "both"),
        ({"weight": "debt"}, "numbers from 0"),
        ({"count": "share"}, "whole numbers"),
        ({"weight": "age", "count": "age"}, "already the"),
        ({"person": "age", "no_person": True}, "none"),
        ({"reference": ["X"]}, "no known group 'X'"),
        ({"reference": ["F"], "unprivileged": "F"}, "other than the unprivileged"),
    ],
)
def test_roles_that_cannot_hold_are_refused(roles, message):
    with pytest.raises(InputError, match=message):
        prepared(PEOPLE.assign(debt=PEOPLE["age"] - 30, share=PEOPLE["age"] / 100), **roles)


def test_rows_without_weight_are_left_out_and_counted():
    problem = prepared(with_values("age", [0, 0, None]), weight="age")
    assert problem.account.dropped == {"no weight": 3}


def test_a_reference_of_crossed_columns_is_the_largest_group_that_fits():
    frame = PEOPLE.assign(race=np.resize(["W", "W", "W", "B"], 200))
    crossed = {"sensitive": ["sex", "race"]}
    assert prepared(frame, reference=["sex=M"], **crossed).reference == "M & W"
    assert prepared(frame, reference=["sex=M", "race=B"], **crossed).reference == "M & B"
    assert prepared(frame, reference=["F & B"], **crossed).reference == "F & B"


def test_a_table_of_counts_is_known_with_a_blank_group_too():
    cells = PEOPLE.assign(sex=PEOPLE["sex"].mask(PEOPLE["age"] > 55))
    counts = cells.groupby(["sex", "hired"], dropna=False).size().rename("n").reset_index()
    with pytest.raises(InputError, match="'n' seems to count"):
        prepared(counts)


def test_training_writes_counted_rows_out_and_refuses_too_many():
    roles = Roles(**BASE, count="age")
    assert len(prepare_outcome(table_from_frame(PEOPLE), roles).outcome) == PEOPLE["age"].sum()
    with pytest.raises(InputError, match="the count 'age'"):
        prepare_outcome(table_from_frame(PEOPLE.assign(age=10**6)), roles)


def test_copies_of_a_sensitive_column_are_no_features():
    male = PEOPLE["sex"] == "M"
    frame = PEOPLE.assign(
        code=1 * male,
        title=np.where(male, "Mr", RNG.choice(["Ms", "Mrs"], 200)),
        born=2026 - PEOPLE["age"],
        senior=1 * (PEOPLE["age"] > 40),
        height=165 + 12 * male + RNG.integers(0, 20, 200),
    )
    assert left_out(prepared(frame), "copy_of_group") == ["code", "title"]
    assert "code" in prepared(frame, keep=["code"]).feature_names
    assert "code" in prepared(frame, use_sensitive=True).feature_names
    by_age = prepared(frame, sensitive=["age"], cuts={"age": [40]})
    assert left_out(by_age, "copy_of_group") == ["born", "senior"]


def test_a_value_that_each_person_keeps_is_no_copy_of_the_group():
    problem = prepared(ROWS.assign(id=ROWS.index, savings=ROWS.index * 17.5))
    assert problem.feature_names == ["age", "savings"]
    assert not left_out(problem, "determines_outcome")


@pytest.mark.parametrize("nothing", [np.nan, 0, "N/A"])
@pytest.mark.parametrize("missing", ["keep", "drop"])
def test_a_column_filled_in_only_for_the_approved_is_no_feature(nothing, missing):
    loans = pd.read_csv(io.BytesIO(lending_sample()))
    filled = (loans["loan_status"] == "approved") & (RNG.random(len(loans)) < 0.85)
    rate = pd.Series(RNG.uniform(2, 9, len(loans)).round(2), dtype=object).where(filled, nothing)
    roles = LENDING_ROLES.model_copy(update={"missing": missing})
    problem = prepare(table_from_frame(loans.assign(rate=rate)), roles)
    assert left_out(problem, "known_afterwards") == ["rate"]
    assert problem.feature_names == prepare(table_from_frame(loans), roles).feature_names
