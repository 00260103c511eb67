"""What the graph says of a method or a metric is what its code declares."""

import numpy as np
import pandas as pd
import pytest

from forsetiml.knowledge.shipped import shipped_aims, shipped_graph
from forsetiml.metrics.assess import assess
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair
from forsetiml.mitigation.registry import METHODS

GRAPH = shipped_graph()
METHOD_NODES = {node.id: node for node in GRAPH.nodes if node.label == "Method"}


def limitations(method_id):
    source = METHOD_NODES[method_id].ref
    return {e.target.id for e in GRAPH.edges if e.source == source and e.type == "HAS_LIMITATION"}


def test_every_runnable_method_has_a_node_and_the_reverse():
    assert set(METHOD_NODES) == set(METHODS)


@pytest.mark.parametrize("method_id", METHODS)
def test_a_node_agrees_with_its_methods_traits(method_id):
    node, method = METHOD_NODES[method_id], METHODS[method_id]
    traits = method.traits
    assert (node.title, node.type) == (method.title, traits.stage)
    assert set(node.ml_problem) == set(traits.aims)
    for problem, aims in traits.aims.items():
        stated = shipped_aims()[method_id][problem]
        assert (stated[0], set(stated)) == (aims[0], set(aims))

    has = limitations(method_id)
    assert ("needs_group_at_decision" in has) == traits.needs_group_at_decision
    assert ("randomized_decisions" in has) == traits.randomizes
    assert ("needs_retraining" in has) == (traits.stage != "post")
    assert traits.uses_learner or "reliance_on_estimator" in has
    assert not traits.decides_batch or "suitability" in has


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
