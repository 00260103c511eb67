"""Checking an experiment before anything is trained."""

from collections.abc import Sequence

from pydantic import Field

from forsetiml.analyses.experiment.assembly import build_decider, check_against_rows, run_title
from forsetiml.analyses.experiment.incumbent import Existing
from forsetiml.analyses.experiment.recommendation import check_limitations
from forsetiml.analyses.experiment.spec import ExperimentSpec, Mitigation, RunSpec
from forsetiml.analyses.experiment.split import Split
from forsetiml.errors import InputError
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.mitigation.own_model import OwnModelUse
from forsetiml.mitigation.registry import find_method
from forsetiml.models.inputs import check_monotone
from forsetiml.schema import Result
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import OutcomeLabels, RowAccount


class ExperimentPlan(Result):
    """What a spec means for a table."""

    rows: RowAccount
    train_rows: int
    test_rows: int
    train_people: int | None = None
    test_people: int | None = None
    """With `train_people`, set where some people have several rows."""
    test_rows_named: bool = False
    """Whether the user named the test rows, so that no share of them applies."""
    features: list[str]
    copies_of_group: list[str] = Field(default_factory=list)
    """The features that were kept although they say what a sensitive column does."""
    labels: OutcomeLabels | None
    notices: list[Notice]
    own_model: OwnModelUse | None = None
    """Where the caller passed an estimator in Python."""


class Refusal(Result):
    title: str
    reason: str


def plan_experiment(split: Split, spec: ExperimentSpec) -> ExperimentPlan:
    build_decider(RunSpec(experiment=spec)).check_parameters()
    check_monotone(spec.monotone, split.problem.features)
    goals = [term.id for term in GLOSSARY.values() if term.kind == "goal"]
    for goal in set(spec.goals) - set(goals):
        raise InputError(f"There is no goal {goal!r}. Choose from: {', '.join(goals)}.", "goals")
    check_limitations(spec)
    Existing.of(split)  # refuses existing columns that cannot be read
    return ExperimentPlan(
        rows=split.problem.account,
        train_rows=len(split.train.rows),
        test_rows=len(split.test.rows),
        train_people=split.train.people,
        test_people=split.test.people,
        test_rows_named=spec.split_option != "test_share",
        copies_of_group=split.copies_of_group,
        features=split.problem.feature_names,
        labels=split.problem.labels,
        own_model=spec.own_model and spec.own_model.use(),
        notices=split.problem.notices,
    )


def feasible_mitigations(
    split: Split, spec: ExperimentSpec, mitigations: Sequence[Mitigation], skip_refused: bool
) -> tuple[list[Mitigation], list[Refusal]]:
    """The mitigations that can work. One that cannot is an error, or skipped while any is left."""
    accepted: list[Mitigation] = []
    refused: list[Refusal] = []
    for mitigation in mitigations:
        title = run_title(mitigation.steps)
        try:
            decider = build_decider(RunSpec(experiment=spec, steps=mitigation.steps))
            check_against_rows(decider, split.train)
            accepted.append(_with_defaults(mitigation))
        except InputError as error:
            if not skip_refused or len(refused) + 1 == len(mitigations):
                raise
            refused.append(Refusal(title=title, reason=error.titled))
    return accepted, refused


def _with_defaults(mitigation: Mitigation) -> Mitigation:
    """Spelled out, so that a later version with other defaults refits the same run."""
    return Mitigation(
        steps=[
            step.model_copy(
                update={"parameters": find_method(step.method).checked_parameters(step.parameters)}
            )
            for step in mitigation.steps
        ]
    )
