"""The tasks of a study, and which of them come next."""

from collections.abc import Iterable
from typing import Any

from pydantic import Field

from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.study.arms import apply_arm, baseline_predictions
from forsetiml.analyses.study.candidates import compare_candidates, fit_candidate, pick_baseline
from forsetiml.analyses.study.folds import Folds
from forsetiml.analyses.study.results import PlannedArm, StudyArm, StudyCandidate, StudyResult
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.analyses.study.summary import summarize
from forsetiml.jobs.tasks import Completion, Inputs, Output, Task, TaskKind, array_file
from forsetiml.models.registry import LEARNERS
from forsetiml.provenance import library_versions
from forsetiml.schema import Floats, Result, Spec
from forsetiml.storage.records import AnalysisRecord, JobRecord

SELECTION_STEP, SELECTION_TITLE = "selection", "Compare the learners"
SUMMARY_STEP, SUMMARY_TITLE = "summary", "Test the differences"


class StepTask(Spec):
    study: StudySpec
    step: str
    """A learner's id, an arm's id, or one of the two steps that have no folds."""


class CandidateTask(StepTask):
    fold: int


class SelectionTask(StepTask):
    models: list[str]


class ArmTask(CandidateTask):
    baseline: StudyCandidate
    arm: PlannedArm


class SummaryTask(StepTask):
    baseline: StudyCandidate
    arms: list[PlannedArm]


class Learned(Result):
    """What a task adds to its study's result."""

    candidates: list[StudyCandidate] = Field(default_factory=list)
    baseline: str | None = None
    arms: list[StudyArm] = Field(default_factory=list)
    versions: dict[str, str] = Field(default_factory=dict)


def _names(part: str, step: str, spec: StudySpec) -> list[str]:
    """The names of a step's files, by fold."""
    return [f"{part}/{step}/{fold}" for fold in range(spec.folds)]


def _scores(inputs: Inputs, names: Iterable[str]) -> list[Floats]:
    return [inputs.array(name) for name in names]


def _fit(task: CandidateTask, inputs: Inputs) -> Output[Learned]:
    scores = fit_candidate(Folds.of(inputs.table, task.study), task.step, task.fold)
    names = [_names(part, task.step, task.study)[task.fold] for part in ("held", "test")]
    return Output(Learned(), dict(zip(names, map(array_file, scores), strict=True)))


def _select(task: SelectionTask, inputs: Inputs) -> Output[Learned]:
    held_out = {name: _scores(inputs, _names("held", name, task.study)) for name in task.models}
    candidates = compare_candidates(Folds.of(inputs.table, task.study), held_out)
    baseline = pick_baseline(task.study.baseline, candidates)
    return Output(Learned(candidates=candidates, baseline=baseline))


def _apply(task: ArmTask, inputs: Inputs) -> Output[Learned]:
    spec, model, fold = task.study, task.baseline.model, task.fold
    held_out = _scores(inputs, _names("held", model, spec))
    [test_scores] = _scores(inputs, [_names("test", model, spec)[fold]])
    folds = Folds.of(inputs.table, spec)
    decided = apply_arm(folds, task.baseline, task.arm.steps, fold, held_out, test_scores)
    return Output(Learned(), {_names("test", task.step, spec)[fold]: decided.to_parquet()})


def _summarize(task: SummaryTask, inputs: Inputs) -> Output[Learned]:
    spec, folds = task.study, Folds.of(inputs.table, task.study)
    unmitigated = [
        baseline_predictions(folds, task.baseline, scores)
        for scores in _scores(inputs, _names("test", task.baseline.model, spec))
    ]
    mitigated = [
        [Predictions.from_parquet(inputs.files[name]) for name in _names("test", arm.id, spec)]
        for arm in task.arms[1:]
    ]
    arms = summarize(folds, task.arms, [unmitigated, *mitigated])
    return Output(Learned(arms=arms, versions=library_versions()))


def _keep(done: Completion[Any, Learned]) -> None:
    done.analysis.files = {**done.analysis.files, **done.files}
    if learned := done.result.model_dump(mode="json", include=done.result.model_fields_set):
        update_result(done.analysis, **learned)
    done.follow_with(*next_tasks(done.job))


CANDIDATE = TaskKind("study_candidate", CandidateTask, _fit, _keep)
SELECTION = TaskKind("study_selection", SelectionTask, _select, _keep)
ARM = TaskKind("study_arm", ArmTask, _apply, _keep)
SUMMARY = TaskKind("study_summary", SummaryTask, _summarize, _keep)
KINDS: tuple[TaskKind[Any, Any], ...] = (CANDIDATE, SELECTION, ARM, SUMMARY)


def update_result(record: AnalysisRecord, **changes: Any) -> None:
    record.result = {**(record.result or {}), **changes}


def first_tasks(spec: StudySpec) -> list[Task]:
    return [
        CANDIDATE.task(
            f"{LEARNERS[model].title}, fold {fold + 1}",
            CandidateTask(study=spec, step=model, fold=fold),
        )
        for model in spec.models
        for fold in range(spec.folds)
    ]


def next_tasks(job: JobRecord) -> list[Task]:
    """A stage starts only once all before it are done, so the order of finishing cannot matter."""
    if any(task.state != "done" for task in job.tasks):
        return []
    record = job.analysis
    spec, result = StudySpec.model_validate(record.spec), StudyResult.model_validate(record.result)

    def files(part: str, *steps: str) -> dict[str, str]:
        return {name: record.files[name] for step in steps for name in _names(part, step, spec)}

    if not result.candidates:
        models = [model for model in spec.models if result.keeps(model)]
        selection = SelectionTask(study=spec, step=SELECTION_STEP, models=models)
        return [SELECTION.task(SELECTION_TITLE, selection, files("held", *models))]
    if result.baseline is None or result.arms:
        return []
    baseline, arms = result.chosen(), [arm for arm in result.plan.arms if result.keeps(arm.id)]
    if all(task.kind != ARM.name for task in job.tasks):
        return [
            ARM.task(
                f"{arm.title}, fold {fold + 1}",
                ArmTask(study=spec, step=arm.id, fold=fold, baseline=baseline, arm=arm),
                {**files("held", baseline.model), name: record.files[name]},
            )
            for arm in arms[1:]
            for fold, name in enumerate(_names("test", baseline.model, spec))
        ]
    summary = SummaryTask(study=spec, step=SUMMARY_STEP, baseline=baseline, arms=arms)
    tested = files("test", baseline.model, *(arm.id for arm in arms[1:]))
    return [SUMMARY.task(SUMMARY_TITLE, summary, tested)]
