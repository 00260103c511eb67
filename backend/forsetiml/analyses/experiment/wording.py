"""What experiments, studies and searches say alike: assumptions, settings and parameters."""

from collections.abc import Iterator, Mapping

from forsetiml.analyses.experiment.cautions import caution
from forsetiml.analyses.experiment.planning import ExperimentPlan
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import MitigationStep
from forsetiml.analyses.experiment.summary import AppliedStep
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.wording import number
from forsetiml.mitigation.own_model import OwnModelUse
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.configurable import Configurable
from forsetiml.present.report import Finding
from forsetiml.present.settings import format_value, in_words
from forsetiml.tables.roles.assumptions import about_rows
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import listing

_TELLING_OMISSIONS = ("copy_of_group", "protected", "known_afterwards")
_PLAIN_OMISSIONS = ("identifier", "date", "constant")


def training_assumptions(roles: Roles, plan: ExperimentPlan) -> list[str]:
    said = list(_about_own_model(plan.own_model)) if plan.own_model else []
    said += list(about_rows(roles, plan.rows, plan.notices))
    said += [each.message for each in plan.notices if each.kind in _TELLING_OMISSIONS]
    if unused := [each.column for each in plan.notices if each.kind in _PLAIN_OMISSIONS]:
        said.append(
            f"No model reads {listing(unused)}: identifiers, dates and constants are no features."
        )
    if plan.copies_of_group:
        said.append(f"Every model can read the group through {listing(plan.copies_of_group)}.")
    return said


def about_folds(run: Run) -> Iterator[str]:
    if folds := run.across_folds:
        yield (
            f"The {run.test_rows:,} test rows are too few to settle a small gap, so the leading "
            f"figures are across folds: of all {folds.rows:,} rows, each decided by a model that "
            "did not see it. Go by their intervals, which are for the model that you would deploy. "
            "A method that is tuned to a limit can look better across folds than any one fit is."
        )


def not_across_folds(run: Run) -> Iterator[Finding]:
    if run.without_folds:
        text = f"It is judged on the test rows alone, since a fold failed. {run.without_folds}"
        yield caution("without_folds", text)


def _about_own_model(own: OwnModelUse) -> Iterator[str]:
    if own.stands:
        said = f"Your {own.name} is taken as it stands, and assumed not to know the test rows."
        if own.frozen:
            yield f"{said} Being frozen, it validates rules too, so it must know no other row."
        else:
            yield f"{said} Validation and methods that retrain use fresh copies of it."
    if own.favorable:
        yield f"Its class {listing(own.favorable)} is the favorable outcome."
    if not own.named:
        yield "It was fitted on unnamed columns, which are the features in the table's order."
    if own.encodes:
        yield (
            f"Your {own.name} cannot take this table as it is, so it gets standardized numbers, "
            "the mean for a blank, and a column for each category."
        )
    if not own.has_probabilities:
        yield f"Your {own.name} gives no probabilities, so its margins are put on a logistic curve."


def misleading_columns(plan: ExperimentPlan) -> Iterator[Finding]:
    if plan.own_model and plan.own_model.stands and not plan.test_rows_named:
        text = (
            "The test rows are a share of the rows that you passed. If your model was fitted on "
            "any of them, its figures flatter it. Name the rows that it never saw with `test`, or "
            "pass it unfitted."
        )
        yield Finding(code="fitted_model", level="caution", topic="columns", text=text)
    for each in plan.notices:
        if each.kind == "determines_outcome":
            yield Finding(code=each.kind, level="caution", topic="columns", text=each.message)


def training_settings(roles: Roles, plan: ExperimentPlan) -> dict[str, object]:
    read = [name for name in roles.sensitive if name in plan.features]
    named = [*read, *(f"the copy {name}" for name in plan.copies_of_group)]
    reads = bool(named) if named in ([], roles.sensitive) else f"yes: {format_value(named)}"
    train, test = (f" of {n:,} people" if n else "" for n in (plan.train_people, plan.test_people))
    return {
        "Models read the sensitive columns": reads,
        **({"Share of test rows": None} if plan.test_rows_named else {}),
        "Features": plan.features,
        "Split": f"{plan.train_rows:,} training rows{train}, {plan.test_rows:,} test rows{test}",
    }


def format_parameters(owner: type[Configurable], values: Mapping[str, object]) -> str:
    """Under the titles that the forms give them, and with the digits needed to repeat the work."""
    fields = owner.parameter_model().model_fields
    return format_value(
        {
            fields[name].title if name in fields else in_words(name): _setting(value)
            for name, value in values.items()
        }
    )


def format_step(step: MitigationStep | AppliedStep) -> str:
    aim = f"aims at {GLOSSARY[step.notion].title.lower() if step.notion else 'its default'}"
    asked = format_parameters(METHODS[step.method], step.parameters)
    return f"{aim}; {asked}" if asked else aim


def format_chosen(values: Mapping[str, object]) -> str:
    """What a method worked out for itself, rounded like any other result."""
    return format_value(
        {
            in_words(name): number(value) if isinstance(value, float) else _setting(value)
            for name, value in values.items()
        }
    )


def _setting(value: object) -> object:
    if value is None:
        return "automatic"
    return in_words(value) if isinstance(value, str) else value
