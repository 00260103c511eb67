"""What the graph says of a method or a metric is what its code declares."""

import pickle

import numpy as np
import pandas as pd
import pytest

from forsetiml.knowledge.shipped import shipped_aims, shipped_extras, shipped_graph
from forsetiml.metrics.assess import assess
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.registry import LEARNERS

GRAPH = shipped_graph()
METHOD_NODES = {node.id: node for node in GRAPH.nodes if node.label == "Method"}


def limitations(method_id):
    source = METHOD_NODES[method_id].ref
    edges = (e for e in GRAPH.edges if e.source == source and e.type == "HAS_LIMITATION")
    return {edge.target.id: edge.reason for edge in edges}


def test_every_runnable_method_has_a_node_and_the_reverse():
    assert set(METHOD_NODES) == set(METHODS)


@pytest.mark.parametrize("method_id", METHODS)
def test_a_node_agrees_with_its_methods_traits(method_id):
    node, method = METHOD_NODES[method_id], METHODS[method_id]
    traits = method.traits
    assert (node.title, node.type) == (method.title, traits.stage)
    assert set(node.ml_problem) == set(traits.aims)
    assert shipped_extras().get(method_id) == method.extra
    for problem, aims in traits.aims.items():
        stated = shipped_aims()[method_id][problem]
        assert (stated[0], set(stated)) == (aims[0], set(aims))

    has = limitations(method_id)
    assert ("needs_group_at_decision" in has) == traits.needs_group_at_decision
    assert ("infers_group" in has) == traits.infers_group == method().infers_group
    assert ("randomized_decisions" in has) == traits.randomizes
    assert ("not_exportable" not in has) == traits.exports == method().exports
    assert ("needs_retraining" in has) == (traits.stage != "post")
    assert traits.uses_learner or "reliance_on_estimator" in has
    assert not traits.decides_batch or "suitability" in has


WRAPPERS = [
    name
    for name, method in METHODS.items()
    if method.traits.uses_learner and "classification" in method.traits.aims
]
GROUP_MODELS = (b"GroupGuesser", b"Posteriors", b"Projection")


def fitted(method_id, **parameters):
    """On a proxy, a neutral column, and a third group of 12 rows."""
    random = np.random.default_rng(0)
    groups = np.repeat(["a", "b", "tiny"], [200, 200, 12])
    features = pd.DataFrame(random.normal(size=(412, 2)), columns=["proxy", "merit"])
    features["proxy"] += 2 * (groups == "a")
    outcome = (features.sum(axis=1) + random.normal(size=412) > 1) * 1
    method = METHODS[method_id](estimator=LEARNERS["logistic_regression"](), **parameters)
    return method.fit(features, outcome, sensitive_features=groups), features, groups


@pytest.mark.parametrize("method_id", WRAPPERS)
def test_a_node_agrees_with_what_its_fitted_method_does(method_id):
    (model, features, groups), has = fitted(method_id), limitations(method_id)
    assert any(name in pickle.dumps(model) for name in GROUP_MODELS) == ("infers_group" in has)
    if reason := has.get("intersectional_fairness"):
        says_so = f"under {SMALL_GROUP} rows is left unadjusted" in reason
        assert says_so == (model.chosen_.get("groups_left_unadjusted") == ["tiny"])
    if model.traits.stage == "pre":
        untouched = model.transform(features, sensitive_features=groups).equals(features)
        assert not untouched or "proxy_variables" in has


@pytest.mark.parametrize(
    ("method_id", "variant"),
    [(name, variant) for name in WRAPPERS for variant in METHODS[name].variants()],
)
def test_a_variant_says_whether_it_holds_a_model_of_the_group(method_id, variant):
    threshold = {"threshold": 0.3} if method_id == "feature_suppression" else {}
    model, *_ = fitted(method_id, variant=variant, **threshold)
    assert any(name in pickle.dumps(model) for name in GROUP_MODELS) == model.infers_group
    assert METHODS["equalized_odds"](estimator=model).infers_group == model.infers_group


@pytest.mark.parametrize("problem", ["classification", "regression"])
def test_the_group_metrics_and_notions_are_those_that_an_assessment_computes(problem):
    random = np.random.default_rng(0)
    scores = random.random(400)
    classifying = problem == "classification"
    observations = Observations(
        kind=problem,
        groups=pd.Categorical(random.choice(["a", "b"], 400)),
        outcome=(random.random(400) < scores) * 1.0 if classifying else scores + random.random(400),
        decisions=(scores > 0.5) * 1.0 if classifying else scores,
        scores=scores if classifying else None,
        scores_are_probabilities=classifying,
        strata=random.integers(0, 2, 400),
    )
    assessment = assess(observations, choose_pair(observations))
    for kind, computed in [("group", assessment.metrics), ("notion", assessment.notions)]:
        stated = {
            node.id for node in GRAPH.nodes if node.type == kind and problem in node.ml_problem
        }
        assert stated == set(computed)
