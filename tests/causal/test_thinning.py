import numpy as np
import pytest

import forsetiml
from forsetiml.causal import thinning
from forsetiml.causal.layout import lay_out
from tests.causal.worlds import PAIR, WORLDS, problem_of

WORLD = WORLDS["confounder, interaction"]


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(thinning, "LARGE_TABLE_ROWS", 2_000)
    monkeypatch.setattr(thinning, "_LEAST_GROUP_ROWS", 200)


def thinned(frame, positions=None, **options):
    problem = problem_of(frame, unprivileged=None)
    outcome = problem.outcome if positions is None else problem.outcome[positions]
    return thinning.thin(problem, lay_out(problem), PAIR, outcome, positions, 0, **options)


def test_a_sorted_large_table_gives_the_true_effect_and_says_that_it_was_sampled():
    frame = WORLD.draw(10_000, 0).sort_values("y")
    named = {"problem", "target", "favorable", "sensitive", "unprivileged", "static"}
    found = forsetiml.causal_analysis(frame, **problem_of(frame).roles.model_dump(include=named))
    total = found.effects.total
    assert total.low < WORLD.mean(1, 1, 1) - WORLD.mean(0, 0, 0) < total.high < 0
    assert found.rows == 2_000
    for note in (found.graph_sampling, found.effects_sampling):
        assert "a random sample of 2,000 of 10,000 rows" in note


def test_the_sample_owes_nothing_to_row_order_or_units():
    frame = WORLD.draw(6_000, 0)
    disguised = frame.assign(hours=frame.hours * 1000).sample(frac=1, random_state=0)
    np.testing.assert_array_equal(thinned(frame).sample.outcome, thinned(disguised).sample.outcome)


def test_a_small_compared_group_keeps_its_rows():
    frame = WORLD.draw(10_000, 0).assign(group=["u"] * 100 + ["p"] * 1_500 + ["other"] * 8_400)
    sample, sampled_from = thinned(frame)
    assert (sample.unprivileged.sum(), sample.privileged.sum(), sampled_from) == (100, 300, 10_000)
    sample, sampled_from = thinned(frame, only_pair=True)
    assert (len(sample), sampled_from) == (1_600, None)


def test_some_of_the_rows_keep_their_own_outcomes():
    frame = WORLD.draw(6_000, 0)
    sample, sampled_from = thinned(frame, np.arange(1, 6_000, 2))
    assert (sampled_from, set(sample.positions % 2)) == (3_000, {1})
    np.testing.assert_array_equal(sample.outcome, frame.y[sample.positions])


def test_a_group_that_keeps_more_than_its_share_weighs_as_in_the_table():
    frame = WORLD.draw(10_000, 0).assign(group=["u"] * 300 + ["p"] * 9_700)
    sample = thinned(frame).sample
    assert sample.unprivileged.sum() == 200
    assert sample.design.mean(sample.unprivileged) == pytest.approx(0.03)
