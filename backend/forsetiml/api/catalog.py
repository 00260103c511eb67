"""The learners and methods that can be run, and the options and parameters of their forms."""

from typing import Any, Literal, get_origin

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.analyses.registry import listed_kinds, workflow_of
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.configurable import Configurable
from forsetiml.models.registry import LEARNERS
from forsetiml.options import settings_of
from forsetiml.schema import ProblemKind, Result, Spec


class CatalogEntry(Result):
    id: str
    title: str
    parameters: dict[str, JsonValue]
    """A JSON Schema."""
    unavailable: str | None
    """Which extra it lacks, and how to install that."""


class LearnerEntry(CatalogEntry):
    problems: list[ProblemKind]


class MethodEntry(CatalogEntry):
    summary: str
    traits: Traits
    randomizes_in: list[ProblemKind]
    """The problem types in which it randomizes decisions under its default parameters."""


class OptionEntry(Result):
    path: str
    """Where a spec holds it, such as `roles.target`."""
    title: str
    help: str
    default: JsonValue
    unset: str | None
    """What a settings list says where nothing is given; without it, the list says nothing."""
    holds_ids: bool
    """Its values are ids, to be shown by their titles."""
    whole_number: bool
    is_share: bool
    """A form takes a percentage for it."""


class Catalog(Result):
    defaults: dict[str, JsonValue]
    """Those of an experiment's spec."""
    options: dict[str, list[OptionEntry]]
    """By the kind of analysis, what its settings list holds."""
    learners: list[LearnerEntry]
    methods: list[MethodEntry]


def _described(estimator: type[Configurable]) -> dict[str, Any]:
    return {
        "id": estimator.id,
        "title": estimator.title,
        "parameters": estimator.parameter_model().model_json_schema(),
        "unavailable": estimator.unavailable(),
    }


def option_entries(spec: type[Spec]) -> list[OptionEntry]:
    return [
        OptionEntry(
            path=".".join(path),
            title=field.title,
            help=field.help,
            default=field.default,
            unset=field.option.unset,
            holds_ids=field.option.metavar == "ID" or get_origin(field.kind) is Literal,
            whole_number=field.kind is int,
            is_share=field.option.share or field.bounds.get("le", field.bounds.get("lt", 2)) <= 1,
        )
        for path, field in settings_of(spec).items()
    ]


def catalog() -> Catalog:
    return Catalog(
        defaults={
            name: to_jsonable_python(field.get_default(call_default_factory=True))
            for name, field in ExperimentSpec.model_fields.items()
            if not field.is_required()
        },
        options={kind: option_entries(workflow_of(kind).spec_type) for kind in listed_kinds()},
        learners=[
            LearnerEntry(**_described(learner), problems=list(learner.problems))
            for learner in LEARNERS.values()
        ],
        methods=[
            MethodEntry(
                **_described(method),
                summary=method.summary(),
                traits=method.traits,
                randomizes_in=[
                    problem for problem in method.traits.aims if method(problem=problem).randomizes
                ],
            )
            for method in METHODS.values()
        ],
    )
