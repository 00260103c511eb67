"""The two slow steps of a causal analysis. Each result is stored under the spec that made it."""

import numpy as np
import pandas as pd

from forsetiml.analyses.experiment.restoring import RestoredRun
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.experiment.split import Part
from forsetiml.causal.analysis import (
    CausalMeasurement,
    CausalQuestion,
    ModelDecisions,
    discover_for_model,
    measure,
)
from forsetiml.causal.discovery import Discovery, discover
from forsetiml.causal.spec import CausalConstraints, CausalSpec
from forsetiml.errors import ForsetiError, InputError
from forsetiml.jobs.tasks import Inputs, Output, TaskKind
from forsetiml.schema import Floats, Ints, Result, Spec
from forsetiml.tables.roles.preparation import prepare_outcome
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.roles.spec import Roles
from forsetiml.workbench.analyses import KeptRequest
from forsetiml.workbench.runs import restore_from


class CausalTask(KeptRequest):
    roles: Roles


class DiscoveryTask(CausalTask):
    constraints: CausalConstraints
    seed: int


class JudgedRun(Spec):
    id: str
    spec: RunSpec
    nodes: list[str]


class EffectsTask(CausalTask):
    question: CausalQuestion
    run: JudgedRun | None


class Measured(Result):
    measurement: CausalMeasurement
    decisions: Discovery | None
    """For a run, the edges into its decisions."""


def _discover(task: DiscoveryTask, inputs: Inputs) -> Output[Discovery]:
    spec = CausalSpec(constraints=task.constraints, seed=task.seed)
    return Output(discover(prepare_outcome(inputs.table, task.roles), spec))


def _measure(task: EffectsTask, inputs: Inputs) -> Output[Measured]:
    problem = prepare_outcome(inputs.table, task.roles)
    model = decisions = None
    if task.run:
        model = _model_decisions(problem, restore_from(task.run.spec, inputs))
        decisions = discover_for_model(problem, task.question, task.run.nodes, model)
    return Output(Measured(measurement=measure(problem, task.question, model), decisions=decisions))


def _model_decisions(problem: Problem, run: RestoredRun) -> ModelDecisions:
    if run.refit and not run.refit.matches:
        raise ForsetiError(run.refit.message)
    trained_on, decider = run.split.problem, run.pipeline.decider
    if not np.array_equal(trained_on.positions, problem.positions):
        raise InputError("This run was trained on other rows than the roles now select.", "run_id")
    features = trained_on.features

    def decide(rows: pd.DataFrame, groups: np.ndarray, positions: Ints) -> Floats:
        actual = features.iloc[positions].reset_index(drop=True)
        changed = actual.assign(**{name: rows[name] for name in actual.columns if name in rows})
        draws = Part(trained_on, positions).for_deciding(decider).draws
        return decider.decide_rows(decider.rows(changed, groups, draws))

    inputs = [name for name in features.columns if name in problem.columns]
    if decider.needs_group_at_decision:
        inputs += problem.roles.sensitive
    return ModelDecisions(run.split.test.rows, run.predictions.decisions, inputs, decide)


DISCOVER = TaskKind("causal graph", DiscoveryTask, _discover)
MEASURE = TaskKind("causal effects", EffectsTask, _measure)
