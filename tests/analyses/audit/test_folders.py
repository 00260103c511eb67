"""A folder's audit beside that of the same rows in memory, and beside pandas."""

import numpy as np
import pandas as pd
import pytest

import forsetiml
from forsetiml.analyses.audit.folder import planning
from forsetiml.errors import InputError
from forsetiml.metrics import design
from forsetiml.tables.folders import sample
from tests.analyses.audit.folders import (
    DECIDED,
    QUICK,
    SAMPLE_ROWS,
    assert_same,
    cut,
    loans,
    small_sample,  # noqa: F401
    write,
)

pytestmark = pytest.mark.usefixtures("small_sample")

REPAID = {"target": "repaid", "favorable": 1}
SCORED = {"score": "score", "favorable_score": "high"}
COUNTED = ["rows", "groups", "pair", "comparisons", "segments", "periods", "stages", "gate"]
OF_SCORES = ("auc", "smd")


@pytest.fixture
def both(tmp_path):
    def audit(frame, ending="parquet", **keywords):
        folder = write(tmp_path / "loans", cut(frame, 3), ending)
        return [forsetiml.audit(rows, **QUICK | keywords) for rows in (folder, frame)]

    return audit


def rates(audit, rate="selection_rate"):
    return {group.name: group.rates[rate].value for group in audit.groups}


def assumptions(audit):
    return sorted(each.text for each in audit.findings if each.topic == "assumptions")


@pytest.mark.parametrize("ending", ["parquet", "csv"])
def test_a_folder_that_fits_gives_the_result_of_the_single_file(tmp_path, ending):
    frame, roles = loans(400), DECIDED | REPAID | SCORED | {"time": "applied"}
    parts = forsetiml.audit(write(tmp_path / "parts", cut(frame, 3), ending), **roles)
    file = write(tmp_path / "one", [frame], ending) / f"part-0.{ending}"
    assert parts.model_dump() == forsetiml.audit(file, **roles).model_dump()


@pytest.mark.parametrize("ending", ["parquet", "csv.gz"])
def test_rates_at_a_cutoff_are_those_of_a_group_by(both, ending):
    frame = loans()
    frame.loc[::50, "score"], frame.loc[7::90, "score"], frame.loc[3::40, "repaid"] = (
        None,
        0.7,
        None,
    )
    views = {"within": "branch", "time": "applied", "fail_on": "equal_opportunity"}
    found, whole = both(frame, ending, sensitive="sex", cutoff=0.7, **REPAID, **SCORED, **views)

    scored = frame.dropna(subset="score").assign(passed=lambda rows: rows.score >= 0.7)
    assert rates(found) == pytest.approx(dict(scored.dropna().groupby("sex").passed.mean()))
    women = scored[scored.sex == "Female"].groupby(scored.applied.dt.strftime("%Y-%m")).passed
    months = {each.name: each.comparisons[0] for each in found.periods.rows}
    assert {name: each.n for name, each in months.items()} == dict(women.size())
    assert {name: each.rate.value for name, each in months.items()} == dict(women.mean())
    assert_same(found, whole, [*COUNTED, "cutoff", "spec", "decided_comparisons"], but=OF_SCORES)
    assert found.notions["equalized_odds"] == whole.notions["equalized_odds"]

    assert found.folder.sampled == ["scores", "other_columns"]
    assert "All 5,000 rows in 3 parts were counted" in found.findings[1].text
    assert "random sample of 1,500 rows (seed 0)" in found.findings[1].text
    for sampled, true in [
        (found.utility["auc"], whole.utility["auc"]),
        (found.comparisons[0].smd, whole.comparisons[0].smd),
    ]:
        assert sampled.low < true.value < sampled.high
        assert sampled.high - sampled.low > 1.5 * (true.high - true.low)


def test_a_score_of_32_bits_that_equals_the_cutoff_passes(both):
    frame = loans().astype({"score": "float32"})
    frame.loc[::9, "score"] = np.float32(0.7)
    assert_same(*both(frame, sensitive="sex", cutoff=0.7, **SCORED), COUNTED, but=OF_SCORES)


def test_a_score_with_few_values_is_exact_in_every_figure(both):
    frame = loans().round({"score": 1})
    found, whole = both(frame, sensitive="sex", legitimate="branch", **REPAID, **SCORED)
    assert found.folder.sampled == ["other_columns"]
    assert_same(found, whole, [*COUNTED, "utility", "curves", "sweep", "cutoff", "adjusted"])


def test_an_assumed_cutoff_is_the_samples_and_its_rates_are_exact(both):
    frame = loans().assign(score=lambda rows: rows.score * 1000)
    found, _ = both(frame, sensitive="sex", **SCORED)
    assert (found.cutoff.origin, found.spec.cutoff) == ("median", None)
    assert "cutoff" in found.folder.sampled
    assert rates(found) == dict((frame.score >= found.cutoff.value).groupby(frame.sex).mean())


def test_the_sample_follows_the_seed_and_not_the_cuts(tmp_path):
    frame, roles = loans(), DECIDED | REPAID | SCORED | QUICK
    one = write(tmp_path / "one", [frame], row_group_size=700)
    many = write(tmp_path / "many", cut(frame, 12), "csv")
    first, second = (forsetiml.audit(folder, **roles) for folder in (one, many))
    assert_same(first, second, [*COUNTED, "metrics", "notions", "utility", "curves"])
    assert forsetiml.audit(one, seed=1, **roles).utility["auc"] != first.utility["auc"]


def test_spellings_non_answers_and_bands_are_told_by_all_rows(both):
    frame = loans()
    frame.loc[(frame.sex == "Male") & (frame.branch != "North"), "sex"] = "male "
    frame.loc[4990, "sex"], frame.loc[4991, "sex"], frame.loc[4992, "age"] = "X", "declined", 999
    frame.loc[::70, "approved"], frame.loc[4993, "approved"] = "pending", "lost"
    frame.loc[::31, "age"] = 40
    roles = DECIDED | {"sensitive": ["sex", "age"], "cuts": {"age": [25, 40]}, "separately": True}
    found, whole = both(frame, unknown="X", no_answer={"approved": "lost"}, **roles)
    for column in ("sex", "age"):
        assert_same(found.by_column[column], whole.by_column[column], [*COUNTED, "spec"])
    assert assumptions(found) == assumptions(whole)
    assert set(rates(found.by_column["sex"])) == {"Female", "male", "(blank)"}
    assert [each.topic for each in found.findings].count("folder") == 1


def test_only_selected_rows_are_sampled(both):
    found, whole = both(loans(4000), where={"branch": "north"}, **DECIDED, **REPAID, **SCORED)
    assert found.folder.sample_rows == found.rows.used < SAMPLE_ROWS
    assert_same(found, whole, [*COUNTED, "utility"])
    assert assumptions(found) == assumptions(whole)


def test_a_group_that_the_sample_lacks_still_counts(both):
    frame = loans()
    frame.loc[4999, "sex"] = "Other"
    found, whole = both(frame, unprivileged="Female", **DECIDED, **REPAID, **SCORED)
    assert_same(found, whole, COUNTED, but=OF_SCORES)
    assert rates(found, "auc")["not Female"] == pytest.approx(0.72, abs=0.05)
    assert any("The sample has no row of 'Other'" in text for text in assumptions(found))


def test_people_may_repeat_where_the_sample_is_too_small_to_show_it(both, monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", 40)
    once = loans(20_000).assign(customer_id=range(20_000))[["customer_id", "sex", "approved"]]
    own, full = (e.comparisons[0].difference for e in both(pd.concat([once, once]), **DECIDED))
    assert own.high - own.low == pytest.approx(full.high - full.low, rel=0.1)


@pytest.mark.parametrize(
    "roles", [{"weight": "income"}, {"count": "n"}, {"weight": "income", "count": "n"}]
)
def test_weights_and_counts_reach_the_rates_and_intervals(both, roles):
    frame = loans().assign(n=np.random.default_rng(1).integers(0, 9, 5000))
    found, whole = both(frame, **DECIDED, **REPAID, **SCORED, **roles)
    mass = frame[list(roles.values())].prod(axis=1)
    true = (mass * (frame.approved == "yes")).groupby(frame.sex).sum() / mass.groupby(
        frame.sex
    ).sum()
    assert rates(found) == pytest.approx(dict(true), rel=1e-12)
    assert_same(found, whole, ["rows", "spec"])
    own, full = (each.comparisons[0].difference for each in (found, whole))
    assert own.high - own.low == pytest.approx(full.high - full.low, rel=0.002)
    # A sampled row is one draw, however many people it stands for.
    sampled = found.utility["auc"]
    assert sampled.high - sampled.low > 0.05


@pytest.mark.parametrize("people", [40, 1000])
def test_people_who_repeat_widen_the_intervals_as_in_memory(both, people):
    frame = loans(people).assign(customer_id=[f"c{each}" for each in range(people)])
    frame = frame.sample(5000, replace=True, random_state=0, ignore_index=True)
    frame["weight"] = loans(seed=1).income
    found, whole = both(frame, weight="weight", **DECIDED)
    assert rates(found) == pytest.approx(rates(whole), rel=1e-12)
    own, full = (each.comparisons[0].difference for each in (found, whole))
    assert own.high - own.low == pytest.approx(
        full.high - full.low, rel=1e-9 if people == 40 else 0.1
    )
    assert found.rows.people == (people if people == 40 else None)
    assert (found.folder.bundles is None) == (people == 40)


@pytest.mark.parametrize("lists_the_failed", [False, True])
def test_a_funnel_is_exact_unless_it_lists_people_who_are_out(both, lists_the_failed):
    first = loans(3000).assign(applicant_id=range(3000), stage=1)
    second = first.assign(stage=2, approved=loans(3000, 1).approved)
    second = second[(first.approved == "yes") | (lists_the_failed & (first.index % 5 == 0))]
    found, whole = both(pd.concat([first, second], ignore_index=True), stage="stage", **DECIDED)
    own, true = (each.stages.overall[0].ratio for each in (found, whole))
    assert found.rows.used == whole.rows.used
    if lists_the_failed:
        assert found.folder.all_sampled_for == "stages"
        assert own.low < true.value < own.high
        assert found.stages.left_out / SAMPLE_ROWS == pytest.approx(
            whole.stages.left_out / whole.rows.used, rel=0.3
        )
    else:
        assert own.value == pytest.approx(true.value)


def test_a_legitimate_amount_and_a_challenging_score_come_from_the_sample(both):
    frame = loans().assign(new=lambda rows: rows.score**2)
    rival = {"challenger": "new", "challenger_favorable": "high", "challenger_cutoff": 0.3}
    gate = {"fail_on": "conditional_statistical_parity"}
    found, whole = both(frame, legitimate="income", **DECIDED, **rival, **gate)
    assert found.folder.sampled == ["legitimate", "challenger", "other_columns"]
    assert_same(found, whole, [*COUNTED, "spec"])
    assert sum(group.n for group in found.challenger.groups) == SAMPLE_ROWS
    own, true = (each.adjusted[0].adjusted for each in (found, whole))
    assert own.low < true.value < own.high


def test_classes_and_challenging_decisions_are_exact(both):
    frame = loans()
    frame["tier"] = pd.cut(frame.score, [0, 0.4, 0.6, 1], labels=["C", "B", "A"]).astype(str)
    roles = {"sensitive": "sex", "decision": "tier", "problem": "multiclass"}
    assert_same(*both(frame, **roles), ["rows", "groups", "classes", "spec"])
    rival = {"challenger": "approved", "challenger_favorable": "yes"}
    found, whole = both(frame, order=["C", "B", "A"], **roles, **rival)
    assert_same(found, whole, [*COUNTED, "classes", "at_least", "challenger"])


def test_a_weighted_challenger_needs_no_row_written_out(both, monkeypatch):
    frame = loans().assign(new=lambda rows: np.where(rows.score > 0.45, "yes", "no"))
    monkeypatch.setattr(design, "_MOST_WRITTEN_OUT", 0)
    own, true = (
        each.challenger.differences["statistical_parity"]
        for each in both(frame, challenger="new", weight="age", **DECIDED)
    )
    assert own.value == pytest.approx(true.value)
    assert own.high - own.low == pytest.approx(true.high - true.low, rel=0.15)


def test_amounts_are_counted_if_they_have_few_values_and_else_sampled(both):
    frame, roles = loans(), {"sensitive": "sex", "target": "income", "problem": "regression"}
    frame.loc[::25, "income"] = None
    assert_same(*both(frame.round({"income": -3}), **roles), COUNTED)
    found, whole = both(frame, **roles)
    assert (found.rows, found.findings[1].code) == (whole.rows, "folder_sampled")
    assert sum(found.sizes.values()) < SAMPLE_ROWS
    own, true = (each.comparisons[0].difference for each in (found, whole))
    assert own.low < true.value < own.high


def test_selection_rates_of_the_impact_tables_are_exact(both):
    impact = {"adverse_impact": {"sex": "sex", "race": "branch"}}
    found, whole = both(loans(), **DECIDED, **SCORED, **impact)
    assert found.adverse_impact.tables[:3] == whole.adverse_impact.tables[:3]
    assert all(each.title.endswith("in the sample") for each in found.adverse_impact.tables[3:])
    assert "median of all 1,500 rows" in found.adverse_impact.choices[1]


def test_an_alert_is_explained_from_the_sample(both):
    frame = loans()
    late = (frame.applied >= "2026-04-01") & (frame.sex == "Female")
    frame["approved"] = np.where(late | (frame.repaid.shift(1) == 0), "no", "yes")
    found, whole = both(frame, time="applied", **DECIDED)
    assert (found.change.first, found.change.group) == ("2026-04", whole.change.group)
    assert found.change.total.low < whole.change.total.value < found.change.total.high


def test_counts_that_overflow_are_made_coarser_or_refused(both, monkeypatch):
    frame = loans().round({"score": 2})
    monkeypatch.setattr(planning, "MOST_COMBINATIONS", 340)
    found, whole = both(frame, sensitive="sex", cutoff=0.5, **REPAID, **SCORED)
    assert "scores" in found.folder.sampled
    assert_same(found, whole, COUNTED, but=OF_SCORES)
    monkeypatch.setattr(planning, "MOST_COMBINATIONS", 10)
    with pytest.raises(InputError, match="'branch' occur in over 10 combinations"):
        both(frame, within="branch", **DECIDED)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"sensitive": "score"}, "'score' has over 10,000 values"),
        ({"sensitive": "sexx"}, "There is no column 'sexx'"),
        ({"missing": "drop"}, "cannot be dropped"),
        ({"where": {"branch": "Nort"}}, "no value 'Nort'. Did you mean 'North'"),
        ({"where": {"branch": ["North", "Wes"]}}, "no value 'Wes'. Did you mean 'West'"),
        ({"unknown": "Q"}, "no value 'Q'"),
        ({"no_answer": {"income": "-1"}}, "no value '-1'"),
        ({"favorable_decision": ["yes", "yess"]}, "no value 'yess'"),
    ],
)
def test_what_cannot_be_counted_is_refused_by_name(tmp_path, keywords, message):
    with pytest.raises(InputError, match=message):
        forsetiml.audit(write(tmp_path, [loans(12_000)]), **DECIDED | keywords)
