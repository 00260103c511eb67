import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

from forsetiml import InputError, audit
from tests.analyses.audit.people import DECISION, OUTCOME, QUICK, SCORE, applicants, words

FRAME = applicants()


def rates(result, name):
    return {group.name: group.rates[name].value for group in result.groups}


@pytest.mark.parametrize(
    ("roles", "audited", "present"),
    [
        (OUTCOME, "outcomes", set()),
        (DECISION, "decisions", set()),
        (SCORE, "scores", {"curves", "sweep"}),
        (OUTCOME | DECISION, "decisions", {"utility"}),
        (OUTCOME | SCORE, "scores", {"utility", "curves", "sweep"}),
        (DECISION | SCORE, "decisions", {"curves", "sweep"}),
        (OUTCOME | DECISION | SCORE, "decisions", {"utility", "curves", "sweep"}),
    ],
)
def test_each_part_is_present_or_absent_with_a_reason(roles, audited, present):
    result = audit(FRAME, sensitive="group", **roles, **QUICK)
    assert result.audited == audited
    parts = ("utility", "curves", "sweep", "scan", "proxies", "adverse_impact")
    assert {part for part in parts if getattr(result, part)} == present
    assert {part for part in parts if not result.absent.get(part)} == present
    assert ("equalized_odds" in result.notions) == ("utility" in present)
    assert ("equalized_odds" in result.absent) == ("utility" not in present)
    assert "consistency" in result.metrics


def test_a_finding_says_where_a_rate_of_a_large_group_rests_on_few_rows():
    frame = pd.DataFrame({"group": ["A"] * 200 + ["B"] * 200})
    frame["repaid"] = words([False] * 8 + [True] * 292 + [False] * 100)
    frame["approved"] = words([True] * 350 + [False] * 50)
    result = audit(frame, sensitive="group", **OUTCOME, **DECISION)
    told = {each.topic: each.text for each in result.findings if "rests on" in each.text}
    assert list(told) == ["predictive_equality"]
    assert told["predictive_equality"].count("rests on") == 1
    assert "The rate of “A” rests on only 8 rows." in told["predictive_equality"]


def test_findings_give_the_groups_own_rates():
    frame = pd.DataFrame({"group": ["A"] * 200 + ["B"] * 100})
    frame["approved"] = words([True] * 50 + [False] * 150 + [True] * 60 + [False] * 40)
    result = audit(frame, sensitive="group", **DECISION)
    assert result.findings[0].level == "disparity"
    assert "25.0% of “A” and 60.0% of “B”. The gap is 35.0 points" in result.findings[0].text
    assert "0.417 times as often" in result.captions["disparate_impact"]
    assert "35.0 points below" in result.captions["statistical_parity_difference"]
    assert result.absent["consistency"] == result.absent["proxies"]


def test_the_pair_is_the_one_that_the_decisions_part_most():
    frame = applicants(900, names=("A", "B", "C"))
    frame["approved"] = words(frame.group != "C")
    result = audit(frame, sensitive="group", **OUTCOME, **DECISION, **QUICK)
    assert result.pair.unprivileged == "C"
    assert result.metrics["disparate_impact"].value == 0


def test_row_order_index_and_label_codes_change_nothing():
    other = FRAME.sample(frac=1, random_state=1).iloc[:, ::-1]
    other["repaid"] = (other.repaid == "no").astype(int)
    first = audit(FRAME, sensitive="group", **OUTCOME, **SCORE)
    second = audit(other, sensitive="group", target="repaid", favorable=0, **SCORE)
    naming_the_labels = {"spec": True, "captions": {"subject"}}
    assert first.model_dump(exclude=naming_the_labels) == second.model_dump(
        exclude=naming_the_labels
    )


def test_a_low_favorable_score_mirrors_a_high_one():
    frame = FRAME.assign(points=(FRAME.score * 1000).round()).drop(columns="score")
    common = {"sensitive": "group", "score": "points", **OUTCOME, **QUICK}
    high = audit(frame, favorable_score="high", cutoff=620, **common)
    low = audit(
        frame.assign(points=1000 - frame.points), favorable_score="low", cutoff=380, **common
    )
    assert rates(high, "selection_rate") == rates(low, "selection_rate")
    assert high.utility == low.utility
    assert rates(high, "selection_rate")["A"] == (frame.points[frame.group == "A"] >= 620).mean()
    assert "380 or less" in low.cutoff.statement
    assert "assumption" not in low.cutoff.statement


@pytest.mark.parametrize(
    ("scale", "roles", "origin", "selected"),
    [
        (1, OUTCOME, "even_odds", (FRAME.score >= 0.5).mean()),
        (850, OUTCOME, "base_rate", (FRAME.repaid == "yes").mean()),
        (0.01, OUTCOME, "base_rate", (FRAME.repaid == "yes").mean()),
        (850, {}, "median", 0.5),
        (0.1, {}, "base_rate", FRAME.score.mean() / 10),
    ],
)
def test_an_assumed_cutoff_is_stated_among_the_first_findings(scale, roles, origin, selected):
    frame = FRAME.assign(score=FRAME.score * scale)
    result = audit(frame, sensitive="group", **SCORE, **roles, **QUICK)
    assert result.cutoff.origin == origin
    assert (frame.score >= result.cutoff.value).mean() == pytest.approx(selected, abs=0.01)
    assert "This cutoff is an assumption" in result.findings[1].text


@pytest.mark.parametrize(
    ("roles", "message"),
    [(SCORE | {"cutoff": 50}, "outside the scores"), (DECISION | {"cutoff": 0.5}, "needs scores")],
)
def test_a_cutoff_that_cannot_be_meant_is_refused(roles, message):
    with pytest.raises(InputError, match=message) as refusal:
        audit(FRAME, sensitive="group", **roles)
    assert refusal.value.field == "cutoff"


def test_percentiles_are_not_judged_as_probabilities():
    result = audit(FRAME, sensitive="group", probabilities=False, **OUTCOME, **SCORE, **QUICK)
    assert "well_calibration" in result.absent
    assert result.utility["brier"].value is None
    assert not result.curves.diagonal


def test_scores_read_the_wrong_way_round_are_pointed_out():
    result = audit(
        FRAME, sensitive="group", score="score", favorable_score="low", **OUTCOME, **QUICK
    )
    assert any("backwards" in finding.text for finding in result.findings)


@pytest.mark.parametrize("end", ["high", "low"])
def test_the_sweep_equals_an_audit_at_each_cutoff(end):
    common = {"sensitive": "group", "score": "score", "favorable_score": end, **OUTCOME, **QUICK}
    sweep = audit(FRAME, **common).sweep
    for place in (0, 30, -1):
        there = audit(FRAME, cutoff=sweep.cutoffs[place], **common)
        for notion, gaps in sweep.gaps.items():
            assert gaps[place] == pytest.approx(there.notions[notion].gap.value)
        assert sweep.overall["accuracy"][place] == pytest.approx(there.utility["accuracy"].value)
        for group in sweep.groups:
            for rate, values in group.rates.items():
                assert values[place] == pytest.approx(rates(there, rate)[group.name])


def test_curves_match_the_simulation_and_stay_small_with_many_groups():
    frame = applicants(30_000, names=[f"g{number}" for number in range(14)])
    frame["score"] = 1 - frame.score
    result = audit(
        frame[["group", "score", "repaid"]],
        sensitive="group", score="score", favorable_score="low", **OUTCOME, **QUICK,
    )  # fmt: skip
    assert len(result.curves.groups) == len(result.sweep.groups) == 12
    assert len(result.sweep.cutoffs) <= 102
    assert result.pair.unprivileged in [group.name for group in result.curves.groups]
    for group in result.curves.groups:
        rows = frame[frame.group == group.name]
        assert len(group.roc.true_positive_rate) <= 101
        area = np.trapezoid(group.roc.true_positive_rate, group.roc.false_positive_rate)
        assert area == pytest.approx(roc_auc_score(rows.repaid == "yes", -rows.score), abs=0.003)
        points = zip(group.roc.false_positive_rate, group.roc.true_positive_rate, strict=True)
        false, true, _ = roc_curve(rows.repaid == "yes", -rows.score)
        assert set(points) <= set(zip(false, true, strict=True))
        assert sum(group.distribution) == pytest.approx(1)
        mean = np.dot(group.distribution, result.curves.centers)
        assert mean == pytest.approx(rows.score.mean(), abs=0.005)
        for point in group.calibration:
            assert point.observed.value == pytest.approx(point.score, abs=2 / point.n**0.5)


@pytest.mark.parametrize("predictions", [{"decision": "guess"}, {"score": "guess"}])
def test_regression_predictions_are_audited(predictions):
    frame = FRAME.assign(guess=FRAME.income - 0.5 * (FRAME.group == "A"))
    result = audit(frame, problem="regression", sensitive="group", target="income", **predictions)
    assert result.audited == "predictions"
    assert rates(result, "mae") == pytest.approx({"A": 0.5, "B": 0})
    assert result.notions["equal_loss"].verdict == "disparity"
    assert result.sweep is None
    assert all(group.calibration and not group.roc for group in result.curves.groups)


def test_the_scan_does_not_repeat_the_headline():
    frame = applicants(2000, names=(1, 2, 3, 4))[["group", "sex"]]
    frame["approved"] = words(frame.group > 2)
    assert audit(frame, sensitive="group", **DECISION, proxies=False).scan.subgroups == []


def test_the_notions_come_in_the_order_of_their_surest_gap():
    result = audit(FRAME, sensitive="group", **OUTCOME, **DECISION, **SCORE, **QUICK)
    found = [result.notions[each.topic] for each in result.findings[1:] if each.code == "notion"]
    gaps = [each.gap.low for each in found if each.verdict == "disparity"]
    assert len(gaps) > 1
    assert gaps == sorted(gaps, reverse=True)


def test_a_blank_group_and_a_blank_outcome_are_accounted_for():
    frame = pd.DataFrame(
        {
            "group": ["A", "A", "A", "B", "B", "B", None, "B"],
            "repaid": ["yes", "no", "yes", "no", "no", "yes", "yes", None],
            "age": range(30, 38),
        }
    )
    result = audit(frame, sensitive="group", **OUTCOME)
    assert sum(group.n for group in result.groups) == result.rows.used == 7
    assert any("1 for no outcome" in finding.text for finding in result.findings)
    assert "200 rows" in result.absent["scan"]


def test_rejecting_everyone_gives_no_ratio():
    result = audit(FRAME.assign(approved="no"), sensitive="group", **OUTCOME, **DECISION)
    assert result.notions["statistical_parity"].gap.value == 0
    assert result.metrics["disparate_impact"].value is None
    assert result.captions["disparate_impact"] == result.metrics["disparate_impact"].reason
    assert "0.0% of each group" in result.findings[0].text


def test_bad_settings_name_their_field():
    with pytest.raises(InputError) as refusal:
        audit(FRAME, sensitive="group", tolerances={"gap": 5}, **OUTCOME)
    assert refusal.value.field == "gap"


@pytest.mark.parametrize("below", [0.4, 2], ids=["low scores", "a whole group"])
def test_people_without_a_score_still_count_as_decided(below):
    blank = (FRAME.group == "A") & (FRAME.score < below)
    roles = {"sensitive": "group", **OUTCOME, **DECISION, **SCORE, **QUICK}
    result, complete = (
        audit(frame, **roles) for frame in (FRAME.assign(score=FRAME.score.mask(blank)), FRAME)
    )
    assert result.rows == complete.rows
    assert result.metrics["disparate_impact"] == complete.metrics["disparate_impact"]
    assert result.notions["equalized_odds"] == complete.notions["equalized_odds"]
    assert result.utility["accuracy"] == complete.utility["accuracy"]
    assert result.notions.keys() == complete.notions.keys()
    scored = FRAME[~blank]
    area = roc_auc_score(scored.repaid == "yes", scored.score)
    assert result.utility["auc"].value == pytest.approx(area)
    assert rates(result, "auc")["B"] == rates(complete, "auc")["B"]
    assert any(f"blank in {blank.sum()} of the rows" in each.text for each in result.findings)
    assert "Selection rate by cutoff" in result._repr_html_()


@pytest.mark.parametrize("roles", [DECISION | OUTCOME, SCORE | OUTCOME])
def test_dropped_rows_cannot_hide_their_rejections(roles):
    even = pd.DataFrame({"group": ["A", "B"] * 2000, "score": [0.9, 0.9, 0.1, 0.1] * 1000})
    rejected = pd.DataFrame({"group": ["A"] * 2000, "score": 0.1})
    frame = pd.concat([even, rejected], ignore_index=True)
    frame["approved"] = frame["repaid"] = words(frame.score > 0.5)
    frame.loc[len(even) :, "repaid"] = None
    result = audit(frame, sensitive="group", **roles, **QUICK)
    assert result.rows.used == 4000
    assert result.all_decided.metrics["disparate_impact"].value == 0.5
    assert result.notions["statistical_parity"].verdict == "inconclusive"
    assert result.findings[0].level == "disparity"
    assert "6,000 rows" in result.findings[0].text
    assert "25.0% of “A” and 50.0% of “B”" in result.findings[0].text
    assert "0.500 times as often" in result.captions["disparate_impact"]
    gate = {"fail_on": "statistical_parity", "inconclusive": "pass"}
    gated = audit(frame, sensitive="group", cutoff=result.cutoff and 0.5, **gate, **roles, **QUICK)
    assert [each.cause for each in gated.gate.failures] == ["dropped_rows"]


def test_a_dropped_row_that_changes_nothing_adds_no_finding():
    frame = FRAME.assign(repaid=FRAME.repaid.mask(FRAME.index == 0))
    assert audit(frame, sensitive="group", **OUTCOME, **DECISION, **QUICK).all_decided is None


def test_a_disparity_of_rejections_gives_their_rates():
    frame = pd.DataFrame({"group": ["A"] * 1000 + ["B"] * 1000})
    frame["approved"] = words((frame.index >= 10) & (frame.index < 1960))
    finding = audit(frame, sensitive="group", **DECISION).findings[0]
    assert finding.level == "disparity"
    assert "The opposite rates are 4.0% and 1.0%." in finding.text


def test_a_distance_of_distributions_is_not_told_as_an_amount():
    roles = {"problem": "regression", "decision": "income", "legitimate": "sex"}
    findings = audit(FRAME, sensitive="group", **roles, **QUICK).findings
    told = next(each.text for each in findings if each.topic == "conditional_statistical_parity")
    assert "On a scale from 0 to 1" in told
