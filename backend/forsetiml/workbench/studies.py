"""Starting, steering and reading studies."""

from sqlalchemy.orm import Session

from forsetiml.analyses.study.candidates import pick_baseline
from forsetiml.analyses.study.file import StudyData, StudyFile
from forsetiml.analyses.study.folds import Folds
from forsetiml.analyses.study.planning import plan_study, spelled_out
from forsetiml.analyses.study.results import LeftOut, StudyPlan, StudyResult
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.errors import InputError
from forsetiml.jobs.status import Job
from forsetiml.jobs.tasks import add_tasks
from forsetiml.present.assumptions import training_assumptions
from forsetiml.present.study_findings import StudyFinding, study_findings
from forsetiml.storage.records import AnalysisRecord
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    AnalysisRequest,
    find_analysis,
    header_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.jobs import retry_task
from forsetiml.workbench.studies_graph import StudyStep, step_states, tasks_by_step
from forsetiml.workbench.studies_tasks import first_tasks, next_tasks, update_result

KIND = "study"


class StudyRequest(AnalysisRequest):
    spec: StudySpec


class Study(StudyResult, AnalysisHeader):
    spec: StudySpec
    findings: list[StudyFinding]
    assumptions: list[str]
    """What stands beside the first finding: how rows count, and what was left out."""
    job: Job
    steps: list[StudyStep]


def preview_study(bench: Workbench, request: StudyRequest) -> StudyPlan:
    folds = Folds.of(bench.table(request.dataset_id), spelled_out(request.spec))
    return plan_study(folds, request.spec.models)


def start_study(bench: Workbench, request: StudyRequest) -> Study:
    spec = spelled_out(request.spec)
    job = start_analysis(
        bench,
        kind=KIND,
        name=request.name or f"Study of {spec.roles.by_groups(spec.roles.target)}",
        dataset_id=request.dataset_id,
        spec=spec,
        result=StudyResult(plan=preview_study(bench, request)),
        tasks=first_tasks(spec),
    )
    return get_study(bench, job.analysis_id)


def get_study(bench: Workbench, study_id: str) -> Study:
    with bench.store.reading() as session:
        return _view(session, find_analysis(session, KIND, study_id))


def _view(session: Session, record: AnalysisRecord) -> Study:
    # The job is read before the result, so that one that shows as done has its result.
    job, tasks = Job.of(record.jobs[0]), tasks_by_step(session, record.jobs[0])
    spec, result = StudySpec.model_validate(record.spec), StudyResult.model_validate(record.result)
    return Study(
        **header_fields(record),
        **dict(result),
        spec=spec,
        findings=study_findings(spec, result),
        assumptions=training_assumptions(spec.roles, result.plan),
        job=job,
        steps=step_states(spec, result, tasks),
    )


def choose_baseline(bench: Workbench, study_id: str, model: str) -> Study:
    """Go on with a study that waits for this choice."""
    with bench.store.writing() as session:
        record = find_analysis(session, KIND, study_id)
        result = StudyResult.model_validate(record.result)
        if result.baseline or not result.candidates:
            raise InputError("This study is not waiting for a baseline.", "model")
        if not (chosen := pick_baseline(model, result.candidates)):
            names = ", ".join(each.model for each in result.candidates)
            raise InputError(f"{model!r} is not among the candidates: {names}.", "model")
        record.spec = {**record.spec, "baseline": chosen}
        update_result(record, baseline=chosen)
        _go_on(bench, record)
    return get_study(bench, study_id)


def leave_out(bench: Workbench, study_id: str, step_id: str) -> Study:
    """Go on without a learner or an arm that has failed or was cancelled."""
    with bench.store.writing() as session:
        record = find_analysis(session, KIND, study_id)
        study = _view(session, record)
        step = next((each for each in study.steps if each.id == step_id), None)
        if not (step and step.can_leave_out):
            raise InputError(
                "Only an intervention or a learner that has stopped can be left out, "
                "and one learner must remain.",
                "step",
            )
        failures = (task.failure.message for task in step.tasks if task.failure)
        entry = LeftOut(step=step.id, title=step.title, reason=next(failures, "It was cancelled."))
        update_result(record, left_out=[each.model_dump() for each in (*study.left_out, entry)])
        for task in tasks_by_step(session, record.jobs[0])[step.id]:
            task.state, task.failure = "done", None
        _go_on(bench, record)
    return get_study(bench, study_id)


def _go_on(bench: Workbench, record: AnalysisRecord) -> None:
    job = record.jobs[0]
    bench.runner.take_over(job)
    add_tasks(job, next_tasks(job))


def resume_study(bench: Workbench, study_id: str) -> Study:
    """Run every failed or cancelled task again."""
    for task in get_study(bench, study_id).job.tasks:
        if task.state in ("failed", "cancelled"):
            retry_task(bench, task.id)
    return get_study(bench, study_id)


def study_file(bench: Workbench, study_id: str) -> StudyFile:
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, study_id)
        study, reading = _view(session, record), record.dataset.description["options"]
    data = StudyData(name=study.dataset_name, hash=study.data_hash, reading=reading)
    return StudyFile.of(study.name, data, study.spec, study)
