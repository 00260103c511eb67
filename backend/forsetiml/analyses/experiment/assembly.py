"""From a spec to the estimator that it describes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from forsetiml.analyses.experiment.existing import ExistingProcess
from forsetiml.analyses.experiment.spec import (
    EXISTING_MODEL,
    ExperimentSpec,
    MitigationStep,
    RunSpec,
)
from forsetiml.analyses.experiment.split import Part
from forsetiml.errors import InputError
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.own_model import OwnModel
from forsetiml.mitigation.registry import find_method
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.configurable import Configurable
from forsetiml.models.registry import find_learner
from forsetiml.options import OWN_MODEL

CHAIN_SIGN = "+"
_STAGE_ORDER = ("pre", "in", "post")
_NESTING_ORDER = ("in", "pre", "post")


def in_stage_order(steps: Sequence[MitigationStep]) -> list[MitigationStep]:
    return sorted(steps, key=lambda step: _STAGE_ORDER.index(find_method(step.method).traits.stage))


def mitigation_id(steps: Sequence[MitigationStep]) -> str | None:
    return CHAIN_SIGN.join(step.method for step in in_stage_order(steps)) or None


def run_title(steps: Sequence[MitigationStep]) -> str:
    titles = [find_method(step.method).title for step in in_stage_order(steps)]
    return f" {CHAIN_SIGN} ".join(titles) or "Baseline"


def numbered(titles: Sequence[str]) -> list[str]:
    """A method can be applied twice with other parameters, so repeated titles are numbered."""
    return [
        f"{title} ({earlier + 1})" if (earlier := titles[:at].count(title)) else title
        for at, title in enumerate(titles)
    ]


def build_decider(spec: RunSpec) -> Decider:
    """The unfitted estimator. Refuses settings that cannot work."""
    experiment = spec.experiment
    problem, seed, cutoff = experiment.roles.problem, experiment.seed, experiment.cutoff
    if cutoff is not None and problem == "regression":
        raise InputError("A cutoff applies only to classification.", field="cutoff")
    inner: Any = {EXISTING_MODEL: _existing, OWN_MODEL: _own}.get(experiment.model, _learner)(spec)
    by_stage = {find_method(step.method).traits.stage: step for step in spec.steps}
    if len(by_stage) < len(spec.steps):
        raise InputError(
            f"{run_title(spec.steps)}: a chain takes at most one method of each stage.",
            field="mitigation",
        )
    for step in (by_stage[stage] for stage in _NESTING_ORDER if stage in by_stage):
        method = find_method(step.method)
        inner = method(
            estimator=inner,
            problem=problem,
            cutoff=cutoff,
            random_state=seed,
            notion=step.notion,
            **method.checked_parameters(step.parameters),
        )
        inner.check_parameters()
    if isinstance(inner, Decider):
        grouping = [name for name in experiment.monotone if name in experiment.roles.sensitive]
        if grouping and inner.needs_group_at_decision:
            raise InputError(
                f"{run_title(spec.steps)} has a rule for each group, so it cannot keep the result "
                f"monotone in {grouping[0]!r}, which makes the groups.",
                field="monotone",
            )
        return inner
    return Unmitigated(estimator=inner, problem=problem, cutoff=cutoff, random_state=seed)


def model_class(spec: ExperimentSpec) -> type[Configurable]:
    if spec.model == OWN_MODEL:
        return OwnModel
    if spec.model == EXISTING_MODEL:
        return ExistingProcess
    return find_learner(spec.model, spec.roles.problem)


def _learner(run: RunSpec) -> Configurable:
    spec = run.experiment
    learner = model_class(spec)
    parameters = learner.checked_parameters(spec.parameters)
    if monotone := {name: way for name, way in spec.monotone.items() if name not in spec.without}:
        parameters["monotone"] = monotone
    return learner(**{"problem": spec.roles.problem, "random_state": spec.seed, **parameters})


def _own(spec: RunSpec) -> OwnModel:
    experiment, own = spec.experiment, spec.experiment.own_model
    if not isinstance(own, OwnModel):
        raise InputError("A model of your own can be passed only in Python, as `model=`.", "model")
    for name in ("parameters", "monotone"):
        if getattr(experiment, name):
            raise InputError(
                f"`{name}` cannot reach your {own.name}. Set that on the model itself.", name
            )
    stages = {find_method(step.method).traits.stage for step in spec.steps}
    return replace(own, stands=False) if experiment.without or stages - {"post"} else own


def _existing(spec: RunSpec) -> Decider:
    experiment = spec.experiment
    if experiment.cutoff is not None:
        raise InputError(
            "This cutoff is for a trained model. That of the existing scores is score_cutoff.",
            field="cutoff",
        )
    if experiment.monotone:
        raise InputError(
            "The existing process is not trained here, so it cannot be kept monotone.", "monotone"
        )
    for method in (find_method(step.method) for step in spec.steps):
        if method.traits.stage != "post":
            raise InputError(
                f"{method.title} trains a model, and the existing process cannot be trained. "
                "Choose a post-processor, or a learner as the baseline.",
                field="mitigation",
            )
    existing: Decider = _learner(spec).set_params(
        roles=experiment.roles, score_cutoff=experiment.score_cutoff
    )
    return existing


def check_against_rows(decider: Decider, train: Part) -> None:
    """Refuse, before any fitting, a chain that cannot work on these rows."""
    while isinstance(decider, Method):
        decider.check_rows(train.for_checks)
        decider = decider.inner()


def fitted_methods(decider: Decider) -> dict[str, Method]:
    """The methods of a fitted chain, by id."""
    methods = {}
    link: Decider | None = decider
    while isinstance(link, Method):
        methods[link.id] = link
        link = getattr(link, "inner_", None)
    return methods
