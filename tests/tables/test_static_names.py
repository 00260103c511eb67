import pytest

from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.roles.static_names import assumed_static

ROLES = Roles(sensitive=["group"])
STATIC = (
    "age AGEP Age_years age_cat applicant_age birth_year YearOfBirth birthyear sex Gender sex_code "
    "derived_sex is_female race RAC1P applicant_race-1 race_Black Ethnicity ethnic_group "
    "native-country POBP birthplace country_of_birth foreign.born"
)
OTHERS = (
    "account_age mortgage wage usage average stage vehicle_age age_of_loan age_at_first_arrest "
    "credit_age_years race_time grace_period trace sex_offender essex country agent manager"
)


def test_names_that_say_age_sex_race_or_birthplace_are_static_and_no_others():
    assert assumed_static([*STATIC.split(), *OTHERS.split()], ROLES) == STATIC.split()


@pytest.mark.parametrize("said", [{"changeable": ["age"]}, {"static": ["age"]}, {"rules": 1}])
def test_nothing_is_assumed_where_the_roles_settle_it(said):
    assert assumed_static(["age"], ROLES.model_copy(update=said)) == []
