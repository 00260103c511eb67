import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from forsetiml.causal.adjustment import Adjustment
from forsetiml.causal.effects import decompose
from forsetiml.causal.regression import encode
from forsetiml.causal.sample import Sample
from forsetiml.metrics.design import PLAIN, Design

DIRECT = -0.5


def crowded(seed, rows=400, columns=24):
    """Seven indicators for ten rows. Only `skill` and `c0` depend on the group."""
    rng = np.random.default_rng(seed)
    member = rng.random(rows) < 0.5
    codes = rng.integers(12, size=(rows, columns))
    codes[member & (rng.random(rows) < 0.2), 0] = 0
    frame = pd.DataFrame(codes).add_prefix("c").astype(str).astype("category")
    frame["skill"] = rng.normal(size=rows) - 0.5 * member
    merit = frame.skill.to_numpy() + codes[:, :5].sum(axis=1) / 10
    return frame, member, merit + DIRECT * member + rng.normal(size=rows)


def split(frame, member, outcome, static=(), design=PLAIN):
    sample = Sample(frame, outcome, False, member, ~member, np.arange(len(frame)), design)
    stages = [] if len(static) else [list(frame)]
    plan = Adjustment(covariates=list(static), stages=stages, resolving_stages=0)
    return decompose(sample, plan, seed=0)


def test_intervals_cover_the_direct_effect_beside_many_indicators():
    found = [split(*crowded(seed)).effects.direct for seed in range(20)]
    assert sum(e.low < DIRECT < e.high for e in found) >= 17
    assert np.mean([e.value for e in found]) == pytest.approx(DIRECT, abs=0.15)
    assert np.mean([e.high - e.low for e in found]) < 1


def test_many_columns_of_noise_do_not_reveal_the_group():
    frame, member, outcome = crowded(0, columns=5)
    noise = np.random.default_rng(1).normal(size=(len(frame), 220))
    found = split(frame.join(pd.DataFrame(noise).add_prefix("x")), member, outcome)
    assert found.revealing is None
    assert found.effects.direct.low < DIRECT < found.effects.direct.high


@pytest.mark.parametrize(("columns", "shift"), [(1, 8.0), (4, 3.0), (150, 0.6)])
def test_columns_that_do_reveal_the_group_are_still_named(columns, shift):
    frame, member, outcome = crowded(0)
    tells = np.random.default_rng(1).normal(size=(len(frame), columns)) + shift * member[:, None]
    found = split(frame.join(pd.DataFrame(tells).add_prefix("tell")), member, outcome)
    assert found.revealing.column.startswith("tell")
    assert found.effects.direct.value is None


def test_confounders_that_matter_only_together_are_adjusted_for():
    totals = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(rng.normal(size=(400, 64))).add_prefix("x")
        background = frame.sum(axis=1).to_numpy() / 8
        member = rng.random(400) < expit(0.8 * background)
        outcome = background + DIRECT * member + 1.5 * rng.normal(size=400)
        totals.append(split(frame, member, outcome, static=frame.columns).effects.total)
    assert sum(e.low < DIRECT < e.high for e in totals) >= 10


def by_postal_code(count, segregation):
    rng = np.random.default_rng(0)
    codes = rng.integers(count, size=5000)
    neglect = rng.normal(size=count)[codes]
    member = rng.random(5000) < expit(segregation * neglect)
    outcome = DIRECT * member - neglect + rng.normal(size=5000)
    return split(pd.DataFrame({"postal_code": pd.Categorical(codes.astype(str))}), member, outcome)


@pytest.mark.parametrize(("count", "segregation"), [(500, 0.8), (2500, 0)])
def test_what_runs_through_many_postal_codes_is_not_direct(count, segregation):
    direct = by_postal_code(count, segregation).effects.direct
    assert direct.value == pytest.approx(DIRECT, abs=0.12)


@pytest.mark.parametrize("count", [1250, 2500])
def test_postal_codes_too_sparse_to_adjust_for_leave_only_the_total(count):
    effects = by_postal_code(count, 0.8).effects
    assert effects.direct.value is None
    assert "'postal_code' goes with the group, and has too few rows" in effects.direct.reason
    assert effects.total.value < DIRECT


def test_sparse_postal_codes_count_by_their_weight():
    """The country is a fifth of the rows, and most of the population that they stand for."""
    rng = np.random.default_rng(0)
    rural = rng.random(10_000) < 0.2
    codes = np.where(rural, 20 + rng.integers(1000, size=10_000), rng.integers(20, size=10_000))
    neglect = rng.normal(size=1020)[codes]
    member = rng.random(10_000) < expit(1.5 * neglect * rural)
    outcome = DIRECT * member - neglect + rng.normal(size=10_000)
    frame = pd.DataFrame({"postal_code": pd.Categorical(codes.astype(str))})
    direct = split(frame, member, outcome, design=Design(1 + 19.0 * rural)).effects.direct
    assert direct.value is None, direct
    assert "too few rows" in direct.reason


def test_no_column_is_screened_where_the_rows_suffice():
    frame, member, _ = crowded(0, rows=4000)
    assert (encode(frame).reliance(member * 1.0, True, PLAIN) == 1).all()
