import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

import forsetiml
from forsetiml.causal import linear
from forsetiml.causal.regression import encode


@pytest.mark.parametrize("binary", [True, False])
def test_a_fit_on_many_indicators_is_that_of_scikit_learn(binary):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(list("abcdefghijkl"), (1000, 40))).add_prefix("x")
    values = (frame.x0 < "e").to_numpy() + rng.normal(size=1000)
    values, weights = (values > 0) * 1.0 if binary else values, rng.uniform(0.5, 1.5, 1000)
    matrix = encode(frame.astype("category")).linear
    assert sparse.issparse(matrix)
    margins = matrix @ linear.fit_linear(matrix, values, binary, weights)

    indicators = pd.get_dummies(frame).to_numpy(float)
    peer = LogisticRegression(solver="newton-cholesky") if binary else Ridge()
    peer.fit(indicators, values, weights)
    assert margins == pytest.approx(indicators @ peer.coef_.ravel() + peer.intercept_, abs=0.01)


def test_an_analysis_gives_the_same_numbers_on_sparse_and_on_dense_indicators(monkeypatch):
    rng = np.random.default_rng(0)
    men, region = rng.random(450) < 0.5, rng.integers(8, size=450)
    skill = 0.6 * men + region / 8 + rng.normal(size=450)
    hired = 2 * skill + 0.5 * men + rng.logistic(size=450) > 1.5
    frame = pd.DataFrame({"sex": np.where(men, "M", "F"), "skill": skill, "hired": hired})
    frame["region"] = [f"region {code}" for code in region]

    def numbers():
        roles = {"target": "hired", "favorable": True, "sensitive": "sex", "static": "region"}
        found = forsetiml.causal_analysis(frame, **roles)
        measured = [*dict(found.effects).values(), found.counterfactual_fairness]
        return np.array([(e.value, e.low, e.high) for e in (*measured, found.effort.difference)])

    dense = numbers()
    monkeypatch.setattr("forsetiml.causal.regression.quickest_form", lambda matrix: matrix)
    assert numbers() == pytest.approx(dense, abs=0.002)
