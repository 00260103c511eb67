"""An experiment: first the baseline, and then its mitigated runs side by side."""

from collections.abc import Sequence

from pydantic import Field, computed_field

from forsetiml.analyses.experiment.assembly import model_class, run_title
from forsetiml.analyses.experiment.incumbent import Existing, Incumbent
from forsetiml.analyses.experiment.measures import chosen_measures
from forsetiml.analyses.experiment.planning import (
    ExperimentPlan,
    Refusal,
    feasible_mitigations,
    plan_experiment,
)
from forsetiml.analyses.experiment.presenter import experiment_report
from forsetiml.analyses.experiment.recommendation import recommend
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.running import Baseline, mitigated_spec, perform_run, split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, Mitigation, RunSpec
from forsetiml.analyses.workflow import (
    Done,
    Failure,
    Inputs,
    Output,
    SavedRun,
    State,
    Task,
    TaskKind,
    Workflow,
)
from forsetiml.present.report import Finding, Origin, Report
from forsetiml.provenance import new_id
from forsetiml.schema import Result, Spec
from forsetiml.tables.table import Table


class ExperimentProgress(ExperimentPlan):
    waiting: list[Mitigation] = Field(default_factory=list)
    """What to apply once the baseline stands."""
    refused: list[Refusal] = Field(default_factory=list)
    order: list[str] = Field(default_factory=list)
    """The mitigated runs' ids as they were asked for, since they finish in any order."""
    incumbent: Incumbent | None = None


class ExperimentResult(Result):
    spec: ExperimentSpec
    plan: ExperimentPlan
    runs: list[Run]
    """The finished runs: the baseline, and then the others in the order asked for."""
    refused: list[Refusal]
    """The methods that were skipped since they cannot work here, with the reasons."""
    failed: list[Refusal]
    """The runs that failed, with the reasons."""
    incumbent: Incumbent | None = None
    """The existing scores or decisions on the same test rows, where the roles name any."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def measures(self) -> list[str]:
        """The gaps that the runs are judged by, the one that the user chose first."""
        return chosen_measures(self.spec, self.runs)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def recommended(self) -> str | None:
        """The id of the run to use; None where no allowed run narrows the chosen gap."""
        chosen = recommend(self.spec, self.runs).chosen
        return chosen.run.id if chosen else None


class TrainingTask(Spec):
    run_id: str = Field(default_factory=new_id)
    run: RunSpec
    baseline: Run | None = None
    then: list[Mitigation] = Field(default_factory=list)
    """What to apply once this baseline stands."""


def _train(task: TrainingTask, inputs: Inputs) -> Output[Run]:
    files, baseline = inputs.files, None
    if task.baseline:
        baseline = Baseline.stored(task.baseline, files["baseline"], files.get("folds"))
    finished = perform_run(inputs.table, task.run, task.run_id, baseline, concluding=True)
    return Output(finished.run, finished.files())


TRAIN = TaskKind("train", TrainingTask, Run, _train)
ExperimentState = State[ExperimentSpec, ExperimentProgress]


class ExperimentWorkflow(Workflow[ExperimentSpec, ExperimentProgress, ExperimentResult]):
    spec_type, known_type, task_kinds = ExperimentSpec, ExperimentProgress, (TRAIN,)

    def plan(
        self,
        table: Table,
        spec: ExperimentSpec,
        mitigations: Sequence[Mitigation] = (),
        skip_refused: bool = False,
    ) -> ExperimentState:
        split = split_for(table, spec)
        plan = plan_experiment(split, spec)
        accepted, refused = feasible_mitigations(split, spec, mitigations, skip_refused)
        learner = model_class(spec)
        # With every default, so that a later version with other defaults refits the same run.
        spec = spec.model_copy(update={"parameters": learner.checked_parameters(spec.parameters)})
        title = f"{learner.title}: {spec.roles.by_groups(spec.roles.target)}"
        existing = Existing.of(split)
        incumbent = existing and existing.assessed(spec.tolerances)
        known = ExperimentProgress(
            **dict(plan), waiting=accepted, refused=refused, incumbent=incumbent
        )
        return State(title, spec, known)

    def next_tasks(self, state: ExperimentState) -> list[Task]:
        if not state.runs:
            first = TrainingTask(run=RunSpec(experiment=state.spec), then=state.known.waiting)
            return [TRAIN.task(run_title([]), first)]
        baseline = next(iter(state.runs.values()))
        files = {"baseline": baseline.files["predictions"]}
        files |= {name: held for name, held in baseline.files.items() if name == "folds"}
        tasks = [
            TRAIN.task(
                run_title(each.steps),
                TrainingTask(
                    run=mitigated_spec(state.spec, each.steps, baseline.run), baseline=baseline.run
                ),
                files,
            )
            for each in state.known.waiting
        ]
        state.learn(waiting=[], order=[*state.known.order, *(task.spec.run_id for task in tasks)])
        return tasks

    def absorb(self, state: ExperimentState, done: Done) -> None:
        spec = done.spec.run.with_choices(done.result.learner_choices)
        state.runs[done.result.id] = SavedRun(done.result, spec, done.files)
        state.learn(waiting=done.spec.then)

    def go_on_without(self, state: ExperimentState, task: Task, failure: Failure) -> bool:
        return task.spec.baseline is not None

    def result(self, state: ExperimentState) -> ExperimentResult | None:
        return self.so_far(state) if state.runs else None

    def so_far(self, state: ExperimentState) -> ExperimentResult:
        place = {run_id: number for number, run_id in enumerate(state.known.order)}
        in_order = sorted(state.runs, key=lambda run_id: place.get(run_id, -1))
        return ExperimentResult(
            spec=state.spec,
            plan=ExperimentPlan.model_validate(dict(state.known)),
            runs=[state.runs[run_id].run for run_id in in_order],
            refused=state.known.refused,
            incumbent=state.known.incumbent,
            failed=[Refusal(title=label, reason=why.message) for label, why in state.failed],
        )

    def report(self, result: ExperimentResult, origin: Origin) -> Report:
        report = experiment_report(result.spec, result.plan, result.runs, origin, result.incumbent)
        failed = [
            Finding(code="failed", level="caution", title=run.title, text=f"Failed. {run.reason}")
            for run in result.failed
        ]
        return report.model_copy(update={"findings": [*report.findings, *failed]})


EXPERIMENT = ExperimentWorkflow()
