import pandas as pd
import pytest

from forsetiml.causal.structural import StructuralModel
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.protected import assumed_static
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import ReadOptions

ROLES = Roles(sensitive=["group"])
STATIC = (
    "age AGEP Age_years age_cat applicant_age birth_year YearOfBirth birthyear sex Gender sex_code "
    "derived_sex is_female race RAC1P applicant_race-1 race_Black Ethnicity ethnic_group "
    "native-country POBP birthplace country_of_birth foreign.born personal_status_sex "
    "personal_status foreign_worker religion"
)
OTHERS = (
    "account_age mortgage wage usage average stage vehicle_age age_of_loan age_at_first_arrest "
    "credit_age_years race_time grace_period trace sex_offender essex country agent manager "
    "status"
)


def test_names_that_say_age_sex_race_or_birthplace_are_static_and_no_others():
    assert (
        assumed_static(pd.DataFrame(columns=[*STATIC.split(), *OTHERS.split()]), ROLES)
        == STATIC.split()
    )


@pytest.mark.parametrize("said", [{"changeable": ["age"]}, {"static": ["age"]}, {"rules": 1}])
def test_nothing_is_assumed_where_the_roles_settle_it(said):
    assert assumed_static(pd.DataFrame(columns=["age"]), ROLES.model_copy(update=said)) == []


def test_values_that_name_sexes_or_races_make_a_column_static_under_any_name():
    table = pd.DataFrame(
        {
            "A9": ["male : single", "female : married", "male : divorced", "male : single"],
            "origin": ["White", "Black", "Asian", "Other"],
            "paint": ["white", "black", "red", "white"],
            "job": ["sales man", "cleaning woman", "clerk", "nurse"],
        },
        dtype="category",
    )
    assert assumed_static(table, ROLES) == ["A9", "origin"]


def test_an_age_counterfactual_on_german_credit_leaves_sex_alone(shared_data):
    roles = Roles(
        target="credit_risk",
        favorable=["good"],
        sensitive=["age"],
        cuts={"age": [25]},
        keep=["personal_status_sex", "foreign_worker"],
    )
    problem = prepare(
        read_table((shared_data / "german.csv").read_bytes(), ReadOptions())[0], roles
    )
    young = problem.columns[problem.groups == "<=25"]
    older = StructuralModel.fit(problem).counterfactual(young, "<=25", ">25")
    changed = {name for name in young if list(young[name]) != list(older[name])}
    assert "housing" in changed
    assert changed.isdisjoint({"personal_status_sex", "foreign_worker"})
