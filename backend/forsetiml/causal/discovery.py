"""Learning the weights between columns, with bootstrap refits and a second opinion."""

from collections.abc import Sequence
from math import ceil, sqrt

import numpy as np
import pandas as pd
from scipy.special import ndtr

from forsetiml.causal.hidden_links import GroupLinks, curved_links
from forsetiml.causal.layout import Layout, is_nominal, lay_out, recorded_outcome
from forsetiml.causal.notears import fit_notears
from forsetiml.causal.precision import effective_n
from forsetiml.causal.rules import Rules
from forsetiml.causal.sample import Sample
from forsetiml.causal.scoring import correlations, score_columns
from forsetiml.causal.second_opinion import pc_skeleton
from forsetiml.causal.spec import CausalSpec
from forsetiml.causal.thinning import thin
from forsetiml.errors import InputError
from forsetiml.extras import missing_extra
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.grouping import known_groups
from forsetiml.metrics.intervals import critical_z
from forsetiml.metrics.pair import choose_pair
from forsetiml.metrics.problems import observe
from forsetiml.progress import report_progress
from forsetiml.schema import Bools, Floats, Result
from forsetiml.tables.roles.problem import Problem

REFITS = 30
LEAST_ROWS = 30
_MOST_NODES = 30
_LEAST_PENALTY = 0.02
# Refits only count links, which settle long before the last trace of a cycle is gone.
_REFIT_TOLERANCE = 1e-5
_LEAST_THRESHOLD = 0.05
_CLEAR_Z = 3
_TIE_BREAK = 1.05
_DECIMALS = 5

Matrix = list[list[float]]


class Discovery(Result):
    """What was learned from the rows. Drawing, editing and path counting need nothing else."""

    layout: Layout
    pair: GroupPair
    rows: int
    sampled_from: int | None = None
    """The rows of a large table, of which `rows` are a sample."""
    nodes: list[str]
    """The columns of every matrix; on a wide table, those closest to the group or the target."""
    higher_means: dict[str, str]
    """What a rise in a node stands for. Nodes of unordered categories have no entry."""
    correlation: Matrix
    weights: Matrix
    """From row to column, in standard deviations."""
    refits: list[Matrix]
    pc_links: list[list[bool]]
    pc_depth: int | None
    """None where causal-learn was not installed, so that PC gave no second opinion."""
    suspected_links: list[list[bool]]
    """Never drawn: curved links to the group or the target, and all inputs of a model.

    Without a second opinion, every link that is allowed."""
    threshold: float
    """The weakest edge that is drawn unless the user says otherwise."""


def discover(problem: Problem, spec: CausalSpec, refits: int = REFITS) -> Discovery:
    layout = lay_out(problem, spec.constraints.omitted)
    outcome = recorded_outcome(problem)[1]
    if len(outcome) < LEAST_ROWS:
        raise InputError(f"A graph needs {LEAST_ROWS} rows or more, and there are {len(outcome)}.")
    rules = Rules(layout, CausalSpec(constraints=spec.constraints))
    pair = choose_pair(observe(problem), problem.unprivileged, problem.reference)
    picked = {pair.unprivileged, pair.privileged} - {problem.unprivileged, problem.reference}
    if not known_groups(list(picked)).all():
        raise InputError("Effects compare two known groups, and there are not two.", "sensitive")
    sample, sampled_from = thin(problem, layout, pair, outcome, None, spec.seed)
    scores = score_columns(sample, layout)
    nodes = _choose_nodes(scores, sample.weights, rules)
    allowed = np.array([[rules.allows(source, target) for target in nodes] for source in nodes])
    required = np.array([[rules.required.has_edge(s, t) for t in nodes] for s in nodes])
    learned = _learn(sample, scores[nodes], layout, pair, allowed, required, refits, spec.seed)
    return learned.model_copy(update={"sampled_from": sampled_from})


def discover_decisions(
    sample: Sample,
    layout: Layout,
    pair: GroupPair,
    nodes: list[str],
    inputs: Sequence[str],
    seed: int,
) -> Discovery:
    """The edges into a model's decisions, which only its `inputs` can cause."""
    causes = {layout.twins.get(name, name) for name in inputs}
    if not causes.issubset(nodes):
        # What runs through an input that is not drawn counts as direct, as in the effects.
        causes.update(layout.sensitive)
    allowed = np.outer(np.isin(nodes, list(causes)), np.isin(nodes, layout.target))
    scores = score_columns(sample, layout)[nodes]
    learned = _learn(sample, scores, layout, pair, allowed, np.zeros_like(allowed), REFITS, seed)
    return learned.model_copy(update={"suspected_links": (allowed | allowed.T).tolist()})


def with_decisions(discovery: Discovery, decisions: Discovery) -> Discovery:
    """The same graph with the model's decisions in the target's place."""
    into_target = np.isin(discovery.nodes, discovery.layout.target)
    at_target = into_target[:, None] | into_target
    # Of two categories, the decisions can favor the one that the outcome does not.
    meanings = discovery.higher_means, decisions.higher_means
    signs = [[1 if meanings[0].get(n) == meanings[1].get(n) else -1] for n in discovery.nodes]
    decisions = decisions.model_copy(update={"weights": np.multiply(decisions.weights, signs)})
    if decisions.pc_depth is None:
        discovery = discovery.model_copy(update={"pc_depth": None})
    return discovery.model_copy(
        update={
            field: np.where(
                at_target, getattr(decisions, field), getattr(discovery, field)
            ).tolist()
            for field in ("weights", "refits", "pc_links", "suspected_links")
            if getattr(discovery, field)
        }
    )


def _learn(
    sample: Sample,
    scores: pd.DataFrame,
    layout: Layout,
    pair: GroupPair,
    allowed: Bools,
    required: Bools,
    refits: int,
    seed: int,
) -> Discovery:
    matrix, design = scores.to_numpy(), sample.design
    correlation = correlations(matrix, sample.weights)
    # A link is as sure as the better known of its ends, so the worst known column covers them all.
    rows = round(min(effective_n(design, np.nan_to_num(column)) for column in matrix.T))
    noise = 1 / sqrt(rows)
    penalty = max(_LEAST_PENALTY, noise)
    # On standardized columns both directions of a lone edge fit alike, and an exact tie makes the
    # optimizer shrink both to nothing. So one of the two costs a little more.
    costs = penalty * np.where(np.tri(len(allowed), dtype=bool) & allowed.T, _TIE_BREAK, 1.0)
    # The two groups furthest apart differ by chance alone, so their links need more evidence.
    of_group = scores.columns.isin(layout.sensitive)
    surcharge = max(critical_z(ndtr(-_CLEAR_Z) / pair.choices) - _CLEAR_Z, 0) * noise
    costs += surcharge * (of_group[:, None] | of_group)

    group_links = GroupLinks(sample, scores, layout, allowed)

    random = np.random.default_rng(seed)
    resampled = []
    for done in range(refits):
        report_progress(done / (refits + 2), "Refitting the graph on resampled rows")
        drawn, replicate = design.resample(np.zeros(len(sample), np.int64), random)
        mass = np.bincount(drawn, replicate.mass, len(sample)).astype(float)
        gram = correlations(matrix, mass)
        refit = fit_notears(gram, costs, allowed, required, _REFIT_TOLERANCE)
        resampled.append(group_links.added_to(refit, penalty, mass))
    report_progress(refits / (refits + 2), "Asking PC for a second opinion")
    threshold = max(_LEAST_THRESHOLD, ceil(100 * (_CLEAR_Z * noise - penalty)) / 100)
    linkable = allowed | allowed.T
    if missing_extra("causal", "PC"):
        # PC might have found any of these, so no criterion may pass for want of it.
        links, depth, suspected = np.zeros_like(linkable), None, linkable
    else:
        links, depth = pc_skeleton(correlation, rows, linkable, threshold)
        links = group_links.seen_by_pc(links, rows, threshold)
        suspected = curved_links(sample, scores, layout, threshold) & linkable
    weights = group_links.added_to(fit_notears(correlation, costs, allowed, required), penalty)
    return Discovery(
        layout=layout,
        pair=pair,
        rows=len(sample),
        nodes=list(scores.columns),
        higher_means=_higher_means(sample, scores, layout),
        correlation=correlation.tolist(),
        weights=weights.round(_DECIMALS).tolist(),
        refits=np.round(resampled, _DECIMALS).tolist(),
        pc_links=links.tolist(),
        pc_depth=depth,
        suspected_links=suspected.tolist(),
        threshold=threshold,
    )


def _choose_nodes(scores: pd.DataFrame, weights: Floats, rules: Rules) -> list[str]:
    """In an order that follows from the data, so that no result depends on the file's order."""
    layout = rules.layout
    strength = pd.DataFrame(
        np.abs(correlations(scores.to_numpy(), weights)), layout.names, layout.names
    )
    relevance = strength[[*layout.sensitive, layout.target]].max(axis=1)
    needed = {*layout.sensitive, layout.target, *(end for e in rules.required.edges for end in e)}
    ranked = sorted(layout.names, key=lambda name: (name not in needed, -relevance[name], name))
    chosen = ranked[: max(_MOST_NODES, len(needed))]
    return sorted(chosen, key=lambda name: (strength[layout.target][name], name))


def _higher_means(sample: Sample, scores: pd.DataFrame, layout: Layout) -> dict[str, str]:
    meanings = {layout.target: "favorable" if sample.binary else "higher"}
    for name in scores.columns.drop(layout.target):
        column = sample.columns[name]
        if not is_nominal(column):
            meanings[name] = "higher"
        elif column.nunique(dropna=False) == 2:
            value = column.iloc[int(scores[name].argmax())]
            meanings[name] = "blank" if pd.isna(value) else str(value)
    return meanings
