import numpy as np
import pytest
from scipy import stats

from forsetiml.analyses.experiment.differences import run_difference
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.running import split_for
from forsetiml.tables.reading.frames import table_from_frame


@pytest.fixture(scope="module")
def rows(applicants, spec):
    return split_for(table_from_frame(applicants), spec).test


def compare(rows, first, second, notions=("statistical_parity",)):
    sides = [Predictions(rows.positions, one * 1.0, one * 1.0) for one in (first, second)]
    return {one.id: one for one in run_difference(rows, *sides, notions, 0).measures}


def mistaken(rows, seed, share=0.2):
    return np.abs(rows.outcome - (np.random.default_rng(seed).random(len(rows.rows)) < share))


def test_the_interval_is_that_of_paired_rows(rows):
    first, second = mistaken(rows, 1), mistaken(rows, 2)
    gains = (second == rows.outcome) * 1.0 - (first == rows.outcome)
    found = compare(rows, first, second)["accuracy"].difference
    assert found.value == pytest.approx(gains.mean())
    margin = stats.norm.isf(0.025 / 3) * stats.sem(gains)
    assert found.high - found.value == pytest.approx(margin, rel=0.12)


def test_a_small_steady_gain_is_found_although_the_runs_own_intervals_overlap(rows):
    first = mistaken(rows, 1)
    second = first.copy()
    mended = np.flatnonzero(first != rows.outcome)[:12]
    second[mended] = rows.outcome[mended]
    assert compare(rows, first, second)["accuracy"].better == "second"


def test_the_smaller_gap_is_the_better_one(rows):
    coin = np.random.default_rng(0).random(len(rows.rows)) < 0.5
    found = compare(rows, rows.outcome, coin)
    assert (found["accuracy"].better, found["statistical_parity"].better) == ("first", "second")


def test_equally_good_runs_rarely_differ(rows):
    pairs = [compare(rows, mistaken(rows, seed), mistaken(rows, seed + 50)) for seed in range(20)]
    assert sum(any(one.better for one in found.values()) for found in pairs) <= 3


def test_a_run_equals_itself_and_an_undefined_gap_has_no_verdict(rows):
    nobody = np.zeros(len(rows.rows))
    found = compare(rows, nobody, nobody, ["predictive_parity"])
    assert (found["accuracy"].difference.value, found["accuracy"].better) == (0, None)
    assert found["predictive_parity"].difference.value is None
