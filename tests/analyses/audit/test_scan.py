import numpy as np
import pandas as pd
import pytest

from benchmarks.subgroup_scan import flips, people, scan
from forsetiml.analyses.audit.excerpt import split_halves
from forsetiml.metrics.observations import Observations


def members(columns, subgroup):
    inside = pd.Series(True, columns.index)
    for condition in subgroup.conditions:
        column = columns[condition.column]
        if condition.equals is not None:
            inside &= column.astype(str).str.removesuffix(".0") == condition.equals
        elif condition.above is None and condition.at_most is None:
            inside &= column.isna()
        else:
            low = -np.inf if condition.above is None else condition.above
            high = np.inf if condition.at_most is None else condition.at_most
            inside &= (column > low) & (column <= high)
    return inside.to_numpy()


def overlap(first, second):
    return (first & second).sum() / (first | second).sum()


def test_a_planted_subgroup_is_found_and_nothing_else():
    exact = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        columns = people(rng, 8000)
        planted = ((columns.sex == "F") & (columns.region == "north") & (columns.age > 44)).values
        found = scan(columns, decisions=flips(rng, np.where(planted, 0.25, 0.6), 8000)).subgroups
        assert len(found) == 1
        exact += overlap(members(columns, found[0]), planted) > 0.8
    assert exact >= 18


@pytest.mark.parametrize("rate", [0.5, 0.03])
def test_noise_gives_no_subgroup(rate):
    alarms = proposed = 0
    for seed in range(30):
        rng = np.random.default_rng(seed)
        result = scan(
            people(rng, 1000), decisions=flips(rng, rate, 1000), outcome=flips(rng, 0.5, 1000)
        )
        alarms += len(result.subgroups)
        proposed += result.candidates
    assert proposed > 0
    assert alarms == 0


def test_skewed_regression_noise_gives_no_subgroup():
    for seed in range(15):
        rng = np.random.default_rng(seed)
        judged = {"outcome": rng.lognormal(0, 1.5, 1000), "decisions": rng.lognormal(0, 1, 1000)}
        assert not scan(people(rng, 1000), "regression", **judged).subgroups


def test_the_numbers_are_those_of_the_confirming_half():
    rng = np.random.default_rng(0)
    columns = people(rng, 4000)
    columns.loc[rng.random(4000) < 0.1, "income"] = np.nan
    decisions = flips(rng, np.where(columns.income.isna() & (columns.sex == "F"), 0.2, 0.7), 4000)
    (subgroup,) = scan(columns, decisions=decisions).subgroups
    _, half = split_halves(
        columns, Observations("classification", columns.sex.array, None, decisions), 0
    )
    inside = members(columns, subgroup)[half]
    assert subgroup.description == "sex is F and income is blank"
    assert subgroup.n == inside.sum()
    assert subgroup.value.value == pytest.approx(decisions[half][inside].mean())
    beside = columns.income.isna().values[half] & ~inside
    assert subgroup.others.value == pytest.approx(decisions[half][beside].mean())


def test_errors_are_found_where_selection_is_even():
    rng = np.random.default_rng(0)
    columns = people(rng, 16_000)
    planted = ((columns.region == "east") & (columns.age > 40) & (columns.sex == "M")).values
    outcome = flips(rng, 0.5, 16_000)
    decisions = np.abs(outcome - flips(rng, np.where(planted, 0.45, 0.1), 16_000))
    found = scan(columns, outcome=outcome, decisions=decisions).subgroups
    assert [each.measure for each in found] == [
        "false_negative_rate",
        "false_positive_rate",
        "error_rate",
    ]
    assert all(overlap(members(columns, each), planted) > 0.8 for each in found)


def test_underprediction_is_found():
    rng = np.random.default_rng(0)
    columns = people(rng, 4000)
    planted = ((columns.sex == "M") & (columns.job == "c")).values
    predictions = rng.normal(50, 10, 4000)
    outcome = predictions + rng.normal(0, 3, 4000) + 4 * planted
    found = scan(columns, "regression", outcome=outcome, decisions=predictions).subgroups
    (low,) = [each for each in found if (each.measure, each.worse) == ("mean_error", "lower")]
    assert low.description == "sex is M and job is c"
    assert low.difference.low < -4 < low.difference.high


def test_neither_a_strong_column_nor_the_overall_gap_is_a_subgroup():
    rng = np.random.default_rng(0)
    columns = people(rng, 20_000)
    chance = 0.05 + 0.45 * (columns.age > 40) + 0.45 * (columns.income > 22_000)
    everywhere = 0.8 * chance + 0.15 * (columns.sex == "M")
    assert scan(columns, decisions=flips(rng, everywhere, 20_000)).subgroups == []
    penalty = 0.15 * ((columns.sex == "F") & (columns.age <= 40) & (columns.income > 22_000))
    [found] = scan(columns, decisions=flips(rng, chance - penalty, 20_000)).subgroups
    assert [each.column for each in found.conditions] == ["sex", "age", "income"]
    assert found.difference.high < found.elsewhere.low


def test_equal_rows_are_dealt_to_both_halves():
    rng = np.random.default_rng(0)
    columns = people(rng, 2000)[["sex", "region"]]
    planted = (columns.sex == "F") & (columns.region == "west")
    (subgroup,) = scan(columns, decisions=flips(rng, np.where(planted, 0.1, 0.6), 2000)).subgroups
    assert subgroup.description == "sex is F and region is west"
    assert subgroup.n == pytest.approx(planted.sum() / 2, rel=0.2)


def test_a_band_and_a_category_are_found_among_more_columns_than_there_are_finalists():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(6000, 150))).add_prefix("noise")
    columns = pd.concat([people(rng, 6000), noise], axis=1)
    planted = (columns.sex == "M") & (columns.region == "north") & (columns.noise99.abs() < 0.6)
    (found,) = scan(columns, decisions=flips(rng, np.where(planted, 0.1, 0.7), 6000)).subgroups
    assert overlap(members(columns, found), planted.to_numpy()) > 0.8
