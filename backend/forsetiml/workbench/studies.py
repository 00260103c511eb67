"""Starting, steering and reading studies."""

from collections import defaultdict
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from forsetiml.analyses.experiment.wording import training_assumptions
from forsetiml.analyses.study.candidates import pick_baseline
from forsetiml.analyses.study.file import StudyData, StudyFile
from forsetiml.analyses.study.findings import study_findings
from forsetiml.analyses.study.results import StudyPlan, StudyResult
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.analyses.study.workflow import (
    SELECTION_STEP,
    SELECTION_TITLE,
    STUDY,
    SUMMARY_STEP,
    SUMMARY_TITLE,
    StudyOutcome,
    StudyState,
)
from forsetiml.errors import InputError
from forsetiml.jobs.state import changing, go_on, state_of
from forsetiml.jobs.status import STOPPED, Job, State, TaskStatus
from forsetiml.models.registry import LEARNERS
from forsetiml.present.report import Finding
from forsetiml.schema import Result
from forsetiml.storage.records import AnalysisRecord, JobRecord, TaskRecord
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    AnalysisRequest,
    find_analysis,
    header_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.jobs import resume_analysis

KIND = "study"

Stage = Literal["split", "candidates", "selection", "arms", "summary"]

_MOST_TELLING_FIRST: tuple[State, ...] = ("failed", "cancelled", "running", "waiting", "done")


class StudyStep(Result):
    id: str
    title: str
    stage: Stage
    """A step follows all the steps of the stage before."""
    state: State | Literal["left_out"]
    tasks: list[TaskStatus]
    """One for each fold, or a single one; none until its stage is reached."""
    can_leave_out: bool
    """It has stopped, and the study can go on without it."""


class StudyRequest(AnalysisRequest):
    spec: StudySpec


class Study(StudyOutcome, AnalysisHeader):
    findings: list[Finding]
    assumptions: list[str]
    """What stands beside the first finding: how rows count, and what was left out."""
    job: Job
    steps: list[StudyStep]


def preview_study(bench: Workbench, request: StudyRequest) -> StudyPlan:
    """Check a study's settings and see its rows and arms. Stores nothing."""
    return STUDY.plan(bench.table(request.dataset_id), request.spec).known.plan


def start_study(bench: Workbench, request: StudyRequest) -> Study:
    """Run a study as a job."""
    state = STUDY.plan(bench.table(request.dataset_id), request.spec)
    job = start_analysis(bench, KIND, request.dataset_id, state, request.name)
    return get_study(bench, job.analysis_id)


def get_study(bench: Workbench, study_id: str) -> Study:
    """A study with its steps, and its results as far as they are known."""
    with bench.store.reading() as session:
        return _view(session, find_analysis(session, KIND, study_id))


def _view(session: Session, record: AnalysisRecord) -> Study:
    job, tasks = Job.of(record.jobs[0]), _tasks_by_step(session, record.jobs[0])
    state = state_of(STUDY, record)
    spec, result = state.spec, state.known
    return Study(
        **header_fields(record),
        **dict(result),
        spec=spec,
        findings=study_findings(spec, result),
        assumptions=training_assumptions(spec.roles, result.plan),
        job=job,
        steps=_steps(state, tasks),
    )


def _tasks_by_step(session: Session, job: JobRecord) -> dict[str, list[TaskRecord]]:
    query = select(TaskRecord, TaskRecord.spec["step"].as_string())
    tasks = defaultdict(list)
    for task, step in session.execute(query.filter_by(job_id=job.id).order_by(TaskRecord.position)):
        tasks[step].append(task)
    return tasks


def _steps(study: StudyState, tasks: dict[str, list[TaskRecord]]) -> list[StudyStep]:
    """With their states, including those that have no task yet."""
    spec, result, dispensable = study.spec, study.known, STUDY.dispensable(study)

    def step(stage: Stage, step_id: str, title: str) -> StudyStep:
        own = [TaskStatus.model_validate(task) for task in tasks.get(step_id, [])]
        states = {task.state for task in own} or {"done" if stage == "split" else "waiting"}
        state = next(each for each in _MOST_TELLING_FIRST if each in states)
        if state == "waiting" and "done" in states:
            state = "running"
        return StudyStep(
            id=step_id,
            title=title,
            stage=stage,
            state=state if result.includes(step_id) else "left_out",
            tasks=own if result.includes(step_id) else [],
            can_leave_out=step_id in dispensable and state in STOPPED,
        )

    return [
        step("split", "split", "Split the rows"),
        *(step("candidates", model, LEARNERS[model].title) for model in spec.models),
        step("selection", SELECTION_STEP, SELECTION_TITLE),
        *(step("arms", arm.id, arm.title) for arm in result.plan.arms[1:]),
        step("summary", SUMMARY_STEP, SUMMARY_TITLE),
    ]


def choose_baseline(bench: Workbench, study_id: str, model: str) -> Study:
    """Name the baseline of a study that waits for one."""
    with bench.store.writing() as session:
        record = find_analysis(session, KIND, study_id)
        result = StudyResult.model_validate(record.result)
        if result.baseline or not result.candidates:
            raise InputError("This study is not waiting for a baseline.", "model")
        if not (chosen := pick_baseline(model, result.candidates)):
            names = ", ".join(each.model for each in result.candidates)
            raise InputError(f"{model!r} is not among the candidates: {names}.", "model")
        record.spec = {**record.spec, "baseline": chosen}
        with changing(session, STUDY, record) as state:
            state.learn(baseline=chosen)
            _go_on(bench, state, record.jobs[0])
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
        for task in _tasks_by_step(session, record.jobs[0])[step.id]:
            task.state, task.failure = "done", None
        with changing(session, STUDY, record) as state:
            STUDY.leave_out(state, step.id, next(failures, "It was cancelled."))
            _go_on(bench, state, record.jobs[0])
    return get_study(bench, study_id)


def _go_on(bench: Workbench, state: StudyState, job: JobRecord) -> None:
    bench.runner.take_over(job)
    go_on(STUDY, state, job)


def resume_study(bench: Workbench, study_id: str) -> Study:
    """Run every failed or cancelled task of a study again."""
    resume_analysis(bench, get_study(bench, study_id).id)
    return get_study(bench, study_id)


def study_file(bench: Workbench, study_id: str) -> StudyFile:
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, study_id)
        study, reading = _view(session, record), record.dataset.description["options"]
    data = StudyData(name=study.dataset_name, hash=study.data_hash, reading=reading)
    return StudyFile.of(study.name, data, study.spec, study)
