"""A causal analysis: learn the graph, and then estimate the effects on it."""

import numpy as np

from forsetiml.analyses.causal.presenter import causal_findings, causal_report, causal_title
from forsetiml.analyses.experiment.causal_goal import deciding
from forsetiml.analyses.experiment.restoring import RestoredRun, restore_from
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.workflow import (
    CachedTask,
    Done,
    Inputs,
    OneTask,
    Output,
    State,
    Task,
    TaskKind,
    Workflow,
)
from forsetiml.causal.analysis import (
    CausalAnalysis,
    CausalMeasurement,
    CausalQuestion,
    ModelDecisions,
    combine,
    discover_for_model,
    measure,
    pose_question,
    without_target_edges,
)
from forsetiml.causal.discovery import Discovery, discover, with_decisions
from forsetiml.causal.graph import CausalGraph, draw_graph
from forsetiml.causal.layout import lay_out
from forsetiml.causal.rules import Rules
from forsetiml.causal.spec import CausalConstraints, CausalSpec
from forsetiml.errors import ForsetiError, InputError
from forsetiml.present.report import Finding, Origin, Report
from forsetiml.schema import Result, Spec
from forsetiml.tables.roles.preparation import prepare_outcome
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import Table


class ExplainedRun(Spec):
    id: str
    spec: RunSpec


class CausalRequest(Spec):
    roles: Roles
    spec: CausalSpec
    run: ExplainedRun | None = None
    """Its decisions take the outcome's place. The state's files are then the run's."""


class CausalTask(CachedTask):
    roles: Roles


class DiscoveryTask(CausalTask):
    constraints: CausalConstraints
    seed: int


class JudgedRun(ExplainedRun):
    nodes: list[str]


class EffectsTask(CausalTask):
    question: CausalQuestion
    run: JudgedRun | None


class Measured(Result):
    measurement: CausalMeasurement
    decisions: Discovery | None
    """For a run, the edges into its decisions."""


class CausalProgress(Result):
    discovery: Discovery | None = None
    measured: Measured | None = None


class CausalResult(CausalAnalysis):
    id: str | None = None
    """Of its report, if it is stored."""
    roles: Roles
    spec: CausalSpec
    run_id: str | None
    """The run whose decisions it explains, in place of the outcome."""
    findings: list[Finding]
    """What it says, its conclusion first."""


def _discover(task: DiscoveryTask, inputs: Inputs) -> Output[Discovery]:
    spec = CausalSpec(constraints=task.constraints, seed=task.seed)
    return Output(discover(prepare_outcome(inputs.table, task.roles), spec))


def _measure(task: EffectsTask, inputs: Inputs) -> Output[Measured]:
    problem = prepare_outcome(inputs.table, task.roles)
    model = decisions = None
    if task.run:
        model = _model_decisions(problem, restore_from(task.run.id, task.run.spec, inputs))
        decisions = discover_for_model(problem, task.question, task.run.nodes, model)
    return Output(Measured(measurement=measure(problem, task.question, model), decisions=decisions))


def _model_decisions(problem: Problem, run: RestoredRun) -> ModelDecisions:
    if run.refit and not run.refit.matches:
        raise ForsetiError(run.refit.message)
    trained_on, decider = run.split.problem, run.pipeline.decider
    if not np.array_equal(trained_on.positions, problem.positions):
        raise InputError("This run was trained on other rows than the roles now select.", "run_id")
    inputs = [name for name in trained_on.features.columns if name in problem.columns]
    if decider.needs_group_at_decision:
        inputs += problem.roles.sensitive
    decide = deciding(trained_on, decider)
    return ModelDecisions(run.split.test.rows, run.predictions.decisions, inputs, decide)


# The store keeps each step under the spec that made it, so an edit repeats only what it changes.
DISCOVERY = OneTask(
    TaskKind("causal graph", DiscoveryTask, Discovery, _discover), "Learning the graph"
)
EFFECTS = OneTask(
    TaskKind("causal effects", EffectsTask, Measured, _measure), "Estimating the effects"
)
CausalState = State[CausalRequest, CausalProgress]


class CausalWorkflow(Workflow[CausalRequest, CausalProgress, CausalResult]):
    spec_type, known_type = CausalRequest, CausalProgress
    task_kinds = (DISCOVERY.kind, EFFECTS.kind)

    def plan(self, table: Table, spec: CausalRequest) -> CausalState:
        Rules(lay_out(prepare_outcome(table, spec.roles), spec.spec.constraints.omitted), spec.spec)
        return self.unchecked(spec)

    def unchecked(self, spec: CausalRequest) -> CausalState:
        """For a graph that may have been learned already, which spares reading the table."""
        return State(causal_title(spec.roles, bool(spec.run)), spec, CausalProgress())

    def next_tasks(self, state: CausalState) -> list[Task]:
        roles, spec, run = state.spec.roles, state.spec.spec, state.spec.run
        if (discovery := state.known.discovery) is None:
            learning = DiscoveryTask(roles=roles, constraints=spec.constraints, seed=spec.seed)
            return [DISCOVERY.kind.task(DISCOVERY.label, learning)]
        if state.known.measured:
            return []
        draw_graph(discovery, spec)  # refuses edits that do not fit, before any effect is estimated
        measuring = EffectsTask(
            roles=roles,
            question=pose_question(discovery, _binding(state.spec, discovery)),
            run=run and JudgedRun(**dict(run), nodes=discovery.nodes),
        )
        return [EFFECTS.kind.task(EFFECTS.label, measuring, state.files)]

    def absorb(self, state: CausalState, done: Done) -> None:
        part = "discovery" if isinstance(done.spec, DiscoveryTask) else "measured"
        state.learn(**{part: done.result})

    def graph(self, state: CausalState) -> CausalGraph | None:
        """It is known before the effects are, unless it leads to a run's decisions."""
        discovery, measured = state.known.discovery, state.known.measured
        if discovery is None or (state.spec.run and not measured):
            return None
        spec = _binding(state.spec, discovery)
        if measured and measured.decisions:
            discovery = with_decisions(discovery, measured.decisions)
        return draw_graph(discovery, spec)

    def result(self, state: CausalState) -> CausalResult | None:
        if not ((measured := state.known.measured) and (graph := self.graph(state))):
            return None
        analysis, asked = combine(graph, measured.measurement), state.spec
        return CausalResult(
            **dict(analysis),
            roles=asked.roles,
            spec=asked.spec,
            run_id=asked.run and asked.run.id,
            findings=causal_findings(analysis, bool(asked.run)),
        )

    def report(self, result: CausalResult, origin: Origin) -> Report:
        return causal_report(result, result.roles, result.spec, result.run_id, origin)


def _binding(asked: CausalRequest, discovery: Discovery) -> CausalSpec:
    return without_target_edges(asked.spec, discovery.layout.target) if asked.run else asked.spec


CAUSAL = CausalWorkflow()
