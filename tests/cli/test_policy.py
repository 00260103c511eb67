import pandas as pd
import pytest

from forsetiml.tables.samples.lending import lending_sample

ROLES = 'target = "hired"\nfavorable = 1\nsensitive = "sex"\ncount = "n"\n'


@pytest.fixture
def gate(cli, tmp_path):
    """A month in which 29% of women and 32% of men are hired."""
    month = {"sex": list("FFMM"), "hired": [1, 0, 1, 0], "n": [232, 568, 256, 544]}
    pd.DataFrame(month).to_csv(tmp_path / "month.csv", index=False)

    def run(policy, *options):
        (tmp_path / "policy.toml").write_text(policy)
        return cli("audit", tmp_path / "month.csv", "--policy", tmp_path / "policy.toml", *options)

    return run


def test_an_inconclusive_month_fails_unless_that_is_waived(gate):
    policy = ROLES + 'fail_on = ["statistical_parity"]\n'
    assert gate(policy).status == 1
    assert gate(policy, "--inconclusive", "pass").status == 0
    assert gate(policy + 'inconclusive = "pass"', "--inconclusive", "fail").status == 1
    assert gate(policy + 'inconclusive = "pass"', "--fail-on", "equal_opportunity").status == 1


def test_a_notion_has_limits_of_its_own(gate):
    passed = gate(ROLES + "[limits.statistical_parity]\ngap = 0.1\nratio = 0.7", "--json")
    assert (passed.status, passed.json["gate"]["passed"]) == (0, True)
    assert gate(ROLES + "[limits]\nstatistical_parity = 0.02").status == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('fail-no = "statistical_parity"', "Did you mean 'fail-on'"),
        ('separately = "yes"', "true or false"),
        ("limits.parity = 0.1", "no classification notion 'parity'"),
        ("within = ", "not TOML"),
    ],
)
def test_a_slip_in_the_policy_is_refused(gate, line, message):
    refused = gate(ROLES + line)
    assert refused.status == 2
    assert message in refused.err


EACH_COLUMN = """
sensitive = ["gender", "ethnicity"]
separately = true
target = "loan_status"
favorable = "approved"
decision = "model_decision"
favorable-decision = "approved"
within = "region"
inconclusive = "pass"
no-scan = true
no-proxies = true

[limits]
statistical_parity = { gap = 0.1, ratio = 0.8 }
equal_opportunity = { gap = 0.03 }
"""


def test_a_policy_gates_each_column(cli, tmp_path):
    (tmp_path / "loans.csv").write_bytes(lending_sample())
    (tmp_path / "policy.toml").write_text(EACH_COLUMN)
    done = cli("audit", tmp_path / "loans.csv", "--policy", tmp_path / "policy.toml", "--json")
    assert done.status == 1
    assert set(done.json["by_column"]) == {"gender", "ethnicity"}
    assert "pooled within the segments" in done.err


def test_classes_need_no_favorable_value(cli, tmp_path):
    rated = {"sex": list("FFFMMM"), "risk": list("LMHLMH"), "n": [500, 200, 300, 500, 400, 100]}
    pd.DataFrame(rated).to_csv(tmp_path / "risk.csv", index=False)
    roles = ("--target", "risk", "--sensitive", "sex", "--count", "n", "--problem", "multiclass")
    done = cli("audit", tmp_path / "risk.csv", *roles, "--fail-on", "statistical_parity")
    assert done.status == 1
    assert "3.0 times as often" in done.out
    assert cli("history").status == 0
    assert cli("experiment", tmp_path / "risk.csv", *roles).status == 2
