"""A whole causal analysis: the graph, and every causal metric for an outcome or for decisions."""

from dataclasses import dataclass

from forsetiml.causal.adjustment import Adjustment, plan_adjustment
from forsetiml.causal.counterfactual import Decide, counterfactual_change
from forsetiml.causal.discovery import Discovery, discover, discover_decisions
from forsetiml.causal.effects import Effects, WaterfallStep, decompose
from forsetiml.causal.effort import EffortGap, equality_of_effort
from forsetiml.causal.graph import CausalGraph, draw_graph
from forsetiml.causal.layout import recorded_outcome
from forsetiml.causal.overlap import Revealing
from forsetiml.causal.sample import Sample
from forsetiml.causal.spec import CausalSpec, ColumnLink
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.estimate import Estimate
from forsetiml.progress import report_progress
from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.problem import Problem


@dataclass(frozen=True)
class ModelDecisions:
    """A trained model, as far as a causal analysis needs it."""

    positions: Ints
    """The problem's rows to judge it on, which it should not have been trained on."""
    decisions: Floats
    inputs: list[str]
    """The columns that it reads, with the sensitive ones if it needs the group."""
    decide: Decide


class Measurement(Result):
    """The part of an analysis that is estimated from the rows."""

    pair: GroupPair
    rows: int
    """How many rows of the two groups were used."""
    binary: bool
    """Whether effects are differences of a rate; otherwise they are in the target's units."""
    adjustment: Adjustment
    effects: Effects
    waterfall: list[WaterfallStep]
    revealing: Revealing | None
    """The column that keeps some effects from being identified."""
    counterfactual_fairness: Estimate
    effort: EffortGap


class CausalAnalysis(CausalGraph, Measurement):
    metrics: dict[str, Estimate]
    """The causal metrics by their glossary ids."""


def analyze(problem: Problem, spec: CausalSpec) -> CausalAnalysis:
    discovery = discover(problem, spec)
    graph = draw_graph(discovery, spec)
    return combine(graph, measure(problem, discovery, spec))


def combine(graph: CausalGraph, measurement: Measurement) -> CausalAnalysis:
    effects = measurement.effects
    metrics = {
        "total_effect": effects.total,
        "effect_on_treated": effects.on_treated,
        "path_specific_effect": effects.path_specific,
        "counterfactual_fairness": measurement.counterfactual_fairness,
        "no_proxy_discrimination": graph.no_proxy_discrimination.failing,
        "no_unresolved_discrimination": graph.no_unresolved_discrimination.failing,
        "equality_of_effort": measurement.effort.difference,
    }
    return CausalAnalysis(**dict(graph), **dict(measurement), metrics=metrics)


def measure(
    problem: Problem, discovery: Discovery, spec: CausalSpec, model: ModelDecisions | None = None
) -> Measurement:
    """The effects on the recorded outcome, or on a model's decisions."""
    layout, pair = discovery.layout, discovery.pair
    recorded = Sample.of(problem, layout, pair, recorded_outcome(problem)[1]).compared()
    sample = recorded
    if model is not None:
        sample = Sample.of(problem, layout, pair, model.decisions, model.positions).compared()
        spec = without_target_edges(spec, layout.target)
    adjustment = plan_adjustment(discovery, spec)
    found = decompose(sample, adjustment, spec.seed)
    if found.effects.total.value is None:
        counterfactual = found.effects.total
        effort = EffortGap(column=None, candidates=[], difference=found.effects.total)
    else:
        report_progress(0.65, "Moving rows to the other group")
        decide = model.decide if model else None
        counterfactual = counterfactual_change(
            problem, recorded, sample, pair, adjustment.covariates, decide, spec.seed
        )
        chosen = layout.resolve([spec.effort] if spec.effort else [], "effort")
        effort = equality_of_effort(
            sample, adjustment.covariates, adjustment.mediators, next(iter(chosen), None)
        )
    return Measurement(
        pair=pair,
        rows=len(sample),
        binary=sample.binary,
        adjustment=adjustment,
        effects=found.effects,
        waterfall=found.waterfall,
        revealing=found.revealing,
        counterfactual_fairness=counterfactual,
        effort=effort,
    )


def discover_for_model(
    problem: Problem, discovery: Discovery, model: ModelDecisions, seed: int
) -> Discovery:
    """The graph with the model's decisions as its target. Draw it `without_target_edges`."""
    sample = Sample.of(problem, discovery.layout, discovery.pair, model.decisions, model.positions)
    return discover_decisions(discovery, sample, model.inputs, seed)


def without_target_edges(spec: CausalSpec, target: str) -> CausalSpec:
    """What the user said about the causes of the outcome does not bind a model of it."""

    def kept(links: list[ColumnLink]) -> list[ColumnLink]:
        return [link for link in links if target not in link.ends]

    known = spec.constraints
    constraints = known.model_copy(
        update={
            "forbidden": kept(known.forbidden),
            "required": kept(known.required),
            "tiers": [[name for name in tier if name != target] for tier in known.tiers],
        }
    )
    edits = {"added": kept(spec.added), "removed": kept(spec.removed)}
    return spec.model_copy(update={"constraints": constraints, **edits})
