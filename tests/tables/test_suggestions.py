"""Roles are suggested rightly, or left open."""

import numpy as np
import pandas as pd
import pytest

from forsetiml.tables.profile import profile_table
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import DraftRoles, Roles
from forsetiml.tables.samples.lending import LENDING_ROLES, lending_sample
from forsetiml.tables.suggestions.favorable import suggest_favorable
from forsetiml.tables.suggestions.roles import suggest_roles
from forsetiml.tables.table import ReadOptions

RNG = np.random.default_rng(0)


def suggested(table, **given):
    found = suggest_roles(table, profile_table(table), DraftRoles(**given))
    filled = {role: getattr(found.roles, role) for role in found.suggested}
    return filled, [each.role for each in found.open]


def drawn(**choices):
    return table_from_frame(
        pd.DataFrame({name: RNG.choice(values, 400) for name, values in choices.items()})
    )


@pytest.mark.parametrize(
    ("column", "values", "favorable"),
    [
        ("loan_status", "denied,approved", "approved"),
        ("Status", "Hired,Not hired,Withdrawn", "Hired"),
        ("status", "Fully Paid,Charged Off,Current", "Fully Paid"),
        ("y", "default,no default", "no default"),
        ("isApproved", "0,1", "1"),
        ("Promoted", "-1,1", "1"),
        ("defaulted", "0,1", "0"),
        ("Rejected", "Y,N", "N"),
        ("Churn", "True,False", "False"),
        ("readmitted", "0,1", "0"),
        ("not_hired", "yes,no", "no"),
        ("loan_disapproved", "yes,no", "no"),
        ("not.fully.paid", "0,1", "0"),
        ("no_default", "0,1", "1"),
        ("risk_level", "Low,Medium,High", "Low"),
        ("income", "<=50K,>50K", ">50K"),
        ("label", "0,1", ""),
        ("credit_risk", "0,1", ""),
        ("default", "1,2", ""),
        ("hired", "-1,0,1", ""),
        ("selected_for_audit", "0,1", ""),
        ("admitted_to_icu", "yes,no", ""),
        ("eviction", "granted,denied", ""),
        ("charge_dismissed", "0,1", ""),
        ("approved_or_rejected", "0,1", ""),
        ("fraud_free", "0,1", ""),
        ("trespassed", "0,1", ""),
        ("status", "Hired,Interviewed,Rejected", ""),
    ],
)
def test_the_favorable_value(column, values, favorable):
    assert ",".join(suggest_favorable(column, dict.fromkeys(values.split(","), 10))) == favorable


@pytest.mark.parametrize(
    ("file", "right", "left_open"),
    [
        ("adult.csv", {"target": "income", "favorable": [">50K"], "weight": "fnlwgt"}, []),
        ("german.csv", {"target": "credit_risk", "favorable": ["good"]}, []),
        ("ricci.csv", {"target": "Promoted", "favorable": ["1"], "sensitive": ["Race"]}, []),
        ("berkeley.csv", {"favorable": ["admitted"], "count": "count"}, []),
        ("law_school.csv", {"target": "pass_bar", "sensitive": ["male", "race"]}, []),
        ("logib.csv", {"problem": "regression", "target": "standardized_salary"}, []),
        ("chicago_wages.csv", {"problem": "regression", "target": "ln.real.wage"}, []),
        ("survey.csv", {"sensitive": ["sex"], "weight": "samp_wgt"}, ["target"]),
        ("group_probabilities.csv", {"sensitive": ["race"]}, ["target"]),
        (
            "compas.csv",
            {"target": "two_year_recid", "favorable": ["0"], "decision": "score_text"},
            ["favorable_decision", "favorable_score"],
        ),
    ],
)
def test_the_public_tables(shared_data, file, right, left_open):
    filled, asked = suggested(read_table((shared_data / file).read_bytes(), ReadOptions())[0])
    assert (filled | right, asked) == (filled, left_open)


def test_a_hiring_table():
    table = drawn(
        Gender=["F", "M"],
        Age=range(20, 64),
        Group=["White", "Black", "Asian"],
        Car=["white", "black", "red"],
        Weight=range(50, 99),
        Previously_Rejected=["yes", "no"],
        Interviewed=["yes", "no"],
        Status=["Hired", "Rejected"],
        Resigned=["yes", "no"],
    )
    assert suggested(table) == (
        {
            "target": "Status",
            "favorable": ["Hired"],
            "sensitive": ["Gender", "Age", "Group"],
            "cuts": {"Age": [25, 40, 55]},
            "ignore": ["Resigned"],
        },
        [],
    )


def test_what_is_given_stays_and_two_results_leave_the_choice_open():
    table = drawn(sex=["F", "M"], race=["A", "B"], promoted=[0, 1], fired=[0, 1])
    assert suggested(table)[1] == ["target"]
    assert suggested(table, target="fired", sensitive=["race"]) == ({"favorable": ["0"]}, [])


def test_a_score_is_favorable_at_the_end_that_the_decisions_favor():
    risk = RNG.random(400)
    frame = pd.DataFrame({"sex": ["F", "M"] * 200, "risk_score": risk})
    frame["model_decision"] = np.where(risk < 0.4, "approve", "decline")
    assert suggested(table_from_frame(frame))[0]["favorable_score"] == "low"


def test_auditing_one_protected_column_makes_no_other_a_model_input():
    table = read_table(lending_sample(), ReadOptions())[0]

    def features(**changes):
        return prepare(table, Roles(**dict(LENDING_ROLES) | changes)).feature_names

    assert "ethnicity" not in features()
    assert "gender" not in features(sensitive=["ethnicity"], unprivileged=None)
    for leave in ({"keep": ["ethnicity"]}, {"use_sensitive": True}, {"rules": 1}):
        assert "ethnicity" in features(**leave)
