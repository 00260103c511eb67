"""The adjusted gap against statsmodels, published values and planted gaps."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from benchmarks.adjusted_gap import DRIVER, SETTINGS, adjusted, covers, simulate
from forsetiml.metrics.adjusted.gaps import Adjustment
from forsetiml.metrics.design import PLAIN, Design


def table(seed, rows=400):
    rng = np.random.default_rng(seed)
    group = rng.choice(list("ABC"), rows, p=[0.5, 0.3, 0.2])
    frame = pd.DataFrame({"group": group, "x": rng.normal(group == "B", 1)})
    frame["kind"] = pd.Categorical(rng.binomial(3, np.where(group == "C", 0.3, 0.6)))
    noise = rng.normal(0, 1 + (group != "A"))
    return frame.assign(y=frame.x + frame.kind.cat.codes**2 + np.abs(frame.x) * 3 + noise)


def gaps(frame, design=PLAIN, columns=("x", "kind"), **options):
    groups = pd.Categorical(frame.group)
    return Adjustment(
        frame.y.to_numpy(), groups, "A", frame[list(columns)], design, **options
    ).gaps()


def numbers(found):
    estimates = [e for gap in found for e in (gap.adjusted, *(part.gap for part in gap.parts))]
    return [end for each in estimates for end in (each.value, each.low, each.high)]


@pytest.mark.parametrize("seed", range(6))
def test_straight_lines_agree_with_statsmodels(seed):
    frame, rng = table(seed), np.random.default_rng(seed)
    weights = rng.lognormal(0, 0.5, len(frame)) if seed % 2 else np.ones(len(frame))
    fit = smf.wls("y ~ group + x + C(kind)", frame, weights=weights).fit(cov_type="HC2")
    for gap in gaps(frame, Design(weights) if seed % 2 else PLAIN, straight=True):
        term = f"group[T.{gap.group}]"
        assert gap.adjusted.value == pytest.approx(fit.params[term])
        assert 1.96 < (gap.adjusted.high - gap.adjusted.value) / fit.bse[term] < 2.3
        means = [
            np.average(frame.x, weights=weights * (frame.group == g)) for g in (gap.group, "A")
        ]
        [part] = (part for part in gap.parts if part.column == "x")
        assert part.gap.value == pytest.approx(fit.params["x"] * (means[0] - means[1]))
        assert [part.of_group, part.of_reference] == pytest.approx(means)


def test_the_parts_add_up_with_bends_and_blanks():
    frame = table(0, 2000)
    frame.loc[::7, "x"], frame.loc[::11, "kind"] = np.nan, np.nan
    for gap in gaps(frame):
        parts = sum(part.gap.value for part in gap.parts)
        assert (gap.shape, gap.raw.value) == ("bent", pytest.approx(gap.adjusted.value + parts))


def test_counts_give_what_the_rows_written_out_do():
    frame, counts = table(1), np.random.default_rng(1).integers(1, 5, 400)
    written_out = gaps(frame.loc[frame.index.repeat(counts)], straight=True)
    counted = gaps(frame, Design(counts=counts * 1.0), straight=True)
    assert numbers(counted) == pytest.approx(numbers(written_out))


def test_a_persons_repeated_rows_add_no_certainty():
    frame, people = table(2), np.repeat(np.arange(400), 5)
    once, repeated = (
        gaps(frame, straight=True),
        gaps(frame.iloc[people], Design(people=people), straight=True),
    )
    assert numbers(repeated) == pytest.approx(numbers(once), abs=0.03)


def test_order_and_units_change_nothing():
    frame = table(3, 2000)
    changed = frame.sample(frac=1, random_state=0).assign(x=lambda f: f.x * 1e6 + 1e9)
    assert numbers(gaps(changed, columns=("kind", "x"))) == pytest.approx(
        numbers(gaps(frame)), abs=1e-5
    )


def test_a_group_without_peers_has_no_adjusted_gap():
    frame = table(4).assign(site=lambda f: pd.Categorical(f.group == "C"))
    with_peers, without = gaps(frame, columns=("x", "site"))
    assert with_peers.adjusted.value is not None
    assert (without.adjusted.value, without.parts) == (None, [])
    assert "no people alike" in without.adjusted.reason


@pytest.mark.parametrize("setting", SETTINGS[:3], ids=lambda setting: setting.title)
def test_a_planted_gap_is_found_among_a_dozen_nonlinear_controls(setting):
    found = [adjusted(*simulate(setting, 0.05, seed)) for seed in range(20)]
    assert sum(covers(each, 0.05) for each in found) >= 17
    assert np.mean([each.adjusted.value for each in found]) == pytest.approx(-0.05, abs=0.012)
    assert {each.parts[0].column for each in found} == {DRIVER}
