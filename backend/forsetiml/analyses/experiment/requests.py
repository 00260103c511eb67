"""From method ids, as a command or a call gives them, to mitigations."""

from collections.abc import Mapping, Sequence

from pydantic import JsonValue

from forsetiml.analyses.experiment.assembly import CHAIN_SIGN
from forsetiml.analyses.experiment.spec import (
    ExperimentSpec,
    MethodChoice,
    Mitigation,
    MitigationStep,
)
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.errors import InputError
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.mitigation.registry import METHODS, find_method
from forsetiml.schema import ProblemKind

ALL_METHODS = "all"


def requested_mitigations(
    names: Sequence[str],
    problem: ProblemKind,
    notion: str | None = None,
    parameters: Mapping[str, JsonValue] | None = None,
) -> list[Mitigation]:
    """Each name is an id, ids joined by `+`, or `all`.

    The notion and each parameter go to the methods that take them, and to at least one.
    """
    serving = [name for name, method in METHODS.items() if problem in method.traits.aims]
    chains = dict.fromkeys(
        chain for name in names for chain in (serving if name == ALL_METHODS else [name])
    )
    mitigations = [
        Mitigation(
            steps=[
                _step(name.strip(), problem, notion, parameters or {})
                for name in chain.split(CHAIN_SIGN)
            ]
        )
        for chain in chains
    ]
    steps = [step for mitigation in mitigations for step in mitigation.steps]
    if notion and not any(step.notion for step in steps):
        aims = {
            aim for step in steps for aim in find_method(step.method).traits.aims.get(problem, ())
        }
        raise InputError(
            f"No chosen mitigation can aim at {notion!r}. "
            f"They can aim at: {', '.join(sorted(aims)) or 'nothing, as none is chosen'}.",
            field="notion",
        )
    for key in parameters or {}:
        if not any(key in step.parameters for step in steps):
            raise InputError(f"No chosen mitigation has the parameter {key!r}.", field="mitigation")
    return mitigations


def judged_by(spec: ExperimentSpec, notion: str | None) -> ExperimentSpec:
    """The notion that a command or a call aims at is what it chose, unless its goals say no."""
    goal = GLOSSARY[notion].goal if notion else None
    if goal is None or (spec.goals and goal not in spec.goals):
        return spec
    return spec.model_copy(update={"notion": notion, "goals": spec.goals or [goal]})


def with_added_arms(spec: StudySpec, methods: MethodChoice) -> StudySpec:
    arms = requested_mitigations(
        methods.mitigation, "classification", methods.notion, methods.method_parameters
    )
    return StudySpec(**dict(spec) | {"added_arms": arms})


def _step(
    name: str, problem: ProblemKind, notion: str | None, parameters: Mapping[str, JsonValue]
) -> MitigationStep:
    method = find_method(name)
    taken = method.parameter_model().model_fields
    return MitigationStep(
        method=name,
        notion=notion if notion in method.traits.aims.get(problem, ()) else None,
        parameters={key: value for key, value in parameters.items() if key in taken},
    )
