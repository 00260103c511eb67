"""Work on many of a run's rows. Each result is stored under the request that made it."""

from collections.abc import Callable
from typing import Any

from pydantic import JsonValue

from forsetiml.individual.counterfactuals import FlipShares
from forsetiml.individual.distances import Distance
from forsetiml.individual.people_map import PeopleMap
from forsetiml.individual.recourse.groups import RecourseComparison
from forsetiml.individual.recourse.planner import Planner
from forsetiml.individual.recourse.spec import RecourseSpec
from forsetiml.jobs.status import Job
from forsetiml.jobs.tasks import TaskKind
from forsetiml.schema import Result
from forsetiml.storage.files import content_hash
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench import individuals_tasks as tasks
from forsetiml.workbench.analyses import delete_analysis, find_analysis, kept_answer, start_analysis
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.individuals import causal_knowledge, run_cohort
from forsetiml.workbench.individuals_tasks import FileRecourse, IndividualMetrics, RunTask
from forsetiml.workbench.runs import get_run, run_files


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


def people_map(bench: Workbench, run_id: str) -> RequestedMap:
    job, result = _stored_or_started(bench, tasks.MAP, run_id)
    return RequestedMap(job=job, result=result)


def metrics_by_distance(bench: Workbench, run_id: str, distance: Distance) -> RequestedMetrics:
    job, result = _stored_or_started(bench, tasks.METRICS, run_id, distance=distance)
    return RequestedMetrics(job=job, result=result)


def flip_shares(bench: Workbench, run_id: str) -> RequestedFlips:
    knowledge, _ = causal_knowledge(bench, run_id)
    job, result = _stored_or_started(bench, tasks.FLIPS, run_id, knowledge=knowledge)
    return RequestedFlips(job=job, result=result)


def group_recourse(bench: Workbench, run_id: str, spec: RecourseSpec) -> RequestedRecourse:
    static = causal_knowledge(bench, run_id)[0].static
    Planner(run_cohort(bench, run_id), spec, static)  # refuses bad input before any job exists
    kind = tasks.GROUP_RECOURSE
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
    task = tasks.FileRecourseTask(run_id=run_id, run=run, recourse=spec, options=options)
    job = _start(bench, tasks.FILE_RECOURSE, task, {"rows": data})
    try:
        wait(job).raise_on_failure()
        with bench.store.reading() as session:
            record = find_analysis(session, job.analysis_kind, job.analysis_id)
            return FileRecourse.model_validate(record.result)
    finally:
        delete_analysis(bench, job.analysis_id)


def _stored_or_started(
    bench: Workbench, kind: TaskKind[Any, Any], run_id: str, **request: Any
) -> tuple[Job, JsonValue]:
    stored = get_run(bench, run_id)
    task = kind.spec_type(run_id=run_id, run=stored.spec, **request)
    kept = kept_answer(bench, stored.experiment.dataset_id, kind.name, task)
    return kept or (_start(bench, kind, task, {}), None)


def _start(
    bench: Workbench, kind: TaskKind[Any, Any], task: RunTask, uploads: dict[str, bytes]
) -> Job:
    experiment, title = get_run(bench, task.run_id).experiment, kind.name.capitalize()
    hashes = {name: content_hash(data) for name, data in uploads.items()}
    return start_analysis(
        bench,
        kind=kind.name,
        name=title,
        dataset_id=experiment.dataset_id,
        parent_id=experiment.id,
        spec=task,
        uploads=uploads,
        tasks=[kind.task(title, task, run_files(bench, task.run_id) | hashes)],
    )
