import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, kstest
from sklearn.linear_model import LogisticRegression

from forsetiml.errors import InputError
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.rows import further_draws, row_draws
from tests.mitigation.planted import applicants, build, decide, fit, gap, training_rows


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [1, 1, 1, 1]}, "both 1"),
        ({"y": ["a", "b", "a", "b"]}, "both 1"),
        ({"y": [0, 1]}, "2 values for 4 rows"),
        ({"sensitive_features": list("aaaa")}, "two groups"),
        ({"sample_weight": [1, 1, -1, 1]}, "positive number"),
        ({"sample_weight": [1, 1, np.nan, 1]}, "positive number"),
        ({"X": pd.DataFrame(index=range(4))}, "one column"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, message):
    given = {"X": [[1], [2], [3], [4]], "y": [0, 1, 0, 1], "sensitive_features": list("aabb")}
    with pytest.raises(InputError, match=message):
        build().fit(**given | change)


def test_draws_are_uniform_and_independent_of_those_derived_from_them():
    rows = training_rows(applicants(20_000, seed=0))
    for derived in (rows.for_inner().draws, further_draws(rows.draws, 0)):
        assert kstest(derived, "uniform").pvalue > 0.001
        assert chi2_contingency(np.histogram2d(rows.draws, derived, 8)[0]).pvalue > 0.001


def test_equal_values_draw_alike_whatever_their_bits():
    draws = row_draws(pd.DataFrame({"self": [0.0, -0.0, np.nan, -np.nan]}), seed=0)
    assert draws[0] == draws[1] != draws[2] == draws[3]


def test_a_row_draws_from_its_identifier_however_it_is_spelled_and_else_from_its_values():
    sample = applicants(300, seed=0)
    model, equal = fit(build(), sample), sample.features.iloc[[0] * 4]

    def draws(identifiers, features=equal):
        return model.rows(features, identifiers=identifiers).draws

    named, plain = draws([7, 8, 9, 10]), draws(None)
    assert len(set(named)) == 4
    np.testing.assert_array_equal(draws([7, 8, 9, 10], sample.features[:4]), named)
    for spelled in ([7.0, 8.0, np.nan, np.nan], pd.Categorical(["007", " 8", None, "?"])):
        np.testing.assert_array_equal(draws(spelled), [*named[:2], *plain[2:]])
    with pytest.raises(InputError, match="one value for each of 4 rows"):
        draws([1, 2])


def test_wraps_a_scikit_learn_estimator_on_arrays():
    sample = applicants(2000, seed=0)
    matrix = sample.features[["skill", "district"]].to_numpy()
    model = METHODS["group_thresholds"](estimator=LogisticRegression())
    model.fit(matrix, sample.outcome, sensitive_features=sample.groups)
    decisions = pd.Series(model.predict(matrix, sensitive_features=sample.groups))
    assert np.ptp(decisions.groupby(sample.groups).mean()) < 0.04


def test_a_method_that_changes_nothing_decides_as_the_baseline():
    train, test = applicants(2000, seed=0, shift=-5), applicants(2000, seed=1, shift=-5)
    baseline = fit(build(), train)
    unrepaired = fit(build(METHODS["disparate_impact_remover"], repair_level=0.0), train)
    assert unrepaired.distortion_ == 0
    for model in (unrepaired, fit(build(METHODS["reject_option"], band=0.0), train)):
        np.testing.assert_array_equal(decide(model, test), decide(baseline, test))
        assert gap(model, test, "statistical_parity") == gap(baseline, test, "statistical_parity")
