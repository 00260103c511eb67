"""Training a baseline and its mitigated runs."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from forsetiml.analyses.experiment.assembly import run_title
from forsetiml.analyses.experiment.planning import (
    ExperimentPlan,
    Refusal,
    feasible_mitigations,
    plan_experiment,
)
from forsetiml.analyses.experiment.ranking import RunSummary
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.running import Baseline, mitigated_spec, perform_run, split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, Mitigation, RunSpec
from forsetiml.errors import InputError
from forsetiml.jobs.status import Job
from forsetiml.jobs.tasks import Completion, Inputs, Output, Task, TaskKind
from forsetiml.models.registry import find_learner
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord, RunRecord, new_id
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    AnalysisRequest,
    find_analysis,
    header_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench

KIND = "experiment"


class MitigationRequest(Spec):
    mitigations: list[Mitigation] = Field(default_factory=list, max_length=100)
    skip_refused: bool = False
    """Leave out the mitigations that cannot work, instead of refusing them all."""


class ExperimentRequest(MitigationRequest, AnalysisRequest):
    spec: ExperimentSpec


class StartedExperiment(Result):
    id: str
    job: Job
    refused: list[Refusal]


class Experiment(AnalysisHeader):
    spec: ExperimentSpec
    plan: ExperimentPlan
    runs: list[Run]
    """The finished runs, the baseline first."""
    jobs: list[Job]
    """Oldest first. Each task is one run: waiting, running, done, failed or cancelled."""


class TrainingTask(Spec):
    run_id: str = Field(default_factory=new_id)
    run: RunSpec
    baseline: Run | None = None
    then: list[Mitigation] = Field(default_factory=list)
    """What to apply once this baseline stands."""


def _train(task: TrainingTask, inputs: Inputs) -> Output[Run]:
    baseline = Baseline.stored(task.baseline, inputs.files["baseline"]) if task.baseline else None
    finished = perform_run(inputs.table, task.run, task.run_id, baseline)
    return Output(finished.run, finished.files())


def record_run(done: Completion[Any, Run], spec: RunSpec) -> RunRecord:
    summary = RunSummary.of(done.result, done.analysis.dataset.files["table"])
    record = RunRecord(
        id=done.result.id,
        analysis=done.analysis,
        spec=spec.model_dump(mode="json"),
        result=done.result.model_dump(mode="json"),
        summary=summary.model_dump(mode="json"),
        files=done.files,
    )
    done.session.add(record)
    return record


def _keep_run(done: Completion[TrainingTask, Run]) -> None:
    done.follow_with(*mitigation_tasks(record_run(done, done.spec.run), done.spec.then))


TRAIN = TaskKind("train", TrainingTask, _train, _keep_run)


def mitigation_tasks(baseline: RunRecord, mitigations: Sequence[Mitigation]) -> list[Task]:
    run = Run.model_validate(baseline.result)
    experiment = RunSpec.model_validate(baseline.spec).experiment
    return [
        TRAIN.task(
            run_title(mitigation.steps),
            TrainingTask(run=mitigated_spec(experiment, mitigation.steps, run), baseline=run),
            {"baseline": baseline.files["predictions"]},
        )
        for mitigation in mitigations
    ]


def preview_experiment(bench: Workbench, request: ExperimentRequest) -> ExperimentPlan:
    return plan_experiment(split_for(bench.table(request.dataset_id), request.spec), request.spec)


def start_experiment(bench: Workbench, request: ExperimentRequest) -> StartedExperiment:
    spec = request.spec
    split = split_for(bench.table(request.dataset_id), spec)
    plan = plan_experiment(split, spec)
    accepted, refused = feasible_mitigations(split, spec, request.mitigations, request.skip_refused)
    learner = find_learner(spec.model, spec.roles.problem)
    # Stored with every default, so that a later version with other defaults refits the same run.
    spec = spec.model_copy(update={"parameters": learner.checked_parameters(spec.parameters)})
    subject = spec.roles.by_groups(spec.roles.target)
    job = start_analysis(
        bench,
        kind=KIND,
        name=request.name or f"{learner.title}: {subject}",
        dataset_id=request.dataset_id,
        spec=spec,
        result=plan,
        tasks=[
            TRAIN.task(run_title([]), TrainingTask(run=RunSpec(experiment=spec), then=accepted))
        ],
    )
    return StartedExperiment(id=job.analysis_id, job=job, refused=refused)


def apply_mitigations(
    bench: Workbench, experiment_id: str, request: MitigationRequest
) -> StartedExperiment:
    if not request.mitigations:
        raise InputError("Choose at least one method.", field="mitigations")
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, experiment_id)
        spec, dataset_id = ExperimentSpec.model_validate(record.spec), record.dataset_id
    split = split_for(bench.table(dataset_id), spec)
    accepted, refused = feasible_mitigations(split, spec, request.mitigations, request.skip_refused)
    with bench.store.writing() as session:
        record = find_analysis(session, KIND, experiment_id)
        if not record.runs:
            raise InputError("A mitigation needs its baseline, which has not been trained yet.")
        tasks = mitigation_tasks(record.runs[0], accepted)
        title = tasks[0].label if len(tasks) == 1 else f"{len(tasks)} mitigations"
        job = Job.of(bench.runner.enqueue(session, record, title, tasks))
    return StartedExperiment(id=experiment_id, job=job, refused=refused)


def rerun_experiment(bench: Workbench, experiment_id: str) -> StartedExperiment:
    """A new experiment with the same settings and mitigations, whether or not those finished."""
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, experiment_id)
        request = ExperimentRequest(
            dataset_id=record.dataset_id,
            name=f"{record.name[:190]} (rerun)",
            spec=ExperimentSpec.model_validate(record.spec),
            mitigations=_asked_for(record),
        )
    return start_experiment(bench, request)


def _asked_for(experiment: AnalysisRecord) -> list[Mitigation]:
    asked: dict[str, Mitigation] = {}
    for job in experiment.jobs:
        for task in (TrainingTask.model_validate(each.spec) for each in job.tasks):
            for mitigation in [Mitigation(steps=task.run.steps)] if task.run.steps else task.then:
                asked[mitigation.model_dump_json()] = mitigation
    return list(asked.values())


def get_experiment(bench: Workbench, experiment_id: str) -> Experiment:
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, experiment_id)
        return Experiment(
            **header_fields(record),
            spec=record.spec,
            plan=record.result,
            runs=[run.result for run in record.runs],
            jobs=[Job.of(job) for job in record.jobs],
        )
