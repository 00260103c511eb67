import pickle

import numpy as np
import pytest
from sklearn.base import clone

from forsetiml.errors import InputError
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.tuning import is_degenerate
from tests.mitigation.planted import applicants, decide, fit, gap, small_learner


def chain(*names, **settings):
    """The first name is the outermost."""
    model = small_learner()
    for name in reversed(names):
        model = METHODS[name](estimator=model)
    return model.set_params(**settings)


@pytest.mark.parametrize(
    "names",
    [
        ("group_thresholds", "reweighing"),
        ("equalized_odds", "optimized_preprocessing"),
        ("threshold_optimizer", "disparate_impact_remover"),
        ("equalized_odds", "calibrated_equalized_odds"),
        ("reject_option", "relabeling", "feature_suppression"),
        ("group_thresholds", "learning_fair_representations", "prejudice_remover"),
        ("equalized_odds", "meta_fair"),
    ],
    ids="-".join,
)
def test_a_chain_closes_its_post_processors_gap(names):
    model, test = fit(clone(chain(*names)), applicants(8000, seed=0)), applicants(20_000, seed=1)
    aim = next(METHODS[name]().aim for name in names if METHODS[name].traits.stage == "post")
    decisions = decide(model, test)
    assert gap(model, test, aim) < 0.07
    assert not is_degenerate(test.outcome, decisions)
    reloaded = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(decide(reloaded, test.take([5, 3])), decisions[[5, 3]])


def test_the_extreme_draws_bound_every_decision_of_two_randomizing_methods():
    model = fit(chain("equalized_odds", "calibrated_equalized_odds"), applicants(2000, seed=0))
    test = applicants(2000, seed=1)
    assert (decide(model, test, draws=0) >= decide(model, test)).all()
    assert (decide(model, test, draws=1) <= decide(model, test)).all()


def test_a_chain_inherits_what_its_inner_methods_need():
    model = chain("group_thresholds", "disparate_impact_remover", variant="inferred")
    assert model.needs_group_at_decision
    assert model.randomizes
    assert not chain("group_thresholds", "reweighing", variant="inferred").needs_group_at_decision


@pytest.mark.parametrize(
    "names", [("reweighing", "reject_option"), ("reject_option", "deterministic_reranking")]
)
def test_a_chain_in_the_wrong_order_is_refused(names):
    with pytest.raises(InputError, match="must come after"):
        chain(*names).check_parameters()


def test_an_inner_method_that_cannot_serve_is_refused_before_fitting():
    with pytest.raises(InputError, match="Relabeling does not serve regression"):
        chain("quantile_matching", "relabeling", problem="regression").check_parameters()
