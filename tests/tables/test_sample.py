import pytest

from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.samples.lending import LENDING_ROLES, lending_sample, simulate_lending


def test_sample_is_ready_to_analyse():
    problem = prepare(read_table(lending_sample())[0], LENDING_ROLES)
    assert problem.account.used == 4_000
    assert [(notice.kind, notice.column) for notice in problem.notices] == [
        ("identifier", "applicant_id"),
        ("protected", "ethnicity"),
    ]
    assert problem.columns["ethnicity"].nunique() == 4
    assert problem.features.isna().any().sum() == 3


def test_effects_are_those_documented():
    def approval(**intervention):
        return (simulate_lending(100_000, 0, **intervention)["loan_status"] == "approved").mean()

    men = approval(female=False)
    assert approval(female=True) - men == pytest.approx(-0.24, abs=0.005)
    assert approval(female=False, treated_as_female=True) - men == pytest.approx(-0.12, abs=0.005)
