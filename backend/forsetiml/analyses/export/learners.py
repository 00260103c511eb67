"""Each learner's score as ONNX operators, in the learner's own precision and order of sums.

ONNX's trees add their leaves in 32 bits, in an order that depends on the number of threads. So
here they only say which leaves a row reaches, and the graph adds those up itself.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from forsetiml.analyses.export.graph import ML, Graph
from forsetiml.errors import InputError
from forsetiml.models.encoding import DenseEncoder
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.models.learner import Learner
from forsetiml.models.linear import LinearModel
from forsetiml.models.trees import TreeLearner

_MOST_NODES = 10_000_000
_LEAF, _BELOW, _AT_MOST, _EQUAL = b"LEAF", b"BRANCH_LT", b"BRANCH_LEQ", b"BRANCH_EQ"
_LARGEST_EXPONENT = np.float32(88.7)


class Tree(NamedTuple):
    """One entry for each node, the root first. A leaf's `value` is its output."""

    mode: np.ndarray
    feature: np.ndarray
    value: np.ndarray
    if_true: np.ndarray
    if_false: np.ndarray
    missing_is_true: np.ndarray


def score(graph: Graph, values: str, learner: Learner) -> str:
    """[rows, 1] of doubles."""
    if learner.constant_ is not None:
        zeros = graph.op(
            "Where", graph.op("IsNaN", graph.op("Gather", values, [0], axis=1)), 0.0, 0.0
        )
        return graph.op("Add", zeros, learner.constant_)
    classifies = learner.problem == "classification"
    if isinstance(learner, XGBoost):
        scores = _boosted(graph, values, learner)
    elif isinstance(learner, TreeLearner):
        trees = [_sklearn_tree(tree.tree_) for tree in learner.trees]
        total = _sum_of_leaves(graph, _dense(graph, values, learner.encoder_), trees)
        scores = graph.op("Div", total, float(len(trees)))
        scores = graph.op("Clip", scores, 0.0, 1.0) if classifies else scores
    else:
        assert isinstance(learner, LinearModel)
        dense = _dense(graph, values, learner.encoder_)
        scores = graph.op("MatMul", dense, learner.coefficients_[:, None])
        scores = graph.op("Add", scores, learner.intercept_)
        if classifies:
            odds_against = graph.op("Exp", graph.op("Neg", scores))
            scores = graph.op("Div", 1.0, graph.op("Add", odds_against, 1.0))
    scale = learner.outcome_scale_
    return (
        scores
        if classifies
        else graph.op("Add", graph.op("Mul", scores, scale.spread), scale.center)
    )


def _dense(graph: Graph, values: str, encoder: DenseEncoder) -> str:
    """As `DenseEncoder.transform`: scaled numbers, and marks for blanks and for categories."""
    is_category, widths = encoder.schema_.is_category, np.diff(encoder.starts)
    source = np.repeat(np.arange(len(widths)), widths)
    offset = np.arange(len(source)) - encoder.starts[source]
    means, scales = np.zeros(len(widths)), np.ones(len(widths))
    means[~is_category], scales[~is_category] = encoder.means_, encoder.scales_
    spread = graph.op("Gather", values, source, axis=1)
    blank = graph.op("IsNaN", spread)
    scaled = graph.op("Div", graph.op("Sub", spread, means[source]), scales[source])
    numbers = graph.op(
        "Where", offset == 0, graph.op("Where", blank, 0.0, scaled), graph.cast(blank, float)
    )
    one_hot = graph.cast(graph.op("Equal", spread, offset.astype(float)), float)
    return graph.op("Where", is_category[source], one_hot, numbers)


def _sum_of_leaves(graph: Graph, matrix: str, trees: Sequence[Tree]) -> str:
    """In the trees' order, and in the precision of their values."""
    sizes = [len(tree.mode) for tree in trees]
    if sum(sizes) > _MOST_NODES:
        raise InputError(f"The trees have more than {_MOST_NODES:,} nodes, too many for one file.")
    nodes = Tree(*map(np.concatenate, zip(*trees, strict=True)))
    tree_of = np.repeat(np.arange(len(trees)), sizes)
    place, leaves = np.concatenate([np.arange(size) for size in sizes]), nodes.mode == _LEAF
    reached = graph.op(
        "TreeEnsembleRegressor",
        graph.cast(matrix, np.float32),  # as both XGBoost and scikit-learn do
        domain=ML,
        n_targets=len(trees),
        nodes_treeids=tree_of,
        nodes_nodeids=place,
        nodes_modes=nodes.mode,
        nodes_featureids=np.where(leaves, 0, nodes.feature),
        nodes_values=np.where(leaves, 0.0, nodes.value),
        nodes_truenodeids=np.where(leaves, 0, nodes.if_true),
        nodes_falsenodeids=np.where(leaves, 0, nodes.if_false),
        nodes_missing_value_tracks_true=nodes.missing_is_true.astype(np.int64),
        target_treeids=tree_of[leaves],
        target_nodeids=place[leaves],
        target_ids=tree_of[leaves],
        target_weights=np.arange(leaves.sum(), dtype=float),
    )
    outputs = graph.op("Gather", nodes.value[leaves], graph.cast(reached, np.int32))
    return graph.op("Gather", graph.op("CumSum", outputs, 1), [-1], axis=1)


def _sklearn_tree(tree: Any) -> Tree:
    # scikit-learn holds a 32-bit input against a 64-bit threshold, which is the same as holding
    # it against the largest 32-bit number that is not above that threshold.
    narrow = tree.threshold.astype(np.float32)
    narrow = np.where(narrow > tree.threshold, np.nextafter(narrow, np.float32(-np.inf)), narrow)
    leaves = tree.children_left < 0
    return Tree(
        np.where(leaves, _LEAF, _AT_MOST),
        tree.feature,
        np.where(leaves, tree.value[:, 0, 0], narrow),
        tree.children_left,
        tree.children_right,
        np.zeros(len(leaves), bool),
    )


def _boosted(graph: Graph, values: str, learner: XGBoost) -> str:
    model = json.loads(learner.booster_.save_raw("json"))["learner"]
    one, classifies = np.float32(1), learner.problem == "classification"
    base = np.float32(model["learner_model_param"]["base_score"].strip("[]"))
    if classifies:
        base = np.float32(-np.log(float(one / base - one)))
    trees = [[(_LEAF, 0, base, 0, 0, False)]]
    trees += [list(_xgboost_nodes(tree)) for tree in model["gradient_booster"]["model"]["trees"]]
    arrays = [Tree(*map(np.array, zip(*nodes, strict=True))) for nodes in trees]
    margin = _sum_of_leaves(graph, values, arrays)
    if classifies:
        exponent = graph.op("Min", graph.op("Neg", margin), _LARGEST_EXPONENT)
        # The runtime's 32-bit Exp is rougher than the C library's, which XGBoost uses.
        odds_against = graph.cast(graph.op("Exp", graph.cast(exponent, float)), np.float32)
        margin = graph.op("Div", one, graph.op("Add", odds_against, one))
    return graph.cast(margin, float)


def _xgboost_nodes(tree: dict[str, Any]) -> Iterator[tuple[bytes, int, np.float32, int, int, bool]]:
    """A split on a set of categories becomes a chain that asks for one after the other."""
    spans = zip(tree["categories_segments"], tree["categories_sizes"], strict=True)
    sets = {
        node: tree["categories"][start : start + size]
        for node, (start, size) in zip(tree["categories_nodes"], spans, strict=True)
    }
    lefts, rights = tree["left_children"], tree["right_children"]
    kept = [0]  # pruning leaves nodes behind that nothing points to
    for node in kept:
        kept += [lefts[node], rights[node]] * (lefts[node] >= 0)
    starts = np.cumsum([0, *(len(sets.get(node, [0])) for node in kept)]).tolist()
    start_of = dict(zip(kept, starts, strict=False))
    for node in kept:
        feature, value = tree["split_indices"][node], np.float32(tree["split_conditions"][node])
        if lefts[node] < 0:
            yield _LEAF, 0, value, 0, 0, False
            continue
        left, right = start_of[lefts[node]], start_of[rights[node]]
        blank_goes_left = bool(tree["default_left"][node])
        if node not in sets:
            yield _BELOW, feature, value, left, right, blank_goes_left
        for asked, code in enumerate(sets.get(node, ()), 1):
            otherwise = left if asked == len(sets[node]) else start_of[node] + asked
            yield _EQUAL, feature, np.float32(code), right, otherwise, not blank_goes_left
