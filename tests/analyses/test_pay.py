"""Pay equity through the Python call and the command."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import forsetiml
from benchmarks.pay_gap import analyzed
from forsetiml.errors import InputError
from forsetiml.tables.samples.payroll import PAYROLL_ROLES, simulate_payroll

STAFF = simulate_payroll(900, seed=1)
ROLES = {"pay": "salary", "sensitive": "gender"}
ADJUSTED = {**ROLES, "hours": "hours", "legitimate": PAYROLL_ROLES.legitimate}
LOGIB = {
    "pay": "standardized_salary",
    "sensitive": "sex",
    "categorical": ["level_of_requirements", "professional_position"],
}
YEARS = ["years_of_training", "years_of_service", "years_of_earning"]


def gap_of(amounts, statistic, frame=STAFF):
    levels = amounts.groupby(frame.gender).agg(statistic)
    return pytest.approx(1 - levels["Female"] / levels["Male"])


def payroll(**people):
    """By category, the pay of its women and of its men."""
    rows = [
        (category, gender, amount)
        for category, sides in people.items()
        for gender, amounts in zip(("Female", "Male"), sides, strict=True)
        for amount in amounts
    ]
    return pd.DataFrame(rows, columns=["job", "gender", "salary"])


class TestReportedFigures:
    def test_they_are_what_a_spreadsheet_gives(self):
        result = forsetiml.pay(STAFF, **ROLES, variable_pay="bonus", hours="hours", category="job")
        [gap], bonuses = result.gaps, STAFF.bonus.where(STAFF.bonus > 0)
        kinds = {"": STAFF.salary, "variable_": bonuses, "total_": STAFF.salary + STAFF.bonus}
        kinds |= {f"hourly_{kind}": amounts / STAFF.hours for kind, amounts in kinds.items()}
        for kind, amounts in kinds.items():
            for statistic in ("mean", "median"):
                assert getattr(gap, kind + statistic).value == gap_of(amounts, statistic)
        shares = bonuses.notna().groupby(STAFF.gender).mean()
        assert {name: each.value for name, each in result.receiving.items()} == dict(shares)
        for category in result.categories:
            rows = STAFF[STAFF.job == category.name]
            assert category.gaps[0].mean.value == gap_of(rows.salary, "mean", rows)
            assert category.gaps[0].variable_median.value == gap_of(
                bonuses[rows.index], "median", rows
            )

    def test_nobody_gets_variable_pay(self):
        [gap] = forsetiml.pay(STAFF.assign(bonus=0), **ROLES, variable_pay="bonus").gaps
        assert (gap.variable_mean.value, gap.total_mean) == (None, gap.mean)

    def test_people_without_variable_pay_count_on_request(self):
        result = forsetiml.pay(STAFF, **ROLES, variable_pay="bonus", count_non_recipients=True)
        assert result.gaps[0].variable_mean.value == gap_of(STAFF.bonus, "mean")
        assert "count as getting 0" in result.to_html()

    def test_ties_across_a_bands_edge_are_split_in_proportion(self):
        frame = payroll(all=([10, 20, 20, 20], [20, 30, 40, 50]))
        for seed in range(3):
            result = forsetiml.pay(frame.sample(frac=1, random_state=seed), **ROLES)
            women = [band.shares["Female"] for band in result.quartiles]
            assert women == pytest.approx([0.875, 0.75, 0.375, 0])

    def test_men_are_the_reference_although_they_are_fewer(self):
        [gap] = forsetiml.pay(payroll(all=([90] * 9, [100] * 3)), **ROLES).gaps
        assert (gap.reference, gap.mean.value) == ("Male", pytest.approx(0.1))

    def test_a_category_is_flagged_on_its_mean_alone_either_way(self):
        men = [50, 100, 150]
        frame = payroll(a=([45, 95, 145], men), b=([46, 96, 146], men), c=([60, 110, 160], men))
        result = forsetiml.pay(frame, **ROLES, category="job")
        assert [each.flagged for each in result.categories] == [True, False, True]

    def test_counts_give_what_the_rows_written_out_do(self):
        counted = STAFF.drop(columns="employee_id").head(200).assign(n=np.arange(200) % 3 + 1)
        written_out = counted.loc[counted.index.repeat(counted.n)].drop(columns="n")
        one = forsetiml.pay(counted, **ADJUSTED, count="n", straight_lines=True)
        other = forsetiml.pay(written_out, **ADJUSTED, straight_lines=True)
        for name in ("mean", "median", "adjusted"):
            assert dict(getattr(one.gaps[0], name)) == pytest.approx(
                dict(getattr(other.gaps[0], name))
            )
        assert one.cost_to_close == pytest.approx(other.cost_to_close)
        assert one.quartiles[1].shares == pytest.approx(other.quartiles[1].shares)


class TestPublishedValues:
    def test_logib(self, shared_data):
        frame = pd.read_csv(shared_data / "logib.csv").eval("square = years_of_earning ** 2")
        legitimate = [*YEARS, "square", *LOGIB["categorical"]]
        [gap] = forsetiml.pay(frame, **LOGIB, legitimate=legitimate).gaps
        assert (gap.mean.value, gap.median.value) == pytest.approx((0.067309, 0.061428), abs=1e-6)
        assert list(dict(gap.fit).values()) == pytest.approx([-0.0264626, 0.0033391, 267], abs=1e-7)
        assert gap.adjusted.value == pytest.approx(1 - np.exp(-0.0264626), abs=1e-6)

    def test_logibs_square_is_found_without_being_given(self, shared_data):
        legitimate = [*YEARS, *LOGIB["categorical"]]
        [gap] = forsetiml.pay(shared_data / "logib.csv", **LOGIB, legitimate=legitimate).gaps
        assert gap.fit.coefficient == pytest.approx(-0.0264626, abs=0.001)


class TestAdjustedGap:
    def test_a_penalty_is_found_and_its_parts_add_up(self):
        result = analyzed(0.06, seed=2)
        [gap], parts = result.gaps, result.gaps[0].split.parts
        assert gap.adjusted.value == pytest.approx(0.06, abs=0.01)
        assert gap.split.raw.value == pytest.approx(
            gap.adjusted.value + sum(p.gap.value for p in parts)
        )
        assert (result.findings[0].level, parts[0].column) == ("disparity", "job")

    def test_an_employer_without_one_is_told_so(self):
        told = [analyzed(0, seed).findings[0].text for seed in range(10)]
        assert sum(text.startswith("No adjusted gap was found") for text in told) >= 8

    @pytest.mark.parametrize("case", ["women behind", "men behind", "three groups", "bent"])
    def test_the_raises_close_it_and_lower_nobodys_pay(self, case):
        frame = simulate_payroll(900, 3, -0.05 if case == "men behind" else 0.06)
        if case == "three groups":
            frame.loc[:99, "gender"], frame.loc[:99, "salary"] = "X", frame.salary[:100] * 1.2
        if case == "bent":
            frame["salary"] *= 1 + 0.5 * (frame.years_of_service > 9) * (frame.level > 2)
        before = forsetiml.pay(frame, **ADJUSTED, category="job")
        raises = before.table("raises").set_index("Person")["Raise"]
        raised = frame.assign(salary=frame.salary + frame.employee_id.map(raises).fillna(0))
        after = [gap.adjusted.value for gap in forsetiml.pay(raised, **ADJUSTED).gaps]
        assert after == pytest.approx([0] * len(after), abs=1e-4)
        assert raises.min() >= 0
        assert before.cost_to_close == pytest.approx(raises.sum())
        assert sum(gap.cost_to_close for each in before.categories for gap in each.gaps) == (
            pytest.approx(raises.sum())
        )

    def test_someone_paid_well_under_expectation_heads_the_list(self):
        frame = STAFF.copy()
        row = frame.index[frame.gender == "Male"][0]
        frame.loc[row, "salary"] = round(frame.salary[row] * 0.6)
        first = forsetiml.pay(frame, **ADJUSTED).table("raises").iloc[0]
        assert (first["Row"], first["Well under"], first["Raise"]) == (row + 1, "Yes", 0)


class TestWithholding:
    @staticmethod
    def shown(frame, field="mean", **options):
        result = forsetiml.pay(frame, **ROLES, category="job", **options)
        return {
            each.name
            for each in result.categories
            if each.gaps and getattr(each.gaps[0], field).value is not None
        }

    def test_a_lone_person_cannot_be_had_from_the_other_categories(self):
        frame = payroll(a=([70], [90] * 5), b=([50] * 4, [55] * 4), c=([40] * 9, [44] * 9))
        assert self.shown(frame) == {"c"}
        assert self.shown(frame, withhold_under=1) == {"a", "b", "c"}
        assert forsetiml.pay(frame, **ROLES, category="job").categories[0].flagged

    def test_nor_can_one_whose_category_has_no_gap_at_all(self):
        frame = payroll(chief=([], [900]), b=([50] * 4, [55] * 4), c=([40] * 9, [44] * 9))
        assert self.shown(frame) == {"c"}

    @pytest.mark.parametrize("field", ["variable_mean", "total_mean"])
    def test_nor_a_lone_bonus(self, field):
        frame = payroll(a=([70] * 5, [90] * 5), b=([50] * 6, [55] * 6), c=([40] * 9, [44] * 9))
        frame["bonus"] = np.where(frame.index.isin([1, 2, 3, 4]), 0, 5)
        assert self.shown(frame, field, variable_pay="bonus", count_non_recipients=True) == {"c"}

    def test_a_group_of_two_is_in_no_figure(self):
        frame = STAFF.copy()
        frame.loc[:1, "gender"] = "X"
        result = forsetiml.pay(frame, **ADJUSTED, variable_pay="bonus")
        _, gap = result.gaps
        assert all(each.value is None for each in dict(gap).values() if hasattr(each, "low"))
        assert (gap.split, gap.fit, gap.cost_to_close, result.receiving["X"].value) == (None,) * 4
        assert all(sum(band.shares.values()) == pytest.approx(1) for band in result.quartiles)
        assert "X" not in result.quartiles[0].shares


class TestAmountsAsPayrollsWriteThem:
    @pytest.mark.parametrize("style", ["$52,{}", "52.{},00 €", "CHF 52'{}", "52 {},00 kr"])
    def test_they_are_read(self, style, tmp_path):
        frame = payroll(all=([style.format("000")] * 3, [style.format("520")] * 3))
        frame.to_csv(tmp_path / "pay.csv", index=False)
        assert forsetiml.pay(tmp_path / "pay.csv", **ROLES).gaps[0].mean.value == pytest.approx(
            1 / 101
        )

    def test_zero_and_negative_pay_is_left_out_and_counted(self):
        result = forsetiml.pay(payroll(all=([90, 90, 90, 0, -5, None], [100] * 3)), **ROLES)
        assert result.rows.dropped == {"zero or negative pay": 2, "no pay": 1}
        assert result.gaps[0].mean.value == pytest.approx(0.1)

    @pytest.mark.parametrize(
        ("columns", "cause"),
        [
            ({"salary": ["$90"] * 3 + ["100 €"] * 3}, "mixes units"),
            ({"salary": ["90 SEK"] * 3 + ["100 EUR"] * 3}, "mixes units"),
            ({"salary": ["$90"] * 3 + ["$99"] * 3, "bonus": "5 €"}, "mix currencies"),
            ({"Pay currency": ["USD", "EUR"] * 3}, "several currencies"),
        ],
    )
    def test_mixed_currencies_are_refused(self, columns, cause):
        frame = payroll(all=([90] * 3, [100] * 3)).assign(**{"bonus": 5} | columns)
        with pytest.raises(InputError, match=cause):
            forsetiml.pay(frame, **ROLES, variable_pay="bonus")


def test_only_the_export_of_raises_names_people(cli, client, tmp_path):
    STAFF.to_csv(tmp_path / "staff.csv", index=False)
    options = ("--pay", "salary", "--sensitive", "gender", "--legitimate", "level", "--json")
    printed = cli("pay", tmp_path / "staff.csv", *options).json
    assert printed["gaps"][0]["mean"]["value"] == gap_of(STAFF.salary, "mean")
    base = f"/api/analyses/{printed['id']}"
    served = [
        client.get(path)
        for path in (f"{base}/report", f"{base}/presentation", f"/api/pay/{printed['id']}")
    ]
    assert [each.status_code for each in served] == [200] * 3
    listed = pd.read_csv(io.BytesIO(client.get(f"{base}/tables/raises").data))
    assert listed["Raise"].sum() == pytest.approx(printed["gaps"][0]["cost_to_close"])
    assert all(
        listed["Person"][0] not in text
        for text in (json.dumps(printed), *(each.text for each in served))
    )
