"""A whole causal analysis: the graph, and every causal metric for an outcome or for decisions."""

from dataclasses import dataclass
from functools import partial

from pydantic import Field

from forsetiml.causal.adjustment import Adjustment, plan_adjustment
from forsetiml.causal.assumptions import assumptions
from forsetiml.causal.counterfactual import Decide, counterfactual_change
from forsetiml.causal.discovery import Discovery, discover_decisions
from forsetiml.causal.effects import Effects, WaterfallStep, decompose
from forsetiml.causal.effort import EffortGap, equality_of_effort
from forsetiml.causal.graph import CausalGraph
from forsetiml.causal.layout import Layout, lay_out, recorded_outcome
from forsetiml.causal.overlap import Revealing
from forsetiml.causal.spec import CausalSpec, ColumnLink
from forsetiml.causal.thinning import sampling_note, thin
from forsetiml.errors import InputError
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.estimate import Estimate
from forsetiml.progress import report_progress
from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import Problem, RowAccount


@dataclass(frozen=True)
class ModelDecisions:
    """A trained model, as far as a causal analysis needs it."""

    positions: Ints
    """The problem's rows to judge it on, which it should not have been trained on."""
    decisions: Floats
    inputs: list[str]
    """The columns that it reads, with the sensitive ones if it needs the group."""
    decide: Decide


class CausalQuestion(Result):
    """All that the effects depend on, so that other changes to a graph need no new estimate."""

    layout: Layout
    pair: GroupPair
    adjustment: Adjustment
    effort: str | None
    seed: int


class CausalMeasurement(Result):
    """The part of an analysis that is estimated from the rows."""

    pair: GroupPair
    rows: int
    """How many rows of the two groups were used."""
    effects_sampling: str | None = None
    """Says so where those are a sample of a large table."""
    binary: bool
    """Whether effects are differences of a rate; otherwise they are in the target's units."""
    adjustment: Adjustment
    effects: Effects
    """The gap, split into its direct, indirect and confounded parts."""
    waterfall: list[WaterfallStep]
    revealing: Revealing | None
    """The column that keeps some effects from being identified."""
    counterfactual_fairness: Estimate
    effort: EffortGap
    account: RowAccount | None = None
    """The table's rows: how many were read and used, and why the others were not."""
    notices: list[Notice] = Field(default_factory=list)
    """What was assumed about the rows and the columns."""


class CausalAnalysis(CausalGraph, CausalMeasurement):
    metrics: dict[str, Estimate]
    """The causal metrics by their glossary ids."""


def combine(graph: CausalGraph, measurement: CausalMeasurement) -> CausalAnalysis:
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


def pose_question(discovery: Discovery, spec: CausalSpec) -> CausalQuestion:
    layout, adjustment = discovery.layout, plan_adjustment(discovery, spec)
    chosen = layout.resolve([spec.effort] if spec.effort else [], "effort")
    if not set(chosen) <= set(layout.changeable):
        raise InputError(f"{spec.effort!r} is nothing that a person can change.", "effort")
    effort = next((name for name in chosen if name in adjustment.mediators), None)
    return CausalQuestion(
        layout=layout, pair=discovery.pair, adjustment=adjustment, effort=effort, seed=spec.seed
    )


def measure(
    problem: Problem, question: CausalQuestion, model: ModelDecisions | None = None
) -> CausalMeasurement:
    """The effects on the recorded outcome, or on a model's decisions."""
    layout, pair, adjustment = question.layout, question.pair, question.adjustment
    compared = partial(thin, problem, layout, pair, seed=question.seed, only_pair=True)
    recorded, sampled_from = compared(recorded_outcome(problem)[1], None)
    sample = recorded
    if model is not None:
        sample, sampled_from = compared(model.decisions, model.positions)
    found = decompose(sample, adjustment, question.seed, pair.tail)
    if found.effects.total.value is None:
        counterfactual = found.effects.total
        effort = EffortGap(column=None, candidates=[], difference=found.effects.total)
    else:
        report_progress(0.65, "Moving rows to the other group")
        if model is None:
            used = {*adjustment.covariates, *adjustment.mediators}
            changeable = [name for name in layout.changeable if name in used]
            moved, decide = layout.model_copy(update={"changeable": changeable}), None
        else:
            # A model still reads the columns that were left out, so they change with the group too.
            moved, decide = lay_out(problem), model.decide
        counterfactual = counterfactual_change(
            problem, moved, recorded, sample, pair, adjustment.covariates, decide, question.seed
        )
        effort = equality_of_effort(
            sample, adjustment.covariates, adjustment.mediators, question.effort, pair.tail
        )
    return CausalMeasurement(
        pair=pair,
        rows=len(sample),
        effects_sampling=sampling_note("The effects are estimated", len(sample), sampled_from),
        binary=sample.binary,
        adjustment=adjustment,
        effects=found.effects,
        waterfall=found.waterfall,
        revealing=found.revealing,
        counterfactual_fairness=counterfactual,
        effort=effort,
        account=problem.account,
        notices=list(assumptions(problem, layout, pair)),
    )


def discover_for_model(
    problem: Problem, question: CausalQuestion, nodes: list[str], model: ModelDecisions
) -> Discovery:
    """Only the edges into the model's decisions; `with_decisions` joins them to a graph."""
    sample, _ = thin(
        problem, question.layout, question.pair, model.decisions, model.positions, question.seed
    )
    return discover_decisions(
        sample, question.layout, question.pair, nodes, model.inputs, question.seed
    )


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
