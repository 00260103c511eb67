import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from forsetiml.metrics.design import PLAIN
from forsetiml.metrics.ranking import auc_terms
from forsetiml.tables.cells import ranked, sorted_codes

SHAPES = pytest.mark.parametrize(("rows", "decimals"), [(1, 0), (40, 0), (801, 1), (800, 12)])


def numbers(rows, decimals):
    return np.random.default_rng(rows).normal(size=rows).round(decimals)


@SHAPES
@pytest.mark.parametrize(
    "last", [[], [np.nan, -0.0, np.nan, 0.0], [0.1, 0.1 + 1e-9], [-1e308, 1e308], [np.inf]]
)
def test_ranks_are_those_of_numpy_and_codes_those_of_pandas(rows, decimals, last):
    values = np.append(numbers(rows, decimals), last)
    places, distinct = ranked(values)
    expected = np.unique(values, return_inverse=True)
    np.testing.assert_array_equal(distinct, expected[0])
    np.testing.assert_array_equal(places, expected[1])
    for column in (pd.Series(values), pd.Series(values, dtype="category")[1:]):
        np.testing.assert_array_equal(sorted_codes(column), pd.factorize(column, sort=True)[0])


@SHAPES
def test_quantiles_are_those_of_numpy(rows, decimals):
    values, levels = numbers(rows, decimals), np.linspace(0, 1, 41)
    expected = np.quantile(values, levels, method="inverted_cdf")
    np.testing.assert_array_equal(PLAIN.quantiles(values, levels), expected)


@pytest.mark.parametrize("decimals", [0, 12])
def test_each_rows_term_of_the_auc_comes_from_its_own_pairs(decimals):
    scores = numbers(200, decimals)
    outcome = (scores + numbers(201, 12)[1:] > 0.5).astype(float)
    right = (1 + np.sign(scores[outcome == 1, None] - scores[outcome == 0])) / 2
    area, share = roc_auc_score(outcome, scores), outcome.mean()
    terms = auc_terms(outcome, scores, PLAIN)
    assert terms[outcome == 1] == pytest.approx(area + (right.mean(axis=1) - area) / share)
    assert terms[outcome == 0] == pytest.approx(area + (right.mean(axis=0) - area) / (1 - share))
