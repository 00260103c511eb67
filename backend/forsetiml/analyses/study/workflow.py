"""A study: cross-validate the learners, select one, apply each arm, and test the differences."""

from collections.abc import Iterable

from pydantic import Field, JsonValue

from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.study.arms import apply_arm, baseline_predictions
from forsetiml.analyses.study.candidates import compare_candidates, fit_candidate, pick_baseline
from forsetiml.analyses.study.folds import Folds
from forsetiml.analyses.study.planning import plan_study, spelled_out
from forsetiml.analyses.study.presenter import study_report
from forsetiml.analyses.study.results import (
    LeftOut,
    PlannedArm,
    StudyArm,
    StudyCandidate,
    StudyResult,
    fold_key,
)
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.analyses.study.summary import summarize
from forsetiml.analyses.workflow import (
    Done,
    Failure,
    Inputs,
    Output,
    State,
    Task,
    TaskKind,
    Workflow,
    array_file,
)
from forsetiml.models.registry import LEARNERS
from forsetiml.present.report import Origin, Report
from forsetiml.provenance import library_versions
from forsetiml.schema import Floats, Result, Spec
from forsetiml.tables.table import Table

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
    choices: dict[str, JsonValue] = Field(default_factory=dict)
    """What the baseline's learner chose on this fold."""


class SummaryTask(StepTask):
    baseline: StudyCandidate
    arms: list[PlannedArm]


class Learned(Result):
    """What a task adds to its study's result."""

    learner_choices: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)
    candidates: list[StudyCandidate] = Field(default_factory=list)
    baseline: str | None = None
    arms: list[StudyArm] = Field(default_factory=list)
    versions: dict[str, str] = Field(default_factory=dict)


class StudyOutcome(StudyResult):
    spec: StudySpec


def _names(part: str, step: str, spec: StudySpec) -> list[str]:
    """The names of a step's files, by fold."""
    return [f"{part}/{step}/{fold}" for fold in range(spec.folds)]


def _scores(inputs: Inputs, names: Iterable[str]) -> list[Floats]:
    return [inputs.array(name) for name in names]


def _fit(task: CandidateTask, inputs: Inputs) -> Output[Learned]:
    *scores, choices = fit_candidate(inputs.prepared(Folds.of, task.study), task.step, task.fold)
    names = [_names(part, task.step, task.study)[task.fold] for part in ("held", "test")]
    learned = Learned(learner_choices={fold_key(task.step, task.fold): choices} if choices else {})
    return Output(learned, dict(zip(names, map(array_file, scores), strict=True)))


def _select(task: SelectionTask, inputs: Inputs) -> Output[Learned]:
    held_out = {name: _scores(inputs, _names("held", name, task.study)) for name in task.models}
    candidates = compare_candidates(inputs.prepared(Folds.of, task.study), held_out)
    baseline = pick_baseline(task.study.baseline, candidates)
    return Output(Learned(candidates=candidates, baseline=baseline))


def _apply(task: ArmTask, inputs: Inputs) -> Output[Learned]:
    spec, model, fold = task.study, task.baseline.model, task.fold
    held_out = _scores(inputs, _names("held", model, spec))
    [test_scores] = _scores(inputs, [_names("test", model, spec)[fold]])
    folds = inputs.prepared(Folds.of, spec)
    decided = apply_arm(
        folds, task.baseline, task.arm.steps, fold, held_out, test_scores, task.choices
    )
    return Output(Learned(), {_names("test", task.step, spec)[fold]: decided.to_parquet()})


def _summarize(task: SummaryTask, inputs: Inputs) -> Output[Learned]:
    spec, folds = task.study, inputs.prepared(Folds.of, task.study)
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


CANDIDATE = TaskKind("study_candidate", CandidateTask, Learned, _fit)
SELECTION = TaskKind("study_selection", SelectionTask, Learned, _select)
ARM = TaskKind("study_arm", ArmTask, Learned, _apply)
SUMMARY = TaskKind("study_summary", SummaryTask, Learned, _summarize)
StudyState = State[StudySpec, StudyResult]


class StudyWorkflow(Workflow[StudySpec, StudyResult, StudyOutcome]):
    spec_type, known_type, task_kinds = StudySpec, StudyResult, (CANDIDATE, SELECTION, ARM, SUMMARY)

    def plan(self, table: Table, spec: StudySpec) -> StudyState:
        folds = Folds.of(table, spelled_out(spec))
        title = f"Study of {spec.roles.by_groups(spec.roles.target)}"
        return State(title, folds.spec, StudyResult(plan=plan_study(folds, spec.models)))

    def next_tasks(self, state: StudyState) -> list[Task]:
        spec, known = state.spec, state.known

        def files(part: str, *steps: str) -> dict[str, str]:
            return {name: state.files[name] for step in steps for name in _names(part, step, spec)}

        def folds_left(step: str) -> list[int]:
            names = _names("test", step, spec)
            return [fold for fold, name in enumerate(names) if name not in state.files]

        if not known.candidates:
            models = list(filter(known.includes, spec.models))
            selection = SelectionTask(study=spec, step=SELECTION_STEP, models=models)
            return [
                CANDIDATE.task(
                    f"{LEARNERS[model].title}, fold {fold + 1}",
                    CandidateTask(study=spec, step=model, fold=fold),
                )
                for model in models
                for fold in folds_left(model)
            ] or [SELECTION.task(SELECTION_TITLE, selection, files("held", *models))]
        if known.baseline is None or known.arms:
            return []
        baseline, arms = known.chosen(), [arm for arm in known.plan.arms if known.includes(arm.id)]
        summary = SummaryTask(study=spec, step=SUMMARY_STEP, baseline=baseline, arms=arms)
        tested = [baseline.model, *(arm.id for arm in arms[1:])]
        return [
            ARM.task(
                f"{arm.title}, fold {fold + 1}",
                ArmTask(
                    study=spec,
                    step=arm.id,
                    fold=fold,
                    baseline=baseline,
                    arm=arm,
                    choices=known.choices_of(baseline.model, fold),
                ),
                files("held", baseline.model) | files("test", baseline.model),
            )
            for arm in arms[1:]
            for fold in folds_left(arm.id)
        ] or [SUMMARY.task(SUMMARY_TITLE, summary, files("test", *tested))]

    def absorb(self, state: StudyState, done: Done) -> None:
        state.files |= done.files
        learned = {name: getattr(done.result, name) for name in done.result.model_fields_set}
        choices = state.known.learner_choices | done.result.learner_choices
        state.learn(**learned | {"learner_choices": dict(sorted(choices.items()))})

    def dispensable(self, state: StudyState) -> dict[str, str]:
        """The titles of the steps that the study can do without: one learner must remain."""
        learners = list(filter(state.known.includes, state.spec.models))
        titles = {name: LEARNERS[name].title for name in learners if len(learners) > 1}
        return titles | {arm.id: arm.title for arm in state.known.plan.arms[1:]}

    def leave_out(self, state: StudyState, step: str, reason: str) -> None:
        entry = LeftOut(step=step, title=self.dispensable(state)[step], reason=reason)
        state.learn(left_out=[*state.known.left_out, entry])

    def go_on_without(self, state: StudyState, task: Task, failure: Failure) -> bool:
        step = task.spec.step
        if state.known.includes(step):
            if step == state.spec.baseline or step not in self.dispensable(state):
                return False
            self.leave_out(state, step, failure.message)
        return True

    def result(self, state: StudyState) -> StudyOutcome | None:
        return StudyOutcome(**dict(state.known), spec=state.spec) if state.known.arms else None

    def report(self, result: StudyOutcome, origin: Origin) -> Report:
        return study_report(result.spec, result, origin)


STUDY = StudyWorkflow()
