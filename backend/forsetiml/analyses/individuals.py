"""The slow work on a run's single rows."""

import numpy as np

from forsetiml.analyses.experiment.restoring import Refit, RestoredRun, restore_from
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.experiment.split import Part
from forsetiml.analyses.workflow import CachedTask, Inputs, OneTask, Output, TaskKind
from forsetiml.individual.cohort import Cohort
from forsetiml.individual.counterfactuals import CausalKnowledge, Counterfactuals, FlipShares
from forsetiml.individual.distances import Distance
from forsetiml.individual.people_map import PeopleMap, draw_map
from forsetiml.individual.recourse.groups import RecourseComparison, compare_groups
from forsetiml.individual.recourse.planner import Planner
from forsetiml.individual.recourse.spec import Recourse, RecourseSpec
from forsetiml.individual.stability import individual_metrics
from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Result
from forsetiml.tables.one_hot import indicators
from forsetiml.tables.table import ReadOptions, Table


class RunTask(CachedTask):
    run_id: str
    run: RunSpec


class DistanceTask(RunTask):
    distance: Distance


class FlipTask(RunTask):
    knowledge: CausalKnowledge


class GroupRecourseTask(RunTask):
    recourse: RecourseSpec
    static: list[str]


class FileRecourseTask(RunTask):
    recourse: RecourseSpec
    options: ReadOptions


class IndividualMetrics(Result):
    metrics: dict[str, Estimate]


class FileRecourse(Recourse):
    read: int
    """How many rows the file has."""
    refit: Refit | None


def cohort_of(table: Table, run: RestoredRun, seed: int) -> Cohort:
    problem = run.split.problem
    everyone = Part(problem, np.arange(len(problem.positions)))
    return Cohort(
        table=table,
        problem=problem,
        pair=run.split.pair,
        pipeline=run.pipeline,
        train=run.split.train.rows,
        test=run.split.test.rows,
        decisions=run.predictions.decisions,
        scores=run.predictions.scores,
        seed=seed,
        identifiers=everyone.identifiers if run.pipeline.decider.randomizes else None,
    )


def _cohort(task: RunTask, inputs: Inputs) -> Cohort:
    return cohort_of(
        inputs.table, restore_from(task.run_id, task.run, inputs), task.run.experiment.seed
    )


def _map(task: RunTask, inputs: Inputs) -> Output[PeopleMap]:
    return Output(draw_map(_cohort(task, inputs)))


def _measure(task: DistanceTask, inputs: Inputs) -> Output[IndividualMetrics]:
    cohort = _cohort(task, inputs)
    metrics = individual_metrics(
        cohort.decider,
        cohort.rows(cohort.test),
        cohort.decisions,
        cohort.scores,
        sensitive=cohort.problem.roles.sensitive,
        distance=task.distance,
        seed=cohort.seed,
        design=cohort.design.take(cohort.test),
        indicators=indicators(cohort.problem),
    )
    return Output(IndividualMetrics(metrics=metrics))


def _flip(task: FlipTask, inputs: Inputs) -> Output[FlipShares]:
    return Output(Counterfactuals(_cohort(task, inputs), task.knowledge).flip_shares())


def _compare(task: GroupRecourseTask, inputs: Inputs) -> Output[RecourseComparison]:
    return Output(compare_groups(Planner(_cohort(task, inputs), task.recourse, task.static)))


def _help_file(task: FileRecourseTask, inputs: Inputs) -> Output[FileRecourse]:
    run = restore_from(task.run_id, task.run, inputs)
    planner = Planner(cohort_of(inputs.table, run, task.run.experiment.seed), task.recourse)
    table, report = run.pipeline.reader.read(inputs.files["rows"], task.options)
    found = planner.for_table(table)
    notes = [*report.skipped_sentences(), *found.notes]
    return Output(
        FileRecourse(rows=found.rows, notes=notes, read=len(table.cells), refit=run.refit)
    )


MAP = OneTask(TaskKind("map of people", RunTask, PeopleMap, _map))
METRICS = OneTask(TaskKind("individual metrics", DistanceTask, IndividualMetrics, _measure))
FLIPS = OneTask(TaskKind("counterfactuals by group", FlipTask, FlipShares, _flip))
GROUP_RECOURSE = OneTask(
    TaskKind("recourse by group", GroupRecourseTask, RecourseComparison, _compare)
)
FILE_RECOURSE = OneTask(TaskKind("recourse for a file", FileRecourseTask, FileRecourse, _help_file))
