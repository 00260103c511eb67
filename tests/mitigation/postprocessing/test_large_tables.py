import pytest

from forsetiml.mitigation.postprocessing import base
from forsetiml.mitigation.postprocessing.group_thresholds import GroupThresholds
from tests.mitigation.planted import applicants, build, fit, gap


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(base, "LARGE_TABLE_ROWS", 10_000)
    monkeypatch.setattr(base, "_PLENTY_OF_ROWS", 300)


def test_one_fold_of_a_large_table_sets_the_rule():
    model = fit(build(GroupThresholds, max_gap=0.01), applicants(20_000, seed=0))
    assert model.chosen_["rule_fitted_on"] == "a sample of 5,000 of 20,000 rows"
    assert gap(model, applicants(20_000, seed=1), "statistical_parity") < 0.05


def test_a_small_group_needs_every_fold():
    model = fit(build(GroupThresholds), applicants(20_000, seed=0, shares=(0.6, 0.38, 0.02)))
    assert "rule_fitted_on" not in model.chosen_
