import pytest

from forsetiml.mitigation.registry import METHODS
from forsetiml.models.linear import LogisticRegression
from tests.mitigation.planted import applicants, fit


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("exponentiated_gradient", {"rounds": 2}),
        ("grid_search", {"rounds": 1, "notion": "equalized_odds"}),
        ("grid_search", {"rounds": 1, "notion": "equal_loss"}),
        ("learning_fair_representations", {"parity_weight": 1.0, "max_iterations": 5}),
        ("feature_suppression", {"variant": "project_out", "threshold": 0.1}),
    ],
)
def test_a_group_that_a_method_skips_is_named(method, settings):
    sample = applicants(600, seed=0, shares=(0.58, 0.02, 0.4))
    model = fit(METHODS[method](estimator=LogisticRegression(), **settings), sample)
    assert model.chosen_["groups_left_unadjusted"] == ["east"]
