"""Tables on which an audit's defaults gave a confident wrong answer, each with its right one."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from forsetiml import InputError, audit

HIRED = {"target": "hired", "favorable": 1, "sensitive": "group"}
QUICK = {"scan": False, "proxies": False}


def at_rates(**groups):
    """From each group's people and how many of them are hired."""
    rows = [(name, int(at < hired)) for name, (n, hired) in groups.items() for at in range(n)]
    return pd.DataFrame(rows, columns=["group", "hired"])


def rates(result):
    return {group.name: group.rates["selection_rate"].value for group in result.groups}


def assumed(result):
    """The notes that stand directly after the first finding."""
    notes = [each.text for each in result.findings if each.topic == "assumptions"]
    assert [each.text for each in result.findings[1 : 1 + len(notes)]] == notes
    return " ".join(notes)


def verdict(result, notion="statistical_parity"):
    return result.notions[notion].verdict


def test_fifteen_rows_of_a_person_are_one_person(cases):
    frame, roles = pd.read_csv(cases / "repeated-people.csv"), {"target": "ok", "favorable": "yes"}
    result = audit(frame, sensitive="group", **roles)
    once = audit(frame.drop_duplicates(), sensitive="group", **roles)
    assert verdict(result) == "inconclusive"
    assert [(group.n, group.people) for group in result.groups] == [(150, 10), (150, 10)]
    assert dict(result.gap("statistical_parity")) == pytest.approx(
        dict(once.gap("statistical_parity"))
    )
    assert "'person_id'" in assumed(result)
    assert verdict(audit(frame, sensitive="group", no_person=True, **roles)) == "disparity"


@pytest.mark.parametrize(
    ("column", "named", "people"),
    [("person_id", False, 10), ("who", True, 10), ("id", False, 150)],
)
def test_a_person_whose_rows_are_counted_is_one_person(cases, column, named, people):
    rows = pd.read_csv(cases / "repeated-people.csv").rename(columns={"person_id": column})
    roles = {"target": "ok", "favorable": "yes", "sensitive": "group", "count": "count"}
    result = audit(rows.value_counts().reset_index(), **roles, person=column if named else None)
    assert [group.people or group.n for group in result.groups] == [people, people]
    assert verdict(result) == ("inconclusive" if people == 10 else "disparity")


def test_five_rows_a_person_show_no_false_disparity():
    rng = np.random.default_rng(0)
    found = []
    for _ in range(200):
        people = pd.DataFrame({"group": ["A", "B"] * 150, "hired": rng.integers(0, 2, 300)})
        frame = people.loc[people.index.repeat(5)].rename_axis("applicant_id").reset_index()
        found.append(verdict(audit(frame, **HIRED, **QUICK)) == "disparity")
    assert np.mean(found) <= 0.05


def test_weights_reach_the_rates_and_an_unnamed_one_is_pointed_out(cases):
    frame = pd.read_csv(cases / "survey-weights.csv")
    roles = {"target": "ok", "favorable": 1, "sensitive": "group"}
    assert rates(audit(frame, weight="weight", **roles)) == pytest.approx({"A": 0.5, "B": 0.1})
    plain = audit(frame, **roles)
    assert rates(plain) == {"A": 0.5, "B": 0.5}
    assert "If 'weight' is a sampling weight" in assumed(plain)


def test_rows_without_a_decision_yet_are_left_out_and_counted(cases):
    frame = pd.read_csv(cases / "undecided-outcome.csv")
    roles = {"target": "status", "favorable": "approved", "sensitive": "group"}
    result = audit(frame, **roles)
    assert rates(result) == {"A": 0.75, "B": 0.75}
    assert result.rows.dropped == {"no decision yet": 40}
    assert "'withdrawn' (30 rows) and 'pending' (10 rows)" in assumed(result)

    answered = audit(frame, answer={"status": "withdrawn"}, **roles)
    assert rates(answered) == {"A": 0.75, "B": 0.5}
    assert "unfavorable: 'denied' (40 rows) and 'withdrawn' (30 rows)" in assumed(answered)


def test_a_code_for_not_given_is_in_no_band(cases):
    frame = pd.read_csv(cases / "age-code.csv")
    result = audit(frame, target="approved", favorable=1, sensitive="age", cuts={"age": 60})
    assert rates(result) == {"<=60": 0.6, ">60": 0.2, "(blank)": 1}
    assert result.gap("statistical_parity").value == pytest.approx(0.4)


def test_people_who_declined_to_say_are_not_the_reference(cases):
    frame, roles = pd.read_csv(cases / "unknown-words.csv"), {"target": "hired", "favorable": 1}
    result = audit(frame, sensitive="sex", adverse_impact={"sex": "sex", "race": "race"}, **roles)
    assert result.metrics["disparate_impact"].value == 1
    for table in result.adverse_impact.tables:
        assert {each.impact_ratio.value for each in table.categories} == {1}
        assert table.unknown == 40
    black = audit(frame, sensitive="race", unprivileged="Black", **roles)
    [rest] = [group for group in black.groups if group.name == black.pair.privileged]
    assert (rest.n, rest.rates["selection_rate"].value) == (60, 0.5)


def test_blanks_set_no_gap_and_get_a_note():
    frame = at_rates(F=(5000, 2500), M=(5000, 2500), blank=(60, 12)).replace("blank", None)
    result = audit(frame, **HIRED)
    assert verdict(result) == "within_tolerance"
    assert result.metrics["coefficient_of_variation"].value == 0
    assert "not known in 60 rows" in assumed(result)
    assert "20.0% for “(blank)”" in assumed(result)


@pytest.mark.parametrize("named", [{}, {"reference": "g0"}])
def test_intervals_allow_for_a_pair_that_the_data_picked(named):
    rng, groups = np.random.default_rng(0), [f"g{code}" for code in range(7)] * 200
    misses = []
    for _ in range(200):
        frame = pd.DataFrame({"group": groups, "hired": 1 * (rng.random(1400) < 0.3)})
        ratio = audit(frame, **HIRED, **QUICK, **named).metrics["disparate_impact"]
        misses.append(not ratio.low <= 1 <= ratio.high)
    assert np.mean(misses) <= 0.05


def test_a_named_reference_is_what_the_others_are_compared_with():
    frame = at_rates(A=(100, 20), B=(100, 40), C=(100, 80))
    result = audit(frame, **HIRED, reference="b")
    assert (result.pair.unprivileged, result.pair.privileged, result.pair.choices) == ("A", "B", 2)
    both = audit(frame, **HIRED, reference="group=B", unprivileged="C")
    assert (both.metrics["disparate_impact"].value, both.pair.choices) == (2, 1)
    assert list(rates(both)) == ["A", "B", "C"]


def test_pooling_the_rest_passes_nothing_that_they_fail_one_by_one(cli, tmp_path):
    at_rates(A=(5000, 2000), B=(5000, 3000), C=(5000, 1000)).to_csv(tmp_path / "t.csv", index=False)
    roles = ["--target", "hired", "--favorable", 1, "--sensitive", "group", "--unprivileged", "A"]
    done = cli("audit", tmp_path / "t.csv", *roles, "--fail-on", "statistical_parity", "--json")
    assert done.status == 1
    assert done.json["notions"]["statistical_parity"]["verdict"] != "within_tolerance"
    gate, first = done.json["findings"][:2]
    assert (gate["level"], first["level"]) == ("disparity", "disparity")
    assert "that pooling the other groups hides" in gate["text"]
    assert "hides a disparity with “B”" in first["text"]

    level = at_rates(A=(9000, 3600), B=(9000, 3870), C=(9000, 3330))
    assert verdict(audit(level, **HIRED, unprivileged="A")) == "within_tolerance"


def test_a_gate_does_not_pass_at_an_assumed_cutoff(cli, tmp_path):
    scores = pd.DataFrame({"group": ["A", "B"] * 5000, "score": np.linspace(0, 1, 10_000)})
    scores.to_csv(tmp_path / "t.csv", index=False)
    command = ["audit", tmp_path / "t.csv", "--sensitive", "group", "--score", "score"]
    command += ["--favorable-score", "high", "--fail-on", "statistical_parity"]
    refused = cli(*command)
    assert refused.status == 2
    assert "--cutoff" in refused.err
    assert cli(*command, "--cutoff", 0.5).status == 0


RULES = {
    "one threshold": (1, lambda x, rng: x[:, 0]),
    "a scorecard": (3, lambda x, rng: x @ [1, 0.7, 0.4]),
    "two hard limits": (2, lambda x, rng: x.min(axis=1)),
    "a band": (1, lambda x, rng: -np.abs(x[:, 0] - 1.4)),
    "a noisy threshold": (1, lambda x, rng: x[:, 0] + 0.2 * rng.standard_normal(len(x))),
}


def by_rule(rule, seed, problem="classification", penalty=0):
    """Groups one standard deviation apart in each column, and a rule that approves 5%."""
    rng, (width, merit) = np.random.default_rng(seed), RULES[rule]
    group = rng.integers(0, 2, 5000)
    columns = rng.standard_normal((5000, width)) + group[:, None]
    score = merit(columns, rng) - penalty * group
    frame = pd.DataFrame(columns).add_prefix("x")
    roles = {"legitimate": list(frame.columns), "problem": problem, "sensitive": "group"}
    if problem == "classification":
        score, roles["favorable_decision"] = 1 * (score > np.quantile(score, 0.95)), 1
    frame = frame.assign(group=np.array(["A", "B"])[group], decided=score)
    return audit(frame, decision="decided", **roles, **QUICK)


@pytest.mark.parametrize("problem", ["classification", "regression"])
@pytest.mark.parametrize("rule", RULES)
def test_a_rule_of_the_legitimate_columns_is_not_accused(rule, problem):
    found = [by_rule(rule, seed, problem) for seed in range(4)]
    assert "disparity" not in {verdict(each, "conditional_statistical_parity") for each in found}


def test_a_higher_threshold_for_one_group_is_found_and_its_direction_named():
    notion = by_rule("one threshold", 0, penalty=0.5).notions["conditional_statistical_parity"]
    assert (notion.verdict, notion.lowest, notion.highest) == ("disparity", "B", "A")


def test_within_a_grade_women_earn_more(cases):
    frame = pd.read_csv(cases / "pay-direction.csv")
    result = audit(frame, target="pay", problem="regression", sensitive="sex", legitimate="grade")
    means = frame.pivot_table("pay", "grade", "sex")
    expected = (means["F"] - means["M"]) @ frame["grade"].value_counts(normalize=True)
    notion = result.notions["conditional_statistical_parity"]
    assert (notion.highest, notion.adjusted.value) == ("F", pytest.approx(expected))
    assert any("“F” is above that of “M” by 3,100" in each.text for each in result.findings)


def scored(shift):
    rng = np.random.default_rng(0)
    group = rng.integers(0, 2, 20_000)
    merit = rng.standard_normal(20_000) + 0.5 * group
    hired = 1 * (rng.random(20_000) < expit(1.5 * merit - 2 + shift * group))
    return pd.DataFrame({"group": group, "hired": hired, "score": pd.Series(merit).rank(pct=True)})


@pytest.mark.parametrize("scale", [lambda score: score, lambda score: np.ceil(10 * score)])
def test_a_group_blind_percentile_or_decile_is_no_calibration_disparity(scale):
    def verdicts(shift):
        frame = scored(shift).assign(score=lambda rows: scale(rows["score"]))
        result = audit(frame, **HIRED, **QUICK, score="score", favorable_score="high")
        return {
            verdict(result, name) == "disparity"
            for name in ("test_fairness", "well_calibration")
            if name in result.notions
        }

    assert verdicts(shift=0) == {False}
    assert verdicts(shift=1) == {True}


def test_only_the_selected_rows_count():
    frame = pd.concat([at_rates(A=(50, n), B=(50, 10)).assign(job=f"j{n}") for n in (10, 20, 45)])
    result = audit(frame, **HIRED, where={"job": ["j10", "J20"]})
    assert rates(result) == {"A": 0.3, "B": 0.2}
    assert (result.rows.read, result.rows.used, sum(result.rows.dropped.values())) == (
        300,
        200,
        100,
    )
    with pytest.raises(InputError, match="no value 'j30'"):
        audit(frame, **HIRED, where={"job": "j30"})
