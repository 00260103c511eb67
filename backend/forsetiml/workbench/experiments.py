"""Training a baseline and its mitigated runs."""

import json

from pydantic import Field, computed_field

from forsetiml.analyses.experiment.assembly import run_title
from forsetiml.analyses.experiment.planning import (
    ExperimentPlan,
    Refusal,
    feasible_mitigations,
    plan_experiment,
)
from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, Mitigation, MitigationStep, RunSpec
from forsetiml.analyses.experiment.workflow import EXPERIMENT, ExperimentResult, TrainingTask
from forsetiml.errors import InputError
from forsetiml.jobs.state import changing, state_of
from forsetiml.jobs.status import STOPPED, Job
from forsetiml.metrics.estimate import Estimate
from forsetiml.mitigation.registry import find_method
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord, JobRecord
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
    """Where every mitigation was applied before, the job of the last of them."""
    refused: list[Refusal]
    repeated: list[str] = Field(default_factory=list)
    """The mitigations that were not started, since they have run or will with these settings."""


class Experiment(ExperimentResult, AnalysisHeader):
    jobs: list[Job]
    """Oldest first. Each task is one run: waiting, running, done, failed or cancelled."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def gaps(self) -> dict[str, list[Estimate]]:
        """By measure, each run's leading one. The measure that the user chose is first."""
        names = [*self.measures, *(self.runs[0].gaps if self.runs else ())]
        return {name: [run.leading.gap(name) for run in self.runs] for name in names}


def preview_experiment(bench: Workbench, request: ExperimentRequest) -> ExperimentPlan:
    """Check an experiment's settings and see its rows, features and notices. Stores nothing."""
    return plan_experiment(split_for(bench.table(request.dataset_id), request.spec), request.spec)


def start_experiment(bench: Workbench, request: ExperimentRequest) -> StartedExperiment:
    """Train a baseline, and then any mitigations, as a job."""
    table, spec = bench.table(request.dataset_id), request.spec
    if "causal" in spec.goals and spec.graph is None:
        from forsetiml.workbench.causal import graph_for  # only this goal needs the causal code

        spec = spec.model_copy(update={"graph": graph_for(bench, request.dataset_id, spec.roles)})
    state = EXPERIMENT.plan(table, spec, request.mitigations, request.skip_refused)
    job = start_analysis(bench, KIND, request.dataset_id, state, request.name)
    return StartedExperiment(id=job.analysis_id, job=job, refused=state.known.refused)


def apply_mitigations(
    bench: Workbench, experiment_id: str, request: MitigationRequest
) -> StartedExperiment:
    """Add mitigated runs to an experiment, as one job."""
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
        applied = _applied(record, spec)
        asked = {_settings(each.steps, spec): each for each in accepted}
        repeated = {key: run_title(each.steps) for key, each in asked.items() if key in applied}
        if new := [each for key, each in asked.items() if key not in applied]:
            with changing(session, EXPERIMENT, record) as state:
                state.learn(waiting=new)
                tasks = EXPERIMENT.next_tasks(state)
            title = tasks[0].label if len(tasks) == 1 else f"{len(tasks)} mitigations"
            job = Job.of(bench.runner.enqueue(session, record, title, tasks))
        else:
            job = Job.of(applied[list(repeated)[-1]])
    return StartedExperiment(
        id=experiment_id, job=job, refused=refused, repeated=list(repeated.values())
    )


def _applied(experiment: AnalysisRecord, spec: ExperimentSpec) -> dict[str, JobRecord]:
    """By their settings, the jobs of the runs that are finished or under way."""
    return {
        _settings(RunSpec.model_validate(task.spec["run"]).steps, spec): job
        for job in experiment.jobs
        for task in job.tasks
        if task.state not in STOPPED and "run" in task.spec
    }


def _settings(steps: list[MitigationStep], spec: ExperimentSpec) -> str:
    """Equal for steps that train the same model, whether or not they name their default aim."""
    aims = [find_method(step.method).traits.aims[spec.roles.problem][0] for step in steps]
    named = zip(steps, aims, strict=True)
    return json.dumps(
        {step.method: [step.notion or aim, step.parameters] for step, aim in named}, sort_keys=True
    )


def rerun_experiment(bench: Workbench, experiment_id: str) -> StartedExperiment:
    """Start a new experiment with the same settings and mitigations, finished or not."""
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
    """An experiment with its finished runs and its jobs."""
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, experiment_id)
        return Experiment(
            **header_fields(record),
            **dict(EXPERIMENT.so_far(state_of(EXPERIMENT, record))),
            jobs=[Job.of(job) for job in record.jobs],
        )
