"""The standard table, segments, funnels and classes, against published values and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

import forsetiml
from forsetiml import InputError
from tests.analyses.audit.people import QUICK, SCORE, applicants, words

PARITY = "statistical_parity"
STAGES = {"screen": (0.55, 0.6), "interview": (0.35, 0.5), "offer": (0.6, 0.6)}
HIRED = {"decision": "hired", "favorable_decision": "yes"}


def counts(*cells):
    """From (segment, group, hired, of how many)."""
    rows = [
        (job, group, word, n)
        for job, group, hired, total in cells
        for word, n in (("yes", hired), ("no", total - hired))
    ]
    return pd.DataFrame(rows, columns=["job", "group", "hired", "n"])


def audit(frame, **options):
    counted = {"count": "n", "ignore": "job"} if "n" in frame else {}
    return forsetiml.audit(frame, **{"sensitive": "group"} | HIRED | counted | QUICK | options)


def codes(result):
    return [each.code for each in result.findings]


def ends(estimate):
    return estimate.low, estimate.high


class TestTheStandardTable:
    def test_solas_examples(self):
        [found] = audit(counts(("", "B", 167, 508), ("", "W", 2072, 3808))).comparisons
        assert (found.group, found.reference, found.verdict) == ("B", "W", "disparity")
        assert found.ratio.value == pytest.approx(0.604171, abs=5e-7)
        assert found.shortfall == pytest.approx(109.4, abs=0.05)
        [few] = audit(counts(("", "N", 9, 20), ("", "W", 1854, 3623))).comparisons
        assert (few.p_value, few.exact) == (pytest.approx(0.657, abs=5e-4), True)

    @pytest.mark.parametrize("seed", range(12))
    def test_scipy_and_statsmodels_agree(self, seed):
        rng = np.random.default_rng(seed)
        sizes = np.sort(rng.integers(40, 10 ** rng.integers(2, 6), 4))
        hits = rng.binomial(sizes, rng.uniform(0.3, 0.45, 4))
        result = audit(counts(*zip(["x"] * 4, "ABCD", hits, sizes, strict=True)), reference="D")
        for found, hit, size in zip(result.comparisons, hits, sizes, strict=False):
            table = [[hit, size - hit], [hits[3], sizes[3] - hits[3]]]
            z_test = proportions_ztest([hit, hits[3]], [size, sizes[3]])
            expected = stats.fisher_exact(table).pvalue if found.exact else z_test[1]
            assert found.p_value == pytest.approx(expected, rel=1e-6)
            newcombe = confint_proportions_2indep(hit, size, hits[3], sizes[3], method="newcomb")
            assert ends(found.difference) == pytest.approx(newcombe)

    def test_scores_and_amounts_are_standardized_by_everyone(self):
        frame = applicants()
        low, high = (frame.score[frame.group == name] for name in "AB")
        expected = (low.mean() - high.mean()) / frame.score.std()
        [scored] = forsetiml.audit(frame, sensitive="group", **SCORE, **QUICK).comparisons
        flipped = {"score": "score", "favorable_score": "low"}
        [risk] = forsetiml.audit(frame, sensitive="group", **flipped, **QUICK).comparisons
        amounts = {"problem": "regression", "target": "score"}
        [mean] = forsetiml.audit(frame, sensitive="group", **amounts, **QUICK).comparisons
        assert [scored.smd.value, -risk.smd.value, mean.smd.value] == pytest.approx([expected] * 3)
        assert mean.p_value == pytest.approx(stats.ttest_ind(low, high, equal_var=False).pvalue)
        assert mean.shortfall is None

    def test_the_largest_known_group_is_the_reference_even_where_it_fares_worse(self):
        result = audit(counts(("", "A", 200, 1000), ("", "B", 200, 500), ("", None, 900, 2000)))
        assert [(each.group, each.reference) for each in result.comparisons] == [("B", "A")]
        [text] = (each.text for each in result.findings if each.code == "shortfall")
        assert "“B”, 200 more of the 1,000 people of “A”" in text

    def test_rows_of_one_person_are_one_piece_of_evidence(self, cases):
        roles = {"target": "ok", "favorable": "yes", "sensitive": "group"}
        [found] = forsetiml.audit(cases / "repeated-people.csv", **roles, **QUICK).comparisons
        assert found.p_value == pytest.approx(stats.fisher_exact([[6, 4], [4, 6]]).pvalue, abs=0.01)


class TestEachColumnOnItsOwn:
    FRAME = applicants(900).rename(columns={"approved": "hired"})

    def test_each_has_the_numbers_of_its_own_audit(self):
        options = {"legitimate": "income", "adverse_impact": {"sex": "sex"}}
        both = audit(
            self.FRAME, sensitive=["sex", "group"], separately=True, reference="A", **options
        )
        assert list(both.each()) == ["group", "sex"]
        assert [each.column for each in both.comparisons] == ["group", "sex"]
        assert both.comparisons[0].reference == "A"
        alone = audit(self.FRAME, sensitive="sex", **options)
        assert both.by_column["sex"].comparisons[0].ratio == alone.comparisons[0].ratio
        assert both.by_column["sex"].adjusted[0].adjusted == alone.adjusted[0].adjusted
        assert [each.by for each in both.adverse_impact.tables] == ["sex"]
        report = both._report()
        assert [row[0] for row in report.tables["comparisons"].rows] == ["group", "sex"]
        assert [each.about for each in report.sections if each.id == "adverse_impact"] == [""]

    def test_a_gap_that_is_only_just_significant_alone_allows_for_the_other_column(self):
        frame = counts(("x", "A", 80, 200), ("x", "B", 102, 200))
        frame = pd.concat([frame.assign(n=frame.n // 2, sex=sex) for sex in "FM"])
        assert audit(frame).notions[PARITY].verdict == "disparity"
        own = audit(frame, sensitive=["group", "sex"], separately=True).by_column["group"]
        assert own.notions[PARITY].verdict == own.comparisons[0].verdict == "inconclusive"

    def test_a_reference_that_two_columns_hold_is_asked_about(self):
        frame = self.FRAME.assign(sex=self.FRAME.sex.replace("F", "A"))
        with pytest.raises(InputError, match="COL=VALUE"):
            audit(frame, sensitive=["sex", "group"], separately=True, reference="A")


class TestSegments:
    HIDDEN = counts(
        ("easy", "F", 2160, 5000),
        ("easy", "M", 1500, 2500),
        ("hard", "F", 252, 3000),
        ("hard", "M", 1100, 5500),
    )

    def test_berkeley(self, shared_data):
        roles = {"target": "decision", "favorable": "admitted", "sensitive": "gender"}
        path = shared_data / "berkeley.csv"
        result = forsetiml.audit(path, **roles, count="count", within="department", **QUICK)
        [pooled], [overall] = result.segments.pooled, result.comparisons
        assert overall.ratio.value == pytest.approx(0.6818, abs=5e-5)
        found = pooled.odds_ratio.value, *ends(pooled.odds_ratio), pooled.p_value
        assert found == pytest.approx((1.1053, 0.9431, 1.2955, 0.2169), abs=5e-5)
        assert pooled.homogeneity_p == pytest.approx(0.00207, abs=5e-6)
        assert result.segments.reverses
        assert result.findings[0].text.startswith("Pooling reverses the gap.")

    @pytest.mark.parametrize("seed", range(12))
    def test_statsmodels_agrees(self, seed):
        rng = np.random.default_rng(seed)
        sizes = rng.integers(30, 900, (rng.integers(2, 15), 2))
        hits = rng.binomial(sizes, rng.uniform(0.2, 0.7, (len(sizes), 1)) + np.array([0, 0.05]))
        cells = [
            (f"j{at}", "AB"[side], hits[at, side], n) for (at, side), n in np.ndenumerate(sizes)
        ]
        [found] = audit(counts(*cells), within="job", reference="B").segments.pooled
        peer = StratifiedTable(list(np.stack([hits, sizes - hits], axis=2)))
        assert found.odds_ratio.value == pytest.approx(peer.oddsratio_pooled)
        assert ends(found.odds_ratio) == pytest.approx(peer.oddsratio_pooled_confint())
        assert found.ratio.value == pytest.approx(peer.riskratio_pooled)
        assert found.p_value == pytest.approx(peer.test_null_odds().pvalue)
        assert found.homogeneity_p == pytest.approx(peer.test_equal_odds().pvalue)

    def test_two_jobs_that_pass_together_fail_within_and_are_pointed_out_unasked(self):
        gate = {"fail_on": PARITY, "reference": "M", "ignore": None}
        together, within = audit(self.HIDDEN, **gate), audit(self.HIDDEN, within="job", **gate)
        assert together.gate.passed
        assert [(each.option, each.column) for each in together.suggested] == [("within", "job")]
        assert "hidden_gap" in codes(together)
        ratios = [row.comparisons[0].ratio.value for row in within.segments.rows]
        assert ratios == pytest.approx([0.72, 0.42])
        assert [each.cause for each in within.gate.failures] == ["within_segments", "segment"]
        assert within.findings[1].text.startswith("Pooling hides a gap.")

    def test_a_segment_with_one_group_has_no_numbers_and_no_weight(self):
        more = pd.concat([self.HIDDEN, counts(("solo", "M", 5, 900))])
        found, without = (
            audit(each, within="job", reference="M").segments for each in (more, self.HIDDEN)
        )
        assert found.rows[2].comparisons[0].ratio.reason == "“F” has no rows here."
        assert found.pooled[0].odds_ratio == without.pooled[0].odds_ratio

    def test_the_identifier_of_a_job_is_not_taken_for_a_person(self):
        rng = np.random.default_rng(0)
        frame = pd.DataFrame({"job_id": rng.integers(25, size=5000), "group": ["F", "M"] * 2500})
        frame["hired"] = words(rng.random(5000) < np.where(frame.group == "F", 0.3, 0.4))
        result = audit(frame, within="job_id")
        assert (result.rows.people, result.segments.pooled[0].verdict) == (None, "disparity")

    def test_amounts_are_pooled_as_a_regression_on_the_segments_would(self):
        frame = applicants().assign(band=lambda rows: rows.score.round(1))
        amounts = {"problem": "regression", "target": "income", "sensitive": "group"}
        [found] = forsetiml.audit(frame, within="band", **amounts, **QUICK).segments.pooled
        terms = np.column_stack([frame.group == found.group, pd.get_dummies(frame.band)])
        assert found.difference.value == pytest.approx(np.linalg.lstsq(terms, frame.income)[0][0])

    def test_a_gate_on_an_error_rate_judges_that_rate_within_segments(self):
        frame = applicants(8000).assign(hired=lambda rows: rows.repaid)
        options = {"target": "repaid", "favorable": "yes", "within": "sex", "inconclusive": "pass"}
        assert audit(frame, fail_on="equal_opportunity", **options).gate.passed
        missed = (frame.sex == "F") & (frame.group == "A") & (frame.index % 4 == 0)
        frame.loc[missed, "hired"] = "no"
        failure = audit(frame, fail_on="equal_opportunity", **options).gate.failures[-1]
        assert (failure.cause, failure.where, failure.rate) == (
            "segment",
            "F",
            "true_positive_rate",
        )

    def test_rows_without_an_outcome_still_count(self):
        frame = self.HIDDEN.assign(stayed=["yes", None, "no", None] * 2)
        found = audit(frame, target="stayed", favorable="yes", within="job", reference="M")
        assert found.segments.rows[0].comparisons[0].ratio.value == pytest.approx(0.72)


class TestFunnels:
    @staticmethod
    def funnel(keep_failed=False):
        rng = np.random.default_rng(0)
        group, alive, rows = rng.choice(["F", "M"], 3000, p=[0.4, 0.6]), np.ones(3000, bool), []
        for stage, rates in STAGES.items():
            passed = alive & (rng.random(3000) < np.where(group == "F", *rates))
            own = {
                "applicant_id": range(3000),
                "group": group,
                "job": stage,
                "hired": words(passed),
            }
            rows.append(pd.DataFrame(own)[alive | keep_failed])
            alive = passed
        return pd.concat(rows).sample(frac=1, random_state=0), rows[0].assign(hired=words(alive))

    @pytest.mark.parametrize("keep_failed", [False, True])
    def test_end_to_end_is_the_audit_of_hires_among_applicants(self, keep_failed):
        frame, people = self.funnel(keep_failed)
        result = audit(frame, stage="job")
        [overall], [expected] = result.stages.overall, audit(people).comparisons
        assert [row.name for row in result.stages.rows] == list(STAGES)
        for key in ("n", "p_value", "shortfall"):
            assert getattr(overall, key) == pytest.approx(getattr(expected, key))
        assert ends(overall.ratio) == pytest.approx(ends(expected.ratio))
        assert codes(result)[:2] == ["end_to_end", "stage_disparities"]

    def test_failed_people_in_later_stages_need_their_identifier(self):
        with pytest.raises(InputError, match="Name the column of the person"):
            audit(self.funnel(keep_failed=True)[0].drop(columns="applicant_id"), stage="job")

    def test_slight_gaps_that_add_up_fail_the_gate(self):
        cells, left = [], {"F": 40000, "M": 50000}
        for stage in "abc":
            for group, rate in {"F": 0.72, "M": 0.76}.items():
                cells.append((stage, group, round(left[group] * rate), left[group]))
                left[group] = cells[-1][2]
        result = audit(counts(*cells), stage="job", fail_on=PARITY)
        assert [each.cause for each in result.gate.failures] == ["end_to_end"]


class TestClasses:
    RISK = pd.DataFrame(
        {
            "group": ["A"] * 3 + ["B"] * 3,
            "risk": ["low", "medium", "high"] * 2,
            "n": [2000, 800, 1200, 2500, 2000, 500],
        }
    )

    def audit(self, **options):
        return forsetiml.audit(self.RISK, sensitive="group", decision="risk", count="n", **options)

    def test_one_favorable_value_hides_the_worst_tier_which_is_told_but_trips_no_gate(self):
        result = self.audit(favorable_decision="low", fail_on=PARITY)
        ratios = {each.name: each.comparisons[0].ratio.value for each in result.classes}
        assert ratios == pytest.approx({"low": 1, "medium": 0.5, "high": 3})
        assert "“high” goes to 30.0% of “A” and 10.0% of “B”, 3.0 times" in result.findings[0].text
        assert (result.gate.passed, result.at_least) == (True, [])

    def test_an_order_gives_cumulative_ratios_and_joins_the_gate(self):
        result = self.audit(problem="multiclass", order="high,medium,low", fail_on=PARITY)
        ratios = {each.name: each.comparisons[0].ratio.value for each in result.at_least}
        assert ratios == pytest.approx({"high": 1, "medium": 0.7 / 0.9, "low": 1})
        assert [(each.cause, each.where) for each in result.gate.failures] == [("class", "high")]

    def test_without_an_order_nothing_is_called_favorable(self):
        result = self.audit(problem="multiclass")
        assert (result.metrics, result.comparisons) == ({}, [])
        assert result.notions[PARITY].gap.value == pytest.approx(0.2)
        assert not any("favorable" in each.text for each in result.findings)

    @pytest.mark.parametrize(
        ("order", "message"), [("high,low", "lacks 'medium'"), ("hi,medium,low", "no value 'hi'")]
    )
    def test_an_order_must_hold_every_value(self, order, message):
        with pytest.raises(InputError, match=message):
            self.audit(favorable_decision="low", order=order)


@pytest.mark.parametrize("seed", range(30))
def test_thin_and_lopsided_tables_give_a_report(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([8, 30, 150])

    def column(values):
        return rng.choice(np.array(values, object), rows, p=rng.dirichlet(np.ones(len(values))))

    frame = pd.DataFrame(
        {
            "group": [*"AB", *column(["A", "B", "C", None])[2:]],
            "hired": ["yes", "no", *column(["yes", "no", "maybe"])[2:]],
            "job": column(["x", "y", "z", None]),
            "day": column(["2026-01-05", "2026-02-05", "2026-04-05", None]),
            "pay": [0, 1, *column([-2.5, 0, 0, 5])[2:]],
            "w": rng.lognormal(size=rows),
            "who": rng.integers(rows // 2, size=rows),
        }
    )
    design = [{}, {"weight": "w"}, {"person": "who"}][seed % 3]
    judged = [HIRED | {"stage": "job"}, HIRED, {"problem": "regression", "target": "pay"}][
        seed // 10
    ]
    views = {
        "within": "job",
        "time": "day",
        "fail_on": PARITY,
        "ignore": ["w", "who", "job", "pay"],
    }
    result = forsetiml.audit(frame, sensitive="group", **design, **judged, **views, **QUICK)
    assert len(result.periods.rows) == frame.day.nunique()
    assert "nan" not in " ".join(each.text for each in result.findings).split()
    assert "Within segments" in result.to_html()


def test_the_most_serious_column_leads_also_where_another_hides_a_gap(shared_data):
    tiers = {"decision": "score_text", "problem": "multiclass", "order": ["High", "Medium", "Low"]}
    found = forsetiml.audit(
        shared_data / "compas.csv", **tiers, sensitive=["sex", "race"], separately=True, scan=False
    )
    assert [(each.title, each.code) for each in found.findings[:2]] == [
        ("race", "notion"),
        ("sex", "uneven_classes"),
    ]
