"""A run's single rows. One row is answered at once; work on many is a job, stored for reuse."""

from collections.abc import Callable
from typing import Any

from pydantic import JsonValue

from forsetiml.analyses import individuals as work
from forsetiml.analyses.experiment.restoring import Refit
from forsetiml.analyses.individuals import FileRecourse, IndividualMetrics, cohort_of
from forsetiml.analyses.workflow import OneTask
from forsetiml.individual import filtering, inspection
from forsetiml.individual.cohort import Cohort
from forsetiml.individual.columns import ColumnChoice, column_choices
from forsetiml.individual.counterfactuals import (
    CausalKnowledge,
    Counterfactual,
    Counterfactuals,
    FlipShares,
    named_groups,
)
from forsetiml.individual.distances import Distance
from forsetiml.individual.filtering import FoundPeople, PeopleQuery
from forsetiml.individual.inspection import EditedRow, Inspection, RowEdit
from forsetiml.individual.people_map import PeopleMap
from forsetiml.individual.recourse.groups import RecourseComparison
from forsetiml.individual.recourse.planner import Planner
from forsetiml.individual.recourse.spec import Recourse, RecourseSpec
from forsetiml.jobs.status import Job
from forsetiml.schema import Result
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.analyses import cached_answer, delete_analysis, find_analysis
from forsetiml.workbench.bench import Workbench, cached_in_memory
from forsetiml.workbench.causal import causal_view
from forsetiml.workbench.datasets import get_dataset
from forsetiml.workbench.runs import get_run, restored_run, start_on_run


class IndividualsSetup(Result):
    rows: int
    """How many rows the file has."""
    columns: list[ColumnChoice]
    groups: list[str]
    sees_group: bool
    """False where changing the sensitive columns alone cannot change any result."""
    batch_note: str | None
    """Why a single row has no decision, where it has none."""
    graph_note: str
    """Which causal assumptions the counterfactuals follow."""
    refit: Refit | None


class Requested(Result):
    job: Job
    """Until it is done, `result` is None."""


class RequestedMap(Requested):
    result: PeopleMap | None


class RequestedMetrics(Requested):
    result: IndividualMetrics | None


class RequestedFlips(Requested):
    result: FlipShares | None


class RequestedRecourse(Requested):
    result: RecourseComparison | None


def run_cohort(bench: Workbench, run_id: str) -> Cohort:
    restored_run(bench, run_id)  # refuses a deleted run
    return _run_cohort(bench, run_id)


@cached_in_memory
def _run_cohort(bench: Workbench, run_id: str) -> Cohort:
    stored = get_run(bench, run_id)
    table = bench.table(stored.experiment.dataset_id)
    return cohort_of(table, restored_run(bench, run_id), stored.spec.experiment.seed)


def causal_knowledge(bench: Workbench, run_id: str) -> tuple[CausalKnowledge, str]:
    """What the data set's causal graph says, if it is about this run's roles, and a note."""
    stored = get_run(bench, run_id)
    dataset_id, static = stored.experiment.dataset_id, stored.spec.experiment.roles.static
    default = "They assume that the group can affect every column that is not static."
    if (roles := get_dataset(bench, dataset_id).roles) is None:
        return CausalKnowledge(static=static), default
    view = causal_view(bench, dataset_id)
    matches = any(run.id == run_id for run in view.runs)
    if view.spec and matches and not view.conflict:
        note = "They follow the data set's causal graph, with its tiers and edits."
        return CausalKnowledge(
            spec=view.spec, static=roles.static, changeable=roles.changeable
        ), note
    if view.spec:
        default += " The data set's causal graph does not fit this run's roles, so it is not used."
    return CausalKnowledge(static=sorted({*static, *(roles.static if matches else ())})), default


def individuals_setup(bench: Workbench, run_id: str) -> IndividualsSetup:
    """The columns and groups, and what this run can say about one row."""
    cohort = run_cohort(bench, run_id)
    knowledge, note = causal_knowledge(bench, run_id)
    return IndividualsSetup(
        rows=cohort.problem.account.read,
        columns=column_choices(cohort, knowledge.static),
        groups=named_groups(cohort),
        sees_group=cohort.sees_group,
        batch_note=cohort.batch_note,
        graph_note=note,
        refit=restored_run(bench, run_id).refit,
    )


def find_people(bench: Workbench, run_id: str, query: PeopleQuery) -> FoundPeople:
    """A page of the test rows that have the given values."""
    return filtering.find_people(run_cohort(bench, run_id), query)


def inspect_row(bench: Workbench, run_id: str, row: int) -> Inspection:
    """A row's values and result, what drove it, and its nearest neighbors."""
    return inspection.inspect_row(run_cohort(bench, run_id), row)


def edit_row(bench: Workbench, run_id: str, row: int, edit: RowEdit) -> EditedRow:
    """The result of a row with some values changed. Nothing is stored."""
    return inspection.edit_row(run_cohort(bench, run_id), row, edit)


def row_counterfactual(bench: Workbench, run_id: str, row: int, to: str | None) -> Counterfactual:
    """The row in another group: with that alone changed, and with its effects."""
    knowledge, _ = causal_knowledge(bench, run_id)
    return _counterfactuals(bench, run_id, knowledge.model_dump_json()).of_row(row, to)


@cached_in_memory
def _counterfactuals(bench: Workbench, run_id: str, knowledge: str) -> Counterfactuals:
    cohort = run_cohort(bench, run_id)
    return Counterfactuals(cohort, CausalKnowledge.model_validate_json(knowledge))


def row_recourse(bench: Workbench, run_id: str, row: int, spec: RecourseSpec) -> Recourse:
    """Up to three changes that reach the wanted result; no row if it has that already."""
    cohort, (knowledge, _) = run_cohort(bench, run_id), causal_knowledge(bench, run_id)
    return Planner(cohort, spec, knowledge.static).for_places(cohort.locate(row))


def people_map(bench: Workbench, run_id: str) -> RequestedMap:
    """The map and the similar pairs. The first call starts their job."""
    job, result = _stored_or_started(bench, work.MAP, run_id)
    return RequestedMap(job=job, result=result)


def metrics_by_distance(bench: Workbench, run_id: str, distance: Distance) -> RequestedMetrics:
    """The individual metrics under a distance. The first call starts their job."""
    job, result = _stored_or_started(bench, work.METRICS, run_id, distance=distance)
    return RequestedMetrics(job=job, result=result)


def flip_shares(bench: Workbench, run_id: str) -> RequestedFlips:
    """By group, the share whose decision flips in another. The first call starts the job."""
    knowledge, _ = causal_knowledge(bench, run_id)
    job, result = _stored_or_started(bench, work.FLIPS, run_id, knowledge=knowledge)
    return RequestedFlips(job=job, result=result)


def group_recourse(bench: Workbench, run_id: str, spec: RecourseSpec) -> RequestedRecourse:
    """By group, the share with recourse and its effort. The first call starts the job."""
    static = causal_knowledge(bench, run_id)[0].static
    Planner(run_cohort(bench, run_id), spec, static)  # refuses bad input before any job exists
    kind = work.GROUP_RECOURSE
    job, result = _stored_or_started(bench, kind, run_id, recourse=spec, static=static)
    return RequestedRecourse(job=job, result=result)


def file_recourse(
    bench: Workbench,
    run_id: str,
    data: bytes,
    options: ReadOptions,
    spec: RecourseSpec,
    wait: Callable[[Job], Job],
) -> FileRecourse:
    """The home folder keeps no copy of these rows."""
    run = get_run(bench, run_id).spec
    task = work.FileRecourseTask(run_id=run_id, run=run, recourse=spec, options=options)
    job = start_on_run(bench, work.FILE_RECOURSE.kind.name, run_id, task, uploads={"rows": data})
    try:
        wait(job).raise_on_failure()
        with bench.store.reading() as session:
            record = find_analysis(session, job.analysis_kind, job.analysis_id)
            return FileRecourse.model_validate(record.result)
    finally:
        delete_analysis(bench, job.analysis_id)


def _stored_or_started(
    bench: Workbench, workflow: OneTask[Any, Any], run_id: str, **request: Any
) -> tuple[Job, JsonValue]:
    stored, kind = get_run(bench, run_id), workflow.kind.name
    task = workflow.spec_type(run_id=run_id, run=stored.spec, **request)
    cached = cached_answer(bench, stored.experiment.dataset_id, kind, task)
    return cached or (start_on_run(bench, kind, run_id, task), None)
