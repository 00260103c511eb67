"""The shipped graph is well formed."""

import re
from collections import Counter

from forsetiml.knowledge.elements import EDGE_TYPES, LABELS
from forsetiml.knowledge.shipped import shipped_graph
from forsetiml.metrics.glossary import GLOSSARY

GRAPH = shipped_graph()

ENDS = {
    "ADHERES_TO": {("FairnessNotion", "FairnessNotion"), ("FairnessNotion", "Paradigm")},
    "BELONGS_TO": {("Metric", "Paradigm")},
    "CONFORMS_TO": {("Metric", "FairnessNotion")},
    "CAN_BE_IMPROVED_BY": {("Metric", "Method")},
    "ADDRESSES": {("Method", "FairnessNotion")},
    "HAS_LIMITATION": {("Method", "Limitation"), ("Metric", "Limitation")},
    "CAUSES": {("Method", "Conflict")},
    "INCOMPATIBLE_WITH": {("FairnessNotion", "FairnessNotion")},
}


def ids(label, kind=None):
    return {node.id for node in GRAPH.nodes if node.label == label and kind in (None, node.type)}


def test_every_kind_of_node_and_edge_is_used_between_the_right_ends():
    assert {node.label for node in GRAPH.nodes} == set(LABELS)
    for kind in EDGE_TYPES:
        ends = {(edge.source.label, edge.target.label) for edge in GRAPH.edges if edge.type == kind}
        assert ends == ENDS[kind]


def test_edges_join_exactly_the_nodes_that_exist():
    assert {end for edge in GRAPH.edges for end in (edge.source, edge.target)} == {
        node.ref for node in GRAPH.nodes
    }


def test_nothing_is_stated_twice():
    assert max(Counter(node.ref for node in GRAPH.nodes).values()) == 1
    assert max(Counter((edge.type, edge.source, edge.target) for edge in GRAPH.edges).values()) == 1


def test_each_judgment_has_one_sentence_as_its_reason():
    judgments = ("HAS_LIMITATION", "CAUSES", "ADDRESSES", "INCOMPATIBLE_WITH")
    for edge in GRAPH.edges:
        if edge.type in judgments or edge.strength:
            assert re.fullmatch(r"[A-Z][^.]{20,}\.", edge.reason), edge
            assert edge.ml_problem, edge


def test_every_node_is_described_and_every_method_cites_a_paper():
    for node in GRAPH.nodes:
        assert node.description, node
        if node.label == "Method":
            assert re.match(r"[A-Z][\w .]+ (19|20)\d\d, \w", node.paper), node


def test_metrics_and_notions_are_those_of_the_glossary():
    for label, kind, term_kind in [
        ("Metric", None, "metric"),
        ("FairnessNotion", "notion", "notion"),
    ]:
        assert ids(label, kind) == {term.id for term in GLOSSARY.values() if term.kind == term_kind}


def test_the_ids_that_scripts_rely_on():
    goals = "independence separation sufficiency loss individual causal"
    assert ids("FairnessNotion", "goal") == set(goals.split())
    assert ids("Paradigm") == {"group", "individual", "causal"}
    conflicts = "fairness_accuracy_tradeoff transparency interpretability between_metrics"
    assert ids("Conflict") == set(conflicts.split())
    tabs = {
        "data": "loss_of_content indirect_bias proxy_variables reliance_on_data",
        "model": "complexity overfitting assumption_of_linearity reliance_on_estimator",
        "fairness": "intersectional_fairness reliance_on_fairness_constraints "
        "conflicting_fairness_requirements suitability",
        "performance": "computational_cost model_performance reliance_on_parameters",
        "deployment": "needs_group_at_decision infers_group randomized_decisions not_exportable "
        "needs_retraining",
    }
    for tab, limitations in tabs.items():
        assert ids("Limitation", tab) == set(limitations.split())
